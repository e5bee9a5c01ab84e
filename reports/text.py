"""The terminal report. It lays out text itself, as importing rich's console would slow every review."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len, chop_cells

from lensgate.domain.result import ReviewResult
from lensgate.reports.content.blocks import (
    SEVERITY_TONES,
    Block,
    Card,
    Code,
    Diff,
    Facts,
    Item,
    Items,
    Note,
    Output,
    ReportOutline,
    View,
)
from lensgate.reports.content.outline import EVERYTHING, outline
from lensgate.reports.content.words import clip
from lensgate.reports.safe import defuse, one_line, visible

Word = tuple[str, str]
"""A piece of text, and the SGR code that it is painted with."""


_BOLD, _DIM, _NAME = "1", "2", "36"
_TONES = {"bad": "1;31", "warn": "1;33", "good": "1;32", "quiet": "1"}
_SIGNS = {"+": "32", "-": "31", " ": ""}
_MIN_WIDTH = 12
_LONGEST_LABEL = 20


def render(result: ReviewResult, *, explain: bool, color: bool, width: int) -> str:
    return lay_out(outline(result, EVERYTHING if explain else View()), color=color, width=width)


def lay_out(report: ReportOutline, *, color: bool, width: int) -> str:
    page = _Page(color, width)
    head = report.headline
    badge = (f" {head.label} ", _TONES[head.tone] + ";7") if color else (f"{head.label}:", "")
    lines = [*page.wrap([badge, *_words(head.text, _BOLD)], 0)]
    for note in head.notes:
        lines += page.wrap(_words(note), 0)
    for section in report.sections:
        lines += ["", *page.wrap(_words(section.title, "1;4"), 0), *page.blocks(section.blocks, 2)]
    return defuse("\n".join(line.rstrip() for line in lines)) + "\n"


def _words(text: str, style: str = "") -> list[Word]:
    return [(word, style) for word in visible(text).split()]


def _labels(of: Card | Item) -> list[Word]:
    words = [(f"[{of.severity}]", _TONES[SEVERITY_TONES[of.severity]])] if of.severity else []
    return words + ([(f"[{of.label}]", _TONES[of.tone])] if of.label else [])


def _fill(words: Iterable[Word], room: int) -> Iterator[list[Word]]:
    """Break words into lines of at most `room` cells. A word is cut only if no line could hold it."""
    line: list[Word] = []
    used = -1
    for word, style in words:
        for piece in _chop(word, room):
            size = 1 + cell_len(piece)
            if line and used + size > room:
                yield line
                line, used = [], -1
            line.append((piece, style))
            used += size
    if line:
        yield line


def _chop(text: str, room: int) -> list[str]:
    """Cut text into pieces of at most `room` cells. A blank line stays one piece."""
    return chop_cells(text, room) or [text]


class _Page:
    def __init__(self, color: bool, width: int) -> None:
        self.color = color
        self.width = width

    def paint(self, text: str, style: str) -> str:
        # Defused first: the bracket of an escape sequence, or the sequence itself, must not hide a command.
        return f"\x1b[{style}m{defuse(text)}\x1b[0m" if self.color and style and text else text

    def room(self, indent: int) -> int:
        return max(self.width - indent, _MIN_WIDTH)

    def wrap(self, words: list[Word], indent: int, lead: str = "") -> Iterator[str]:
        """Yield wrapped, coloured lines. `lead` replaces the first line's indentation."""
        for line in _fill(words, self.room(indent)):
            runs = groupby(line, key=lambda word: word[1])
            text = " ".join(self.paint(" ".join(word for word, _ in run), style) for style, run in runs)
            yield (lead or " " * indent) + text
            lead = ""

    def blocks(self, blocks: Sequence[Block], indent: int, *, spaced: bool = True) -> Iterator[str]:
        for index, block in enumerate(blocks):
            if index and (isinstance(block, Card) or (spaced and not isinstance(block, Output))):
                yield ""
            yield from self.block(block, indent)

    def block(self, block: Block, indent: int) -> Iterator[str]:
        match block:
            case Note(text, tone):
                yield from self.wrap(_words(text, _DIM if tone == "quiet" else _TONES.get(tone or "", "")), indent)
            case Items(items, more, numbered):
                for number, item in enumerate(items, 1):
                    yield from self.item(item, f"{number}. " if numbered else "- ", indent)
                yield from self.wrap(_words(f"… and {more:,} more" if more else "", _DIM), indent)
            case Facts():
                yield from self.facts(block, indent)
            case Code():
                yield from self.code(block, indent)
            case Diff(rows, command):
                yield from self.wrap(_words("Suggested fix", _DIM), indent)
                yield from self.code(Code(rows), indent)
                yield from self.command(command, indent)
            case Output(text):
                for line in visible(text).expandtabs(4).split("\n"):
                    for piece in _chop(line, self.room(indent + 2)):
                        yield " " * indent + self.paint("│ ", _DIM) + piece
            case Card():
                yield from self.card(block, indent)

    def item(self, item: Item, bullet: str, indent: int) -> Iterator[str]:
        inner = indent + len(bullet)
        words = _labels(item)
        words += [(one_line(item.name), _NAME)] if item.name else []
        yield from self.wrap(words + _words(item.text), inner, " " * indent + bullet)
        for detail in item.details:
            for paragraph in detail.split("\n"):
                yield from self.wrap(_words(paragraph), inner)
        last = len(item.names) - 1
        names = [(one_line(name) + ("," if index < last else ""), _NAME) for index, name in enumerate(item.names)]
        yield from self.wrap(names + _words(f"and {item.more_names:,} more" if item.more_names else ""), inner)
        yield from self.command(item.command, inner)

    def command(self, command: str, indent: int) -> Iterator[str]:
        if command:
            # Never wrapped, so that it can be copied.
            yield " " * indent + self.paint("$ ", _DIM) + self.paint(one_line(command), _BOLD)

    def facts(self, facts: Facts, indent: int) -> Iterator[str]:
        labels = [clip(one_line(label), _LONGEST_LABEL) for label, _ in facts.rows]
        size = max(map(cell_len, labels), default=0) + 2
        for label, (_, value) in zip(labels, facts.rows, strict=True):
            if self.width - indent - size < 2 * _MIN_WIDTH:
                yield from self.wrap([(label + ":", _DIM), *_words(value)], indent)
            else:
                lead = " " * indent + self.paint(label, _DIM) + " " * (size - cell_len(label))
                yield from self.wrap(_words(value), indent + size, lead)

    def code(self, code: Code, indent: int) -> Iterator[str]:
        if code.place:
            yield from self.wrap([*_words("Also at", _DIM), (one_line(code.place), _NAME)], indent)
        digits = max(len(row.number) for row in code.rows)
        for row in code.rows:
            mark = self.paint(">", _TONES["bad"]) if row.cited else " "
            style = ";".join(filter(None, [_BOLD if row.cited else "", _SIGNS[row.sign]]))
            gutter = f"{row.number:>{digits}} {row.sign}│"
            for piece in _chop(one_line(row.text).expandtabs(4), self.room(indent + digits + 6)):
                yield f"{' ' * indent}{mark} {self.paint(gutter, _DIM)} {self.paint(piece, style)}"
                gutter = " " * (digits + 2) + "│"

    def card(self, card: Card, indent: int) -> Iterator[str]:
        words = _labels(card)
        words += [(one_line(card.place), f"{_BOLD};{_NAME}")] if card.place else []
        yield from self.wrap(words + _words(" · ".join(card.tags), _DIM), indent)
        yield from self.wrap(_words(card.title, _BOLD), indent + 2)
        yield from self.blocks(card.blocks, indent + 2, spaced=False)
