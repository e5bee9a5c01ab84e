"""`lensgate fix`."""

import json
from pathlib import Path

import pytest

from lensgate.commands.fix import plan_fixes
from lensgate.commands.session import open_session
from lensgate.domain.errors import UsageError
from lensgate.reports.formats import render
from tests.cli.test_triage import Terminal
from tests.support.deciding import command, lens_id, two_lenses
from tests.support.fixes import CALL, FIXED_CALL, RUN, fixing, reviewed
from tests.support.reviews import findings

FIXED = RUN.replace(CALL, FIXED_CALL)


def ids(result):
    return [each.id for each in result.kept]


def refused(repo, *words):
    """The message of a command that must fail and leave the working tree alone."""
    before = repo.git("status", "--short", "--ignored"), repo.git("diff")
    done = command(repo, "fix", *words, "--yes")
    assert done.code in (2, 3)
    assert (repo.git("status", "--short", "--ignored"), repo.git("diff")) == before
    return done.err


async def two_files(reviewer):
    return await reviewed(reviewer, fixing(), fixing(file="sub/run.py"), files={"run.py": RUN, "sub/run.py": RUN})


async def test_it_shows_the_diff_and_needs_a_yes(reviewer, repo):
    [name] = ids(await reviewed(reviewer))
    done = command(repo, "fix", name[:5])
    assert (done.code, repo.git("status", "--short")) == (2, "")
    assert done.out.startswith("--- a/run.py\n+++ b/run.py\n@@ -3,5 +3,5 @@\n")
    assert f"\n-{CALL}\n+{FIXED_CALL}\n" in done.out
    assert "--yes" in done.err

    assert command(repo, "fix", name, name, "--yes").code == 0
    assert (repo.path / "run.py").read_text() == FIXED
    assert repo.git("status", "--short") == "M run.py"
    assert "is already in run.py" in refused(repo, name)


@pytest.mark.slow
async def test_the_question_at_a_terminal(reviewer, repo):
    [name] = ids(await reviewed(reviewer))
    for answer, code, text in [("", 2, RUN), ("y", 0, FIXED)]:
        with Terminal(repo, "fix", name) as terminal:
            assert f"+{FIXED_CALL}" in terminal.read()
            terminal.type(answer)
            assert (terminal.process.wait(), (repo.path / "run.py").read_text()) == (code, text)


ENCODED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "no last line end": lambda text: text.removesuffix("\n    return 0\n").replace("\n", "\r\n").encode(),
    "a byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 LE": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Latin-1": lambda text: (text + "# café\n").encode("latin-1"),
    "a secret nearby": lambda text: (text + "login('ghp_" + "a1B2c3D4e5F6" * 3 + "')\n").encode(),
}


@pytest.mark.parametrize("encode", ENCODED.values(), ids=ENCODED)
async def test_every_other_byte_and_the_mode_stay(reviewer, repo, encode):
    new = "    check(name)\n" + FIXED_CALL
    result = await reviewed(reviewer, fixing(new, file="run.txt"), files={"run.txt": encode(RUN)})
    (file := repo.path / "run.txt").chmod(0o750)
    done = command(repo, "fix", *ids(result), "--yes")
    assert done.code == 0, done.err
    assert "a1B2c3" not in done.out
    assert (file.read_bytes(), file.stat().st_mode & 0o7777) == (encode(RUN.replace(CALL, new)), 0o750)


async def test_the_first_line_keeps_its_byte_order_mark(reviewer, repo):
    claim = fixing("import sys", line=1, quote="import os")
    result = await reviewed(reviewer, claim, files={"run.py": RUN.encode("utf-8-sig")})
    assert command(repo, "fix", *ids(result), "--yes").code == 0
    assert (repo.path / "run.py").read_bytes() == RUN.replace("import os", "import sys").encode("utf-8-sig")


async def test_a_working_tree_encoding(reviewer, repo):
    base, files = (
        {".gitattributes": "*.py working-tree-encoding=ISO-8859-1\n"},
        {"run.py": (RUN + "# é\n").encode("latin-1")},
    )
    result = await reviewed(
        reviewer, fixing(FIXED_CALL + "  # ü"), fixing("    pass  # →", category="CWE-89"), files=files, base=base
    )
    names = {each.category: each.id for each in result.kept}
    assert "encoding of run.py" in refused(repo, names["CWE-89"])
    assert command(repo, "fix", names["CWE-78"], "--yes").code == 0
    assert (repo.path / "run.py").read_bytes() == (RUN.replace(CALL, FIXED_CALL + "  # ü") + "# é\n").encode("latin-1")


async def test_two_encodings_are_never_mixed(reviewer, repo):
    result = await reviewed(reviewer, fixing(FIXED_CALL + "  # ü"), files={"run.py": b"# \xe9" + RUN[9:].encode()})
    assert "encoding of run.py" in refused(repo, *ids(result))


