"""The text that a finding is bound to, from a file's source or its diff. Stored decisions hold digests of it.

Many findings can share one large region, so each region is encoded once.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby

from lensgate.adapters.code.outline import Definition, PlainOutline
from lensgate.adapters.code.source import SourceFile
from lensgate.domain.base import digest, digest_input
from lensgate.domain.change import FileChange, Line
from lensgate.domain.line_index import index_of
from lensgate.domain.todos import task_rows

Parts = list[str | bytes]
"""The arguments of `digest`."""

# The space keeps `#define`, `#!` and `//go:embed` in. Prose has no comments: there `#` starts a heading.
_COMMENT = re.compile(r"\s*+(?:#|//)(?:\s|$)")
_PROSE = (".md", ".markdown", ".txt", ".rst")
_KEYWORD = re.compile(r"\b(?:defp?|fn|fun|func|function|sub) ")


def is_filler(path: str, text: str) -> bool:
    """Tell whether a line is blank or only a comment, and so moves code without changing it."""
    if not text.strip():
        return True
    return bool(_COMMENT.match(text)) and "*/" not in text and text.strip().isprintable() and not path.endswith(_PROSE)


def _line_for_hash(line: Line, *, marked: bool = False) -> str:
    """Return a line's text for hashing, with its secret's digest, as the mask would hide a changed secret."""
    return (">" if marked else "") + line.sign + line.text.rstrip() + (line.secret_digest or "")


def _meaningful(file: FileChange, lines: Sequence[Line]) -> list[Line]:
    """Drop filler and task rows, so that a task which a decision adds to a plan cannot make it lapse."""
    tasks = task_rows([line.text for line in lines]) if file.path.endswith(_PROSE) else set()
    return [line for at, line in enumerate(lines) if at not in tasks and not is_filler(file.path, line.text)]


class _Region:
    """Rows in the order of their keys, encoded for a digest."""

    def __init__(self, rows: Mapping[int, str]) -> None:
        self._keys = sorted(rows)
        self._rows = [digest_input(rows[key]) for key in self._keys]

    def with_rows(self, marked: Mapping[int, str]) -> bytes:
        """Return the region with these rows in place of its own, or added to them."""
        rows = self._rows.copy()
        for key in sorted(marked, reverse=True):
            rows[bisect_left(self._keys, key) : bisect_right(self._keys, key)] = [digest_input(marked[key])]
        return b"".join(rows)


class BoundDiff:
    """A file's diff, read for the code that a finding is bound to."""

    def __init__(self, file: FileChange) -> None:
        self._file = file
        self._hunk = cache(self._encode_hunk)

    @cached_property
    def changed_lines(self) -> str:
        file = self._file
        changed = [_line_for_hash(line) for line in _meaningful(file, list(file.lines())) if line.sign != " "]
        return digest(file.path, file.kind, file.old_path or "", file.new_mode or "", *changed)

    @cached_property
    def secrets(self) -> dict[int, str]:
        """The digest of each added line that was masked, by its number."""
        added = (line for line in self._file.lines() if line.sign == "+")
        return {line.number: line.secret_digest for line in added if line.secret_digest}

    def at(self, numbers: Sequence[int]) -> list[Line]:
        """Return the lines with these numbers, and those that were removed where they stand."""
        return [index_of(self._file).hunks[hunk][at] for hunk, at in self._places(numbers, removed=False)]

    def cited_hunks(self, numbers: Sequence[int], *, removed: bool = False) -> Iterator[str | bytes]:
        """Yield the hunks around the lines, with those marked, so that identical lines stay apart."""
        for hunk, places in groupby(self._places(numbers, removed=removed), key=lambda place: place[0]):
            lines = index_of(self._file).hunks[hunk]
            yield self._file.hunks[hunk].section
            yield self._hunk(hunk).with_rows({at: _line_for_hash(lines[at], marked=True) for _, at in places})

    def removed_run(self, old_line: int) -> bytes:
        """Return the lines that were removed together with `old_line`, which is marked."""
        if old_line not in self._removed_runs:
            return b""
        line, run = self._removed_runs[old_line]
        return run.with_rows({old_line: _line_for_hash(line, marked=True)})

    def copies_above(self, number: int | None, *, removed: bool) -> list[int]:
        """Return the numbers of the earlier lines on the same side that are identical to this one."""
        index = index_of(self._file)
        if (cited := index.position(number, removed=removed)) is None:
            return []
        return [index.lines[at].number for at in self._copies[removed, index.lines[cited].digest] if at < cited]

    def _places(self, numbers: Sequence[int], *, removed: bool) -> list[tuple[int, int]]:
        return sorted(place for number in numbers for place in self._numbered.get((removed, number), ()))

    @cached_property
    def _numbered(self) -> dict[tuple[bool, int], list[tuple[int, int]]]:
        """Each line's hunk and place in it, by its number. A removed line is also under its old number."""
        found = defaultdict(list)
        for hunk, lines in enumerate(index_of(self._file).hunks):
            for at, line in enumerate(lines):
                found[False, line.number].append((hunk, at))
                if line.sign == "-":
                    found[True, line.old_number].append((hunk, at))
        return found

    @cached_property
    def _removed_runs(self) -> dict[int, tuple[Line, _Region]]:
        found: dict[int, tuple[Line, _Region]] = {}
        for lines in index_of(self._file).hunks:
            for run in (list(run) for sign, run in groupby(lines, key=lambda line: line.sign) if sign == "-"):
                region = _Region({line.old_number: _line_for_hash(line) for line in run})
                for line in run:
                    found.setdefault(line.old_number, (line, region))
        return found

    @cached_property
    def _copies(self) -> dict[tuple[bool, str], list[int]]:
        found = defaultdict(list)
        for at, line in enumerate(index_of(self._file).lines):
            found[line.sign == "-", line.digest].append(at)
        return found

    def _encode_hunk(self, hunk: int) -> _Region:
        lines = index_of(self._file).hunks[hunk]
        kept = set(_meaningful(self._file, lines))
        return _Region({at: _line_for_hash(line) for at, line in enumerate(lines) if line in kept})


