"""The interface to a file's structure, and an outline from indentation for files that cannot be parsed."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Protocol

from lensgate.domain.surrounding_code import LONGEST_LINE

Kind = Literal["function", "type", "value", "route", "statement"]
Token = Literal["name", "text", "other"]
CONTROL = (
    "if|else|elif|elsif|unless|for|foreach|while|until|switch|match|case|when|catch|except|return|throw|raise|new"
    "|await|yield|with|using|assert|not|and|or|in|do|try|go|defer|echo|print"
)
_NAME = r"([^\W\d]\w*+)"
_HEADERS: tuple[tuple[Kind, str], ...] = (
    ("function", rf"(?:[\w()]++ ){{0,4}}?(?:defp?|fn|fun|func|function|sub) (?:\([^)]*+\) )?(?:\w++[.:])?{_NAME}"),
    ("type", rf"(?:[\w()]++ ){{0,4}}?(?:class|module|struct|enum|interface|trait|impl|object|type) {_NAME}"),
    ("function", rf"(?:export )?(?:const|let|var) {_NAME} = (?:async )?(?:function\b|\([^)]*+\)[^=]*+=>)"),
    ("function", rf"(?!(?:{CONTROL})\b)(?:[\w<>\[\],?*&:]++ ){{1,8}}[*&]*+(?:\w++::)?{_NAME}\([^;{{]*+(?:$|\{{)"),
    ("function", rf"(?!(?:{CONTROL})\b){_NAME}\([^()]*+\)(?:: [^{{]++| )?\{{"),
)
_VALUE = rf"(?:(?:export|pub|const|let|var|val|static) )*+{_NAME}(?:: [^=]++| )?=(?!=)"
_CONTINUES = re.compile(r"[)\]}{]|(?:end|fi|done|esac|else|elsif|rescue|ensure|where)\b(?! ?=)")
_DECORATOR = re.compile(r"@\w|#\[|\[[A-Z]")
_TEXT = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|(?<!\S)(?:#(?!\[)|//|/\*|-- ).*|^\s*+\* .*""")
_KEYWORD = re.compile(rf"(?:{CONTROL}|def|fn|func|function|class|end|const|let|var|public|private|static)\b")


class Definition(NamedTuple):
    """A definition's position. Lines count from 1; `start` includes decorators, annotations and attributes."""

    kind: Kind
    name: str
    start: int
    end: int
    name_line: int
    head_end: int

    def declares(self, name: str, line: int) -> bool:
        return self.name == name and self.name_line == line


class Outline(Protocol):
    def scopes(self, line: int, column: int) -> list[Definition]:
        """Return the definitions that contain a position, outermost first."""

    def statement(self, line: int, column: int) -> tuple[int, int]:
        """Return the first and last line of the top-level statement at a position."""

    def token(self, line: int, column: int) -> Token:
        """Classify the token at a position. `text` is the inside of a string or a comment."""


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class PlainOutline:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._parent = [0] * (len(lines) + 1)
        self._end = list(range(len(lines) + 1))
        # A block is a line, the deeper lines below it, and the brackets or `end` that close it.
        blocks: list[tuple[int, int]] = []
        previous = 0
        for number, (line, depth) in enumerate(zip(lines, self._depths(), strict=True), 1):
            if not line.strip():
                self._parent[number] = blocks[-1][0] if blocks else 0
                continue
            continues = depth == indent(line) and bool(_CONTINUES.match(line, depth))
            while blocks and blocks[-1][1] >= depth + continues:
                self._end[blocks.pop()[0]] = previous
            self._parent[number] = blocks[-1][0] if blocks else 0
            if not continues:
                blocks.append((number, depth))
            previous = number
        for number, _ in blocks:
            self._end[number] = previous

    def scopes(self, line: int, column: int) -> list[Definition]:
        return [found for block in self._blocks(line) if (found := self._definition(block))]

    def statement(self, line: int, column: int) -> tuple[int, int]:
        top = self._blocks(line)[0]
        return top, self._end[top]

    def token(self, line: int, column: int) -> Token:
        text = self._lines[line - 1]
        for quoted in _TEXT.finditer(text):
            # An open brace before it marks interpolation: "#{escape(name)}".
            inside = text[quoted.start() : column]
            if quoted.start() <= column < quoted.end() and inside.count("{") <= inside.count("}"):
                return "text"
        return "other" if _KEYWORD.match(text, column) and text[column - 1 : column] not in (".", ":") else "name"

    def _depths(self) -> Iterator[int]:
        return map(indent, self._lines)

    def _blocks(self, line: int) -> list[int]:
        header = line
        while self._is_decorator(header) and self._end[header] < min(len(self._lines), line + 50):
            header = self._end[header] + 1
        blocks = [header if header == line or self._definition(header) else line]
        while parent := self._parent[blocks[-1]]:
            blocks.append(parent)
        return [block for block in reversed(blocks) if self._end[block] >= line]

    def _is_decorator(self, line: int) -> bool:
        return bool(_DECORATOR.match(self._lines[line - 1].lstrip()))

    def _definition(self, line: int) -> Definition | None:
        text = " ".join(self._lines[line - 1][:LONGEST_LINE].split())
        headers = _HEADERS if self._parent[line] else (*_HEADERS, ("value", _VALUE))
        for kind, pattern in headers:
            if match := re.match(pattern, text):
                return Definition(kind, match[1], self._start(line), self._end[line], line, line)
        return None

    def _start(self, line: int) -> int:
        start = line
        while start > max(1, line - 50):
            above = start - 1
            # The last line of a decorator that spans several leads back to its first.
            while self._parent[above] not in (0, self._parent[line]):
                above = self._parent[above]
            if not self._is_decorator(above) or self._end[above] != start - 1:
                break
            start = above
        return start
