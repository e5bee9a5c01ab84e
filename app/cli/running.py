"""Running a review from the command line, until it ends or a signal stops it."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Coroutine
from datetime import UTC, datetime
from typing import Any, TypeVar

from lensgate.adapters.version import version
from lensgate.cli.console import say
from lensgate.cli.output import ReportOutput
from lensgate.cli.progress import show_progress
from lensgate.domain.aborted_result import aborted_result
from lensgate.domain.calls import Stage
from lensgate.domain.change import Origin
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.interaction import Asker
from lensgate.domain.job import Job
from lensgate.domain.options import RunOptions
from lensgate.domain.result import ReviewResult
from lensgate.flows.caller import Caller, RunAttempt
from lensgate.flows.context import Engine

T = TypeVar("T")


class MainThreadEngine(Engine):
    """Runs blocking steps on the main thread, where Ctrl-C can stop a read of stdin or a wait on the forge."""

    async def step(self, stage: Stage, work: Callable[[], T], *about: str) -> T:
        return work()


class TerminalCaller(Caller):
    """Shows progress and notices on stderr, and lets a signal end the attempt cleanly."""

    def __init__(self, output: ReportOutput, asker: Asker | None = None) -> None:
        super().__init__(MainThreadEngine(), asker)
        self._output = output
        self._job: Job | None = None
        self._notices_before_posting: tuple[str, ...] = ()

    def run(
        self, flow: Coroutine[Any, Any, ReviewResult], origin: Origin | None = None, *, alone: bool = True
    ) -> ReviewResult:
        """Run the flow. If it raises, a program that waits for a result still gets one, with exit code 3.

        `alone` is false for one of several runs, whose errors the caller lists.
        """
        try:
            result = _run(flow)
        except Exception as error:
            origin, run_id = (self._job.change.origin, self._job.run_id) if self._job else (origin, "")
            awaited = alone and (self._output.format != "text" or self._output.files)
            if origin and awaited and not isinstance(error, UsageError):
                crash = f"lensgate crashed ({type(error).__name__})."
                cause = str(error) if isinstance(error, LensgateError) else crash
                self._output.show(aborted_result(cause, origin, run_id, version(), datetime.now(UTC)))
            raise
        for notice in result.meta.notices[len(self._notices_before_posting) :]:
            say(f"notice: {notice}")
        return result

    async def launch(self, job: Job, options: RunOptions, attempt: RunAttempt) -> ReviewResult:
        self._job, for_machines = job, self._output.format != "text"
        try:
            with show_progress(notices=for_machines) as self.progress:
                result = await _cancelled_by_signal(super().launch(job, options, attempt))
        except (asyncio.CancelledError, KeyboardInterrupt):
            say(f"Interrupted. The answers so far are kept, and `lensgate retry {job.run_id}` goes on from them.")
            raise
        self._notices_before_posting = result.meta.notices
        for notice in result.meta.notices if for_machines else ():
            if notice not in job.notices:
                say(f"notice: {notice}")
        return result


def until_interrupted(work: Coroutine[Any, Any, T]) -> T:
    """Run the work to its end. A signal cancels it, and then raises `KeyboardInterrupt`."""
    return _run(_cancelled_by_signal(work))


def _run(work: Coroutine[Any, Any, T]) -> T:
    try:
        return asyncio.run(work)
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


async def _cancelled_by_signal(work: Awaitable[T]) -> T:
    """Cancel the work at the first signal, so that it cleans up after itself. A second one does not wait for that."""
    loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def cancel(*_: object) -> None:
        restore()
        loop.call_soon_threadsafe(task.cancel)

    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    for number in before:
        signal.signal(number, cancel)
    try:
        return await task
    finally:
        restore()
