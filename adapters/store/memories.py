"""Each branch's and request's memory, in a file beside its project's journal."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from lensgate.adapters.store import journal
from lensgate.adapters.store.home import as_store_error, locked, write_private
from lensgate.domain.base import digest
from lensgate.domain.errors import StoreError
from lensgate.domain.voting.memory import Memory


def read_memory(project: str, scope: str) -> Memory | None:
    """Return the memory, or None if there is none. An unreadable one raises, as it may hold a blocking finding."""
    path = _path(project, scope)
    try:
        return Memory.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValidationError):
        remedy = "Upgrade lensgate, or delete the file to forget this branch's open findings."
        raise StoreError(f"{path} cannot be read, is damaged, or is from a newer lensgate.", remedy) from None


def update_memory(project: str, scope: str, update: Callable[[Memory | None], Memory]) -> None:
    """Replace the memory under a lock, so that two reviews that end together both leave their findings."""
    with locked("memories", wait_s=30):
        write_private(_path(project, scope), update(read_memory(project, scope)).model_dump_json().encode())


def prune_memories(project: str, older_than: datetime) -> None:
    """Forget the branches and requests that have had no review since then."""
    for path in _folder(project).glob("*.json"):
        with as_store_error(path), suppress(FileNotFoundError):
            if path.stat().st_mtime < older_than.timestamp():
                path.unlink()


def _folder(project: str) -> Path:
    return journal.path_of(project).with_name("open-findings")


def _path(project: str, scope: str) -> Path:
    return _folder(project) / f"{digest(scope, length=32)}.json"
