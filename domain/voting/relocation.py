"""Find a carried finding's line in a later diff. It needs no commit, so a rebase or a force-push changes nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.change import FileChange, Line, line_digest
from lensgate.domain.voting.findings import Finding, Trace

_NEIGHBOURS = 3
"""On each side."""


def short_digest(text: str) -> str:
    """Return the digest by which a trace knows a line. It is of the masked text, as it may be published."""
    return line_digest(text)[:8]


class Row(NamedTuple):
    """A line of a diff."""

    file: FileChange
    line: Line
    text: str
    near: tuple[str, ...]
    """Digests of the line, and of the lines of code around it."""


class Rows:
    """A change's lines. `names` gives the names of the definitions around one."""

    def __init__(self, files: Sequence[FileChange], names: Callable[[str, Line], str]) -> None:
        self._files = {file.path: file for file in files}
        self._renamed = {file.old_path: file for file in files if file.kind == "renamed"}
        self._names = cache(names)
        self._rows = cache(lambda path: _rows_of(self._files[path]))
        self._by_text = cache(self._index)

    def file_of(self, finding: Finding) -> FileChange | None:
        """Return the finding's file, under whichever name the change now gives it."""
        names = [finding.file, *filter(None, [finding.old_file])]
        found = (files.get(name) for name in names for files in (self._files, self._renamed))
        return next(filter(None, found), None)

    def cited(self, finding: Finding) -> Row | None:
        if finding.side == "file" or finding.file not in self._files:
            return None
        removed = finding.side == "removed"
        return self._rows(finding.file).get((removed, (finding.old_line or 0) if removed else finding.line))

    def names(self, row: Row) -> str:
        return self._names(row.file.path, row.line)

    def relocate(self, findings: Sequence[Finding]) -> list[Row | None]:
        """Return each finding's line: the same one if it can be found, and otherwise the likeliest.

        Identical lines go to different findings, so that fixing one copy does not move its finding onto the other.
        """
        found: dict[int, Row] = {}
        owners: dict[tuple[object, ...], tuple[str, int]] = {}
        for search in (self._same_line, self._same_definition, self._moved, self._nearest):
            left = ((at, each) for at, each in enumerate(findings) if at not in found)
            options = [(_likeness(each, row), at, row) for at, each in left for row in search(each)]
            for _, at, row in sorted(options, key=lambda option: option[0], reverse=True):
                finding, origin = findings[at], (findings[at].file, findings[at].line)
                place = finding.profile, finding.category, row.file.path, row.line
                if at not in found and owners.setdefault(place, origin) == origin:
                    found[at] = row
        return [found.get(at) for at in range(len(findings))]

    def _own(self, finding: Finding) -> Iterable[Row]:
        file = self.file_of(finding)
        has_line = finding.side != "file" or (finding.trace and finding.trace.line)
        return self._rows(file.path).values() if file and has_line else ()

    def _same_line(self, finding: Finding) -> Iterator[Row]:
        if (trace := finding.trace) is None:
            about = finding.profile, finding.file, finding.category
            yield from (
                row for row in self._own(finding) if digest(*about, row.line.digest)[:32] == finding.fingerprint
            )
        elif file := self.file_of(finding):
            yield from (row for row in self._copies(finding, trace, file.path) if self.names(row) == trace.names)

    def _same_definition(self, finding: Finding) -> Iterator[Row]:
        if finding.trace and (names := finding.trace.names):
            yield from (row for row in self._own(finding) if _is_on_side(finding, row) and self.names(row) == names)

    def _moved(self, finding: Finding) -> Iterator[Row]:
        """Yield the line's copies in any file that have some of its neighbours or, if its file is gone, its name."""
        if not (trace := finding.trace):
            return
        is_gone = (own := self.file_of(finding)) is None or own.kind == "deleted"
        for path in self._files:
            copies = self._copies(finding, trace, path)
            yield from (row for row in copies if _shared(trace, row) or (is_gone and self.names(row) == trace.names))

    def _nearest(self, finding: Finding) -> Iterable[Row]:
        """Return its file's lines or, if the change has no such file, those in any file with most of its neighbours."""
        if self.file_of(finding) or not (trace := finding.trace):
            return self._own(finding)
        rows = (row for path in self._files for row in self._rows(path).values())
        return (row for row in rows if 2 * _shared(trace, row) > len(trace.near))

    def _copies(self, finding: Finding, trace: Trace, path: str) -> Iterator[Row]:
        return (row for row in self._by_text(path).get(trace.line, ()) if _is_on_side(finding, row))

    def _index(self, path: str) -> dict[str, list[Row]]:
        index = defaultdict(list)
        for row in self._rows(path).values():
            index[row.text].append(row)
        return index


def _rows_of(file: FileChange) -> dict[tuple[bool, int], Row]:
    """Return the lines by whether they were removed, and their number on that side."""
    rows = {}
    for hunk in file.hunks:
        lines = list(hunk.lines())
        for other_side in "+-":
            side = [line for line in lines if line.sign != other_side]
            code, at = [short_digest(line.text) for line in side if line.text.strip()], 0
            for line in side:
                above, at = code[max(at - _NEIGHBOURS, 0) : at], at + bool(line.text.strip())
                row = Row(file, line, short_digest(line.text), (*above, *code[at : at + _NEIGHBOURS]))
                rows[(True, line.old_number) if line.sign == "-" else (False, line.number)] = row
    return rows


def _is_on_side(finding: Finding, row: Row) -> bool:
    return (row.line.sign == "-") == (finding.side == "removed")


def _shared(trace: Trace, row: Row) -> int:
    return len(set(trace.near).intersection(row.near))


def _likeness(finding: Finding, row: Row) -> tuple[bool, int, bool, int]:
    shared = _shared(finding.trace, row) if finding.trace else 0
    return _is_on_side(finding, row), shared, row.line.sign != " ", -abs(row.line.number - finding.line)
