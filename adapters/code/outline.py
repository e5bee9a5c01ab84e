"""What the search needs to know about a file's structure, with or without a grammar."""

from typing import Literal, NamedTuple, Protocol

Kind = Literal["function", "type", "value", "route", "statement"]
Token = Literal["name", "text", "other"]


class Definition(NamedTuple):
    """Lines count from 1, and `start` takes in decorators, annotations and attributes."""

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
        """The definitions that hold a position, outermost first."""

    def statement(self, line: int, column: int) -> tuple[int, int]:
        """The first and last line of the top-level statement there."""

    def token(self, line: int, column: int) -> Token:
        """`text` is the inside of a string or a comment."""


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())
