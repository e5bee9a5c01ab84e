"""Read a journal's decisions. Every review does, so a small index avoids a full scan and DuckDB."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from lensgate.adapters.store import journal
from lensgate.adapters.store.home import write_private
from lensgate.domain.base import Frozen
from lensgate.domain.decision_history import decision_of, effective_decision_events, latest_dispositions, unrevoked
from lensgate.domain.decisions import Decision
from lensgate.domain.errors import StoreError
from lensgate.domain.events import Event

_SAVE_AFTER_BYTES = 1 << 20
"""Reading less than this again is cheaper than writing the index."""


class _Index(Frozen):
    schema_version: Literal[1] = 1
    position: journal.Position = journal.Position()
    dispositions: tuple[Event, ...] = ()


def decisions_for(project: str) -> list[Decision]:
    """Return the latest unrevoked decision, even if expired, for each finding and code digest, oldest first."""
    return [decision_of(each) for each in unrevoked(standing_dispositions(project))]


def standing_dispositions(project: str) -> list[Event]:
    """Return the decisions and revocations that nothing later has overruled."""
    index = _load(index_path(project))
    with journal.opened(project) as file:
        if not journal.holds(file, index.position):
            index = _Index()
        offset, found = index.position.offset, list(index.dispositions)
        while data := journal.whole_lines(file, offset, 1 << 20):
            offset += len(data)
            found += _dispositions(data, journal.path_of(project))
        if offset - index.position.offset > _SAVE_AFTER_BYTES:
            index = _Index(position=journal.position_at(file, offset), dispositions=tuple(latest_dispositions(found)))
            # The index only saves time, so a full or read-only disk must not stop a review from starting.
            with suppress(StoreError):
                write_private(index_path(project), index.model_dump_json().encode())
    return effective_decision_events(found)


def index_path(project: str) -> Path:
    return journal.path_of(project).with_name("dispositions-index.json")


def _load(path: Path) -> _Index:
    try:
        return _Index.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return _Index()


def _dispositions(data: bytes, path: Path) -> Iterator[Event]:
    """Yield the disposition events in some lines, parsing only those that a byte search finds."""
    end = 0
    while (hit := data.find(b'"disposition"', end)) >= 0:
        start, end = data.rfind(b"\n", 0, hit) + 1, data.index(b"\n", hit)
        event = journal.parse(data[start:end], path)
        if event and event.type == "disposition":
            yield event
