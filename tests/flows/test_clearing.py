"""How long a decision holds, shown with whole reviews of real repositories."""

from datetime import UTC, datetime, timedelta

import pytest

from lensgate.domain.decision_rules import with_decisions
from lensgate.domain.triage import decidable, id_of
from lensgate.reports.formats import render
from lensgate.reports.todos import place_of
from tests.support import deciding
from tests.support.deciding import EXPORT, EXPORT_CODE, command, dismiss, flagging, injected, lens_flagging
from tests.support.reviews import GUARDED, by_lens, findings, lens_findings, proposal

journal_only = deciding.journal_only
pytestmark = pytest.mark.usefixtures("journal_only")

SHIFT = "# Moved down.\n\n\n"
FUNCTION = "def find(name):\n    name = clean(name)\n    return run(name)\n\n\ndef other():\n    return 1\n"
SCRIPT = "import os\n\ncommand = 'ls'\nrun(command)\n\n\ndef other():\n    return 1\n"
CLOSURE = "def outer(name):\n    name = clean(name)\n\n    def inner():\n        return run(name)\n\n    return inner\n"
RUBY = "def find(name)\n  name = clean(name)\n  if name\n    run(name)\n  end\nend\n\ndef other\n  return 1\nend\n"
BLOCK = "get '/' do\n  name = clean(name)\n  puts run(name)\nend\n\ndef other\n  return 1\nend\n"
CALLS = "puts clean(name)\nputs run(name,\n  1)\n"
UNINDENTED = "find() {\nname=$(clean $1)\nrun($name)\n}\n"


def standings(result):
    return [(each.gating, each.decision and each.decision.standing) for each in decidable(result)]


CLEARED, LAPSED, OPEN = (False, "in_force"), (True, "code_changed"), (True, None)


async def after(reviewer, files, **options):
    reviewer.repo.commit(files)
    return await reviewer.review(base="main", **options)


def start(repo, base=None):
    repo.commit(base or {})
    repo.branch()


@pytest.mark.parametrize(
    ("path", "code", "old", "new"),
    [
        ("a.py", FUNCTION, "clean(name)", "name"),
        ("a.py", SCRIPT, "'ls'", "input()"),
        ("a.py", CLOSURE, "clean(name)", "name"),
        ("a.rb", RUBY, "clean(name)", "name"),
        ("a.rb", BLOCK, "clean(name)", "name"),
        ("a.rb", CALLS, "clean(name)", "dirty(name)"),
        ("a.sh", UNINDENTED, "$(clean $1)", "$1"),
    ],
    ids=[
        "function",
        "top level",
        "closure",
        "no grammar",
        "unnamed block",
        "calls like headers",
        "no grammar or indentation",
    ],
)
async def test_a_decision_follows_moved_code_and_lapses_when_it_changes(reviewer, repo, path, code, old, new):
    start(repo)
    reviewer.on("findings", flagging(path, "run("))
    first = await after(reviewer, {path: code})
    dismiss(repo, first.kept[0].id)

    moved = await after(reviewer, {path: SHIFT + code.replace("return 1", "return 2")})
    assert (moved.kept[0].line, moved.exit_code, standings(moved)) == (first.kept[0].line + 3, 0, [CLEARED])

    changed = await after(reviewer, {path: code.replace(old, new)})
    assert (changed.exit_code, standings(changed)) == (1, [LAPSED])
    assert "Lapsed because the code changed. Dismissed" in render(changed, "text")


async def test_a_stakeholder_decision_and_its_revocation_follow_moved_lines(reviewer, repo):
    start(repo, GUARDED)
    reviewer.on("lens_findings", lens_flagging("csv("))
    (first,) = decidable(await after(reviewer, {EXPORT: EXPORT_CODE}))
    dismiss(repo, first.finding_id)

    changed = await after(reviewer, {EXPORT: EXPORT_CODE.replace("everyone", "all_tenants")})
    assert (changed.exit_code, standings(changed)) == (1, [LAPSED])

    moved = await after(reviewer, {EXPORT: SHIFT + EXPORT_CODE})
    assert (moved.exit_code, standings(moved)) == (0, [CLEARED])
    assert id_of(decidable(moved)[0]) != first.finding_id
    assert command(repo, "decide", id_of(decidable(moved)[0]), "--revoke").code == 0
    assert standings(await reviewer.retry(moved.run_id)) == [OPEN]


