import os
import shutil
import subprocess

import pytest

from lensgate.adapters.change import read_change
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.domain.errors import UsageError
from tests.support.reading import read, rows
from tests.support.repos import Repo

EDIT = {"src/a.py": ["-old", "+new"]}


@pytest.fixture
def feature(repo):
    repo.commit({"src/a.py": "old\n"})
    repo.branch()
    repo.commit({"src/a.py": "new\n"})
    return repo


def clone(repo, *options):
    repo.git("clone", "-q", *options, repo.path.as_uri(), "../clone")
    return repo.path.parent / "clone"


def test_the_change_starts_at_the_merge_base_and_rules_come_from_the_tip(feature):
    feature.git("checkout", "-q", "main")
    tip = feature.commit({"later.py": "x\n"})
    feature.git("checkout", "-q", "--detach", "feature")
    feature.write({"notes.txt": "x\n"})
    located = locate(ChangeSpec(), Repository.find(feature.path / "src"))
    change, notices = read_change(located, ())
    assert (located.trusted_ref, located.trusted_commit, rows(change)) == ("main", tip, EDIT)
    assert "notes.txt" in notices[0]


def test_reading_writes_nothing(feature):
    def state():
        return {path: path.stat().st_mtime_ns for path in (feature.path / ".git").rglob("*")}

    feature.commit({"touched.py": "x\n"})
    os.utime(feature.path / "touched.py", (1, 1))
    feature.write({"new.py": "x\n"})
    before = state()
    assert rows(read(feature.path, base="HEAD", untracked=True)) == {"new.py": ["+x"]}
    assert state() == before


def test_the_remote_default_branch_wins_over_unpushed_commits(repo):
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit({"src/a.py": "old\n"}))
    repo.git("tag", "origin/main", repo.commit({"src/a.py": "new\n"}))
    assert rows(read(repo.path)) == EDIT
    with pytest.raises(UsageError, match="more than one"):
        read(repo.path, base="origin/main")


def test_without_a_default_branch_a_base_is_needed(feature):
    feature.git("branch", "-m", "main", "stable")
    with pytest.raises(UsageError, match="--base"):
        read(feature.path)
    assert rows(read(feature.path, base="stable")) == EDIT


@pytest.mark.parametrize("flags", [{}, {"staged": True}])
def test_before_the_first_commit(repo, flags):
    repo.write({"a.py": "x\n"})
    repo.git("add", "a.py")
    change = read(repo.path, **flags)
    assert (rows(change), change.revision.commit, change.revision.overlay) == ({"a.py": ["+x"]}, None, {"a.py": "x\n"})


def test_a_linked_worktree_and_a_bare_clone(feature):
    feature.git("worktree", "add", "-q", "--detach", "../linked")
    assert rows(read(feature.path.parent / "linked")) == EDIT
    assert Repository.find(feature.path.parent / "linked").common_dir() == feature.path / ".git"
    bare = clone(feature, "--bare")
    assert rows(read(bare, head="feature")) == EDIT
    with pytest.raises(UsageError, match="--head"):
        read(bare)


def test_a_shallow_clone_names_its_remedy(feature):
    with pytest.raises(UsageError, match="--unshallow"):
        read(clone(feature, "--depth=1", "--no-single-branch"), base="origin/main")


def test_a_conflict_is_shown_in_the_working_tree_and_refused_in_the_index(feature):
    feature.git("checkout", "-q", "main")
    feature.commit({"src/a.py": "other\n"})
    subprocess.run(["git", "merge", "feature"], cwd=feature.path, capture_output=True)
    assert rows(read(feature.path)) == {"src/a.py": ["+<<<<<<< HEAD", "+=======", "+new", "+>>>>>>> feature"]}
    with pytest.raises(UsageError, match="conflict"):
        read(feature.path, staged=True)


def test_a_hooks_index_applies_to_its_own_repository_only(feature, tmp_path, monkeypatch):
    other = Repo(tmp_path / "other")
    other.write({"other.py": "x\n"})
    other.git("add", "-A")
    monkeypatch.setenv("GIT_INDEX_FILE", str(shutil.copy(feature.path / ".git/index", feature.path / ".git/next")))
    monkeypatch.setenv("GIT_DIR", str(feature.path / ".git"))
    feature.write({"hooked.py": "x\n"})
    feature.git("add", "hooked.py")
    assert rows(read(feature.path, staged=True)) == {"hooked.py": ["+x"]}
    assert rows(read(other.path, staged=True)) == {"other.py": ["+x"]}


@pytest.mark.parametrize("ref", ["missing", "--all", "", "main..feature", "^main", "main:src"])
def test_a_bad_ref_is_a_usage_error(feature, ref):
    with pytest.raises(UsageError, match="is not a commit"):
        read(feature.path, base=ref)


@pytest.mark.parametrize(
    "flags", [{"base": "a", "staged": True}, {"diff": "a", "plan": "b"}, {"head": "a", "untracked": True}]
)
def test_conflicting_flags(tmp_path, flags):
    with pytest.raises(UsageError, match="one of them"):
        read(tmp_path, **flags)


def test_reading_files_and_folders(repo):
    commit = repo.commit({"rules/a.yaml": "a", "rules/deep/b.md": "b", "rules-old/c": "c"})
    found = Repository.find(repo.path)
    assert found.read_tree(commit, "rules") == {"rules/a.yaml": b"a", "rules/deep/b.md": b"b"}
    assert [found.read_file(commit, path) for path in ("rules/a.yaml", "rules", "../x")] == [b"a", None, None]
    repo.write({"rules/a.yaml": "edited", "rules-old/c": "edited"})
    (repo.path / "rules/link").symlink_to("a.yaml")
    assert found.uncommitted("rules") == ["rules/a.yaml", "rules/link"]
    with pytest.raises(UsageError, match="symlink"):
        found.read_tree(repo.commit(), "rules")
