"""The two streams: results go to stdout, and everything else to stderr."""

import os
import sys
from typing import TextIO


def emit(text: str) -> None:
    sys.stdout.write(text if text.endswith("\n") else text + "\n")
    sys.stdout.flush()


def say(text: str) -> None:
    """A message may quote a file name or a provider, so it is made safe for a terminal and a CI log."""
    from lensgate.reports.safe import plain

    print(plain(text), file=sys.stderr, flush=True)


def is_terminal(stream: TextIO) -> bool:
    """CI often has a pseudo-terminal, but nobody behind it."""
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    return stream.isatty() and not in_ci and os.environ.get("TERM") != "dumb"


def interactive() -> bool:
    return sys.stdin is not None and is_terminal(sys.stdin) and is_terminal(sys.stderr)


def wants_color(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")
