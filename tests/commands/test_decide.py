"""`decide` and `feedback`: naming findings, what may go together, sharing, and results from elsewhere."""

import json
import shlex
import shutil

import duckdb

from lensgate.adapters.store.dispositions import decisions_for
from lensgate.reports.formats import render
from tests.support.deciding import command, dismiss, injected, lens_id, two_lenses
from tests.support.hostile import PAYLOAD, assert_inert_in_a_log
from tests.support.repos import Repo
from tests.support.reviews import by_lens, findings, injection, on_one_line, proposal

SHARED = ".lensgate/decisions.yaml"


def decided(result):
    return sorted(each.finding for each in decisions_for(result.meta.project))


async def test_the_command_that_a_report_prints_works_and_says_what_comes_next(reviewer, repo):
    result = await injected(reviewer)
    (printed,) = (line for line in render(result, "text").splitlines() if "$ lensgate decide" in line)
    done = command(repo, *shlex.split(printed)[2:])
    assert (done.code, done.out) == (0, "")
    assert f"makes no model calls:\n  lensgate retry {result.run_id}" in done.err
    assert decided(result) == [result.kept[0].fingerprint]
    for name in (result.kept[0].fingerprint, result.kept[0].id[:3].upper()):
        dismiss(repo, name, "--run", result.run_id[-6:])


async def test_bad_input_is_refused_with_its_remedy_and_records_nothing(reviewer, repo, tmp_path):
    result = await injected(reviewer)
    name = result.kept[0].id
    for args, said in [
        ([name], "ID DECISION"),
        ([name, "dismis"], "Did you mean `dismiss`"),
        ([name, "dismiss"], "needs a reason"),
        ([name, "defer", "--reason", "  "], "needs a reason"),
        (["", "fix_now"], "no finding"),
        (["all", "fix_now"], f"It has {name}"),
        ([name, "defer", "--reason", "x", "--until", "2020-01-01"], "in the past"),
        ([name, "defer", "--reason", "x", "--until", "01/02/2999"], "YYYY-MM-DD"),
        ([name, "fix_now", "--until", "2999-01-01"], "clears nothing"),
        ([name, "dismiss", "--revoke"], "no decision or date"),
        ([name, "--revoke"], "no decision here"),
        ([name, "fix_now", "--run", "x", "--from", "x.json"], "one of them"),
        ([name, "fix_now", "--from", tmp_path / "absent.json"], "Could not read"),
    ]:
        done = command(repo, "decide", *args)
        assert (done.code, said in done.err) == (2, True), (args, done.err)
    other = command(Repo(tmp_path / "other"), "decide", name, "fix_now", "--run", result.run_id)
    assert (other.code, "another repository" in other.err) == (2, True)
    assert decided(result) == []


async def test_no_endpoint_decides_blocking_or_material_findings_in_bulk(reviewer, repo):
    insider = [("block", 3, "BLOCKING"), ("one", 2, "MATERIAL"), ("alone", 1, "MATERIAL")]
    result = await two_lenses(reviewer, insider, [("beside", 3, "MATERIAL"), ("two", 2, "MATERIAL")])
    block, one, alone, beside, two = (lens_id(result, key) for key in ("block", "one", "alone", "beside", "two"))
    for names in ([block, beside], [beside, block], [one, alone], ["insider-abuse:"]):
        assert command(repo, "decide", *names, "dismiss", "--reason", "x").code == 2
    assert decided(result) == []

    dismiss(repo, beside)
    assert decided(result) == [beside]
    dismiss(repo, one)
    assert decided(result) == sorted([beside, one, two])
    dismiss(repo, block)
    assert alone not in decided(result)
    await reviewer.retry(result.run_id)
    assert "needs a reason" in command(repo, "decide", block, "accept_risk").err


async def test_advisory_findings_may_go_together(reviewer, repo):
    first = await injected(reviewer, {".lensgate/config.yaml": "profiles: {security: {fail_on: none}}\n"})
    reviewer.on("findings", findings(proposal(), proposal(category="CWE-78")))
    result = await reviewer.review(base="main", no_cache=True)
    assert command(repo, "decide", *(each.id for each in result.kept), "dismiss").code == 0
    assert len(decided(first)) == 2


async def test_blocking_findings_on_one_line_are_decided_alone_or_together(reviewer, repo):
    injection(repo)
    result = await reviewer.on("findings", on_one_line).review(profiles=["security", "bugs"], block_at="minor")
    first, second = (each.id for each in result.kept)
    dismiss(repo, first)
    assert [each.id for each in (await reviewer.retry(result.run_id)).kept if each.gating] == [second]
    assert "needs a reason" in command(repo, "decide", first, second, "dismiss").err
    assert command(repo, "decide", first, second, "dismiss", "--reason", "It is safe.").code == 0
    assert (await reviewer.retry(result.run_id)).exit_code == 0


