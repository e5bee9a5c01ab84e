"""`lensgate learn`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from lensgate.cli.console import emit, say
from lensgate.cli.stats import parse_time

if TYPE_CHECKING:
    from lensgate.domain.learning import Draft


def learn(
    since: Annotated[str | None, Option(metavar="WHEN", help="A date or time in UTC, or an age such as 90d.")] = None,
    at_least: Annotated[int, Option(metavar="N", min=2, help="The false alarms that a rule must rest on.")] = 2,
    model: Annotated[str | None, Option(metavar="NAME", help="Replaces the default model.")] = None,
    relay: Annotated[Path | None, Option(metavar="DIR", help="Write the request there for any model.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the false alarms and the cost; call no model.")] = False,
    no_cache: Annotated[bool, Option("--no-cache", help="Neither read nor store the answer.")] = False,
    format: Annotated[Literal["text", "json"], Option(help="What to print.")] = "text",
    repo: Annotated[Path | None, Option(metavar="DIR", help="The repository.")] = None,
    config: Annotated[Path | None, Option(metavar="DIR", help="Read this folder in place of .lensgate/.")] = None,
) -> None:
    """Draft rules for guidelines.md from repeated false alarms. It changes and suppresses nothing.

    The rules go to standard output, and their evidence to standard error. Exits 4 while a relayed answer is awaited.
    """
    from lensgate.cli.running import until_interrupted
    from lensgate.commands.learn import LearnOptions, learn
    from lensgate.reports.learning import conclusion
    from lensgate.reports.safe import inert_json

    start = parse_time("--since", since, whole_day=False)
    draft = until_interrupted(learn(LearnOptions(repo, config, start, at_least, model, relay, dry_run, no_cache)))
    if format == "json":
        emit(inert_json(draft.model_dump(mode="json")))
    else:
        _show(draft)
    say(conclusion(draft, at_least))
    for notice in (*(f"{each} It was left out." for each in draft.refused), *draft.notices):
        say(f"notice: {notice}")
    raise typer.Exit(4 if draft.status == "awaited" else 0)


def _show(draft: "Draft") -> None:
    """Print only marked rules on stdout, so that all of it can be appended to guidelines.md."""
    from lensgate.reports.learning import evidence, guideline

    for rule in draft.rules:
        emit(f"\n{guideline(rule)}")
        say(evidence(rule.sources))
    if draft.status == "dry_run":
        say(evidence(draft.sources))
    if draft.rules or draft.status == "dry_run":
        say("")
