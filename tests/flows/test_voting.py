import asyncio
import json

import pytest

from lensgate.adapters.models.provider import Reply
from tests.support.reviews import (
    GUARDED,
    INJECTABLE,
    by_lens,
    findings,
    injection,
    lens_findings,
    lens_of,
    proposal,
    sent_lines,
    vote,
)
from tests.support.script import cut_off, http_error, in_turn, refusal, too_large


def gaps(result):
    return [gap.reason for gap in result.meta.incomplete]


def coverage(result):
    return {row.path: row.status for row in result.meta.coverage}


def lines(name, count):
    return "".join(f"{name}_{number} = compute({number})\n" for number in range(1, count + 1))


async def test_votes_are_blind_and_instructions_stay_out_of_the_user_message(reviewer, repo):
    injection(repo, base={".lensgate/guidelines.md": "Handlers get raw input.\n"})
    reviewer.on("findings", findings(proposal(summary="FINDER-TEXT")))

    job = await reviewer.job(limits={"concurrency": 1})
    await reviewer.review(limits={"concurrency": 1})

    questions = {lens.id: lens.question.strip() for lens in job.profiles[0].lenses}
    assert sorted(map(lens_of, reviewer.seen("vote"))) == sorted(questions)
    for seen in reviewer.seen("vote"):
        assert [name for name, text in questions.items() if text in seen.system + seen.user] == [lens_of(seen)]
        assert "The evidence supports the finding." not in seen.system + seen.user
        for material in ("FINDER-TEXT", "Handlers get raw input.", "SELECT * FROM users"):
            assert material in seen.user
            assert material not in seen.system


async def test_a_parts_votes_do_not_wait_for_other_parts(reviewer, repo):
    injection(repo, change={"big.py": lines("big", 4000)})
    voted = asyncio.Event()

    async def find(seen):
        if "app/db.py" in seen.user:
            return findings(proposal())
        await asyncio.wait_for(voted.wait(), 30)
        return findings()

    reviewer.on("findings", find).on("vote", lambda _: voted.set())

    assert gaps(await reviewer.review()) == []
    assert len(reviewer.seen("findings")) > 1


@pytest.mark.parametrize("failure", [too_large(), cut_off('{"findings": [')], ids=["too-large", "cut-off"])
async def test_a_part_that_is_too_much_is_halved_and_paid_for_once(reviewer, repo, failure):
    injection(repo, change={"many.py": lines("row", 400)})
    reviewer.on("findings", lambda seen: failure if seen.user.count("\n") > 150 else None)

    result = await reviewer.review()

    assert (result.outcome, set(coverage(result).values())) == ("pass", {"reviewed"})
    assert len([text for _, _, text in sent_lines(reviewer) if text.startswith("row_")]) == 400
    reviewer.requests.clear()
    assert (await reviewer.review()).outcome == "pass"
    assert not reviewer.requests


async def test_a_line_too_large_for_the_model_is_a_gap_that_no_flag_lifts(reviewer, repo):
    injection(repo, change={"bundle.js": "before();\n" + "x();" * 1_100_000 + "\nafter();\n"})

    result = await reviewer.review(allow_incomplete=True)

    assert (result.exit_code, gaps(result)) == (4, ["request-too-large"])
    assert coverage(result) == {"app/db.py": "reviewed", "bundle.js": "partial"}
    assert {(1, "+", "before();"), (3, "+", "after();")} <= sent_lines(reviewer)
    assert not result.retryable


async def test_findings_that_all_point_at_nothing_are_a_gap_and_are_asked_again(reviewer, repo):
    injection(repo)
    reviewer.on("findings", in_turn(findings(proposal("other.py"), proposal(line=90, quote="absent")), findings()))

    first = await reviewer.review()
    assert (first.exit_code, gaps(first), first.meta.profiles["security"].dropped) == (4, ["finding-unreadable"] * 2, 2)

    assert (await reviewer.retry(first.run_id)).outcome == "pass"


