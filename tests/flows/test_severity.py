"""Severity is voted, and `block_at` gates on it."""

import pytest

from lensgate.domain.errors import ConfigError, UsageError
from tests.support.reviews import by_lens, findings, injection, proposal
from tests.support.script import http_error

LENSES = {"bugs": ("real", "introduced", "consequential"), "security": ("reachability", "impact", "defenses")}
REPLIES = {
    "C": {"explanation": "It crashes.", "keep": True, "severity": "critical"},
    "M": {"explanation": "It is wrong.", "keep": True, "severity": "major"},
    "m": {"explanation": "It is untidy.", "keep": True, "severity": "minor"},
    "?": {"reasoning": "It holds.", "keep": True},
    "n": {"explanation": "It cannot arise.", "keep": False, "severity": "critical"},
    "x": http_error(400),
}
NO_HIGH = "policy: {high: off, medium: majority, low: any}"


async def review(reviewer, votes, settings="{}", profile="bugs", **options):
    injection(reviewer.repo, base={".lensgate/config.yaml": f"profiles:\n  {profile}: {settings}\n"})
    replies = {lens: REPLIES[each] for lens, each in zip(LENSES[profile], votes, strict=True)}
    reviewer.on("findings", findings(proposal())).on("vote", by_lens(**replies))
    return await reviewer.review(profiles=[profile], **options)


@pytest.mark.parametrize(
    ("votes", "severity"),
    [("CMm", "major"), ("CCm", "critical"), ("Cmm", "minor"), ("Mmn", "major"), ("m??", "minor"), ("???", None)],
)
async def test_severity_is_the_median_of_the_keep_votes_and_the_graver_on_a_tie(reviewer, votes, severity):
    result = await review(reviewer, votes)

    assert (result.kept[0].severity, result.exit_code) == (severity, 0)
    assert all(vote.reasoning.startswith("It ") for vote in result.kept[0].votes)


@pytest.mark.parametrize(
    ("votes", "settings", "exit_code"),
    [
        ("CCm", "{block_at: critical}", 1),
        ("CMM", "{block_at: critical}", 0),
        ("CMM", "{block_at: major}", 1),
        ("mmm", "{block_at: Minor}", 1),
        ("CCn", "{block_at: critical}", 0),
        ("CCn", "{block_at: critical, fail_on: medium}", 1),
        ("MMM", "{block_at: critical, fail_on: medium}", 0),
        ("CCn", f"{{block_at: critical, {NO_HIGH}}}", 1),
        ("Cnn", f"{{block_at: critical, {NO_HIGH}}}", 0),
        ("mmm", "{fail_on: high}", 1),
        ("m??", "{block_at: critical}", 1),
        ("CCx", "{block_at: critical}", 4),
        ("CMx", "{block_at: critical}", 4),
        ("MMx", "{block_at: critical}", 0),
        ("Cnx", "{block_at: critical}", 0),
        ("CMx", "{block_at: critical, fail_on: medium}", 1),
        ("xxx", "{block_at: critical}", 4),
    ],
)
async def test_a_finding_blocks_at_its_severity_and_a_failed_vote_that_could_matter_is_a_gap(
    reviewer, votes, settings, exit_code
):
    assert (await review(reviewer, votes, settings)).exit_code == exit_code


@pytest.mark.parametrize(
    ("profile", "settings", "flag", "votes", "exit_code"),
    [
        ("bugs", "{}", "critical", "CCC", 1),
        ("bugs", "{}", "critical", "MMM", 0),
        ("bugs", f"{{{NO_HIGH}}}", "critical", "CCC", 1),
        ("bugs", "{block_at: critical}", "major", "MMM", 1),
        ("bugs", "{block_at: major}", "critical", "MMM", 1),
        ("security", "{}", "critical", "mmm", 1),
    ],
)
async def test_the_flag_makes_a_profile_gate_and_never_loosens_one(reviewer, profile, settings, flag, votes, exit_code):
    assert (await review(reviewer, votes, settings, profile, block_at=flag)).exit_code == exit_code


async def test_a_failed_finder_blocks_under_block_at(reviewer, repo):
    injection(repo)
    reviewer.on("findings", lambda seen: http_error(400) if "CWE-89" not in seen.user else None)

    results = [await reviewer.review(profiles=["security", "bugs"], block_at=each) for each in (None, "critical")]

    assert [result.exit_code for result in results] == [0, 4]


async def test_the_gravest_finding_comes_first(reviewer, repo):
    injection(repo, change={"a.py": "x = 1\n"})
    reviewer.on("findings", findings(proposal("a.py", 1, "x = 1", summary="A nit."), proposal()))
    reviewer.on("vote", lambda seen: REPLIES["m" if "A nit." in seen.user else "C"])

    assert [each.severity for each in (await reviewer.review(profiles=["bugs"])).kept] == ["critical", "minor"]


async def test_the_vote_schema_has_no_field_named_reasoning(reviewer):
    await review(reviewer, "CCC")

    fields = reviewer.seen("vote")[0].body["json_schema"]["properties"]
    assert fields.keys() == {"lookups", "explanation", "keep", "severity"}


async def test_an_unknown_severity_is_refused(reviewer):
    with pytest.raises(ConfigError, match="critical"):
        await review(reviewer, "CCC", "{block_at: high}")
    with pytest.raises(UsageError, match="critical, major or minor"):
        await reviewer.review(block_at="high")
