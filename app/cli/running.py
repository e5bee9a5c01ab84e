"""Running a job from the command line, until it ends or a signal stops it."""

import asyncio
import signal
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar

from lensgate.adapters.version import version
from lensgate.cli.asking import TerminalAsker
from lensgate.cli.console import interactive, say
from lensgate.cli.output import ReportOutput
from lensgate.cli.progress import shown_progress
from lensgate.domain.aborted import aborted
from lensgate.domain.change import Origin
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.job import Job
from lensgate.domain.options import EngineName, ReviewOptions
from lensgate.domain.result import ReviewResult
from lensgate.flows.launch import launch
from lensgate.flows.prepare import prepare

T = TypeVar("T")


def prepared(options: ReviewOptions, *, dry_run: bool = False) -> Job:
    asker = TerminalAsker() if interactive() and not (dry_run or options.yes) else None
    return asyncio.run(prepare(options, asker=asker, dry_run=dry_run))


@contextmanager
def result_on_error(output: ReportOutput, origin: Origin, run_id: str = "") -> Iterator[None]:
    """Exit code 3 comes with a result too, wherever a program is waiting for one."""
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, LensgateError) else f"lensgate crashed ({type(error).__name__})."
        if output.format != "text" or output.files:
            output.show(aborted(cause, origin, run_id, version(), datetime.now(UTC)))
        raise


def run_job(job: Job, engine: EngineName | None, output: ReportOutput) -> ReviewResult:
    for_machines = output.format != "text"
    try:
        with shown_progress(notices=for_machines) as progress:
            result = until_interrupted(launch(job, engine, progress))
    except KeyboardInterrupt:
        say(f"Interrupted. The answers so far are kept, and `lensgate retry {job.run_id}` goes on from them.")
        raise
    for notice in result.meta.notices if for_machines else ():
        if notice not in job.notices:
            say(f"notice: {notice}")
    return result


def until_interrupted(work: Coroutine[Any, Any, T]) -> T:
    """The first signal cancels the work, so that it cleans up after itself. A second one does not wait for that."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    async def main() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)

        def cancel(*_: object) -> None:
            restore()
            loop.call_soon_threadsafe(task.cancel)

        for number in before:
            signal.signal(number, cancel)
        return await task

    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        restore()
