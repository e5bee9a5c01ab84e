"""Read YAML within size and depth limits, recording the line of every key.

libyaml parses, and the values are built here from its events. That stops deep nesting and alias expansion early,
and reads scalars as YAML 1.2 does, where `off` and `no` are words.
"""

import re
from collections.abc import Iterator
from typing import Any, NoReturn

import yaml

from lensgate.domain.errors import ConfigError, Problem
from lensgate.domain.text import decode, wide_encoding

MAX_BYTES = 1 << 20
MAX_DEPTH = 50

_LONGEST_KEY = 300
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
# Digits after a leading zero are an identifier more often than a number.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,39}")
_DECIMAL = re.compile(r"[-+]?([0-9]{1,40}\.[0-9]{0,40}|\.[0-9]{1,40}|[0-9]{1,40}(?=[eE]))([eE][-+]?[0-9]{1,2})?")
# As pasted from a web page: an indent, a list item or a `key: value` that has become one string.
_NO_BREAK_SPACE = re.compile(r"(?:-|[\w./-]++:)?\xa0")
_TOO_DEEP = (f"The file nests deeper than the limit of {MAX_DEPTH} levels.", "Flatten it.")
_QUOTE = "Put quotes round a value that starts with one of `* ! & { [ @ %` or holds `: `."


class ExactDecimal(float):
    """A decimal whose `str` is its text in the file, so that arithmetic on it can be exact."""

    text: str

    def __str__(self) -> str:
        return self.text


def read_text(data: bytes, name: str) -> str:
    """Decode a file in any Unicode encoding, and normalise its line ends."""
    if len(data) > MAX_BYTES:
        raise ConfigError([Problem(name, "", "The file is larger than the limit of 1 MiB.", "Shorten it.")])
    return decode(data).replace("\r\n", "\n").replace("\r", "\n")


