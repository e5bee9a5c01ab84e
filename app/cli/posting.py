"""The flags that share a result with those who read its request, for `review` and `retry`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lensgate.cli.console import say

if TYPE_CHECKING:
    from lensgate.domain.options import RunOptions
    from lensgate.domain.result import ReviewResult

_PANEL = "On a pull request"
_SUMMARY_LIMIT = 250_000
"""In characters. GitHub drops a job summary of more than 1 MiB."""

Post = Annotated[bool, Option("--post", help="Keep a summary there, and findings on lines.", rich_help_panel=_PANEL)]
PostStakeholder = Annotated[
    bool, Option("--post-stakeholder", help="Include stakeholder findings.", rich_help_panel=_PANEL)
]
PostReasoning = Annotated[bool, Option("--post-reasoning", help="Include voters' reasoning.", rich_help_panel=_PANEL)]
PostMinor = Annotated[bool, Option("--post-minor", help="Put minor findings on lines too.", rich_help_panel=_PANEL)]
Summary = Annotated[
    Path | None, Option(metavar="FILE", help="Append that summary to a file, for a CI job.", rich_help_panel=_PANEL)
]


def check(options: "RunOptions", summary: Path | None) -> None:
    from lensgate.domain.errors import UsageError

    if (options.post_stakeholder or options.post_reasoning) and not (options.post or summary):
        raise UsageError("--post-stakeholder and --post-reasoning add to a summary.", "Add --post or --summary FILE.")
    if options.post_minor and not options.post:
        raise UsageError("--post-minor adds to what is posted.", "Add --post.")
    if summary and (summary.is_dir() or not os.access(summary if summary.exists() else summary.parent, os.W_OK)):
        raise UsageError(f"--summary cannot write {summary}.", "Name a file in a folder that you can write to.")


def write_summary(result: "ReviewResult", options: "RunOptions", summary: Path | None) -> "ReviewResult":
    """Append the summary to the file, if one was named. Return the result, with a notice if that failed."""
    if summary is None:
        return result
    from lensgate.flows.attempt import with_notices
    from lensgate.reports.comments import summary_comment

    try:
        with summary.open("a", encoding="utf-8") as file:
            file.write(summary_comment(result, options, _SUMMARY_LIMIT))
    except OSError as error:
        notice = f"Error: could not write the summary to {summary}: {error.strerror}."
        say(f"notice: {notice}")
        return with_notices(result, [notice])
    return result
