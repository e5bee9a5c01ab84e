"""Whether uncommitted code is still what was reviewed. Unlike a commit, it can change under a run."""

import hashlib
import os
from pathlib import Path

from lensgate.adapters.change import ChangeSpec, locate, read_change
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store.home import write_private
from lensgate.domain.errors import UsageError
from lensgate.domain.job import Job


def staged_entries(repo: Repository) -> bytes:
    """The index as a commit would take it: without the files that `git add -N` only announced."""
    announced = set(repo.run("diff-files", "--name-only", "-z", "--diff-filter=A").split(b"\0"))
    entries = repo.run("ls-files", "--stage", "-z").split(b"\0")
    return b"".join(entry + b"\0" for entry in entries if entry.partition(b"\t")[2] not in announced)


def is_unchanged(repo: Repository, job: Job, run_folder: Path) -> bool:
    """The job pins what the judges see. A fingerprint from the first attempt pins the rest, such as lock files."""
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
        changes = (read_change(locate(spec, repo), job.config.exclude)[0] for spec in specs)
        return repo.head() == origin.head and any(change.files == job.change.files for change in changes)
    except UsageError:
        # It could be read when the review began, so something has changed since.
        return False


def _fingerprint(repo: Repository, staged: bool) -> bytes:
    sha = hashlib.sha256(staged_entries(repo))
    loose = b"" if staged else repo.run("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    for name in sorted(set(loose.split(b"\0")) - {b""}):
        sha.update(b"\0%s\0%s" % (name, _content(repo.root / os.fsdecode(name))))
    return sha.hexdigest().encode()


def _content(path: Path) -> bytes:
    if path.is_symlink():
        return os.fsencode(path.readlink())
    if not (path.is_file() and os.access(path, os.R_OK)):
        return b""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
