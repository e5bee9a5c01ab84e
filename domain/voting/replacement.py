"""New text for a few lines of a file, and how to find those lines again."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Self

from pydantic import Field

from lensgate.domain.base import Frozen
from lensgate.domain.change import Line
from lensgate.domain.masking import mask
from lensgate.domain.text import split_lines

MAX_OLD_LINES, MAX_NEW_LINES = 10, 30
_MAX_CHARACTERS = 4000
_CONTEXT_LINES = 3
# What a model sees in place of a secret, and of a byte that is not UTF-8. Written back, either would damage the file.
_PLACEHOLDER = re.compile(r"\[MASKED:|\\x[89a-f][0-9a-f]")


class Replacement(Frozen):
    """Lines have no line ends, and the neighbours are masked."""

    start: int = Field(ge=1)
    old: tuple[str, ...] = Field(min_length=1)
    new: tuple[str, ...] = Field(min_length=1)
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    occurrence: int = Field(default=1, ge=1)
    occurrences: int = 1
    """Which copy of the old lines and their neighbours it is for, and how many the file has."""
    crlf: bool = False

    @classmethod
    def cut(cls, text: str, start: int, end: int, new: Sequence[str]) -> Self:
        """Build the replacement of a file's lines `start` to `end`."""
        lines = bare_lines(text)
        before, old = lines[max(start - 1 - _CONTEXT_LINES, 0) : start - 1], lines[start - 1 : end]
        after = lines[end : end + _CONTEXT_LINES]
        starts = _starts(lines, before, old, after)
        return cls(
            start=start,
            old=tuple(old),
            new=tuple(new),
            before=tuple(before),
            after=tuple(after),
            occurrence=starts.index(start) + 1,
            occurrences=len(starts),
            crlf="\r\n" in text,
        )

    @property
    def end(self) -> int:
        return self.start + len(self.old) - 1

    @property
    def is_sound(self) -> bool:
        """Whether it is short, changes something, and would write exactly what a reader of its diff sees."""
        around = "\n".join((*self.before, *self.new, *self.after))
        return (
            self.old != self.new
            and len(self.old) <= MAX_OLD_LINES
            and len(self.new) <= MAX_NEW_LINES
            and len(around) + sum(map(len, self.old)) <= _MAX_CHARACTERS
            and all(line.replace("\t", "").isprintable() for line in self.new)
            and not any(map(_PLACEHOLDER.search, (*self.old, *self.new)))
            and mask(around) == around
        )

    def placed_in(self, text: str) -> Self | None:
        """Return it at its place in a later version of the file, or None if its lines or their neighbours changed.

        If a copy of them has come or gone, there is no telling which one was reviewed.
        """
        starts = _starts(bare_lines(text), self.before, self.old, self.after)
        if not self.occurrence <= len(starts) == self.occurrences:
            return None
        return self.model_copy(update={"start": starts[self.occurrence - 1]})

    def is_applied_in(self, text: str) -> bool:
        return bool(_starts(bare_lines(text), self.before, self.new, self.after))

    def applied_to(self, text: str) -> str:
        """Return the text with the new lines, which end as the old ones did. A byte order mark stays."""
        body = text.removeprefix("\ufeff")
        lines = body.split("\n")
        # A file's last line may have no line end to go by.
        sample = lines[max(min(self.start - 1, len(lines) - 2), 0)]
        between, last = ("\r" if line.endswith("\r") else "" for line in (sample, lines[self.end - 1]))
        lines[self.start - 1 : self.end] = [f"{between}\n".join(self.new) + last]
        return text[: len(text) - len(body)] + "\n".join(lines)

    def rows(self) -> Iterator[Line]:
        """Yield the rows of its diff, without the neighbours."""
        for tag, i, i_end, j, j_end in SequenceMatcher(None, self.old, self.new, autojunk=False).get_opcodes():
            if tag != "equal":
                yield from (Line("-", self.old[at], self.start + j, self.start + at) for at in range(i, i_end))
            for at in range(j, j_end):
                sign, old_at = (" ", i + at - j) if tag == "equal" else ("+", i_end)
                yield Line(sign, self.new[at], self.start + at, self.start + old_at)

    def hunk(self) -> list[str]:
        """Return the lines of its hunk in a unified diff."""
        first, same = self.start - len(self.before), len(self.before) + len(self.after)
        return [
            f"@@ -{first},{len(self.old) + same} +{first},{len(self.new) + same} @@",
            *(f" {line}" for line in self.before),
            *(row.sign + row.text for row in self.rows()),
            *(f" {line}" for line in self.after),
        ]


def bare_lines(text: str) -> list[str]:
    return [line.removesuffix("\r") for line in split_lines(text.removeprefix("\ufeff"))]


def _starts(lines: list[str], before: Sequence[str], middle: Sequence[str], after: Sequence[str]) -> list[int]:
    """Return the number of `middle`'s first line wherever the three follow each other."""
    block = [*before, *middle, *after]
    found = (at for at, line in enumerate(lines) if line == block[0] and lines[at : at + len(block)] == block)
    return [at + len(before) + 1 for at in found]
