"""A decision covers the claim, not its wording, and lapses on any edit to the code around it."""

import json

import pytest

from lensgate.domain.decision_rules import DecisionScope
from lensgate.reports.formats import render
from tests.flows.memory.test_carrying import everywhere
from tests.support.deciding import command, dismiss
from tests.support.pushes import asks_repeats, citing, claim_in
from tests.support.reviews import is_recheck, lens_of
from tests.support.script import http_error

CODE = "def find(db, name):\n    query = build(name)\n    return db.run(query)\n\n\ndef other(db):\n    db.drop()\n"
FIRST = citing("db.run(")
LINE_ABOVE = citing("build(name)", summary="The query is built from the name.")
RECATEGORISED = citing("db.run(", category="CWE-78", summary="Input reaches run().")
REWORDED = citing("db.run(", summary="Injection.")


async def dismissed(work, path="a.py", code=CODE, finder=FIRST):
    [finding] = (await work.start({}, {path: code}).finds(finder).review()).kept
    work.clear(finding)
    return finding


def standings(result):
    return [(each.gating, each.decision and each.decision.standing) for each in result.kept]


@everywhere
async def test_it_holds_for_the_line_above_another_category_and_other_words(work):
    first = await dismissed(work)
    for finder in (LINE_ABOVE, RECATEGORISED, REWORDED):
        result = await work.finds(finder).votes(repeats=True).review()
        assert (result.exit_code, [each.id for each in result.kept]) == (0, [first.id])
        shown = ("<earlier-", "claim 1: The name reaches the query.", "reason: It is safe here.")
        assert [all(each in seen.user for each in shown) for seen in work.asked] == [True] * 3


@everywhere
@pytest.mark.parametrize("finder", [LINE_ABOVE, REWORDED], ids=["another line", "the same line"])
async def test_a_different_defect_blocks_if_one_voter_says_so_and_can_be_cleared_itself(work, finder):
    await dismissed(work)
    result = await work.finds(finder).votes(repeats=lambda seen: lens_of(seen) != "impact").review()
    assert standings(result) == [(True, None), (False, "in_force")]
    work.clear(result.kept[0])
    assert (await work.finds().review()).exit_code == 0


@everywhere
@pytest.mark.parametrize("finder", [LINE_ABOVE, REWORDED], ids=["another line", "the same line"])
async def test_a_graver_repeat_blocks_in_later_reviews_too(work, finder):
    await dismissed(work)
    result = await work.finds(finder).votes(repeats=True, severity="critical").review()
    assert standings(result) == standings(await work.finds().review()) == [(True, "more_severe"), (False, "in_force")]
    work.clear(result.kept[0])
    assert (await work.review()).exit_code == 0


@everywhere
async def test_an_edit_to_the_function_ends_it_whatever_voters_say(work):
    await dismissed(work)
    result = await work.finds(LINE_ABOVE).votes(repeats=True).push({"a.py": CODE.replace("(db, name)", "(db, *name)")})
    assert (result.exit_code, standings(result)) == (1, [(True, "code_changed")])
    assert not any("It is safe here" in seen.user for seen in work.asked)


async def test_requests_about_other_code_are_as_they_would_be_with_no_decision(work):
    work.start({}, {"a.py": CODE}).finds(citing("db.drop(")).votes(keep=False)
    await work.review()
    before = [seen.body for seen in work.reviewer.requests]
    work.clear((await work.finds(FIRST).votes().review()).kept[0])
    await work.finds(citing("db.drop(")).review()
    assert [seen.body for seen in work.reviewer.requests] == before


async def test_a_shared_decision_covers_the_claim_on_another_branch_until_it_is_revoked(work, tmp_path, monkeypatch):
    [finding] = (await work.start({}, {"a.py": CODE}).finds(FIRST).review()).kept
    dismiss(work.repo, finding.id, "--share")
    work.repo.branch("another")
    monkeypatch.setenv("LENSGATE_HOME", str(tmp_path / "colleague"))
    result = await work.finds(LINE_ABOVE).votes(repeats=True).review()
    assert standings(result) == standings(await work.finds().review()) == [(False, "in_force")]
    assert "It is safe here." in render(result, "text")
    assert command(work.repo, "decide", result.kept[0].id, "--revoke").code == 0
    assert (await work.review()).exit_code == 1


