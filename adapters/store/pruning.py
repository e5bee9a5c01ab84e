"""Remove expired events, or all of a project's."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from lensgate.adapters.store import database, journal, reading
from lensgate.adapters.store.dispositions import index_path, standing_dispositions
from lensgate.adapters.store.home import as_store_error, home, locked
from lensgate.adapters.store.memories import prune_memories
from lensgate.adapters.store.retention import noted_retention
from lensgate.domain.decision_history import decision_of, unrevoked
from lensgate.domain.errors import UsageError

_LONGEST = timedelta(days=365_000)
"""Any longer and the cut-off is before the year 1."""


class Pruned(NamedTuple):
    removed: int
    kept: int
    decisions: int
    """Decisions kept past the cut-off because they are still in force."""
    malformed: int
    """Lines that are not events. They have no date, so they are kept."""


class Purged(NamedTuple):
    lines: int
    runs: int


def maintenance_lock() -> AbstractContextManager[None]:
    """Return the lock that allows one prune, purge or import at a time. No review takes it."""
    return locked("maintenance", wait_s=3600)


def prune_events(days: int, now: datetime, *, project: str | None = None, own_settings: bool = True) -> Pruned:
    """Remove old events from one journal, or from all.

    With `own_settings`, a project keeps them for the time that its last review noted, and `days` is for the others.
    """
    if days < 1:
        raise UsageError("Events must be kept for a day or more.", "To remove them all, run `lensgate events purge`.")
    counts: Counter[str] = Counter()
    with maintenance_lock():
        try:
            for each in journal.projects():
                if project in (None, each):
                    own = noted_retention(each) if own_settings else None
                    counts += _prune(each, now - timedelta(days=min(own or days, _LONGEST.days)), now)
        finally:
            reading.forget_copies()
            if counts["removed"]:
                database.rebuild()
    return Pruned(*(counts[name] for name in Pruned._fields))


def purge(project: str) -> Purged:
    """Remove a project's journal, with its decisions, and its runs."""
    folder = journal.path_of(project).parent
    with maintenance_lock():
        with journal.opened(project) as file:
            lines = sum(1 for _ in file)
        runs = run_folders(project)
        for run in runs:
            with as_store_error(run):
                shutil.rmtree(run)
        with journal.writing(project), as_store_error(folder):
            if folder.exists():
                shutil.rmtree(folder)
        reading.forget_copies()
        database.rebuild()
    return Purged(lines, len(runs))


def run_folders(project: str) -> list[Path]:
    return [run for run in sorted((home() / "runs").glob("*/")) if _project_of(run) == project]


def _project_of(run: Path) -> object:
    for name in ("run.json", "job.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            return json.loads((run / name).read_bytes())["project"]
    return None


def _prune(project: str, cutoff: datetime, now: datetime) -> Counter[str]:
    path, counts = journal.path_of(project), Counter[str]()
    today = now.astimezone(UTC).date()
    standing = standing_dispositions(project)
    # Revocations and expired decisions stay too, or importing an older journal would revive what they ended.
    lasting = {each.event_id for each in standing}
    # A day's grace, as `until` is a date in the decider's time zone.
    yesterday = today - timedelta(days=1)
    in_force = {each.event_id for each in unrevoked(standing) if (decision_of(each).until or today) >= yesterday}

    def stays(line: bytes) -> bool:
        event = journal.parse(line, path)
        if event is None:
            counts["malformed"] += 1
            return True
        old = event.ts < cutoff
        counts["decisions"] += old and event.event_id in in_force
        kept = not old or event.event_id in lasting
        counts["kept" if kept else "removed"] += 1
        return kept

    prune_memories(project, cutoff)
    if _rewrite(project, stays):
        standing_dispositions(project)  # Index the new file now, so that no review has to.
    return counts


def _rewrite(project: str, stays: Callable[[bytes], bool]) -> bool:
    """Filter a journal, and return whether it changed. Writers wait only while their new lines are copied."""
    path = journal.path_of(project)
    filtered = path.with_name(f".{path.name}.new")
    with as_store_error(path):
        try:
            with journal.opened(project) as old, open(filtered, "wb", opener=journal.private_opener) as new:
                # A write in progress may yet be taken back, so the end is found while there is none.
                with journal.writing(project):
                    end = os.fstat(old.fileno()).st_size
                offset = 0
                for line in old:
                    if offset + len(line) > end or not line.endswith(b"\n"):
                        break
                    offset += len(line)
                    if stays(line):
                        new.write(line)
                if new.tell() == offset:
                    return False
                new.flush()
                os.fsync(new.fileno())
                with journal.writing(project), path.open("rb") as tail:
                    tail.seek(offset)
                    shutil.copyfileobj(tail, new)
                    new.flush()
                    os.fsync(new.fileno())
                    index_path(project).unlink(missing_ok=True)
                    filtered.replace(path)
                    journal.sync_folders(path.parent)
        finally:
            filtered.unlink(missing_ok=True)
    return True
