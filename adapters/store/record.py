"""Record events: in the journal, which must succeed, then in DuckDB, which may catch up later."""

from collections.abc import Iterable
from pathlib import Path

from lensgate.adapters.store import journal
from lensgate.adapters.store.home import Busy, current_actor
from lensgate.adapters.store.retention import note_retention
from lensgate.domain.errors import StoreError
from lensgate.domain.events import Event
from lensgate.domain.result import ReviewResult
from lensgate.domain.review_events import review_events

_SPARE_BYTES = 2 << 20
"""How much of others' backlog a review takes on beside its own events."""


def record_review(result: ReviewResult, *, root: Path | None = None, retention_days: int | None = None) -> list[str]:
    """Record a review, with the git identity in `root` and the retention for later prunes. Return notices."""
    notices = record_events(result.meta.project, review_events(result, current_actor(root)))
    if retention_days is not None:
        note_retention(result.meta.project, retention_days)
    return notices


def record_events(project: str, events: Iterable[Event]) -> list[str]:
    """Record events and return notices. Raises `StoreError` only if the journal could not be written."""
    written = journal.append(project, events)

    from lensgate.adapters.store import database

    try:
        if database.catch_up(budget=written + _SPARE_BYTES):
            return []
        cause = "It has a backlog."
    except Busy as error:
        cause = error.message
    except StoreError as error:
        cause = str(error)
    return [f"The events are safe in the journal, but events.duckdb is behind it until a later command. {cause}"]
