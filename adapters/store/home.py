"""The home folder, and writing to it. All of it is private to its owner, as it holds source code."""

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


def home() -> Path:
    chosen = os.environ.get("LENSGATE_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("lensgate", appauthor=False)


def safe_name(name: str) -> str:
    """An identifier that is about to become one component of a path."""
    if not _NAME.fullmatch(name) or ".." in name:
        raise UsageError(f"{name!r} is not a valid identifier.", "Use letters, digits, `-`, `_` and single dots.")
    return name


@contextmanager
def storing(path: Path) -> Iterator[None]:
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
    """A store that cannot be written must not cost the user a review that they have paid for."""
    try:
        yield
    except StoreError as error:
        notices.append(f"Error: this review is not fully stored. {error}")


def private_dir(path: Path) -> Path:
    """Unlike `mkdir(parents=True)`, this gives the parents that it creates the same mode."""
    if not path.is_dir():
        private_dir(path.parent)
        with storing(path):
            path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_private(path: Path, data: bytes) -> None:
    """Atomically: a reader, or a kill, finds the old content or the new."""
    private_dir(path.parent)
    with storing(path):
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".tmp-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)


class Busy(StoreError):
    """Someone else has what was asked for. Nothing is wrong with it."""


@contextmanager
def locked(name: str, wait_s: float) -> Iterator[None]:
    """Lock files have a folder of their own, so that removing what they guard never removes them."""
    path: Path = private_dir(home() / "locks") / f"{name}.lock"
    lock = FileLock(path, mode=0o600)
    with storing(path):
        try:
            lock.acquire(timeout=wait_s, poll_interval=0.005)
        except Timeout:
            raise Busy(f"Another lensgate command holds {path}.", "Try again when it has finished.") from None
    try:
        yield
    finally:
        lock.release()


_CI_ACTORS = ("GITHUB_TRIGGERING_ACTOR", "GITHUB_ACTOR", "GITLAB_USER_LOGIN")


def current_actor(root: Path | None = None) -> str:
    """CI comes first, as git's identity there is a robot's. `root` is the repository, by default the current one."""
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
