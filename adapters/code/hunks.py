"""A file's change, as lines of the reviewed revision."""

from lensgate.adapters.code.outline import indent
from lensgate.adapters.code.source import Source
from lensgate.domain.change import FileChange
from lensgate.domain.surroundings import Piece


def changed_lines(file: FileChange, source: Source) -> list[int]:
    """Added lines of code, and for removed code a line of the definition that it was removed from."""
    lines, found, previous = source.lines, [], " "
    for line in file.lines():
        if line.sign != " " and not line.text.strip():
            continue
        if line.sign == "+" and line.number <= len(lines) and not source.is_comment(line.number):
            found.append(line.number)
        elif line.sign == "-" and previous != "-":
            standing = lines[line.number - 1] if 1 <= line.number <= len(lines) else ""
            # Code removed from the end of a block was part of what stands above it.
            above = not standing.strip() or indent(standing) < indent(line.text)
            found.append(min(line.number - above, len(lines)))
        previous = line.sign
    return [line for line in found if line >= 1 and lines[line - 1].strip()]


def removed_text(file: FileChange) -> str:
    return "\n".join(line.text for line in file.lines() if line.sign == "-")


def not_shown(pieces: list[Piece], files: list[FileChange]) -> list[Piece]:
    """Leave out what the hunks already show whole."""
    shown = {file.path: {line.number for line in file.lines() if line.sign != "-"} for file in files}
    return [piece for piece in pieces if not shown.get(piece.path, set()).issuperset(range(piece.start, piece.end + 1))]