async def test_code_that_has_moved_on_is_refused_and_code_that_has_only_shifted_is_not(reviewer, repo):
    [name] = ids(await reviewed(reviewer))
    for text in (RUN.replace("(command)", "(name)"), RUN.replace("'ls '", "'rm '"), RUN + RUN, ""):
        repo.write({"run.py": text})
        assert "has changed since the review" in refused(repo, name)
    repo.write({"run.py": None})
    assert "no longer a file" in refused(repo, name)
    repo.write({"run.py": "import re\n" + RUN})
    assert command(repo, "fix", name, "--yes").code == 0
    assert (repo.path / "run.py").read_text() == "import re\n" + FIXED


async def test_an_identical_copy_is_never_taken_for_the_reviewed_one(reviewer, repo):
    once = RUN + "\n\n"
    [name] = ids(await reviewed(reviewer, fixing(line=15), files={"run.py": once * 2}))
    repo.write({"run.py": once + once.replace("(command)", "(name)")})
    assert "has changed" in refused(repo, name)
    repo.write({"run.py": once * 2})
    assert command(repo, "fix", name, "--yes").code == 0
    assert (repo.path / "run.py").read_text() == once + FIXED + "\n\n"


async def test_several_fixes_in_one_file(reviewer, repo):
    claims = [
        fixing("    check(name)\n    command = name", line=5, quote="'ls '", category="CWE-22"),
        fixing(),
        fixing(category="CWE-89"),
        fixing("    pass", category="CWE-94"),
    ]
    names = {each.category: each.id for each in (await reviewed(reviewer, *claims)).kept}
    assert "change the same lines" in refused(repo, names["CWE-78"], names["CWE-94"])
    assert command(repo, "fix", names["CWE-22"], names["CWE-78"], names["CWE-89"], "--yes").code == 0
    assert (repo.path / "run.py").read_text() == FIXED.replace("command = 'ls ' +", "check(name)\n    command =")


async def test_fixes_that_parse_only_apart(reviewer, repo):
    claims = [fixing("    # gone", line=2, quote="one()"), fixing("    # gone too", line=3, quote="two()")]
    result = await reviewed(reviewer, *claims, files={"run.py": "def run():\n    one()\n    two()\n"})
    assert "would not parse" in refused(repo, *ids(result))


async def test_all_or_nothing(reviewer, repo, monkeypatch):
    names = ids(await two_files(reviewer))
    assert "has no finding 'nope'" in refused(repo, *names, "nope")
    plan = plan_fixes(open_session(folder=repo.path), names)
    repo.write({"sub/run.py": RUN.replace("(command)", "(name)")})
    assert "has changed" in refused(repo, *names)
    with pytest.raises(UsageError, match="has just changed"):
        plan.apply()
    assert repo.git("status", "--short") == "M sub/run.py"

    repo.write({"sub/run.py": RUN})
    rename, renamed = Path.replace, []

    def failing(source, target):
        renamed.append(target.parent.name)
        if target.parent.name == "sub":
            raise OSError(5, "Input/output error")
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing)
        assert "Could not write" in refused(repo, *names)
    assert renamed == [repo.path.name, "sub", repo.path.name]
    assert command(repo, "fix", *names, "--yes").code == 0
    assert [(repo.path / name).read_text() for name in ("run.py", "sub/run.py")] == [FIXED, FIXED]


async def test_nothing_is_written_through_a_link(reviewer, repo, tmp_path):
    names = {each.file: each.id for each in (await two_files(reviewer)).kept}
    outside = (repo.path / "sub").rename(tmp_path / "outside")
    (repo.path / "sub").symlink_to(outside)
    (file := repo.path / "run.py").unlink()
    file.symlink_to(outside / "run.py")
    for name in names.values():
        assert "symbolic link" in refused(repo, name)
    file.unlink()
    file.hardlink_to(outside / "run.py")
    assert command(repo, "fix", names["run.py"], "--yes").code == 0
    assert (outside / "run.py").read_text() == RUN


async def test_a_result_file_cannot_reach_other_files(reviewer, repo, tmp_path):
    result = await reviewed(reviewer, base={".gitignore": "ignored.py\n"})
    saved, words = tmp_path / "result.json", (*ids(result), "--from", tmp_path / "result.json")

    def save(file="run.py", **fields):
        data = json.loads(render(result, "json"))
        data["kept"][0] |= {"file": file, "replacement": data["kept"][0]["replacement"] | fields}
        saved.write_text(json.dumps(data))

    for path in ("../outside.py", str(tmp_path / "outside.py"), ".git/hooks/run.py", "ignored.py"):
        repo.write({path: RUN})
        save(path)
        assert "not one of this repository's files" in refused(repo, *words)
        assert (repo.path / path).read_text() == RUN
    save(new=["    pass  # \x1b[2K"])
    assert "not one that lensgate offers" in refused(repo, *words)
    save(old=[])
    assert "result.json" in refused(repo, *words)
    save()
    assert command(repo, "fix", *words, "--yes").code == 0
    assert (repo.path / "run.py").read_text() == FIXED


async def test_findings_with_no_fix(reviewer, repo):
    result = await two_lenses(reviewer.on("findings", findings()), [("export", 2, "BLOCKING")], [])
    assert "has no fix to apply" in refused(repo, lens_id(result, "export"))
