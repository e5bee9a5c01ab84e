"""What the panels of one run share."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.models.gateway import Gateway
from lensgate.domain.calls import Answer, Call, CallFailed, Failure, Stage
from lensgate.domain.errors import LensgateError
from lensgate.domain.job import Job
from lensgate.domain.ports import Progress

T = TypeVar("T")


class Engine:
    """Runs each step as a plain call. `flows.tracked` overrides this one method to make it a Prefect task."""

    async def task(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        return await work()


async def gather_or_cancel(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `asyncio.gather`, but when one raises, the others are stopped before the error goes on."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise


@dataclass(frozen=True)
class RunContext:
    job: Job
    engine: Engine
    gateway: Gateway
    code: CodeReader
    progress: Progress
    folder: Path
    """The run's own folder, which outlives this attempt."""
    settled: Mapping[str, Failure] = field(default_factory=dict)
    """By request key, an earlier attempt's failures that are behind no gap. They are not asked again."""

    async def ask(self, call: Call[T]) -> Answer[T] | Failure:
        """One model call as one task. A failure is a value here, so that no panel can forget to account for it."""
        if self.settled and (failure := self.settled.get(call.request.key(call.endpoint))):
            return failure
        self.progress.started(call.name)
        outcome: Answer[T] | Failure
        try:
            outcome = await self.engine.task(call.name, lambda: self.gateway.ask(call))
        except CallFailed as failed:
            outcome = failed.failure
        self.progress.finished(call.name, outcome if isinstance(outcome, Failure) else None)
        return outcome

    async def step(self, stage: Stage, work: Callable[[], T], *about: str) -> T:
        """Blocking work as one task, off the event loop. `about` extends the task's name."""
        return await self.async_step(stage, lambda: asyncio.to_thread(work), *about)

    async def async_step(self, stage: Stage, work: Callable[[], Awaitable[T]], *about: str) -> T:
        name = ":".join((stage.name, *about))

        async def timed() -> T:
            try:
                async with asyncio.timeout(stage.timeout_s):
                    return await work()
            except TimeoutError:
                raise LensgateError(
                    f"The step {name} took more than {stage.timeout_s:g} s.", "Run `lensgate retry` to go on."
                ) from None

        return await self.engine.task(name, timed)
