"""A diff's lines, read from the top."""

import re

from lensgate.domain.errors import UsageError
from lensgate.domain.text import split_lines, uncoloured

REGENERATE = "Make it again, for example with `git diff BASE... --output=FILE`, and do not edit it."
_COLOURED = re.compile(r"^(?:\x1b\[[\d;]*m)++(?:diff |--- |@@ )", re.MULTILINE)
_BLOCK = 1 << 20


def _shared_lines(text: str) -> list[str]:
    """Equal lines in a block are one object. Apart, one-character lines would take twenty times their size."""
    lines: list[str] = []
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        block, seen = split_lines(text[start:end]), dict[str, str]()
        lines += map(seen.setdefault, block, block)
        start = end
    return lines


class Cursor:
    def __init__(self, text: str, name: str) -> None:
        # Only a coloured header shows that the escapes are git's: in a plain diff they are the file's own.
        if "\x1b[" in text and _COLOURED.search(text):
            text = uncoloured(text)
        if "\r\n" in text and text.count("\r\n") == text.count("\n"):
            text = text.replace("\r\n", "\n")
        if "\r" in text.strip() and "\n" not in text.strip():
            raise UsageError(f"{name} ends its lines with CR alone.", "Save it with LF or CRLF line ends.")
        self.lines = _shared_lines(text)
        self.name = name
        self.at = 0

    @property
    def done(self) -> bool:
        return self.at >= len(self.lines)

    def peek(self, ahead: int = 0) -> str:
        """A header line; empty past the end."""
        at = self.at + ahead
        return self.lines[at].rstrip("\r") if at < len(self.lines) else ""

    def take(self) -> str:
        line = self.peek()
        self.at += 1
        return line

    def error(self, problem: str, remedy: str = REGENERATE) -> UsageError:
        """The line is named but never quoted, as it may hold a secret."""
        return UsageError(f"{self.name}, line {min(self.at + 1, len(self.lines))}: {problem}", remedy)
