"""The journal: one file of JSON lines for each project. It is the record, and all else is derived from it."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lensgate.adapters.store.home import as_store_error, home, locked, private_dir, safe_name
from lensgate.domain.errors import StoreError, UsageError
from lensgate.domain.events import SCHEMA_VERSION, Event, newer_version_error
from lensgate.domain.masking import mask

NAME = "lens-events.jsonl"
CHUNK_BYTES = 16 << 20

# These are matched against later runs, so they must come back as they went in. None holds free text.
_IDENTIFIERS = frozenset(
    {"event_id", "project", "run_id", "ts", "finding", "finding_id", "identity", "code_digest", "call_key"}
)


class Position(NamedTuple):
    """A reader's offset, with a digest of the bytes just before it to detect a rewrite."""

    offset: int = 0
    mark: str = ""


def path_of(project: str) -> Path:
    return home() / "projects" / safe_name(project) / NAME


def is_project(name: str) -> bool:
    try:
        return bool(safe_name(name))
    except UsageError:
        return False


def projects() -> list[str]:
    return sorted(filter(is_project, (path.parent.name for path in (home() / "projects").glob(f"*/{NAME}"))))


def writing(project: str) -> AbstractContextManager[None]:
    """Return the journal's write lock. Hold it for one write and sync, never for work that grows with the journal."""
    return locked(f"journal-{safe_name(project)}", wait_s=120)


def encode(project: str, events: Iterable[Event]) -> bytes:
    """Return events as a journal's lines, masked."""
    masked = cache(mask)
    return b"".join(_line(project, each, masked) for each in events)


def append(project: str, events: Iterable[Event]) -> int:
    """Append and sync events, and return the bytes written. On an error the journal is unchanged."""
    data = encode(project, events)
    if not data:
        return 0
    path = path_of(project)
    with writing(project), as_store_error(path):
        private_dir(path.parent)
        with open(path, "a+b", buffering=0, opener=private_opener) as file:
            size = file.seek(0, os.SEEK_END)
            if size:
                file.seek(size - 1)
                # A writer was killed in mid-line. Ending that line keeps it from spoiling ours.
                data = data if file.read(1) == b"\n" else b"\n" + data
            try:
                rest = memoryview(data)
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise
        if not size:
            sync_folders(path.parent, path.parent.parent, home())
    return len(data)


def read(project: str) -> list[Event]:
    """Return every event once, in the order written, skipping malformed lines."""
    return list({each.event_id: each for each in events(project)}.values())


def events(project: str) -> Iterator[Event]:
    """Yield each valid line's event, including duplicates."""
    path = path_of(project)
    with opened(project) as file:
        yield from filter(None, (parse(line, path) for line in file))


def parse(line: bytes, place: object) -> Event | None:
    """Return a line's event, or None if it is malformed. A newer format raises."""
    with suppress(ValueError):
        return Event.model_validate_json(line)
    try:
        version = json.loads(line)["schema_version"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if isinstance(version, int) and version > SCHEMA_VERSION:
        raise newer_version_error(place)
    return None


@contextmanager
def opened(project: str) -> Iterator[BinaryIO]:
    """Open a journal for reading. No lock is needed: a prune replaces the file, and an open one is unaffected."""
    path = path_of(project)
    try:
        try:
            file = path.open("rb")
        except (FileNotFoundError, NotADirectoryError):
            file = Path(os.devnull).open("rb")  # noqa: SIM115
    except OSError as error:
        raise StoreError(f"Could not read {path}: {error.strerror}.", "Fix its permissions.") from error
    with file:
        yield file


def position_at(file: BinaryIO, offset: int) -> Position:
    start = file.seek(max(0, offset - 4096))
    return Position(offset, hashlib.sha256(file.read(offset - start)).hexdigest()[:32] if offset else "")


def holds(file: BinaryIO, position: Position) -> bool:
    """Return whether the file still begins with what was read up to `position`."""
    return position_at(file, position.offset) == position


def whole_lines(file: BinaryIO, offset: int, size: int = CHUNK_BYTES) -> bytes:
    """Read about `size` bytes of complete lines. An unfinished last line may still be being written."""
    file.seek(offset)
    data = file.read(size) + file.readline()
    return data[: data.rfind(b"\n") + 1]


def private_opener(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def sync_folders(*folders: Path) -> None:
    """Sync folders, so that new file names survive a power cut. Windows has no such call."""
    for folder in folders if os.name == "posix" else ():
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _line(project: str, event: Event, masked: Callable[[str], str]) -> bytes:
    if event.project != project:
        raise StoreError(f"An event of {event.project} cannot go into the journal of {project}.")
    # `model_copy` and `model_construct` skip validation, and an unknown type must never be written.
    fields = Event.model_validate(dict(event)).model_dump()
    fields = {name: value if name in _IDENTIFIERS else _mask(value, masked) for name, value in fields.items()}
    # With the id last, no two lines end alike, which a position's mark relies on.
    fields["event_id"] = fields.pop("event_id")
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace") + b"\n"


def _mask(value: object, masked: Callable[[str], str]) -> object:
    if isinstance(value, str):
        return masked(value)
    if isinstance(value, list | tuple):
        return [_mask(item, masked) for item in value]
    if isinstance(value, dict):
        return {name: _mask(item, masked) for name, item in value.items()}
    return value
