"""Each project's retention period, stored beside its journal for jobs that have no checkout."""

import json
from pathlib import Path

from lensgate.adapters.store import journal
from lensgate.adapters.store.home import write_private
from lensgate.domain.errors import StoreError


def note_retention(project: str, days: int) -> None:
    path, content = _path(project), json.dumps({"schema_version": 1, "days": days}).encode()
    if not path.is_file() or path.read_bytes() != content:
        write_private(path, content)


def noted_retention(project: str) -> int | None:
    """Return the stored days, if any. An unreadable note raises, as a guess could delete wanted events."""
    path = _path(project)
    try:
        match json.loads(path.read_bytes()):
            case {"schema_version": 1, "days": int(days)} if days > 0:
                return days
    except FileNotFoundError:
        return None
    except (OSError, ValueError):
        pass
    raise StoreError(f"{path} is damaged, or from a newer lensgate.", "Delete it, or upgrade lensgate.")


def _path(project: str) -> Path:
    return journal.path_of(project).with_name("retention.json")
