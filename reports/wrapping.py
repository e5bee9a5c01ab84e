"""Fitting text to a terminal's columns. It must already be free of control characters."""

import unicodedata
from collections.abc import Iterable, Iterator

Word = tuple[str, str]
"""A piece of text, and the SGR code that it is painted with."""


def columns(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_columns, text))


def chop(text: str, room: int) -> list[str]:
    """Cuts text into pieces that fit, wherever the cut falls."""
    if text.isascii():
        return [text[start : start + room] for start in range(0, len(text), room)] or [""]
    pieces, start, used = [], 0, 0
    for index, char in enumerate(text):
        size = _columns(char)
        if used + size > room:
            pieces.append(text[start:index])
            start, used = index, 0
        used += size
    return [*pieces, text[start:]]


def fill(words: Iterable[Word], room: int) -> Iterator[list[Word]]:
    """Lines of words. Only a word that no line could hold is cut."""
    line: list[Word] = []
    used = -1
    for word, style in words:
        for piece in chop(word, room):
            size = 1 + columns(piece)
            if line and used + size > room:
                yield line
                line, used = [], -1
            line.append((piece, style))
            used += size
    if line:
        yield line


def _columns(char: str) -> int:
    return 0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
