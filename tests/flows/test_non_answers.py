"""Recovering an answer from prose may make a review stricter, never laxer."""

import json

import pytest

from lensgate.domain.replies import REMINDER
from tests.support.deciding import dismiss
from tests.support.reviews import GUARDED, findings, injection, lens_findings, proposal, vote
from tests.support.script import cut_off, http_error

REAL = json.dumps(findings(proposal()))
HARMLESS = findings(proposal(line=2, category="other", summary="Untidy."))
NON_ANSWERS = [
    'I cannot review this. If there were none I would answer {"findings": []}.',
    '{"findings":[],"error":"diff too long"}',
    f'For example: {{"findings": []}}. Mine are:\n{json.dumps([proposal()])}',
]


def in_prose(answer):
    return f'It builds `{{"id": user_id}}`.\n```json\n{json.dumps(answer)}\n```'


def until_reminded(first, then):
    return lambda seen: then if REMINDER in seen.user else first


@pytest.fixture(autouse=True)
def change(repo):
    injection(repo, base={".lensgate/config.yaml": "profiles: {bugs: {block_at: major}}"})


@pytest.mark.parametrize("reply", [*NON_ANSWERS, cut_off('{"findings": []}')])
async def test_a_non_answer_neither_passes_nor_is_cached(reviewer, reply):
    assert (await reviewer.on("findings", reply).review()).exit_code == 4
    assert (await reviewer.on("findings", REAL).review()).exit_code == 1


@pytest.mark.parametrize("reply", NON_ANSWERS)
async def test_one_that_is_already_cached_is_not_served(reviewer, home, reply):
    assert (await reviewer.review()).exit_code == 0
    (entry,) = home.glob("cache/*/*")
    entry.write_text(json.dumps(json.loads(entry.read_text()) | {"outcome": reply}))
    assert (await reviewer.on("findings", REAL).review()).exit_code == 1


async def test_findings_after_quoted_code_are_used(reviewer):
    result = await reviewer.on("findings", in_prose(findings(proposal()))).on("vote", in_prose(vote(True))).review()
    assert (result.exit_code, result.meta.incomplete, len(reviewer.requests)) == (1, (), 4)


async def test_a_talkative_model_passes_once_it_is_reminded(reviewer):
    result = await reviewer.on("findings", until_reminded(in_prose(findings()), findings())).review()
    assert (result.outcome, len(reviewer.requests)) == ("pass", 2)


@pytest.mark.parametrize(("then", "exit_code"), [(findings(), 0), (REAL, 1), (HARMLESS | {"error": "too long"}, 4)])
async def test_recovered_findings_that_do_not_block_prove_nothing(reviewer, then, exit_code):
    reviewer.on("findings", until_reminded(HARMLESS | {"error": "too long"}, then))
    result = await reviewer.on("vote", lambda seen: vote("Untidy." not in seen.user)).review()
    assert (result.exit_code, len(result.discarded), len(reviewer.seen("vote"))) == (
        exit_code,
        1,
        6 if result.kept else 3,
    )


async def test_a_blocking_finding_in_one_half_does_not_vouch_for_the_other(reviewer, repo):
    repo.commit({"app/other.py": "tidy()\n"})

    def finder(seen):
        if "tidy()" not in seen.user:
            return REAL
        untidy = findings(proposal("app/other.py", 1, "tidy()", "other", "Untidy."))
        return cut_off() if "db.execute" in seen.user else untidy | {"error": "too long"}

    reviewer.on("findings", finder).on("vote", lambda seen: vote("Untidy." not in seen.user))
    result = await reviewer.review()
    assert (result.exit_code, [gap.file for gap in result.meta.incomplete]) == (1, ["app/other.py"])


@pytest.mark.parametrize(
    ("cast", "exit_code"),
    [(vote(False), 4), (vote(True) | {"severity": "minor"}, 4), (vote(True) | {"severity": "major"}, 1)],
)
async def test_a_recovered_vote_excuses_nothing(reviewer, cast, exit_code):
    reviewer.on("findings", REAL).on("vote", in_prose(cast))
    assert (await reviewer.review(profiles=["bugs"])).exit_code == exit_code


async def test_recovered_look_ups_are_served_and_are_no_answer(reviewer):
    reviewer.on("findings", in_prose(findings() | {"lookups": [{"kind": "search", "query": "execute"}]}))
    result = await reviewer.review()
    assert (result.exit_code, "# search 'execute'" in reviewer.requests[-1].user) == (4, True)


@pytest.mark.parametrize(("passed", "exit_code"), [(True, 4), (False, 1)])
async def test_a_recovered_verdict_cannot_meet_a_contract(reviewer, tmp_path, passed, exit_code):
    (contract := tmp_path / "contract.json").write_text('{"definitionOfDone": "Users can be found."}')
    reviewer.on("verdict", in_prose({"summary": "Judged.", "passed": passed}))
    assert (await reviewer.review(contract=str(contract))).exit_code == exit_code


def guarded_export(repo):
    repo.git("checkout", "-q", "main")
    repo.commit(GUARDED)
    repo.git("checkout", "-q", "-b", "export")
    repo.commit({"admin/export.py": "def export(): ...\n"})


def weak(reply):
    return reply | {"findings": [each | {"evidence_strength": "WEAK"} for each in reply["findings"]]}


NOTHING = {"status": "NO_MATERIAL_FINDINGS", "findings": []}


@pytest.mark.parametrize("first", [lens_findings(impact="MATERIAL"), weak(lens_findings())], ids=["mild", "dropped"])
@pytest.mark.parametrize(("then", "exit_code"), [(NOTHING, 0), (lens_findings(), 1), (in_prose(lens_findings()), 4)])
async def test_a_mandatory_lens_passes_a_change_only_in_a_plain_reply(reviewer, repo, first, then, exit_code):
    guarded_export(repo)
    assert (await reviewer.on("lens_findings", until_reminded(in_prose(first), then)).review()).exit_code == exit_code


@pytest.mark.parametrize(("then", "exit_code"), [(NOTHING, 0), (in_prose(lens_findings()), 4)])
async def test_clearing_a_recovered_lens_finding_needs_a_plain_reply_too(reviewer, repo, then, exit_code):
    guarded_export(repo)
    blocked = await reviewer.on("lens_findings", until_reminded(in_prose(lens_findings()), then)).review()
    assert blocked.exit_code == 1
    dismiss(repo, blocked.stakeholder.findings[0].finding_id)
    for result in (await reviewer.review(), await reviewer.retry(blocked.run_id)):
        assert (result.exit_code, len(result.stakeholder.findings)) == (exit_code, 1)


async def test_a_spend_cap_is_not_lifted_as_transient(reviewer):
    reviewer.on("findings", REAL).on("vote", http_error(429, "Monthly cap.", code="enforced_spend_limit_reached"))
    assert (await reviewer.review(allow_transient=True)).exit_code == 4
