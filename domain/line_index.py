"""Find lines in a file's diff without scanning it again for each finding."""

import weakref
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from lensgate.domain.change import FileChange, Line
from lensgate.domain.text import strip_whitespace


class HunkPosition(NamedTuple):
    """A line, as its place among the lines of its hunk."""

    lines: Sequence[Line]
    at: int

    @property
    def line(self) -> Line:
        return self.lines[self.at]


class _Side(NamedTuple):
    """A hunk's new or old text with no white space, and where each of its lines ends in that."""

    lines: Sequence[Line]
    places: list[int]
    text: str
    ends: list[int]


class LineIndex:
    def __init__(self, file: FileChange) -> None:
        self.hunks = [list(hunk.lines()) for hunk in file.hunks]
        self.lines = [line for lines in self.hunks for line in lines]
        self.rows = [row for hunk in file.hunks for row in hunk.rows]
        self._quoted: dict[str, list[HunkPosition]] = {}

    def position(self, number: int | None, *, removed: bool) -> int | None:
        """Return the place in `lines` of a removed line, by its old number, or of any other, by its new one."""
        return self._positions.get((removed, number))

    def numbered(self, number: int) -> Sequence[HunkPosition]:
        """Return the line with this number, and those that were removed where it stands."""
        return self._numbered.get(number, ())

    def quoted(self, quote: str, near: int) -> Sequence[HunkPosition]:
        """Return the lines that a quote covers, in the new text or the old: the nearest on each side of a number."""
        wanted = strip_whitespace(quote)
        if wanted not in self._quoted:
            self._quoted[wanted] = sorted(self._occurrences(wanted) if wanted else (), key=_number)
        found = self._quoted[wanted]
        at = bisect_left(found, near, key=_number)
        start = bisect_left(found, _number(found[at - 1]), key=_number) if at else 0
        return found[start : bisect_right(found, _number(found[at]), key=_number) if at < len(found) else at]

    def _occurrences(self, wanted: str) -> Iterator[HunkPosition]:
        for lines, places, text, ends in self._sides:
            found = text.find(wanted)
            while found >= 0:
                first, last = bisect_right(ends, found), bisect_right(ends, found + len(wanted) - 1)
                yield from (HunkPosition(lines, at) for at in places[first : last + 1] if lines[at].text.strip())
                found = text.find(wanted, max(ends[first], found + len(wanted)))

    @cached_property
    def _sides(self) -> list[_Side]:
        sides = []
        for lines in self.hunks:
            for other_side in "-+":
                places = [at for at, line in enumerate(lines) if line.sign != other_side]
                texts = [strip_whitespace(lines[at].text) for at in places]
                sides.append(_Side(lines, places, "".join(texts), list(accumulate(map(len, texts)))))
        return sides

    @cached_property
    def _positions(self) -> dict[tuple[bool, int | None], int]:
        keys = [(True, line.old_number) if line.sign == "-" else (False, line.number) for line in self.lines]
        return {keys[at]: at for at in reversed(range(len(keys)))}

    @cached_property
    def _numbered(self) -> dict[int, list[HunkPosition]]:
        found = defaultdict(list)
        for lines in self.hunks:
            for at, line in enumerate(lines):
                found[max(line.number, 1)].append(HunkPosition(lines, at))
        return found


_indexes: dict[int, LineIndex] = {}


def index_of(file: FileChange) -> LineIndex:
    """Return a file's index, which is built once and freed with the file. On the model, copies would inherit it."""
    if id(file) not in _indexes:
        _indexes[id(file)] = LineIndex(file)
        weakref.finalize(file, _indexes.pop, id(file), None)
    return _indexes[id(file)]


def _number(position: HunkPosition) -> int:
    return position.line.number