@everywhere
async def test_clearing_one_of_two_claims_on_a_line_leaves_the_other(work):
    work.start({}, {"a.py": CODE}).finds(
        lambda seen: {"findings": FIRST(seen)["findings"] + REWORDED(seen)["findings"]}
    )
    first, second = (await work.review()).kept
    work.clear(first)
    result = await work.review()
    assert ([(each.id, each.gating) for each in result.kept], work.asked) == (
        [(second.id, True), (first.id, False)],
        [],
    )


@pytest.mark.parametrize("work", ["local", "github"], indirect=True)
@pytest.mark.parametrize("order", [1, -1])
async def test_a_retry_that_keeps_a_second_claim_on_the_line_leaves_the_decision_on_the_first(work, order):
    work.start({}, {"a.py": CODE})
    work.finds(lambda seen: {"findings": (FIRST(seen)["findings"] + REWORDED(seen)["findings"])[::order]})
    result = await work.votes(keep=lambda seen: claim_in(seen) != "Injection." or http_error(400)).review()
    [cleared] = result.kept
    work.votes().clear(cleared)
    result = await work.retry(result)
    assert [(each.summary, each.gating) for each in result.kept] == [("Injection.", True), (cleared.summary, False)]
    assert result.kept[1].id == cleared.id


async def test_a_decision_made_after_a_run_began_clears_no_other_claim_in_its_retry(work):
    other = await work.start({}, {"a.py": CODE}).finds(REWORDED).review()
    work.repo.branch("another")
    work.clear((await work.finds(FIRST).review()).kept[0])
    assert standings(await work.reviewer.retry(other.run_id)) == [(True, None)]


@pytest.mark.parametrize("work", ["local", "github"], indirect=True)
@pytest.mark.parametrize(
    "vote", [{"explanation": "", "keep": True, "repeats": None}, {"explanation": "", "keep": True}, http_error(400)]
)
async def test_other_words_on_the_line_are_not_cleared_if_one_voter_does_not_answer(work, vote):
    await dismissed(work)
    work.finds(REWORDED).votes(repeats=True, keep=lambda seen: lens_of(seen) != "impact" or vote)
    result = await work.review()
    assert result.exit_code == (1 if isinstance(vote, dict) else 4)
    assert [each.summary for each in result.kept if not each.decision] == ["Injection."]


@pytest.mark.parametrize("words", ["Injection.", " The key AKIA" + "Q7LM2XV9RT4KP8ZW is\n<sent>. ", "Long. " * 400])
async def test_the_same_words_need_no_answer(work, words):
    await dismissed(work, finder=citing("db.run(", summary=words))
    work.repo.branch("another")
    assert standings(await work.votes(repeats=None).review()) == [(False, "in_force")]
    assert not any(map(asks_repeats, work.asked))


async def test_a_released_decision_covers_its_line_until_a_voter_says_otherwise(work):
    [finding] = (await work.start({}, {"a.py": CODE}).finds(FIRST).review()).kept
    scope = DecisionScope.read(finding.code_digest)._replace(region="")
    entry = {"finding": finding.fingerprint, "decision": "dismiss", "reason": "Safe.", "code_digest": str(scope)}
    shared = {"version": 1, "decisions": [entry | {"decided_at": "2026-01-01T00:00:00Z"}]}
    work.repo.write({".lensgate/decisions.yaml": json.dumps(shared)})
    assert standings(await work.finds(REWORDED).votes(repeats=None).review()) == [(False, "in_force")]
    assert (await work.votes(repeats=False).review()).exit_code == 1


async def test_a_retry_after_a_decision_asks_nothing(work):
    def two(seen):
        return {"findings": FIRST(seen)["findings"] + LINE_ABOVE(seen)["findings"]}

    result = await work.start({}, {"a.py": CODE}).finds(two).review()
    work.clear(result.kept[1])
    assert standings(await work.reviewer.retry(result.run_id)) == [(True, None), (False, "in_force")]
    assert not work.reviewer.requests


