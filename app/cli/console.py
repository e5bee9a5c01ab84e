"""Terminal output and the layout of `--help`. Results go to stdout, and everything else to stderr."""

import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TextIO

from typer.core import TyperCommand, TyperGroup


class GuardedStream:
    """A standard stream that keeps its first write error and then drops output, so that the command still finishes.

    Raised, the error would skip the report files. A closed pipe would exit 1, which reads as a verdict.
    """

    def __init__(self, stream: TextIO | None) -> None:
        self._stream: Any = stream or open(os.devnull, "w")  # noqa: PTH123, SIM115 - None if the shell closed it
        if hasattr(self._stream, "reconfigure"):
            self._stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[..., object], *args: str) -> None:
        try:
            if self.error is None:
                action(*args)
        except OSError as error:
            self.error = error


def emit(text: str) -> None:
    sys.stdout.write(text if text.endswith("\n") else text + "\n")
    sys.stdout.flush()


def say(text: str) -> None:
    """Print a message on stderr, escaped for a terminal and a CI log, since it may quote a file name or a provider."""
    from lensgate.reports.safe import plain

    print(plain(text), file=sys.stderr, flush=True)


def is_terminal(stream: TextIO) -> bool:
    """Return whether a person is watching the stream. CI often has a pseudo-terminal, so it never counts."""
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    return stream.isatty() and not in_ci and os.environ.get("TERM") != "dumb"


def interactive() -> bool:
    return sys.stdin is not None and is_terminal(sys.stdin) and is_terminal(sys.stderr)


def wants_color(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")


def terminal_width() -> int:
    return min(shutil.get_terminal_size((100, 24)).columns, 120)


class SectionedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        for param in self.get_params(ctx):
            if row := param.get_help_record(ctx):
                sections[getattr(param, "rich_help_panel", None) or f"{param.param_type_name.title()}s"].append(row)
        _write(formatter, sections)


class SectionedGroup(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        for name, command in self.commands.items():
            title = getattr(command, "rich_help_panel", None) or "Commands"
            sections[title].append((name, command.get_short_help_str(limit=120)))
        _write(formatter, sections)


def _write(formatter: Any, sections: dict[str, list[tuple[str, str]]]) -> None:
    for title, rows in sections.items():
        with formatter.section(title):
            formatter.write_dl(rows)
