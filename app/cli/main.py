"""The `lensgate` command. Expected errors, crashes and interrupts each end differently."""

import signal
import sys
from collections.abc import Callable
from types import FrameType
from typing import Annotated, NoReturn

import typer

from lensgate.adapters.garbage import tune_gc
from lensgate.cli import (
    agents,
    backtest,
    decide,
    demo,
    doctor,
    evaluate,
    events,
    feedback,
    fix,
    init,
    learn,
    lenses,
    report,
    retry,
    review,
    schema,
    serve,
    sql,
    stats,
    triage,
)
from lensgate.cli.console import GuardedStream, SectionedCommand, SectionedGroup, emit, say
from lensgate.domain.errors import LensgateError

app = typer.Typer(
    help="Code review through independent lenses. Models propose, code decides, and nothing unreviewed passes.",
    cls=SectionedGroup,
    rich_markup_mode=None,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _add(section: str, *commands: Callable[..., None], **groups: typer.Typer) -> None:
    for command in commands:
        app.command(cls=SectionedCommand, rich_help_panel=section)(command)
    for name, group in groups.items():
        app.add_typer(group, name=name, rich_help_panel=section)


_add("Review", review.review, retry.retry, report.report, serve.serve)
_add("Coding agents", agents.mcp, agents.stop_hook)
_add("Decide", fix.fix, triage.triage, decide.decide, feedback.feedback, learn.learn)
_add("History", stats.stats, sql.sql, events=events.app)
_add("Measure", backtest.backtest, doctor.doctor, eval=evaluate.app)
_add("Set up", demo.demo, init.init, schema.schema, lenses=lenses.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from lensgate.adapters.version import version

        emit(f"lensgate {version()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None: ...


def run() -> None:
    output = GuardedStream(sys.stdout)
    sys.stdout, sys.stderr = output, GuardedStream(sys.stderr)
    try:
        _run()
    finally:
        output.flush()
        # A reader that closes the pipe, as `head` does, has all that it wants.
        if output.error and not isinstance(output.error, BrokenPipeError):
            say(f"error: Could not write to standard output: {output.error.strerror}.")
            say("Free some space, or redirect it elsewhere. `lensgate report` prints a review's result again.")
            sys.exit(3)


def _run() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    tune_gc()
    try:
        app(prog_name="lensgate")
    except KeyboardInterrupt:
        sys.exit(130)
    except LensgateError as error:
        say(f"error: {error.message}\n{error.remedy}".strip())
        sys.exit(error.exit_code)
    except Exception as error:  # noqa: BLE001 - Python's own exit code for a crash, 1, would read as a verdict
        _crashed(error)


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    raise KeyboardInterrupt


def _crashed(error: Exception) -> NoReturn:
    import os
    import time
    import traceback

    from lensgate.adapters.store.home import home, write_private
    from lensgate.domain.masking import mask

    trace = mask("".join(traceback.format_exception(error)))
    log = home() / "logs" / f"crash-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"
    try:
        write_private(log, trace.encode(errors="backslashreplace"))
        where = f"The traceback is in {log}."
    except LensgateError:
        where = trace
    say(f"error: lensgate crashed ({type(error).__name__}), so there is no verdict. This is a bug.\n{where}")
    sys.exit(3)
