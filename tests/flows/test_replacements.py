"""Which of a finder's replacements are offered, and how the reports show them."""

import json

import jsonschema
import pytest

from lensgate.adapters.code.parsing import still_parses
from lensgate.reports.agent import agent_report
from lensgate.reports.formats import render
from tests.reports.test_forge_formats import SARIF_SCHEMA
from tests.support.fixes import CALL, FIXED_CALL, RUN, fixing, reviewed
from tests.support.hostile import PAYLOAD, assert_inert_in_a_log, assert_inert_markdown
from tests.support.reviews import findings, proposal, vote

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
TWO_LINES = "    command = ['ls', name]\n    os.execvp('ls', command)\n"


async def test_a_range_is_offered_and_no_voter_sees_it(reviewer):
    result = await reviewed(reviewer, fixing(TWO_LINES, "5-6"), no_cache=True)
    [finding] = result.kept
    assert (finding.line, finding.replacement.start, finding.replacement.end) == (6, 5, 6)
    assert finding.replacement.applied_to(RUN) == "import os\n\n\ndef run(name):\n" + TWO_LINES + "    return 0\n"

    def blocks():
        return sorted((seen.system, seen.user) for seen in reviewer.seen("vote"))

    with_a_fix = blocks()
    reviewer.requests.clear()
    reviewer.on("findings", findings(proposal("run.py", 6, CALL, "CWE-78", "The name reaches a shell.")))
    reviewer.repo.branch("another")  # So that the finding is not carried.
    [plain] = (await reviewer.review(base="main", no_cache=True)).kept
    assert plain.replacement is None
    assert len(with_a_fix) == 3
    assert blocks() == with_a_fix


REFUSED = {
    "a syntax error": fixing("    os.execvp('ls', ["),
    "lost indentation": fixing(FIXED_CALL.strip()),
    "too much indentation": fixing("  " + FIXED_CALL),
    "no change": fixing(CALL),
    "nothing": fixing(" "),
    "a placeholder": fixing("    login('[MASKED:password]')"),
    "a secret": fixing(f"    login('{KEY}')"),
    "a bidi override": fixing(FIXED_CALL + "  # \u202e"),
    "a bare carriage return": fixing(FIXED_CALL + "  # safe\r    os.system(name)"),
    "too many lines": fixing("    pass\n" * 31),
    "a range without the line": fixing("    command = 1", "5-5"),
    "a range past the end": fixing(FIXED_CALL, "6-9"),
    "a backward range": fixing(FIXED_CALL, "6-5"),
    "a range from line 0": fixing(RUN, "0-6"),
    "a range of another shape": fixing(FIXED_CALL, [5, 6]),
    "a range from a miscounted line": fixing(TWO_LINES, "5-6", line=5),
    "text of another shape": fixing({"text": FIXED_CALL}),
    "a quote that is not there": fixing(quote="eval(name)"),
    "a quote of two lines": fixing(quote="'ls ' + name\n    os.system(command)"),
}


@pytest.mark.parametrize("claim", REFUSED.values(), ids=REFUSED)
async def test_a_bad_replacement_is_dropped_and_its_finding_still_blocks(reviewer, claim):
    result = await reviewed(reviewer, claim)
    assert [(each.gating, each.replacement) for each in result.kept] == [(True, None)]


async def test_a_single_line_follows_its_quote(reviewer):
    [finding] = (await reviewed(reviewer, fixing(line=4))).kept
    assert (finding.replacement.start, finding.replacement.old) == (6, (CALL,))


async def test_lines_that_the_finder_did_not_see_as_they_are(reviewer):
    listed = "".join(f"item {number}\n" for number in range(1, 30))
    files = {
        "list.txt": listed.replace("item 10\n", "ten\n").replace("item 25\n", ""),
        "secret.py": f"login('{KEY}', verify=False)\n",
        "latin.py": b"os.system('caf\xe9' + name)\n",
    }
    result = await reviewed(
        reviewer,
        fixing("10", "10-14", "list.txt", 10, "ten"),
        fixing("item 25\nitem 26", None, "list.txt", 25, "item 25"),
        fixing("login(token)", None, "secret.py", 1, "verify=False"),
        fixing("run(name)", None, "latin.py", 1, "os.system"),
        fixing("10", "10-13", "list.txt", 10, "ten", "CWE-89"),
        files=files,
        base={"list.txt": listed},
    )
    assert len(result.kept) == 5
    assert [each.category for each in result.kept if each.replacement] == ["CWE-89"]