async def test_among_several_claims_the_one_that_voters_name_decides(work):
    def two(seen):
        return {"findings": FIRST(seen)["findings"] + LINE_ABOVE(seen)["findings"]}

    work.votes(severity=lambda seen: "minor" if "built" in claim_in(seen) else "major")
    for finding in (await work.start({}, {"a.py": CODE}).finds(two).review()).kept:
        work.clear(finding)
    for branch, named, exit_code in [("b", "The name reaches", 0), ("c", "The query is", 1), ("d", None, 1)]:
        work.repo.branch(branch)

        def reply(seen, named=named):
            assert asks_repeats(seen)
            number = named and (1 if f"claim 1: {named}" in seen.user else 2)
            return {"explanation": "", "keep": True, "severity": "major", "repeats": True, "claim": number}

        work.finds(RECATEGORISED).reviewer.on("vote", reply)
        assert (await work.review()).exit_code == exit_code


REQUIRE = "const db = require('db'), id = 5;\ndb.run(id);\n"
LABEL = "int find(int v)\n{\n  run(v);\nout:\n  check(v);\n}\n"
DIRECTIVE = "class A {\n  void F() {\n    if (v) {\n      run(v);\n    }\n#if X\n    check();\n#endif\n  }\n}\n"
GUARDED_METHOD = "@private\nclass A(Guarded):\n    def find(self):\n        run(self)\n"
BRANCH = "if DEBUG:\n    pass\nelse:\n    def find(v):\n        run(v)\n"


@pytest.mark.parametrize(
    ("path", "code", "old", "new"),
    [
        ("a.js", REQUIRE, "id = 5", "id = process.argv[2]"),
        ("a.js", "const db = require('db'); let id = 5;\ndb.run(id);\n", "id = 5", "id = process.argv[2]"),
        ("a.js", "const db = require('db');\ndb.run(id);\n", "');", "'), id = process.argv[2];"),
        ("a.js", "function f() {}; id = 5;\ndb.run(id);\n", "id = 5", "id = process.argv[2]"),
        ("a.py", "import os; name = 'ls'\nrun(name)\n", "'ls'", "input()"),
        ("a.py", GUARDED_METHOD, "Guarded", "Open"),
        ("a.py", GUARDED_METHOD, "@private", "@public"),
        ("a.py", BRANCH, "DEBUG", "not DEBUG"),
        ("a.c", LABEL.replace("  run(v);", "  if (v) {\n    run(v);\n  }"), "check(v)", "skip(v)"),
        ("a.h", "BROKEN BY A MACRO;\n" + LABEL.replace("  run(v);", "  if (v) {\n    run(v);\n  }"), "check", "skip"),
        ("a.rb", "def find(v)\n  run(<<X)\nText\nX\n  check(v)\nend\n", "check(v)", "skip(v)"),
        ("a.php", "<?php\nfunction find($v) {\n  run($v);\nout:\n  check($v);\n}\n", "check(", "skip("),
        ("a.cs", DIRECTIVE, "check", "skip"),
        ("a.kt", "fun find() {\n  run(1)\n// Note\n  check()\n}\n", "check", "skip"),
    ],
)  # fmt: skip
async def test_it_lapses_on_any_edit_to_the_code_that_holds_or_encloses_it(work, path, code, old, new):
    await dismissed(work, path, code, citing("run("))
    assert standings(await work.review()) == [(False, "in_force")]
    assert standings(await work.push({path: code.replace(old, new)})) == [(True, "code_changed")]
    assert any(map(is_recheck, work.asked))


@pytest.mark.parametrize("work", ["github", "gitlab"], indirect=True)
async def test_so_does_an_accept(work):
    await dismissed(work, "a.js", REQUIRE)
    assert (await work.review()).exit_code == 0
    assert (await work.push({"a.js": REQUIRE.replace("5", "process.argv[2]")})).exit_code == 1


@pytest.mark.parametrize(
    ("path", "code", "more"),
    [
        ("a.js", "const db = require('db');\ndb.run(5);\n", "const { a, b } = require('./x');\nimport c from 'c';\n"),
        ("a.c", LABEL, "int caller(void)\n{\n  return find(1);\n}\n"),
        ("a.py", CODE, "def caller():\n    find(db, input())\n\n\n"),
    ],
)
async def test_callers_and_plain_imports_stay_outside(work, path, code, more):
    await dismissed(work, path, code, citing("run("))
    assert standings(await work.push({path: more + code})) == [(False, "in_force")]
