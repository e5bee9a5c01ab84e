"""Validate one file. Problems are collected, not raised, so that one run reports them all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from lensgate.adapters.config.fields import ConfigSection
from lensgate.adapters.config.yaml_file import Document, child_key, read_yaml_text
from lensgate.domain.errors import ConfigError, Problem
from lensgate.domain.text import suggest

S = TypeVar("S", bound=ConfigSection)

MAX_PROBLEMS = 100

_EXPECTED = {
    "dict": ("a mapping", "Write `key: value` lines, indented below it."),
    "model": ("a mapping", "Write `key: value` lines, with a space after each colon."),
    "list": ("a list", "Write [a, b], or one `- item` a line."),
    "string": ("text", "Write a value, in quotes if it holds `: ` or starts with a symbol."),
    "int": ("a whole number", "Write digits only, with no unit or separator."),
    "float": ("a number", "Write digits only, with a point for decimals and no unit."),
    "finite": ("a finite number", "Write digits only."),
    "bool": ("true or false", "Write one of them."),
    "date": ("a date", "Write YYYY-MM-DD."),
    "datetime": ("a time", "Write YYYY-MM-DDThh:mm:ssZ."),
}


class File(NamedTuple):
    name: str
    """As it is shown to the user."""
    data: bytes


@dataclass
class Diagnostics:
    problems: list[Problem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except ConfigError as error:
            if len(self.problems) >= MAX_PROBLEMS:
                raise
            self.add(*error.problems)

    def add(self, *problems: Problem) -> None:
        """Record problems, and raise at the hundredth: nobody reads more, and each remedy takes time to compute."""
        self.problems += problems
        if len(self.problems) >= MAX_PROBLEMS:
            listed = dict.fromkeys(self.problems[:MAX_PROBLEMS])
            last = Problem(self.problems[-1].file, "", "Checking stopped here.", "Mend these, then run it again.")
            raise ConfigError([*listed, last])

    def raise_problems(self) -> None:
        if self.problems:
            raise ConfigError(dict.fromkeys(self.problems))


@dataclass
class ConfigSource:
    name: str
    issues: Diagnostics
    lines: dict[str, int] = field(default_factory=dict)
    invalid: set[str] = field(default_factory=set)
    """The keys whose values were refused. What depends on them is not checked, as that would only add noise."""

    def fault(self, key: str, message: str, remedy: str) -> None:
        found = key
        while found and found not in self.lines:
            found = found[: max(found.rfind("."), found.rfind("["), 0)]
        place = f"{self.name}:{self.lines[found]}" if found else self.name
        self.issues.add(Problem(place, key, message, remedy))

    def parse(self, text: str, first_line: int = 1) -> object:
        """Parse the YAML and record each key's line. Raises ConfigError if checking cannot continue."""
        document = Document(text, self.name, first_line)
        self.lines = document.lines
        self.issues.add(*document.duplicates)
        version = document.value.get("version") if isinstance(document.value, dict) else None
        if str(version).isdecimal() and str(version).lstrip("0") not in ("", "1"):
            message = f"The file is in format version {version}, and this lensgate reads version 1."
            raise ConfigError([Problem(self.name, "version", message, "Upgrade lensgate.")])
        return document.value

    def check(self, model: type[S], value: object) -> S | None:
        """Report the invalid parts of a value and return the rest, or None if the rest is not valid alone."""
        first = True
        while True:
            try:
                return model.model_validate(value)
            except ValidationError as error:
                errors = error.errors()
            for details in errors:
                steps = details["loc"]
                self.invalid.update(reduce(child_key, steps[:end], "") for end in range(len(steps) + 1))
                if first:
                    self.fault(reduce(child_key, steps, ""), *_explain(details))
            first = False
            paths = [details["loc"][: -1 if details["type"] == "missing" else None] for details in errors]
            if () in paths:
                return None
            value = _without(value, paths)


def read_file(
    file: File | None, model: type[S], issues: Diagnostics, *, has_rules: bool = False
) -> tuple[S, ConfigSource]:
    """Validate a file. An absent or unreadable one sets nothing; with `has_rules`, an empty one gets a notice."""
    source = ConfigSource(file.name if file else "", issues)
    content = None
    if file:
        with issues.collecting():
            value = source.parse(read_yaml_text(file.data, file.name))
            if value is None and has_rules:
                issues.notices.append(f"{file.name} sets nothing: it is empty, or all of it is commented out.")
            content = source.check(model, value)
    return content or model.model_construct(), source


def _without(value: Any, paths: Sequence[tuple[int | str, ...]]) -> object:
    """Return the value without the items at `paths`. It always shrinks, so repeated validation ends."""
    below: dict[int | str, list[tuple[int | str, ...]]] = {}
    for path in paths:
        below.setdefault(path[0], []).append(path[1:])
    kept = {}
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        if step not in below:
            kept[step] = item
        elif () not in below[step] and isinstance(item, dict | list) and (rest := _without(item, below[step])) != item:
            kept[step] = rest
    return kept if isinstance(value, dict) else list(kept.values())


def _explain(error: ErrorDetails) -> tuple[str, str]:
    """Return an error's message and remedy. Values are never quoted, so a misplaced API key cannot reach a log."""
    kind, context = error["type"], error.get("ctx", {})
    if kind == "extra_forbidden":
        return "This key is unknown.", suggest(str(error["loc"][-1]), error["input"].known)
    if kind == "value_error":
        message, remedy = context["error"].args
        return message, remedy
    if kind == "missing":
        return "This key is required.", "Add it."
    if kind.endswith("too_short") or error["input"] is None:
        return "This is empty.", "Give it a value."
    if kind.startswith("greater_than"):
        bound = f"above {context['gt']:g}" if "gt" in context else f"of at least {context['ge']:g}"
        return "This is too small.", f"Use a number {bound}."
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return f"This must be {expected[0]}.", expected[1]
    return f"{error['msg']}.", "Correct it."
