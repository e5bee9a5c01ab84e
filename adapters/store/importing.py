"""Merge journals from CI or other workers into the local ones."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lensgate.adapters.store import journal, reading
from lensgate.adapters.store.dispositions import standing_dispositions
from lensgate.adapters.store.pruning import maintenance_lock
from lensgate.domain.errors import UsageError
from lensgate.domain.events import Event

_BATCH = 2000
"""Events per write, which bounds how long a review waits for the journal."""


class Imported(NamedTuple):
    added: int
    known: int
    malformed: int
    decisions: int
    """How many of those added are decisions. They apply to later reviews."""


def import_journals(paths: Sequence[Path]) -> Imported:
    """Add each new event, masked, to the project it names. A folder stands for the journals below it."""
    files = [file for path in paths for file in _journals(path)]
    for file in files:
        if file.stat().st_size and not any(_events(file)):
            raise UsageError(f"{file} holds no lensgate event.", f"Give a project's {journal.NAME}.")
    counts: Counter[str] = Counter()
    with maintenance_lock():
        known: dict[str, set[str]] = {}
        for file in files:
            _merge(file, known, counts)
    for project in known:
        standing_dispositions(project)  # Index what was added now, so that no review has to.
    reading.read(lambda connection: None)
    return Imported(*(counts[name] for name in Imported._fields))


def _merge(file: Path, known: dict[str, set[str]], counts: Counter[str]) -> None:
    waiting: dict[str, list[Event]] = defaultdict(list)
    for event in _events(file):
        if event is None:
            counts["malformed"] += 1
            continue
        if event.project not in known:
            known[event.project] = {each.event_id for each in journal.events(event.project)}
        if event.event_id in known[event.project]:
            counts["known"] += 1
            continue
        known[event.project].add(event.event_id)
        counts["added"] += 1
        counts["decisions"] += event.type == "disposition"
        waiting[event.project].append(event)
        if len(waiting[event.project]) >= _BATCH:
            journal.append(event.project, waiting.pop(event.project))
    for project, events in waiting.items():
        journal.append(project, events)


def _journals(path: Path) -> list[Path]:
    found = sorted(path.rglob(journal.NAME)) if path.is_dir() else [path]
    if not found:
        raise UsageError(f"There is no {journal.NAME} below {path}.", "Give a journal, or a folder that holds some.")
    if not all(file.is_file() for file in found):
        raise UsageError(f"{path} is not a file or a folder.", "Check the path. Save a piped journal to a file first.")
    return found


def _events(file: Path) -> Iterator[Event | None]:
    """Yield each line's event, or None if malformed. Another tool may have added a BOM, CRLF or UTF-16."""
    try:
        with file.open("rb") as raw:
            wide = raw.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with file.open(encoding="utf-16" if wide else "utf-8", errors="replace") as lines:
            for line in lines:
                # Joined files have a BOM at the start of each part.
                if text := line.lstrip("\ufeff").strip():
                    event = journal.parse(text.encode(), file)
                    yield event if event and journal.is_project(event.project) else None
    except OSError as error:
        raise UsageError(f"Could not read {file}: {error.strerror}.", "Check its permissions.") from error
