"""Flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lensgate.domain.errors import UsageError
from lensgate.reports.formats import FORMATS


class EngineChoice(StrEnum):
    direct = "direct"
    prefect = "prefect"


Run = Annotated[str | None, Argument(help="A run's id, or a unique piece of it. By default, this project's latest.")]
Repo = Annotated[Path | None, Option(metavar="DIR", help="The repository.", rich_help_panel="The change")]

_OUTPUT = "Output"
*_FIRST_FORMATS, _LAST_FORMAT = FORMATS
Format = Annotated[
    str,
    Option("--format", metavar="F", help=f"{', '.join(_FIRST_FORMATS)} or {_LAST_FORMAT}.", rich_help_panel=_OUTPUT),
]
Outputs = Annotated[
    list[str] | None,
    Option("--output", metavar="F=PATH", help="Also write a file. Repeatable.", rich_help_panel=_OUTPUT),
]
Events = Annotated[
    Path | None,
    Option(metavar="FILE", help="Write the run's events, with no code or reasoning.", rich_help_panel=_OUTPUT),
]
Explain = Annotated[
    bool, Option("--explain", help="Add every vote, its reasoning and what it saw.", rich_help_panel=_OUTPUT)
]
Relay = Annotated[
    Path | None,
    Option(metavar="DIR", help="Write requests there for any model to answer; needs no key.", rich_help_panel="Models"),
]

_LIMITS = "Limits and gaps"
Concurrency = Annotated[int | None, Option(metavar="N", help="Calls in flight at once.", rich_help_panel=_LIMITS)]
MaxFindings = Annotated[
    int | None, Option(metavar="N", help="Findings voted on in each part.", rich_help_panel=_LIMITS)
]
MaxTokens = Annotated[int | None, Option(metavar="N", help="Stop new calls past this.", rich_help_panel=_LIMITS)]
MaxCost = Annotated[float | None, Option(metavar="USD", help="Stop new calls past this.", rich_help_panel=_LIMITS)]
Deadline = Annotated[float | None, Option(metavar="S", help="Stop calls after this long.", rich_help_panel=_LIMITS)]
AllowIncomplete = Annotated[
    bool,
    Option(
        "--allow-incomplete",
        help="Exit 0 despite gaps, except a mandatory lens's or anything too large. For trusted changes.",
        rich_help_panel=_LIMITS,
    ),
]
AllowTransient = Annotated[
    bool, Option("--allow-transient", help="Exit 0 with findings left unvoted by an outage.", rich_help_panel=_LIMITS)
]
EngineFlag = Annotated[
    EngineChoice | None,
    Option("--engine", help="By default prefect if PREFECT_API_URL is set, else direct.", rich_help_panel=_LIMITS),
]


def parse_pairs(values: list[str] | None, flag: str, shape: str) -> list[tuple[str, str]]:
    """Split each `KEY=VALUE` given to `flag`. `shape` is how the error says to write one."""
    split = [value.partition("=") for value in values or ()]
    for key, sign, value in split:
        if not (key and value):
            raise UsageError(f"{flag} cannot use {key + sign + value!r}.", f"Write it as {flag} {shape}.")
    return [(key.strip(), value) for key, _, value in split]
