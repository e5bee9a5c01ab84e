"""The home folder, its locks, and the current user. Files are owner-only, as they hold source code."""

import getpass
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from lensgate.domain.errors import StoreError, UsageError

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}")
_CI_ACTORS = ("GITHUB_TRIGGERING_ACTOR", "GITHUB_ACTOR", "GITLAB_USER_LOGIN")


class Busy(StoreError):
    """Another process holds the lock or file. Nothing is damaged."""


def home() -> Path:
    chosen = os.environ.get("LENSGATE_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("lensgate", appauthor=False)


def safe_name(name: str) -> str:
    """Return an identifier if it is safe as a path component, or raise UsageError."""
    if not _NAME.fullmatch(name) or ".." in name:
        raise UsageError(f"{name!r} is not a valid identifier.", "Use letters, digits, `-`, `_` and single dots.")
    return name


@contextmanager
def as_store_error(path: Path) -> Iterator[None]:
    """Turn a failure to write into an error that names the place and the remedy."""
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"Could not write {path}: {error.strerror or error}.",
            "Free some space or fix the permissions, or point LENSGATE_HOME at another folder.",
        ) from error


@contextmanager
def store_errors_as_notices(notices: list[str]) -> Iterator[None]:
    """Turn a StoreError into a notice, so that a failed write does not lose a review that was paid for."""
    try:
        yield
    except StoreError as error:
        notices.append(f"Error: this review is not fully stored. {error}")


def private_dir(path: Path) -> Path:
    """Create an owner-only folder. Unlike with `mkdir(parents=True)`, new parents get the same mode."""
    if not path.is_dir():
        private_dir(path.parent)
        with as_store_error(path):
            path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_private(path: Path, data: bytes) -> None:
    """Write an owner-only file atomically."""
    private_dir(path.parent)
    with as_store_error(path):
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".tmp-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)


@contextmanager
def locked(name: str, wait_s: float) -> Iterator[None]:
    """Hold a named lock. Lock files have their own folder, so deleting what they guard never deletes them."""
    path = home() / "locks" / f"{name}.lock"
    with file_lock(path, wait_s, Busy(f"Another lensgate command holds {path}.", "Try again when it has finished.")):
        yield


@contextmanager
def file_lock(path: Path, wait_s: float, on_timeout: Exception) -> Iterator[None]:
    """Hold a lock file, or raise `on_timeout`. Another thread may release it."""
    private_dir(path.parent)
    lock = FileLock(path, mode=0o600, thread_local=False)
    with as_store_error(path):
        try:
            lock.acquire(timeout=wait_s, poll_interval=0.005)
        except Timeout:
            raise on_timeout from None
    try:
        yield
    finally:
        lock.release()


def current_actor(root: Path | None = None) -> str:
    """Return the CI user, else git's email in `root`, else the login name. In CI, git's identity is a bot's."""
    for name in _CI_ACTORS:
        if actor := os.environ.get(name):
            return actor
    with suppress(OSError):
        asked = subprocess.run(["git", "config", "user.email"], cwd=root, capture_output=True, check=False)
        if email := asked.stdout.decode(errors="replace").strip():
            return email
    # A container may run under a user id that has no name.
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"