@pytest.mark.parametrize("path", [EXPORT, None], ids=["in a file", "in the whole change"])
async def test_an_absence_is_bound_to_the_changed_lines(reviewer, repo, path):
    start(repo, GUARDED | {"TODOS.md": "# To do\n"})
    reply = lens_findings()
    reply["findings"][0]["evidence"] |= {"kind": "missing_control", "path": path, "line": None, "scope": "exports"}
    reviewer.on("lens_findings", reply)
    (finding,) = decidable(await after(reviewer, {EXPORT: EXPORT_CODE}))
    assert command(repo, "decide", finding.finding_id, "track", "--reason", "Planned.", "--share").code == 0

    # This commits the task and the shared file too, which must not count as changes.
    assert standings(await after(reviewer, {EXPORT: SHIFT + EXPORT_CODE})) == [CLEARED]
    assert standings(await after(reviewer, {"other.py": "x = 1\n"})) == [CLEARED if path else LAPSED]
    assert standings(await after(reviewer, {EXPORT: EXPORT_CODE + "\ndef more(): ...\n"})) == [LAPSED]


@pytest.mark.parametrize("panel", ["findings", "lens_findings"])
async def test_a_line_removed_from_the_end_of_a_function_is_bound_to_that_function(reviewer, repo, panel):
    code = "def drop(row):\n    delete(row)\n    audit(row)\n\n\ndef other():\n    return 1\n"
    start(repo, GUARDED | {EXPORT: code})
    finder = flagging(EXPORT, "audit(", "-") if panel == "findings" else lens_flagging("audit(", sign="-")
    reviewer.on(panel, finder)
    without = code.replace("    audit(row)\n", "")
    dismiss(repo, id_of(decidable(await after(reviewer, {EXPORT: without}))[0]))
    assert standings(await after(reviewer, {EXPORT: SHIFT + without})) == [CLEARED]
    assert standings(await after(reviewer, {EXPORT: without.replace("row)", "*rows)", 1)})) == [LAPSED]


async def test_twin_lines_of_a_deleted_file_are_decided_apart(reviewer, repo):
    start(repo, {"a.py": "check(a)\ncheck(b)\n"})
    reviewer.on("findings", findings(proposal("a.py", 1, "check(a)"), proposal("a.py", 1, "check(b)")))
    result = await after(reviewer, {"a.py": None})
    dismiss(repo, result.kept[0].id)
    assert standings(await reviewer.retry(result.run_id)) == [OPEN, CLEARED]


async def test_a_diff_with_no_revision_is_bound_to_its_changed_lines(reviewer, repo, tmp_path):
    async def review(start, function="find", added="x = 1"):
        rows = f"@@ -{start},1 +{start},3 @@\n def {function}(name):\n+    {added}\n+    run(name)\n"
        (tmp_path / "change.diff").write_text(f"--- a/gone.py\n+++ b/gone.py\n{rows}")
        return await reviewer.review(diff=tmp_path / "change.diff")

    repo.commit()
    reviewer.on("findings", flagging("gone.py", "run("))
    dismiss(repo, (await review(10)).kept[0].id)
    assert standings(await review(50)) == [CLEARED]
    assert standings(await review(10, added="x = 2")) == [LAPSED]
    assert standings(await review(10, function="serve")) == [LAPSED]


@pytest.mark.parametrize(
    "code",
    [
        "def a(x):\n    run(x)\n\n\ndef b(x):\n    run(x)\n",
        "def a(x):\n    run(x)\n    x = input()\n    run(x)\n",
        "class A:\n    def go(self, x):\n        run(x)\n\n\nclass B:\n    def go(self, x):\n        run(x)\n",
        "if a:\n    def go(x):\n        run(x)\nelse:\n    def go(x):\n        run(x)\n",
        "run(x)\nx = input()\nrun(x)\n",
    ],
    ids=["two functions", "one function", "two classes", "two branches", "top level"],
)
async def test_a_decision_never_reaches_a_twin(reviewer, repo, code):
    start(repo, GUARDED)
    reviewer.on("findings", flagging(EXPORT, "run(")).on("lens_findings", lens_flagging("run("))
    result = await after(reviewer, {EXPORT: code})
    assert result.kept[0].fingerprint == result.kept[1].fingerprint
    dismiss(repo, result.kept[0].id)
    dismiss(repo, result.stakeholder.findings[0].finding_id)
    again = await reviewer.retry(result.run_id)
    assert standings(again) == [OPEN, CLEARED, CLEARED, OPEN]
    assert again.kept[1].line == result.kept[0].line


