"""Checks run once, on the reviewed code, and leave the user's repository as it was."""

import asyncio
import json
import tempfile

import pytest

from lensgate.domain.contract.terms import Check
from lensgate.domain.errors import StoreError
from tests.support.contracts import Bench, contract_job
from tests.support.repos import Repo

BRANCH = {"base": "main", "head": "feature"}


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "run")


@pytest.fixture(autouse=True)
def no_checkout_remains(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert not list(scratch.iterdir())


@pytest.fixture
def repo(repo):
    """`state` says `committed` on the branch. On main it says `staged` in the index, and `edited` on disk."""
    repo.commit({"state": "base\n", "uv.lock": "1\n"})
    repo.git("tag", "v1")
    repo.branch()
    repo.commit({"state": "committed\n"})
    repo.git("checkout", "-q", "main")
    repo.write({"state": "staged\n"})
    repo.git("add", "state")
    repo.write({"state": "edited\n", "untracked": "x\n"})
    return repo


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


async def output(bench, path, command, **spec):
    result, _ = await bench.judge(contract_job(path, Check(name="c", command=command), **spec))
    assert result.checks[0].status == "passed", result.checks[0]
    return result.checks[0].output


@pytest.mark.parametrize(("spec", "seen"), [(BRANCH, "committed"), ({"staged": True}, "staged")])
async def test_checks_run_in_a_copy_and_write_nothing_to_the_repository(repo, bench, spec, seen):
    repo.git("add", "-N", "untracked")
    for hook in ("post-checkout", "post-index-change", "reference-transaction"):
        repo.write({f".git/hooks/{hook}": f"#!/bin/sh\ntouch {repo.path}/hook-ran\n"})
        (repo.path / ".git/hooks" / hook).chmod(0o755)
    before = contents(repo.path)
    command = "cat state; ls; git describe --tags --abbrev=0; echo x > state; git commit -qam x; git tag v2"
    assert await output(bench, repo.path, command, **spec) == f"{seen}\nstate\nuv.lock\nv1"
    assert contents(repo.path) == before


async def test_a_working_tree_is_checked_in_place(repo, bench):
    assert await output(bench, repo.path, "cat state untracked") == "edited\nx"


async def test_a_working_tree_with_its_untracked_files(repo, bench):
    assert await output(bench, repo.path, "cat untracked", untracked=True) == "x"


async def test_the_index_before_the_first_commit(tmp_path, bench):
    new = Repo(tmp_path / "new")
    new.write({"state": "first\n"})
    new.git("add", "state")
    assert await output(bench, new.path, "cat state", staged=True) == "first"


@pytest.mark.parametrize(
    "flags", [["--bare"], ["--bare", "--depth=2", "--no-single-branch"], ["--bare", "--filter=blob:none"]]
)
async def test_bare_shallow_and_partial_clones(repo, bench, tmp_path, flags):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *flags, repo.path.as_uri(), str(tmp_path / "clone"))
    command = "cat state uv.lock; git status --short; git rev-list --count HEAD"
    assert await output(bench, tmp_path / "clone", command, **BRANCH) == "committed\n1\n2"


async def test_a_sparse_checkout_and_a_submodule_are_filled_in(tmp_path, bench):
    library, app = Repo(tmp_path / "library"), Repo(tmp_path / "app")
    library.commit({"lib.txt": "library\n"})
    app.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "vendor")
    app.commit({"docs/page": "page\n"})
    app.branch()
    app.commit({"state": "x\n"})
    app.git("sparse-checkout", "set", "--no-cone", "/vendor")
    assert await output(bench, app.path, "cat vendor/lib.txt docs/page", **BRANCH) == "library\npage"


async def test_no_credential_reaches_a_check(repo, bench, monkeypatch, tmp_path):
    for name in ("ANTHROPIC_API_KEY", "GITHUB_TOKEN", "OUR_GATEWAY"):
        monkeypatch.setenv(name, "planted")
    repo.git("config", "http.extraHeader", "planted")
    repo.git("remote", "add", "origin", "https://planted@forge.invalid/x.git")
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    await output(bench, repo.path, f"(env; git config --list) > {tmp_path}/seen", **BRANCH)
    seen = (tmp_path / "seen").read_text()
    assert "PATH=" in seen
    assert "planted" not in seen


async def test_a_diff_is_never_checked_against_other_code(repo, bench, tmp_path):
    (tmp_path / "x.diff").write_text(repo.git("diff", "main", "feature") + "\n")
    job = contract_job(repo.path, Check(name="c", command="true"), diff=str(tmp_path / "x.diff"))
    result, _ = await bench.judge(job)
    assert (result.passed, result.checks[0].status) == (None, "not_run")


async def interrupted(bench, repo, tmp_path, **spec):
    """A job whose first attempt finished one check and was cancelled in the second."""
    started = tmp_path / "started"
    first = Check(name="first", command=f"echo x >> {tmp_path}/ran")
    second = Check(name="second", command=f"cat state; test -e {started} || {{ touch {started}; sleep 600; }}")
    job = contract_job(repo.path, first, second, **spec)
    task = asyncio.create_task(bench.judge(job))
    while not (task.done() or started.exists()):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    return job


@pytest.mark.parametrize(("spec", "seen"), [(BRANCH, "committed"), ({"staged": True}, "staged"), ({}, "edited")])
async def test_a_retry_runs_only_the_unfinished_check_on_the_pinned_code(repo, bench, tmp_path, spec, seen):
    job = await interrupted(bench, repo, tmp_path, **spec)
    repo.git("branch", "-f", "feature", "main")
    result, _ = await bench.judge(job)
    assert (result.passed, result.checks[1].output, (tmp_path / "ran").read_text()) == (True, seen, "x\n")


@pytest.mark.parametrize(
    ("staged", "path"), [(False, "state"), (False, "untracked"), (False, "uv.lock"), (True, "state"), (True, "uv.lock")]
)
async def test_a_retry_runs_nothing_on_code_that_has_changed(repo, bench, tmp_path, staged, path):
    job = await interrupted(bench, repo, tmp_path, staged=staged)
    repo.write({path: "later\n"})
    if staged:
        repo.git("add", path)
    result, _ = await bench.judge(job)
    assert (result.passed, [check.status for check in result.checks]) == (None, ["passed", "not_run"])
    assert "has changed since" in result.reasons[0]


async def test_an_edit_before_the_first_check_is_noticed(repo, bench):
    job = contract_job(repo.path, Check(name="c", command="true"))
    repo.write({"state": "later\n"})
    result, _ = await bench.judge(job)
    assert (result.passed, result.checks[0].status) == (None, "not_run")


@pytest.mark.parametrize(("stored", "message"), [(json.dumps({"schema_version": 2}), "newer"), ("{", "unreadable")])
async def test_a_stored_result_that_cannot_be_read_is_not_replaced(repo, bench, stored, message):
    job = contract_job(repo.path, Check(name="c", command="false"), **BRANCH)
    await bench.judge(job)
    [path] = (bench.folder / "checks").glob("*.json")
    path.write_text(stored)
    with pytest.raises(StoreError, match=message):
        await bench.judge(job)
