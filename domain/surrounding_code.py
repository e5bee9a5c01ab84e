"""Rank the code found around a change, and cut it to fit a token budget."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import groupby, takewhile
from typing import Literal, NamedTuple, TypeVar

from lensgate.domain.calls import estimate_tokens
from lensgate.domain.change import Excerpt
from lensgate.domain.code_format import format_excerpt

T = TypeVar("T")
Role = Literal["enclosing", "imports", "definition", "caller", "match", "lines"]

LONGEST_LINE = 1000
"""A longer line is generated or minified. It is neither searched nor shown."""

# The most of the budget that one piece takes, so that one long function cannot crowd out the rest.
_SHARES: dict[Role, float] = {"enclosing": 0.4, "imports": 0.1, "definition": 0.12, "caller": 0.12}
_SMALLEST_SHARE = 120
_RADII = (256, 128, 96, 64, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2, 1, 0)
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|specs?|testdata|fixtures|e2e)/|(?:^|/)(?:test_|conftest\.)"
    r"|[._-](?:tests?|spec)\.\w+$|[a-z](?:Tests?|IT)\.\w+$"
)


class Tier(IntEnum):
    """The rank of the first piece of each kind. Later ones rank lower, so a tenth callee yields to a first caller."""

    RESERVED = -1
    ENCLOSING = 0
    IMPORTS = 1
    CITED = 10
    HINTED = 11
    NEARBY = 12
    CALLER = 15
    ROUTE = 17
    GUARD = 18
    TEST = 100


class CodeRegion(NamedTuple):
    """A stretch of code worth showing. Lower ranks are served first."""

    rank: int
    path: str
    start: int
    end: int
    role: Role
    name: str = ""
    head_end: int = 0
    """The last line of its signature, which stays when the piece is narrowed."""
    focus: tuple[int, ...] = ()
    """The lines that it is narrowed around."""


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def by_proximity(origin: str, paths: Iterable[str]) -> list[str]:
    """Sort paths: `origin` itself, then production code before tests, then by the folders shared with `origin`."""
    home = origin.split("/")[:-1]

    def distance(path: str) -> tuple[bool, bool, int, int, str]:
        folders = path.split("/")[:-1]
        shared = sum(takewhile(bool, map(str.__eq__, home, folders)))
        return path != origin, is_test(path), -shared, len(folders), path

    return sorted(set(paths), key=distance)


def select_excerpts(
    pieces: Iterable[CodeRegion], lines_of: Callable[[str], Sequence[str]], budget: int
) -> tuple[Excerpt, ...]:
    """Choose excerpts by rank, within the budget. No line is shown twice."""
    taken: dict[str, set[int]] = {}
    chosen: dict[CodeRegion, list[Excerpt]] = {}
    left = budget

    def place(piece: CodeRegion, allowance: int) -> int:
        rows = taken.setdefault(piece.path, set())
        chosen[piece] = _fit(piece, lines_of(piece.path), rows, allowance)
        rows.update(_rows(chosen[piece]))
        return excerpt_cost(chosen[piece])

    best: dict[CodeRegion, CodeRegion] = {}
    for piece in sorted(pieces):
        best.setdefault(piece._replace(rank=0), piece)
    for piece in best.values():
        left -= place(piece, min(left, max(int(budget * _SHARES[piece.role]), _SMALLEST_SHARE)))
    # What nothing else needed goes to widening the enclosing definitions.
    for piece, excerpts in list(chosen.items()):
        if piece.role == "enclosing" and (rows := _rows(excerpts)) != set(range(piece.start, piece.end + 1)):
            taken[piece.path] -= rows
            left += excerpt_cost(excerpts)
            left -= place(piece, left)
    return tuple(excerpt for excerpts in chosen.values() for excerpt in excerpts)


def select_uses(uses: Sequence[CodeRegion], lines_of: Callable[[str], Sequence[str]], budget: int) -> list[Excerpt]:
    """Choose uses by rank, until one does not fit. What is left then shows the line above each, in the same order."""
    rows: dict[tuple[str, str], set[int]] = {}
    shown: dict[tuple[str, str], list[Excerpt]] = {}
    ranked = sorted(uses)
    for use, above in [(use, above) for above in (0, 1) for use in ranked]:
        key = use.path, use.name
        wider = rows.get(key, set()).union(range(use.start - above, use.end + 1))
        excerpts = excerpts_of(use.path, lines_of(use.path), wider, use.role, use.name)
        if (budget := budget - excerpt_cost(excerpts) + excerpt_cost(shown.get(key, ()))) < 0:
            break
        rows[key], shown[key] = wider, excerpts
    return [excerpt for excerpts in shown.values() for excerpt in excerpts]


def _fit(piece: CodeRegion, lines: Sequence[str], taken: set[int], allowance: int) -> list[Excerpt]:
    for shape in _row_choices(piece, most_rows=allowance // 2):
        rows = [row for row in shape if row not in taken and len(lines[row - 1]) <= LONGEST_LINE]
        if sum(len(lines[row - 1]) for row in rows) <= allowance * 3:
            excerpts = excerpts_of(piece.path, lines, rows, piece.role, piece.name)
            if excerpt_cost(excerpts) <= allowance:
                return excerpts
    return []


def _row_choices(piece: CodeRegion, most_rows: int) -> Iterator[Sequence[int]]:
    """Yield the rows to try: the whole piece, its signature with ever smaller windows, then one focus line."""
    if piece.end - piece.start < most_rows:
        yield range(piece.start, piece.end + 1)
    focus = piece.focus[:most_rows] or (max(piece.head_end, piece.start),)
    # A signature alone says little of what a helper does, and is not worth its heading.
    smallest = 0 if piece.focus else 3
    for radius in (radius for radius in _RADII if smallest <= radius < most_rows):
        rows = set(range(piece.start, piece.head_end + 1))
        for line in focus:
            # Checks come before the line that they protect, so show more above it than below.
            after = (radius + 1) // 2 if piece.focus else radius
            rows.update(range(max(piece.start, line - radius), min(piece.end, line + after) + 1))
            if len(rows) > most_rows:
                break
        else:
            yield sorted(rows)
    if piece.role == "enclosing":
        yield focus[:1]


def excerpts_of(path: str, lines: Sequence[str], rows: Iterable[int], role: Role, name: str = "") -> list[Excerpt]:
    """Return an excerpt for each run of rows, without its blank ends or any line that is too long to show."""
    excerpts = []
    shown = sorted(row for row in rows if 1 <= row <= len(lines) and len(lines[row - 1]) <= LONGEST_LINE)
    for _, run in groupby(enumerate(shown), key=lambda pair: pair[1] - pair[0]):
        if filled := [row for _, row in run if lines[row - 1].strip()]:
            start, end = filled[0], filled[-1]
            text = "\n".join(lines[start - 1 : end])
            excerpts.append(Excerpt(path=path, start=start, end=end, role=role, name=name, text=text))
    return excerpts


def share_fairly(offers: Sequence[Callable[[int], T]], cost: Callable[[T], int], budget: int) -> list[T]:
    """Call each offer with an equal share of the budget. The smallest go first, and leave the rest to the others."""
    results = [offer(budget) for offer in offers]
    costs = [cost(result) for result in results]
    for served, index in enumerate(sorted(range(len(offers)), key=costs.__getitem__)):
        if costs[index] > (share := max(budget, 0) // (len(offers) - served)):
            results[index] = offers[index](share)
        budget -= cost(results[index])
    return results


def _rows(excerpts: Iterable[Excerpt]) -> set[int]:
    return {row for excerpt in excerpts for row in range(excerpt.start, excerpt.end + 1)}


def excerpt_cost(excerpts: Iterable[Excerpt]) -> int:
    """Estimate the tokens, with one more for the blank line after each excerpt."""
    return sum(estimate_tokens(format_excerpt(excerpt)) + 1 for excerpt in excerpts)
