"""Provide the folder in which checks run, holding the reviewed code and no other."""

import asyncio
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from lensgate.adapters.change import read_change
from lensgate.adapters.contract.environment import environment_for_checks, secrets_in
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.adapters.store.home import write_private
from lensgate.domain.errors import GitError, UsageError
from lensgate.domain.job import Job
from lensgate.domain.masking import mask

_GIT_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "index.sparse=false",
    "submodule.recurse=false",
)
# A replace ref would swap in other code than the judges read.
_GIT_ENVIRONMENT = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_TERMINAL_PROMPT": "0"}
_SUBMODULE = b"160000 "


@dataclass(frozen=True)
class Workspace:
    folder: Path
    environment: dict[str, str]
    secrets: list[str]
    """Values to mask in the output, in case a check obtains one some other way."""


class ChecksCannotRun(Exception):
    """No check may run. The message says why, and what to do."""


@asynccontextmanager
async def workspace(job: Job, run_folder: Path) -> AsyncIterator[Workspace]:
    """Yield the working tree if that is under review, or else a temporary checkout. Raises `ChecksCannotRun`."""
    repo = await asyncio.to_thread(_pinned_repository, job, run_folder)
    key_names = {endpoint.api_key_env for endpoint in job.endpoints.values() if endpoint.api_key_env}
    key_names |= {model.api_key_env for model in job.config.model_settings.values() if model.api_key_env}
    environment, secrets = environment_for_checks(os.environ, key_names), secrets_in(os.environ, key_names)
    origin = job.change.origin
    if origin.source == "worktree":
        yield Workspace(repo.root, environment, secrets)
        return

    parent = _temporary_root()
    temporary = tempfile.TemporaryDirectory(prefix="lensgate-checks-", dir=parent, ignore_cleanup_errors=True)
    folder = Path(temporary.name, "checkout")

    def fill() -> None:
        index = _staged_entries(repo) if origin.source == "staged" else None
        _check_out(_Git(repo.common_dir(), environment), repo.root, origin.head, folder, index)

    filling = asyncio.ensure_future(asyncio.to_thread(fill))
    try:
        await asyncio.shield(filling)
        yield Workspace(folder, environment, secrets)
    finally:
        # A thread cannot be cancelled, and would go on writing into the folder after its removal.
        await asyncio.gather(filling, return_exceptions=True)
        await asyncio.to_thread(temporary.cleanup)


def _temporary_root() -> Path:
    """Return the temporary folder's real path, which is what tools print and what is cut from their output."""
    return Path(tempfile.gettempdir()).resolve()


def _pinned_repository(job: Job, run_folder: Path) -> Repository:
    """Return the job's repository if checks may run and it still holds the reviewed code."""
    source = job.change.origin.source
    if source in ("diff", "plan"):
        raise ChecksCannotRun(f"a {source} is not code that can run; review the branch or working tree that holds it")
    if not job.run_checks:
        raise ChecksCannotRun("checks execute the reviewed code, so pass --run-checks if you trust it")
    if sys.platform == "win32":
        raise ChecksCannotRun("checks need Linux or macOS; on Windows, use WSL")
    repo = Repository.find(Path(job.root)) if job.root and Path(job.root).is_dir() else None
    if repo is None:
        raise ChecksCannotRun("the repository is no longer where it was; start a new review")
    if source != "commits" and not _is_unchanged(repo, job, run_folder):
        place = "index" if source == "staged" else "working tree"
        raise ChecksCannotRun(f"the {place} has changed since the review began; start a new review")
    return repo


@dataclass(frozen=True)
class _Git:
    git_dir: Path
    environment: Mapping[str, str]

    def __call__(self, *args: str, stdin: bytes = b"", into: Path | None = None) -> bytes:
        """Run git and return its output. With `into`, use that checkout's files and index, not the repository's."""
        environment = {**self.environment, **_GIT_ENVIRONMENT, "GIT_DIR": str(self.git_dir)}
        if into:
            environment |= {"GIT_WORK_TREE": str(into), "GIT_INDEX_FILE": str(into / ".git" / "index")}
        command = ["git", *(part for setting in _GIT_SETTINGS for part in ("-c", setting)), *args]
        done = subprocess.run(command, cwd=into, env=environment, input=stdin, capture_output=True, check=False)
        if done.returncode:
            cause = mask(done.stderr.decode(errors="replace").strip())
            remedy = "Fix that and run `lensgate retry`."
            raise GitError(f"Could not check out the code for the checks: {cause}", remedy)
        return done.stdout

    def path(self, name: str) -> Path:
        return Path(os.fsdecode(self("rev-parse", "--git-path", name).removesuffix(b"\n")))


