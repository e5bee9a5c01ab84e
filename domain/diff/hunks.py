"""Read a diff line by line, and check each hunk against the counts in its header."""

import re

from lensgate.domain.diff.patch import RawHunk
from lensgate.domain.errors import UsageError
from lensgate.domain.text import split_lines, strip_colours

REGENERATE = "Make it again, for example with `git diff BASE... --output=FILE`, and do not edit it."
_COLOURED = re.compile(r"^(?:\x1b\[[\d;]*m)++(?:diff |--- |@@ )", re.MULTILINE)
_BLOCK = 1 << 20


_HEADER = re.compile(r"@@ -(\d{1,10})(?:,(\d{1,10}))? \+(\d{1,10})(?:,(\d{1,10}))? @@ ?(.*)", re.ASCII)


class Cursor:
    def __init__(self, text: str, name: str) -> None:
        # Only a coloured header shows that the escapes are git's: in a plain diff they are the file's own.
        if "\x1b[" in text and _COLOURED.search(text):
            text = strip_colours(text)
        if "\r\n" in text and text.count("\r\n") == text.count("\n"):
            text = text.replace("\r\n", "\n")
        if "\r" in text.strip() and "\n" not in text.strip():
            raise UsageError(f"{name} ends its lines with CR alone.", "Save it with LF or CRLF line ends.")
        self.lines = _interned_lines(text)
        self.name = name
        self.at = 0

    @property
    def done(self) -> bool:
        return self.at >= len(self.lines)

    def peek(self, ahead: int = 0) -> str:
        """Return a line without consuming it, or "" past the end."""
        at = self.at + ahead
        return self.lines[at].rstrip("\r") if at < len(self.lines) else ""

    def take(self) -> str:
        line = self.peek()
        self.at += 1
        return line

    def error(self, problem: str, remedy: str = REGENERATE) -> UsageError:
        """Build an error that gives the line's number. It never quotes the line, which may hold a secret."""
        return UsageError(f"{self.name}, line {min(self.at + 1, len(self.lines))}: {problem}", remedy)


def read_hunks(cursor: Cursor) -> list[RawHunk]:
    hunks = []
    old_end = new_end = 1
    while cursor.peek().startswith("@@"):
        header = _HEADER.fullmatch(cursor.peek())
        if header is None:
            raise cursor.error("the hunk's header is malformed.")
        old_count, new_count = int(header[2] or 1), int(header[4] or 1)
        # An empty side gives the line before it.
        old_start, new_start = int(header[1]) + (not old_count), int(header[3]) + (not new_count)
        if old_start < old_end or new_start < new_end or not old_count + new_count:
            raise cursor.error("the hunk is empty, out of order or overlaps the one before it.")
        old_end, new_end = old_start + old_count, new_start + new_count
        hunks.append(RawHunk(old_start, new_start, header[5], _without_line_ends(_rows(cursor, old_count, new_count))))
    if hunks and cursor.peek().startswith(" ") and cursor.peek().strip():
        raise cursor.error("the hunk has more lines than its header says.")
    return hunks


def _interned_lines(text: str) -> list[str]:
    """Split text into lines, interning equal ones: a one-character string takes twenty times its size."""
    lines: list[str] = []
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        block, seen = split_lines(text[start:end]), dict[str, str]()
        lines += map(seen.setdefault, block, block)
        start = end
    return lines


def _rows(cursor: Cursor, old: int, new: int) -> list[str]:
    header, lines = cursor.at + 1, cursor.lines
    rows: list[str] = []
    for at in range(header, len(lines)):
        # Mail programs and editors strip the space from an empty context line.
        row = lines[at] if lines[at] not in ("", "\r") else " " + lines[at]
        sign = row[0]
        if sign == "\\" and rows and row.startswith("\\ "):
            continue
        old -= sign != "+"
        new -= sign != "-"
        if sign not in "+- " or old < 0 or new < 0:
            cursor.at = at
            raise cursor.error(f"the hunk does not match its header on line {header}.")
        rows.append(row)
        if not old and not new:
            cursor.at = at + 1
            cursor.at += cursor.peek().startswith("\\ ")
            return rows
    cursor.at = len(lines)
    raise cursor.error(f"the diff is truncated: it ends inside the hunk that starts on line {header}.")


def _without_line_ends(rows: list[str]) -> list[str]:
    """Drop the CR of each CRLF, unless the line ending is what changed."""
    crlf = {row[:-1] for row in rows if row[-1] == "\r"}
    if not crlf:
        return rows
    opposite = {"+": "-", "-": "+"}
    if any(row[0] in opposite and opposite[row[0]] + row[1:] in crlf for row in rows):
        return rows
    return [row.removesuffix("\r") for row in rows]