class BoundSource:
    """A source file, read for the code that a finding is bound to. If that is unclear, a larger region counts."""

    def __init__(self, source: SourceFile, secrets: Mapping[int, str]) -> None:
        """`secrets` has a digest for each masked line, as the mask would hide that a secret has changed."""
        self._source = source
        self.path, self.text, self.lines = source.path, source.text, source.lines
        # A stored job has no `as_released`, so its hunks may be masked where the source is not.
        self._secrets = {n: each for n, each in secrets.items() if "[MASKED:" in "".join(self.lines[n - 1 : n])}
        self._region = cache(self._encode)

    def around(self, cited: Sequence[int]) -> Parts:
        """Return the names and text of the definitions around the lines, which are marked to keep copies apart."""
        names: dict[str, None] = {}
        wholes: set[Definition | None] = set()
        for number in cited:
            if len(cited) == 1 or self.lines[number - 1].strip():
                scopes = self._source.scopes(number)
                names |= dict.fromkeys(scope.name for scope in scopes)
                wholes.add(self._outer_definition(scopes))
        rows = self._region(frozenset(wholes)).with_rows({number: self._row(number, marked=True) for number in cited})
        return [self.path, *names, rows, *sorted(self._copy_number(each) for each in wholes if each)]

    def copies_above(self, number: int) -> list[int]:
        """Return the numbers of the earlier lines that are identical to this one."""
        return [each for each in self._copies[self.lines[number - 1].strip()] if each < number]

    def names(self, number: int) -> list[str]:
        """Return the names of the definitions around a line, outermost first."""
        return [scope.name for scope in self._source.scopes(number) if scope.name]

    def neighbours(self, number: int) -> list[int]:
        """Return the nearest line of code on each side of a removal, as it may have belonged to either."""
        size = len(self.lines)
        sides = (range(min(number - 1, size), 0, -1), range(number, size + 1))
        found = (next((n for n in side if not is_filler(self.path, self.lines[n - 1])), None) for side in sides)
        return [each for each in found if each]

    def _encode(self, wholes: frozenset[Definition | None]) -> _Region:
        spans = (range(each.start, each.end + 1) if each else self._top_level for each in wholes)
        return _Region({number: self._row(number, marked=False) for span in spans for number in span})

    def _row(self, number: int, *, marked: bool) -> str:
        return f"{int(marked)}{self.lines[number - 1].rstrip()}{self._secrets.get(number, '')}"

    @cached_property
    def _copies(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, text in enumerate(self.lines, 1):
            found[text.strip()].append(number)
        return found

    def _outer_definition(self, scopes: Sequence[Definition]) -> Definition | None:
        """Return the outermost function, as a closure depends on what is around it, or else the innermost type."""
        sure = [scope for scope in scopes if self._is_definition(scope)]
        found = next((scope for scope in sure if scope.kind != "type"), sure[-1] if sure else None)
        return found and found._replace(end=min(found.end, len(self.lines)))

    def _is_definition(self, scope: Definition) -> bool:
        """Tell whether a scope is a definition. With no grammar it needs a body, or `puts run(x)` would pass."""
        if scope.kind in ("statement", "value"):
            return False
        if not isinstance(self._source.outline, PlainOutline):
            return True
        header, last = self.lines[scope.name_line - 1], self.lines[scope.end - 1].strip()
        declared = scope.kind == "type" or last in ("}", "};") or bool(_KEYWORD.search(header))
        return declared and scope.end > scope.name_line

    @cached_property
    def _top_level(self) -> list[int]:
        """Return the lines of all top-level statements, which work together as a function's do."""
        imports = {number for start, end in self._source.imports for number in range(start, end + 1)}
        found: list[int] = []
        number = 1
        while number <= len(self.lines):
            last = number
            if number not in imports and not is_filler(self.path, self.lines[number - 1]):
                outer = self._source.scopes(number)[0]
                last = max(number, min(outer.end, len(self.lines)))
                if not self._is_definition(outer):
                    found += range(number, last + 1)
            number = last + 1
        return found

    def _copy_number(self, whole: Definition) -> str:
        """Say which of several identical definitions this is, as under two branches of an `if`."""
        parts = (self.lines[: whole.start - 1], self.lines[whole.start - 1 : whole.end], self.lines[whole.end :])
        before, text, after = map("\n".join, parts)
        return f"{before.count(text)} before, {after.count(text)} after"