def _check_out(source: _Git, root: Path, commit: str | None, target: Path, index: bytes | None = None) -> None:
    """Fill `target` from `commit`, or from `index` (as `ls-files --stage -z` lists one) with `commit` as its HEAD."""
    _init_shared_clone(source, commit, target)
    # Run in the original repository, which alone can run its filters (LFS) and fetch what a partial clone lacks.
    if index is not None:
        source("update-index", "-z", "--index-info", stdin=index, into=target)
        source("checkout-index", "--all", "--index", into=target)
    elif commit:
        source("read-tree", "--reset", "-u", commit, into=target)
    for entry in source("ls-files", "--stage", "-z", into=target).split(b"\0"):
        if entry.startswith(_SUBMODULE):
            facts, _, name = os.fsdecode(entry).partition("\t")
            # One that the user never initialised stays an empty folder, as it is for them.
            if (root / name / ".git").exists():
                _check_out(_Git(root / name / ".git", source.environment), root / name, facts.split()[1], target / name)


def _init_shared_clone(source: _Git, commit: str | None, target: Path) -> None:
    """Create a repository with the source's objects and refs, as builds ask git for a version or a base branch."""
    target.mkdir(exist_ok=True)
    copy = _Git(target / ".git", source.environment)
    object_format = source("rev-parse", "--show-object-format").decode().strip()
    copy("init", "--quiet", "--template=", f"--object-format={object_format}", into=target)
    (copy.git_dir / "objects" / "info" / "alternates").write_bytes(os.fsencode(source.path("objects")) + b"\n")
    if (shallow := source.path("shallow")).exists():
        shutil.copyfile(shallow, copy.git_dir / "shallow")
    if commit:
        copy("update-ref", "--no-deref", "HEAD", commit)
        kinds = ("refs/heads", "refs/remotes", "refs/tags")
        refs = source("for-each-ref", "--format=create %(refname) %(objectname)", *kinds)
        copy("update-ref", "--stdin", stdin=refs)


def _staged_entries(repo: Repository) -> bytes:
    """List the index as a commit would take it: without the files that `git add -N` only announced."""
    announced = set(repo.run("diff-files", "--name-only", "-z", "--diff-filter=A").split(b"\0"))
    entries = repo.run("ls-files", "--stage", "-z").split(b"\0")
    return b"".join(entry + b"\0" for entry in entries if entry.partition(b"\t")[2] not in announced)


def _is_unchanged(repo: Repository, job: Job, run_folder: Path) -> bool:
    """Return whether the change still matches the job, and all other files the first attempt's fingerprint."""
    if not _gives_the_same_change(repo, job):
        return False
    # It starts with its version, so one that a newer lensgate wrote never matches.
    now, path = b"1 " + _fingerprint(repo, job.change.origin.source == "staged"), run_folder / "checks" / "fingerprint"
    if not path.exists():
        write_private(path, now)
    return path.read_bytes() == now


def _gives_the_same_change(repo: Repository, job: Job) -> bool:
    origin = job.change.origin
    if origin.source == "staged":
        specs = [ChangeSpec(staged=True)]
    else:
        specs = [ChangeSpec(base=origin.base, untracked=untracked) for untracked in (False, True)]
    try:
        exclude, generated = job.config.exclude, job.config.exclude_generated
        changes = (read_change(locate(spec, repo), exclude, exclude_generated=generated)[0] for spec in specs)
        return repo.head() == origin.head and any(change.files == job.change.files for change in changes)
    except UsageError:
        # It could be read when the review began, so something has changed since.
        return False


def _fingerprint(repo: Repository, staged: bool) -> bytes:
    sha = hashlib.sha256(_staged_entries(repo))
    loose = b"" if staged else repo.run("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    for name in sorted(set(loose.split(b"\0")) - {b""}):
        sha.update(b"\0%s\0%s" % (name, _content_digest(repo.root / os.fsdecode(name))))
    return sha.hexdigest().encode()


def _content_digest(path: Path) -> bytes:
    if path.is_symlink():
        return os.fsencode(path.readlink())
    if not (path.is_file() and os.access(path, os.R_OK)):
        return b""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