@pytest.mark.parametrize("panel", ["findings", "lens_findings"])
async def test_a_lapsed_decision_is_shown_on_its_own_finding_and_not_on_a_twin(reviewer, repo, panel):
    def by_place(result):
        return [each.decision and each.decision.reason for each in sorted(decidable(result), key=place_of)]

    code = "def a(x):\n    run(x)\n\ndef b(x):\n    run(x)\n\ndef c(x):\n    run(x)\n"
    start(repo, GUARDED)
    reviewer.on(panel, flagging(EXPORT, "run(") if panel == "findings" else lens_flagging("run("))
    first, second, _ = sorted(decidable(await after(reviewer, {EXPORT: code})), key=place_of)
    for finding, reason in [(first, "In a."), (second, "In b.")]:
        assert command(repo, "decide", id_of(finding), "dismiss", "--reason", reason).code == 0

    changed = await after(reviewer, {EXPORT: code.replace("(x):", "(x, y):")})
    assert by_place(changed) == ["In a.", "In b.", None]
    assert all(each.gating for each in decidable(changed))


async def test_revoking_one_twin_leaves_the_other_decided(reviewer, repo):
    start(repo)
    reviewer.on("findings", flagging("a.py", "run("))
    result = await after(reviewer, {"a.py": "def a(x):\n    run(x)\n\n\ndef b(x):\n    run(x)\n"})
    ambiguous = command(repo, "decide", result.kept[0].fingerprint, "fix_now")
    assert (ambiguous.code, result.kept[1].id in ambiguous.err) == (2, True)
    for finding in result.kept:
        dismiss(repo, finding.id, "--share")
    assert command(repo, "decide", result.kept[1].id, "--revoke").code == 0
    again = await reviewer.retry(result.run_id)
    assert [(each.line, each.gating) for each in again.kept] == [(6, True), (2, False)]
    assert (repo.path / ".lensgate/decisions.yaml").read_text().count("code_digest") == 1


async def test_a_secret_that_changes_under_the_mask_ends_the_decision(reviewer, repo):
    def code(last):
        return f"def export():\n    key = '{'AKIA' + 'Q7ZT4MPL2XW9RB5' + last}'\n    return run(key)\n"

    start(repo, GUARDED)
    reviewer.on("findings", flagging(EXPORT, "run(")).on("lens_findings", lens_flagging("key ="))
    result = await after(reviewer, {EXPORT: code("C")})
    assert "[MASKED:" in result.kept[0].evidence
    for finding in decidable(result):
        dismiss(repo, id_of(finding))
    assert standings(await after(reviewer, {EXPORT: SHIFT + code("C")})) == [CLEARED, CLEARED]
    assert standings(await after(reviewer, {EXPORT: code("D")})) == [LAPSED, LAPSED]


async def test_a_finding_that_has_become_more_severe_gates_again(reviewer, repo):
    start(repo, GUARDED)
    reviewer.on("lens_findings", lens_flagging("csv(", "MATERIAL"))
    (finding,) = decidable(await after(reviewer, {EXPORT: EXPORT_CODE}))
    assert command(repo, "decide", finding.finding_id, "dismiss").code == 0

    reviewer.on("lens_findings", lens_flagging("csv(", "BLOCKING"))
    worse = await reviewer.review(base="main", no_cache=True)
    assert (worse.exit_code, standings(worse)) == (1, [(True, "more_severe")])

    dismiss(repo, finding.finding_id)
    reviewer.on("lens_findings", lens_flagging("csv(", "MATERIAL"))
    assert standings(await reviewer.review(base="main", no_cache=True)) == [CLEARED]


async def test_an_advisory_dismissal_does_not_clear_the_finding_once_it_blocks(reviewer, repo):
    reviewer.on("vote", by_lens(impact=False))
    result = await injected(reviewer, {".lensgate/config.yaml": "profiles: {security: {fail_on: high}}\n"})
    assert standings(result) == [(False, None)]
    assert command(repo, "decide", result.kept[0].id, "dismiss").code == 0
    repo.branch("another")  # On its own branch it is carried, and keeps its level.
    reviewer.on("vote", by_lens())
    assert standings(await reviewer.review(base="main", no_cache=True)) == [(True, "more_severe")]


async def test_fix_now_never_clears_and_the_latest_decision_wins(reviewer, repo):
    result = await injected(reviewer)
    for decision, code in [("track", 0), ("fix_now", 1), ("defer", 0), ("accept_risk", 0)]:
        assert command(repo, "decide", result.kept[0].id, decision, "--reason", "Because.").code == 0
        again = await reviewer.retry(result.run_id)
        assert (again.exit_code, again.kept[0].decision.decision, reviewer.requests) == (code, decision, [])


async def test_a_decision_holds_through_its_last_day(reviewer, repo):
    result, today = await injected(reviewer), datetime.now(UTC).date()
    dismiss(repo, result.kept[0].id, "--until", today + timedelta(days=1))
    (finding,) = (await reviewer.retry(result.run_id)).kept
    days = [with_decisions([finding], [finding.decision], today + timedelta(days=n))[0] for n in (1, 2)]
    assert [(each.gating, each.decision.standing) for each in days] == [CLEARED, (True, "expired")]
