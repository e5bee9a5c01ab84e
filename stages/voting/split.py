"""Cutting a change into parts that fit a model, so that every line is in at least one."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import itemgetter

from lensgate.domain.base import digest
from lensgate.domain.calls import estimate_tokens
from lensgate.domain.change import FileChange, Hunk
from lensgate.domain.code_format import file_heading

Part = tuple[FileChange, ...]
"""Whole files, or one file with only some of its lines."""

OVERLAP_ROWS = 20
_ROW_TOKENS = 3  # A row's spacing, and a number of up to six digits.
_HUNK_TOKENS = 2


def row_tokens(row: str) -> int:
    return estimate_tokens(row) + _ROW_TOKENS


def _row_sizes(hunk: Hunk) -> Iterator[int]:
    """Return each row's tokens. Distinct rows are estimated once, as in a huge hunk most of them repeat."""
    long_numbers = max(0, (len(str(hunk.new_start + len(hunk.rows))) - 4) // 3)
    sizes = {row: row_tokens(row) + long_numbers for row in set(hunk.rows)}
    return map(sizes.__getitem__, hunk.rows)


def _hunk_tokens(hunk: Hunk) -> int:
    return _HUNK_TOKENS + estimate_tokens(hunk.section) + sum(_row_sizes(hunk))


def _heading_tokens(file: FileChange) -> int:
    return estimate_tokens(file_heading(file)) + 1


def file_tokens(file: FileChange) -> int:
    return _heading_tokens(file) + sum(map(_hunk_tokens, file.hunks))


def split(files: Sequence[FileChange], budget: int) -> list[Part]:
    """Split between files, then between hunks, then inside a hunk. Only a part of one row can exceed the budget.

    Files are parted where the hash of a name is lowest, and not where a part fills up. So the boundaries stay put
    when one file grows or is added, and the cache still answers for the other parts.
    """
    totals = [0, *accumulate(map(file_tokens, files))]
    ranks = [digest(file.path) for file in files]
    parts: list[Part] = []
    spans = [(0, len(files))] if files else []
    while spans:
        start, stop = spans.pop()
        if totals[stop] - totals[start] <= budget:
            parts.append(tuple(files[start:stop]))
        elif stop - start == 1:
            parts += [(piece,) for piece in split_file(files[start], budget)]
        else:
            cut = min(range(start + 1, stop), key=ranks.__getitem__)
            spans += [(cut, stop), (start, cut)]
    return parts


def split_file(file: FileChange, budget: int) -> list[FileChange]:
    room = budget - _heading_tokens(file)
    groups: list[list[Hunk]] = [[]]
    used = 0
    for hunk, size in (window for whole in file.hunks for window in _windows(whole, room)):
        if groups[-1] and used + size > room:
            groups.append([])
            used = 0
        groups[-1].append(hunk)
        used += size
    return [file.model_copy(update={"hunks": tuple(group)}) for group in groups]


def halve(part: Part) -> list[Part]:
    """Return two smaller parts, or none when the part is a single row."""
    if len(part) > 1:
        return [part[: len(part) // 2], part[len(part) // 2 :]]
    (file,) = part
    hunks = file.hunks
    if len(hunks) == 1 and (count := len(hunks[0].rows)) > 1:
        middle, overlap = count // 2, min(OVERLAP_ROWS, count // 8)
        hunks = (cut(hunks[0], 0, middle), cut(hunks[0], middle - overlap, count))
    if len(hunks) < 2:
        return []
    halves = hunks[: len(hunks) // 2], hunks[len(hunks) // 2 :]
    return [(file.model_copy(update={"hunks": half}),) for half in halves]


def cut(hunk: Hunk, start: int, stop: int) -> Hunk:
    """Return some of a hunk's rows, with the line numbers that they had."""
    return _moved(hunk, start, stop, *_advance(hunk.rows[:start], hunk.old_start, hunk.new_start))


def _advance(rows: Sequence[str], old: int, new: int) -> tuple[int, int]:
    signs = "".join(map(itemgetter(0), rows))
    return old + len(signs) - signs.count("+"), new + len(signs) - signs.count("-")


def _moved(hunk: Hunk, start: int, stop: int, old: int, new: int) -> Hunk:
    digests = hunk.secret_digests
    secrets = {i - start: digests[i] for i in range(start, stop) if i in digests} if digests else {}
    return Hunk(old_start=old, new_start=new, section=hunk.section, rows=hunk.rows[start:stop], secret_digests=secrets)


def _windows(hunk: Hunk, room: int) -> Iterator[tuple[Hunk, int]]:
    """Cut a hunk into windows, with their sizes. They overlap, so that a defect across a cut is whole in one."""
    heading = _HUNK_TOKENS + estimate_tokens(hunk.section)
    totals = array("q", accumulate(_row_sizes(hunk), initial=0))
    room -= heading
    if totals[-1] <= room:
        yield hunk, heading + totals[-1]
        return
    count = len(hunk.rows)
    previous, old, new, fresh = 0, hunk.old_start, hunk.new_start, 0
    while fresh < count:
        start, stop = max(previous, fresh - OVERLAP_ROWS), fresh + 1
        while start < fresh and (totals[fresh] - totals[start] > room // 4 or totals[stop] - totals[start] > room):
            start += 1
        stop = max(stop, bisect_right(totals, totals[start] + room) - 1)
        old, new = _advance(hunk.rows[previous:start], old, new)
        yield _moved(hunk, start, stop, old, new), heading + totals[stop] - totals[start]
        previous, fresh = start, stop