async def test_a_finding_that_is_not_kept_has_none(reviewer):
    reviewer.on("vote", vote(False))
    assert [each.replacement for each in (await reviewed(reviewer)).discarded] == [None]


async def test_a_diff_with_no_repository_has_none(reviewer, tmp_path, monkeypatch):
    await reviewed(reviewer)
    (tmp_path / "change.diff").write_text(reviewer.repo.git("diff", "main") + "\n")
    monkeypatch.chdir(tmp_path)
    result = await reviewer.review(repo=None, diff=tmp_path / "change.diff")
    assert [each.replacement for each in result.kept] == [None]


@pytest.mark.parametrize(
    ("path", "before", "after", "parses"),
    [
        ("a.go", "package a\nvar x = 1\n", "package a\nvar x = 2\n", True),
        ("a.go", "package a\nvar x = 1\n", "package a\nvar x = (2\n", False),
        ("a.ts", "f(1)\n", "f(1\n", False),
        ("a.py", "x = 1\n", "return 1\n", False),
        ("a.py", "print 'old'\n", "print 'older'\n", True),
        ("a.json", '{"a": 1}', '{"a": 1,}', False),
        ("a.toml", "a = 1\n", "a = \n", False),
        ("a.txt", "one\n", "(\n", True),
    ],
)
def test_parsing(path, before, after, parses):
    assert still_parses(path, before, after) is parses


async def test_every_report_shows_it(reviewer):
    result = await reviewed(reviewer, fixing(TWO_LINES, "5-6"))
    command = f"lensgate fix {result.kept[0].id}"
    text, markdown, html = (render(result, name) for name in ("text", "markdown", "html"))
    assert "6 -│     os.system(command)\n      5 +│     command = ['ls', name]\n" in text
    assert "```diff\n-    command = 'ls ' + name\n-    os.system(command)\n+    command = ['ls', name]\n" in markdown
    assert "os.execvp(&#39;ls&#39;, command)" in html
    assert all(command in each for each in (text, markdown, html))
    assert json.loads(render(result, "json"))["kept"][0]["replacement"]["new"] == TWO_LINES.splitlines()

    diff = agent_report(result).blocking[0].replacement
    assert diff in json.loads(render(result, "gitlab"))[-1]["content"]["body"]
    reviewer.repo.write({"fix.diff": diff})
    reviewer.repo.git("apply", "fix.diff")
    assert (reviewer.repo.path / "run.py").read_text() == result.kept[0].replacement.applied_to(RUN)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
async def test_the_sarif_fix(reviewer, end):
    result = await reviewed(reviewer, fixing(TWO_LINES, "5-6"), files={"run.py": RUN.replace("\n", end)})
    sarif = json.loads(render(result, "sarif"))
    jsonschema.validate(sarif, json.loads(SARIF_SCHEMA.read_text()))
    [[change]] = [fix["artifactChanges"] for fix in sarif["runs"][0]["results"][0]["fixes"]]
    assert change["artifactLocation"]["uri"] == "run.py"
    inserted = {"text": end.join(TWO_LINES.splitlines())}
    assert change["replacements"] == [{"deletedRegion": {"startLine": 5, "endLine": 6}, "insertedContent": inserted}]


async def test_a_hostile_replacement_in_a_stored_result_is_inert(reviewer):
    result = await reviewed(reviewer)
    hostile = result.kept[0].replacement.model_copy(update={"new": (PAYLOAD, *PAYLOAD.split("\n"))})
    result = result.model_copy(update={"kept": (result.kept[0].model_copy(update={"replacement": hostile}),)})
    for name in ("text", "html", "sarif", "gitlab"):
        report = render(result, name)
        assert "HOSTILE" in report
        assert_inert_in_a_log(report)
    assert "<script>" not in render(result, "html")
    tags = ["<sub>", "</sub>", "<details>", "</details>", "<summary>", "</summary>"]
    assert_inert_markdown(render(result, "markdown"), tags)