async def test_a_shared_decision_counts_only_from_the_base_branch(reviewer, repo, home):
    result = await injected(reviewer)
    assert "change of its own" in dismiss(repo, result.kept[0].id, "--share").err
    shared = (repo.path / SHARED).read_text()
    repo.commit()
    shutil.rmtree(home / "projects")
    assert (await reviewer.review(base="main")).exit_code == 1

    repo.git("checkout", "-q", "main")
    repo.commit({SHARED: shared})
    repo.git("checkout", "-q", "feature")
    cleared = await reviewer.review(base="main")
    assert (cleared.exit_code, cleared.kept[0].decision.source) == (0, "shared")

    done = command(repo, "decide", result.kept[0].id, "--revoke")
    assert (done.code, "until this removal is merged" in done.err) == (0, True)
    again = command(repo, "decide", result.kept[0].id, "--revoke")
    assert (again.code, "while the base branch has it" in again.err) == (2, True)
    revoked = (repo.path / SHARED).read_text()
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.commit({SHARED: revoked})
    assert (await reviewer.review(base="main", head="feature")).exit_code == 1


async def test_a_shared_file_that_does_not_parse_stops_the_decision(reviewer, repo):
    result = await injected(reviewer)
    repo.write({SHARED: "decisions: [oops\n"})
    done = command(repo, "decide", result.kept[0].id, "fix_now", "--share")
    assert (done.code, SHARED in done.err, decided(result)) == (2, True, [])
    assert (repo.path / SHARED).read_text() == "decisions: [oops\n"


async def test_a_result_from_elsewhere_is_untrusted(reviewer, repo, home, tmp_path):
    result = await injected(reviewer, {"TODOS.md": ""})
    shutil.rmtree(home)
    secret, file = "AKIA" + "Q7ZT4MPL2XW9RB5C", tmp_path / "result.json"
    data = json.loads(render(result, "json"))
    data["meta"]["project"] = "../../elsewhere"
    data["kept"][0] |= {"summary": f"{secret} {PAYLOAD}", "file": PAYLOAD}
    file.write_text(json.dumps(data))
    done = command(repo, "decide", result.kept[0].id, "track", "--reason", secret, "--from", file, "--share")
    assert done.code == 0, done.err
    assert_inert_in_a_log(done.out + done.err)
    written = [repo.path / "TODOS.md", repo.path / SHARED, *home.rglob("*.jsonl")]
    assert secret not in done.err + "".join(path.read_text() for path in written)
    assert (await reviewer.review(base="main")).exit_code == 1, "the decision is on another claim"

    data["kept"][0]["summary"] = result.kept[0].summary
    file.write_text(json.dumps(data))
    assert command(repo, "decide", result.kept[0].id, "dismiss", "--reason", "Safe.", "--from", file).code == 0
    assert (await reviewer.review(base="main")).exit_code == 0

    data["kept"][0]["code_digest"] = PAYLOAD
    file.write_text(json.dumps(data))
    assert "did not write" in command(repo, "decide", result.kept[0].id, "fix_now", "--from", file).err


async def test_decisions_and_feedback_reach_the_views(reviewer, repo, home):
    reviewer.on("findings", findings(proposal()))
    result = await two_lenses(reviewer, [("block", 3, "BLOCKING")], [])
    technical, lens = result.kept[0].id, lens_id(result, "block")
    dismiss(repo, technical)
    for args in (
        ["decide", lens, "track", "--reason", "Planned."],
        ["feedback", technical, "--validity", "refuted", "--relevance", "irrelevant", "--note", "A fixture."],
        ["feedback", lens, "--validity", "confirmed", "--outcome", "fixed", "--routing", "right"],
        ["feedback", "--lens", "enterprise-buyer", "--routing", "unneeded"],
        ["feedback", "--lens", "bad-faith-user", "--routing", "missed"],
    ):
        assert command(repo, *args).code == 0
    with duckdb.connect(home / "events.duckdb", read_only=True) as database:
        rows = lambda query: database.sql(query).fetchall()  # noqa: E731
        assert rows("SELECT profile, lens, decision, standing FROM decisions ORDER BY ts") == [
            ("security", None, "dismiss", "current"),
            (None, "insider-abuse", "track", "current"),
        ]
        assert rows("SELECT lens, routing, finding IS NULL FROM feedback WHERE routing IS NOT NULL ORDER BY ts") == [
            ("insider-abuse", "right", False),
            ("enterprise-readiness", "unneeded", True),
            ("incentive-abuse", "missed", True),
        ]
        counts = "SELECT confirmed, refuted, track, dismiss, fixed FROM lens_stats WHERE lens = '{}'"
        assert rows(counts.format("finder")) == [(0, 1, 0, 1, 0)]
        assert rows(counts.format("insider-abuse")) == [(1, 0, 1, 0, 1)]


async def test_a_discarded_finding_takes_feedback_and_no_decision(reviewer, repo):
    reviewer.on("vote", by_lens(reachability=False, impact=False, defenses=False))
    name = (await injected(reviewer)).discarded[0].id
    assert "discarded" in command(repo, "decide", name, "fix_now").err
    assert command(repo, "feedback", name, "--validity", "confirmed").code == 0
    for args, said in [
        ([name], "nothing to record"),
        ([name, "--routing", "missed"], "about a lens"),
        ([name, "--routing", "right"], "about a stakeholder lens"),
        ([name, "--validity", "true"], "confirmed"),
        (["--validity", "confirmed"], "about a finding"),
        (["--routing", "missed"], "--lens NAME"),
        (["--lens", "insider-abus", "--routing", "missed"], "Did you mean `insider-abuse`"),
        (["--lens", "insider-abuse", "--routing", "right"], "was not selected"),
    ]:
        done = command(repo, "feedback", *args)
        assert (done.code, said in done.err) == (2, True), (args, done.err)
