"""Find text in the reviewed revision. What is found depends only on masked text, so it tells nothing of a secret."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lensgate.adapters.code.languages import family
from lensgate.adapters.code.source import SourceFile
from lensgate.adapters.code.source_cache import SourceCache
from lensgate.domain.surrounding_code import LONGEST_LINE, by_proximity, is_test

_PLACEHOLDER = re.compile(r"\[MASKED:[\w-]*+\]")
_COMMENT = re.compile(r"\s*+(?:#(?:\s|$)|//|/\*|\*(?:\s|/|$))")


class Match(NamedTuple):
    source: SourceFile
    line: int
    column: int

    @property
    def text(self) -> str:
        return self.source.lines[self.line - 1]

    @property
    def can_be_shown(self) -> bool:
        return len(self.text) <= LONGEST_LINE

    @property
    def in_comment(self) -> bool:
        """Judged by the line alone, so that the file need not be parsed."""
        return _COMMENT.match(self.text) is not None

    def statement_end(self, most_lines: int = 8) -> int:
        """Return the line that closes the brackets opened after the match, so that a call shows its arguments."""
        depth = 0
        rows = self.source.lines[self.line - 1 : self.line - 1 + most_lines]
        for offset, row in enumerate([rows[0][self.column :], *rows[1:]]):
            depth += row.count("(") + row.count("[") - row.count(")") - row.count("]")
            if depth <= 0:
                return self.line + offset
        return self.line + len(rows) - 1


def find_matches(
    cache: SourceCache, text: str, paths: Sequence[str], near: str, *, whole_word: bool
) -> tuple[list[Match], list[str]]:
    """Return the first match on each line of these files, nearest first, and the files too large to search."""
    candidates, unread = cache.snapshot.candidates([text], paths)
    # The literal goes first, as the regex engine skips quickly to a literal prefix.
    literal = re.escape(text)
    pattern = re.compile(rf"{literal}(?<!\w{literal})(?!\w)" if whole_word else literal)
    ranked = sorted(by_proximity(near, candidates), key=lambda path: path != near and _distance(path, near))
    return [match for source in cache.sources(ranked) for match in _matches(source, pattern)], unread


def _distance(path: str, near: str) -> int:
    """Rank source in the same language first, then other source, tests, and last documents and data."""
    return 4 if family(path) == "data" else 3 if is_test(path) else 1 + (family(path) != family(near))


def _matches(source: SourceFile, pattern: re.Pattern[str]) -> Iterator[Match]:
    # A placeholder is not in the unmasked text. If it could match, the choice of candidates would show in the result.
    text = _PLACEHOLDER.sub(lambda found: "\0" * len(found[0]), source.text)
    line, counted, position = 1, 0, 0
    while found := pattern.search(text, position):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        yield Match(source, line, counted - text.rfind("\n", 0, counted) - 1)
        position = text.find("\n", counted) + 1 or len(text)
