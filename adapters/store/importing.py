"""Merge journals from CI or other workers into the local ones."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from lensgate.adapters.store import journal, reading
from lensgate.adapters.store.dispositions import standing_dispositions
from lensgate.adapters.store.home import as_store_error, private_dir
from lensgate.adapters.store.pruning import maintenance_lock
from lensgate.domain.errors import UsageError
from lensgate.domain.events import Event

_PULLED = "pulled-artifacts.txt"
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
    with importer() as into:
        for file in files:
            into.add(_events(file))
    return Imported(*(into.counts[name] for name in Imported._fields))


class Importer:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        """By the fields of `Imported`."""
        self.known: dict[str, set[str]] = {}
        """The ids of each project's events."""

    def add(self, events: Iterable[Event | None]) -> None:
        """Append the events that are new to their projects' journals. None stands for a malformed line."""
        waiting: dict[str, list[Event]] = defaultdict(list)
        for event in events:
            if event is None:
                self.counts["malformed"] += 1
                continue
            if event.project not in self.known:
                self.known[event.project] = {each.event_id for each in journal.events(event.project)}
            if event.event_id in self.known[event.project]:
                self.counts["known"] += 1
                continue
            self.known[event.project].add(event.event_id)
            self.counts["added"] += 1
            self.counts["decisions"] += event.type == "disposition"
            waiting[event.project].append(event)
            if len(waiting[event.project]) >= _BATCH:
                journal.append(event.project, waiting.pop(event.project))
        for project, rest in waiting.items():
            journal.append(project, rest)


@contextmanager
def importer() -> Iterator[Importer]:
    """Import under the maintenance lock. Then index what was added, so that no review or query has to."""
    with maintenance_lock():
        yield (into := Importer())
    for project in into.known:
        standing_dispositions(project)
    reading.read(lambda connection: None)


def pulled_artifacts(project: str) -> set[int]:
    """Return the ids of the CI artifacts whose events were imported. A prune keeps them, and a purge does not."""
    path = journal.path_of(project).with_name(_PULLED)
    with as_store_error(path):
        return {int(word) for word in path.read_bytes().split() if word.isdigit()} if path.exists() else set()


def mark_pulled(project: str, artifact: int) -> None:
    path = private_dir(journal.path_of(project).parent) / _PULLED
    with as_store_error(path), open(path, "ab", opener=journal.private_opener) as file:
        file.write(b"%d\n" % artifact)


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
