"""`lensgate backtest`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lensgate.cli.console import emit, is_terminal, say
from lensgate.cli.flags import parse_pairs
from lensgate.domain.errors import LensgateError, UsageError

if TYPE_CHECKING:
    from lensgate.domain.backtest.result import CaseResult

_cases = partial(typer.Option, rich_help_panel="The cases")
_reviewer = partial(typer.Option, rich_help_panel="The reviewer")
_output = partial(typer.Option, rich_help_panel="Output")
_limits = partial(typer.Option, rich_help_panel="Limits")


def backtest(
    repo: Annotated[Path | None, _cases(metavar="DIR", help="The repository.")] = None,
    since: Annotated[str | None, _cases(metavar="WHEN", help="Mine only this far back: 90d, or a date.")] = None,
    limit: Annotated[
        int | None, _cases(metavar="N", min=1, help="At most N bugs and N controls. Mining stops at 20 by default.")
    ] = None,
    cases: Annotated[Path | None, _cases(metavar="FILE", help="A list of cases, in place of mining.")] = None,
    half: Annotated[str | None, _cases(metavar="NAME", help="Only the listed cases with this `half`.")] = None,
    clones: Annotated[Path | None, _cases(metavar="DIR", help="Holds each listed repository as OWNER/NAME.")] = None,
    profiles: Annotated[
        list[str] | None, _reviewer("--profile", metavar="NAME", help="A voting profile. Repeatable.")
    ] = None,
    plain: Annotated[bool, _reviewer("--plain", help="The baseline: one request with the diff alone.")] = False,
    model: Annotated[str | None, _reviewer(metavar="NAME", help="Replaces the default model.")] = None,
    relay: Annotated[
        Path | None, _reviewer(metavar="DIR", help="Write requests there for any model to answer.")
    ] = None,
    config: Annotated[Path | None, _reviewer(metavar="DIR", help="Read this folder in place of .lensgate/.")] = None,
    format: Annotated[Literal["text", "json", "html"], _output(help="What to print.")] = "text",
    output: Annotated[list[str] | None, _output(metavar="F=PATH", help="Also write a file. Repeatable.")] = None,
    dry_run: Annotated[bool, _output("--dry-run", help="List the cases and their cost; call no model.")] = False,
    save_cases: Annotated[Path | None, _output(metavar="FILE", help="Write the cases as a list to edit.")] = None,
    save_corpus: Annotated[Path | None, _output(metavar="DIR", help="Write the cases as a corpus for `eval`.")] = None,
    concurrency: Annotated[int | None, _limits(metavar="N", help="Calls in flight, over all cases.")] = None,
    max_cost_usd: Annotated[float | None, _limits(metavar="USD", help="Stop new calls past this, in all.")] = None,
    no_cache: Annotated[bool, _limits("--no-cache", help="Neither read nor store answers.")] = False,
) -> None:
    """Review past commits as they were, and count the escaped bugs that would have been caught.

    Exits 0 when every case is measured, and 4 while any is not. Run it again to go on from the stored answers.
    """
    flags: dict[str, Any] = locals() | {"profiles": profiles or ()}
    from lensgate.cli.output import ReportOutput
    from lensgate.cli.running import until_interrupted
    from lensgate.commands.backtest import case_file, corpus, run
    from lensgate.commands.backtest.target import BacktestOptions, prepare_backtest
    from lensgate.reports.backtest.formats import render_backtest

    known = ("text", "json") if dry_run else ("text", "json", "html")
    for name in (format, *dict(parse_pairs(output, "--output", "FORMAT=PATH"))):
        if name.lower() not in known:
            subject = "A dry run" if dry_run else "A backtest"
            raise UsageError(f"{subject} has no format called {name!r}.", f"Use one of {', '.join(known)}.")
    files = ReportOutput.from_flags(format, output, explain=False).files

    say("Reading the cases" if cases else "Mining the history")
    target = prepare_backtest(BacktestOptions(**{each.name: flags[each.name] for each in fields(BacktestOptions)}))
    if save_cases:
        case_file.write_cases(save_cases, [each.case for each in target.cases])
    if save_corpus:
        say("\n".join(corpus.save_corpus(target, save_corpus)))
    if dry_run:
        render, exit_code = partial(render_backtest, run.dry_run(target)), 0
    else:
        with _progress(len(target.cases)) as advance:
            result = until_interrupted(run.backtest(target, advance))
        render, exit_code = partial(render_backtest, result), result.exit_code
    emit(render(format))
    for name, path in files:
        _write(path, render(name))
    if exit_code and format != "text":
        say("Some cases are not yet measured. Deal with their `failures`, then run the same command again.")
    raise typer.Exit(exit_code)


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise LensgateError(f"Could not write {path}: {error.strerror}.", "Run it again with another path.") from None


@contextmanager
def _progress(total: int) -> Iterator[Callable[["CaseResult"], None]]:
    """Show a bar at a terminal, and a line for each finished case anywhere else."""
    if not is_terminal(sys.stderr):
        done = count(1)
        yield lambda case: say(f"  [{next(done):>{len(str(total))}}/{total}] {case.name}: {case.outcome}")
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("Reviewing", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda _: bar.advance(task)
