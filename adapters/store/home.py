"""The home folder, and writing to it. All of it is private to its owner, as it holds source code."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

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
def noting(notices: list[str]) -> Iterator[None]:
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