def read_yaml_text(data: bytes, name: str) -> str:
    """Like `read_text`, but refuse invalid bytes: a name or pattern that held one would match nothing."""
    text = read_text(data, name)
    try:
        data.decode(wide_encoding(data) or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = Problem(f"{name}:{line}", "", "This line is not UTF-8.", "Save the file as UTF-8.")
        raise ConfigError([problem]) from None
    return text


def load_yaml(data: bytes, name: str) -> object:
    """Return the file's one document, or None if it holds only comments."""
    document = Document(read_yaml_text(data, name), name)
    if document.duplicates:
        raise ConfigError(document.duplicates)
    return document.value


def child_key(parent: str, step: str | int) -> str:
    """Return a child's dotted key. An overlong parent is returned unchanged, to bound memory."""
    if len(parent) > _LONGEST_KEY:
        return parent
    if isinstance(step, int):
        return f"{parent}[{step}]"
    return f"{parent}.{step}" if parent else step


class Document:
    """A parsed file. Invalid YAML raises ConfigError; duplicate keys are only listed, so checking can go on."""

    def __init__(self, text: str, name: str, first_line: int = 1) -> None:
        self.lines: dict[str, int] = {}
        self.duplicates: list[Problem] = []
        self._name, self._first_line = name, first_line
        self._anchors: dict[str, tuple[object, int, int]] = {}
        self._size = self._deepest = 0
        self._events: Iterator[Any] = yaml.parse(text, Loader=_LOADER)
        try:
            self.value = self._only_document()
        except yaml.YAMLError as error:
            raise ConfigError([self._syntax_problem(error, text)]) from None

    def _only_document(self) -> object:
        found = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._node(next(self._events), "", 0)
                if value is not None and found is not None:
                    self._refuse(event, "", "A second YAML document starts here.", "Remove the `---` to join them.")
                found = found if value is None else value
        return found

    def _node(self, event: Any, key: str, depth: int) -> object:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                self._refuse(event, key, f"The alias `*{event.anchor}` has no finished anchor above it.", _QUOTE)
            value, size, height = self._anchors[event.anchor]
            self._spend(event, size, depth + height)
            return value
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self._refuse(event, key, f"YAML reads `{event.tag}` as a tag, and tags are not supported.", _QUOTE)
        size_before, deepest_before, self._deepest = self._size, self._deepest, 0
        if isinstance(event, yaml.ScalarEvent):
            self._check_spaces(event, key)
            self._spend(event, len(event.value) + 1, depth)
            value = event.value if event.style or event.tag else _plain_scalar(event.value)
        else:
            self._spend(event, 1, depth + 1)
            build = self._mapping if isinstance(event, yaml.MappingStartEvent) else self._sequence
            value = build(key, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _sequence(self, key: str, depth: int) -> list[object]:
        items: list[object] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            item_key = child_key(key, len(items))
            self.lines[item_key] = self._line(event)
            items.append(self._node(event, item_key, depth))
        return items

    def _mapping(self, key: str, depth: int) -> dict[str, object]:
        entries: dict[str, object] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                self._refuse(event, key, "A key must be plain text.", _QUOTE)
            self._check_spaces(event, key)
            name, entry_key = event.value, child_key(key, event.value[:100])
            self._spend(event, len(name), depth)
            if name in entries:
                message = f"This key is a duplicate of the one on line {self.lines[entry_key]}."
                self.duplicates.append(self._problem(event, entry_key, message, "Merge the two, or remove one."))
            self.lines[entry_key] = self._line(event)
            entries[name] = self._node(next(self._events), entry_key, depth)
        merged = entries.pop("<<", [])
        for inherited in merged if isinstance(merged, list) else [merged]:
            if not isinstance(inherited, dict):
                self._refuse(event, key, "`<<` can only merge mappings.", "Point it at an anchor on a mapping.")
            entries.update({name: value for name, value in inherited.items() if name not in entries})
        return entries

    def _check_spaces(self, event: Any, key: str) -> None:
        if not event.style and _NO_BREAK_SPACE.match(event.value):
            self._refuse(event, key, "This line has a no-break space, which YAML reads as text.", "Use plain spaces.")

    def _spend(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            self._refuse(event, "", *_TOO_DEEP)
        if self._size > MAX_BYTES:
            self._refuse(event, "", "Aliases expand the file past the limit of 1 MiB.", "Use fewer of them.")

    def _line(self, event: Any) -> int:
        return int(event.start_mark.line) + self._first_line

    def _problem(self, event: Any, key: str, message: str, remedy: str) -> Problem:
        return Problem(f"{self._name}:{self._line(event)}", key, message, remedy)

    def _refuse(self, event: Any, key: str, message: str, remedy: str) -> NoReturn:
        raise ConfigError([self._problem(event, key, message, remedy)])

    def _syntax_problem(self, error: Any, text: str) -> Problem:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            return Problem(self._name, "", "The file holds a control character.", "Save it as plain UTF-8 text.")
        line = "".join(text.split("\n")[mark.line : mark.line + 1])
        place = f"{self._name}:{mark.line + self._first_line}"
        if "\t" in line[: mark.column + 1]:
            return Problem(place, "", "YAML does not allow a tab here.", "Indent with spaces.")
        if line.startswith("```"):
            return Problem(place, "", "This line is a Markdown fence.", "Remove it.")
        if "\xa0" in text:
            place = self._name + ":" + str(text.count("\n", 0, text.index("\xa0")) + self._first_line)
            return Problem(place, "", "The YAML is invalid, and this line has a no-break space.", "Use plain spaces.")
        if "nesting depth" in error.problem:  # libyaml looks ahead, and so may meet its own limit before ours
            return Problem(place, "", *_TOO_DEEP)
        cause = " ".join(filter(None, (error.problem, error.context)))
        return Problem(place, "", f"This is not valid YAML: {cause}.", f"Check the indentation. {_QUOTE}")


def _plain_scalar(text: str) -> object:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        number = ExactDecimal(text)
        number.text = text
        return number
    return text
