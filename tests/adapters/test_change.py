import io
import random

import pytest

from lensgate.adapters.git.snapshot import Snapshot
from lensgate.domain.errors import UsageError
from tests.support.reading import read, rows


@pytest.fixture
def saved(repo, tmp_path):
    def saved(*command):
        (tmp_path / "x.diff").write_text(repo.git(*command) + "\n")
        return str(tmp_path / "x.diff")

    return saved


def test_a_series_gives_one_file_for_each_path(repo, saved):
    body = "".join(f"line {number}\n" for number in range(30))
    repo.commit({"a.py": body, "link": "file\n"})
    repo.branch()
    repo.commit({"a.py": body + "last\n", "link": None}, "First\n\n- a point\n+ another")
    (repo.path / "link").symlink_to("b.py")
    repo.commit({"a.py": None, "b.py": "first\n" + body + "last\n"})
    change = read(repo.path, diff=saved("format-patch", "--stdout", "--cover-letter", "main"))
    assert rows(change) == {"b.py": ["+first", "+last"], "link": ["-file", "+b.py"]}
    assert [line.number for line in change.files[0].lines() if line.sign == "+"] == [1, 32]
    assert [(file.kind, file.old_path) for file in change.files] == [("renamed", "a.py"), ("modified", None)]


def test_a_binary_patch_is_judged_by_its_content(repo, saved):
    repo.commit({".gitattributes": "* binary\n"})
    repo.commit({"data.bin": random.Random(0).randbytes(500), "script.png": "import os\n"})
    change = read(repo.path, diff=saved("show", "--binary"))
    assert {file.path: file.content for file in change.files} == {"data.bin": "binary", "script.png": "withheld"}


def test_a_diff_gets_surrounding_code_only_where_it_fits(repo, saved):
    def surroundings():
        revision = read(repo.path, diff=diff).revision
        return revision and Snapshot(revision, ()).read("a.py")

    repo.commit({"a.py": "far\n" * 9 + "old\n"})
    new = "far\n" * 9 + "new\n"
    repo.write({"a.py": new})
    diff = saved("diff")
    assert surroundings() == new
    repo.commit()
    assert surroundings() == new
    repo.commit({"a.py": "unrelated\n"})
    assert surroundings() is None
    repo.write({"a.py": new})
    assert surroundings() == new


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(("old", "new"), [("a\nb\n", "a\nb\nc\n"), ("a\nb\nc\n", "a\nb\n")])
def test_a_diff_at_the_end_of_a_file_has_surroundings(repo, tmp_path, old, new, committed):
    repo.commit({"a.py": old})
    repo.write({"a.py": new})
    repo.git("diff", f"--output={tmp_path / 'x.diff'}")
    if committed:
        repo.commit()
    assert read(repo.path, diff=tmp_path / "x.diff").revision.overlay == {"a.py": new}


def test_a_diff_cannot_pull_in_an_untracked_file(repo, tmp_path):
    repo.commit()
    repo.write({"private.txt": "known\nprivate\n"})
    (tmp_path / "x.diff").write_text("--- a/private.txt\n+++ b/private.txt\n@@ -1 +1 @@\n-x\n+known\n")
    assert read(repo.path, diff=tmp_path / "x.diff").revision is None


@pytest.mark.parametrize(("data", "expected"), [(b"", {}), (b"--- a\n+++ a\n@@ -0,0 +1 @@\n+x\n", {"a": ["+x"]})])
def test_standard_input_outside_a_repository(tmp_path, monkeypatch, data, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert rows(read(tmp_path, diff="-")) == expected


def test_a_plan_is_one_added_file(repo):
    repo.write({"docs/plan.md": "# Plan\r\nExport\r\n".encode("utf-16"), "empty.md": "\n"})
    change = read(repo.path, ["**/*.md"], plan=repo.path / "docs/plan.md")
    assert (change.files[0].kind, rows(change)) == ("added", {"docs/plan.md": ["+# Plan", "+Export"]})
    with pytest.raises(UsageError, match="holds no text"):
        read(repo.path, plan=repo.path / "empty.md")


def test_input_that_cannot_be_read(tmp_path):
    with (tmp_path / "huge.diff").open("wb") as huge:
        huge.truncate(65 << 20)
    for flags, complaint in [
        ({"diff": tmp_path / "huge.diff"}, "64 MiB"),
        ({"diff": tmp_path / "missing"}, "Cannot read"),
        ({}, "not a git repository"),
    ]:
        with pytest.raises(UsageError, match=complaint):
            read(tmp_path, **flags)


LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def diverged(repo):
    repo.commit({"both.py": LINES, "fixed.py": "unsafe()\n"})
    repo.branch()
    repo.commit({"both.py": "mine\n" + LINES, "own.py": "own()\n"})
    repo.git("checkout", "main")
    repo.commit({"both.py": LINES + "theirs\n", "main.py": "theirs()\n", "fixed.py": "safe()\n"})
    return repo


def test_a_staged_merge_leaves_out_what_comes_from_the_default_branch(diverged):
    diverged.git("checkout", "feature")
    diverged.git("merge", "--no-commit", "main")
    change = read(diverged.path, staged=True)
    assert rows(change) == {"both.py": ["+mine"]}
    assert Snapshot(change.revision, ()).read_many(["own.py", "main.py"]) == {
        "own.py": "own()\n",
        "main.py": "theirs()\n",
    }
    diverged.write({"main.py": "theirs()\nslipped_in()\n", "fixed.py": "unsafe()\n"})
    diverged.git("add", "-A")
    assert rows(read(diverged.path, staged=True)) == {
        "both.py": ["+mine"],
        "fixed.py": ["-safe()", "+unsafe()"],
        "main.py": ["+slipped_in()"],
    }


def test_a_staged_merge_of_another_branch_is_reviewed_whole(diverged):
    diverged.git("merge", "--no-commit", "feature")
    assert rows(read(diverged.path, staged=True)) == {"both.py": ["+mine"], "own.py": ["+own()"]}