async def test_findings_beyond_the_cap_are_unreviewed_until_it_is_raised(reviewer, repo):
    injection(repo, change={"many.py": lines("row", 3)})
    reviewer.on("findings", findings(*(proposal("many.py", n, f"row_{n}") for n in (1, 1, 2, 3))))
    reviewer.on("vote", by_lens(impact=False))

    capped = await reviewer.review(limits={"max_findings": 2})
    assert ([each.line for each in capped.kept], [each.line for each in capped.unreviewed]) == ([1, 2], [3])
    assert (capped.exit_code, gaps(capped)) == (4, ["findings-capped"])

    raised = await reviewer.retry(capped.run_id, limits={"max_findings": 3})
    assert (raised.outcome, len(raised.kept), raised.quality_score, len(reviewer.requests)) == ("pass", 3, 8.5, 3)


async def test_identical_lines_share_a_fingerprint_but_not_an_id(reviewer, repo):
    injection(repo, change={"twice.py": "run(x)\npause()\nrun(x)\n"})
    reviewer.on("findings", findings(proposal("twice.py", 1, "run(x)"), proposal("twice.py", 3, "run(x)")))

    first, second = (await reviewer.review()).kept

    assert first.fingerprint == second.fingerprint
    assert second.id == f"{first.id}-2"


@pytest.mark.parametrize(
    ("failure", "flags", "code"),
    [
        (http_error(503), {"allow_transient": True}, 0),
        (refusal(), {"allow_transient": True}, 4),
        (refusal(), {"allow_incomplete": True}, 0),
        (too_large(), {"allow_incomplete": True}, 4),
    ],
)
async def test_what_each_flag_lifts(reviewer, repo, failure, flags, code):
    injection(repo)
    reviewer.on("findings", findings(proposal())).on("vote", by_lens(impact=failure))

    result = await reviewer.review(**flags)

    assert (result.outcome, result.exit_code) == ("incomplete", code)


async def test_an_advisory_profile_never_gates_but_its_gap_shows(reviewer, repo):
    injection(repo)
    reviewer.on("findings", lambda seen: refusal() if "grow badly" in seen.user else findings(proposal()))

    result = await reviewer.review(profiles=["bugs,performance"])

    assert (result.outcome, result.exit_code) == ("incomplete", 0)
    assert [(each.profile, each.category, each.gating) for each in result.kept] == [("bugs", "other", False)]
    assert coverage(result) == {"app/db.py": "partial"}


async def test_a_retry_leaves_a_failed_vote_that_could_change_nothing(reviewer, repo):
    injection(repo, change={"b.py": "second()\n"})
    reviewer.on("findings", findings(proposal(), proposal("b.py", 1, "second()")))
    hopeless, open_ = by_lens(reachability=False, defenses=False, impact=refusal()), by_lens(impact=refusal())
    reviewer.on("vote", lambda seen: (hopeless if "file: b.py" in seen.user else open_)(seen))
    first = await reviewer.review()

    second = await reviewer.on("vote", by_lens()).retry(first.run_id)

    assert ["file: app/db.py" in seen.user for seen in reviewer.requests] == [True]
    assert (second.exit_code, second.discarded) == (1, first.discarded)
    assert second.meta.usage.calls == first.meta.usage.calls + 1


async def test_a_scanners_results_are_voted_on_and_merge_with_the_finders(reviewer, repo, tmp_path):
    injection(repo, change={"b.py": "assert ready\n"})

    def result(rule, path, line):
        place = {"artifactLocation": {"uri": f"file:///ci/checkout/{path}"}, "region": {"startLine": line}}
        return {"ruleId": rule, "message": {"text": f"{rule} matched"}, "locations": [{"physicalLocation": place}]}

    results = [result("S608", "app/db.py", 2), result("S101", "b.py", 1), result("S999", "app/db.py", 1)]
    sarif = {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "ruff"}}, "results": results}]}
    (tmp_path / "scan.sarif").write_text(json.dumps(sarif))
    reviewer.on("findings", findings(proposal()))
    reviewer.on("vote", lambda seen: {"reasoning": "", "keep": "S101" not in seen.user})

    reviewed = await reviewer.review(candidates=[tmp_path / "scan.sarif"])

    assert [(each.source, each.category) for each in reviewed.kept] == [("finder", "CWE-89")]
    assert [(each.source, each.category) for each in reviewed.discarded] == [("ruff:S101", "other")]
    assert len(reviewer.seen("vote")) == 9
    assert any(notice.startswith("2 of 3 scanner results") for notice in reviewed.meta.notices)


async def test_a_committed_key_is_a_finding_that_nothing_stores_or_sends(reviewer, repo, home):
    key = "AKIA" + "Q7ZP4M2XK9TB6WVD"
    injection(repo)
    repo.write({"app/db.py": INJECTABLE + f'ACCESS = "{key}"\n'})
    reviewer.on("findings", findings(proposal(line=3, quote="ACCESS =", category="CWE-798")))

    result = await reviewer.review()

    assert "[MASKED:" in result.kept[0].evidence
    assert not [seen for seen in reviewer.requests if key in seen.user]
    stored = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in stored if key.encode() in path.read_bytes()]
    assert {path.stat().st_mode & 0o777 for path in stored} == {0o600}
    assert {path.stat().st_mode & 0o777 for path in [home, *home.rglob("*/")]} == {0o700}


async def test_what_gates_is_served_before_a_token_limit_runs_out(reviewer, repo):
    settings = "model_settings: {anthropic/claude-sonnet-5-5: {reply_tokens: 6000}}"  # Little more than is used.
    injection(repo, base={".lensgate/config.yaml": settings})
    reviewer.on("findings", Reply(json.dumps(findings(proposal())), 1000, 5000))
    reviewer.on("vote", Reply(json.dumps(vote(True)), 1000, 5000))
    needed = (await reviewer.review(no_cache=True)).meta.usage

    repo.branch("another")  # So that the finding is not carried.
    limits = {"max_tokens": needed.input_tokens + needed.output_tokens + 3000}
    result = await reviewer.review(profiles=["bugs", "security"], limits=limits)

    assert result.exit_code == 1
    assert {gap.profile for gap in result.meta.incomplete} == {"bugs"}


async def test_lenses_only_add(reviewer, repo):
    injection(repo, base=GUARDED, change={"admin/export.py": "export_everything()\n"})
    reviewer.on("findings", findings(proposal(summary="TECHNICAL"))).on("vote", by_lens(impact=False))
    reviewer.on("lens_findings", lens_findings())

    without = await reviewer.review(no_cache=True, no_mandatory_lenses="Comparing.")
    asked = sorted((seen.system, seen.user) for seen in reviewer.requests)
    reviewer.requests.clear()
    repo.branch("another")
    with_lens = await reviewer.review(no_cache=True)

    assert sorted((seen.system, seen.user) for seen in reviewer.seen("findings") + reviewer.seen("vote")) == asked
    found = [[each.model_dump(exclude={"trace"}) for each in result.kept] for result in (with_lens, without)]
    assert (found[0], with_lens.quality_score) == (found[1], without.quality_score)
    assert "TECHNICAL" not in reviewer.seen("lens_findings")[0].user
    assert (without.exit_code, without.stakeholder.bypass.reason) == (0, "Comparing.")
    assert with_lens.exit_code == 1


async def test_with_only_lenses_one_must_give_a_result(reviewer, repo):
    injection(repo, base={".lensgate/product-context.yaml": GUARDED[".lensgate/product-context.yaml"]})
    reviewer.on("lens_findings", "Looks fine to me.")

    alone = await reviewer.review(profiles=[], lens=["insider-abuse"], lens_only=True)
    beside = await reviewer.review(lens=["insider-abuse"])

    assert (alone.exit_code, alone.quality_score, coverage(alone)) == (4, None, {"app/db.py": "unreviewed"})
    assert (beside.exit_code, beside.outcome) == (0, "incomplete")


async def test_a_diff_that_withholds_a_files_text_does_not_pass(reviewer, repo, tmp_path):
    repo.commit({"a.py": "a = 1\n"})
    patch = tmp_path / "change.diff"
    patch.write_text(
        "diff --git a/run.py b/run.py\nindex 1111111..2222222 100644\nBinary files a/run.py and b/run.py differ\n"
    )

    result = await reviewer.review(diff=patch)

    assert (result.exit_code, gaps(result), coverage(result)) == (4, ["content-withheld"], {"run.py": "unreviewed"})


async def test_a_store_that_cannot_be_written_costs_no_verdict(reviewer, repo, home):
    injection(repo, base=GUARDED, change={"admin/export.py": "export_everything()\n"})
    home.write_text("A file where the folder should be.")
    reviewer.on("findings", findings(proposal()))

    result = await reviewer.review()

    assert result.exit_code == 1
    assert any("not fully stored" in notice and "LENSGATE_HOME" in notice for notice in result.meta.notices)
