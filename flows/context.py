"""How a stage is run, and what the panels of one attempt share."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store.answers import AnswerStore
from lensgate.domain.calls import Answer, Call, CallFailed, Failure, Stage
from lensgate.domain.decisions import Decision
from lensgate.domain.errors import LensgateError
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job
from lensgate.domain.settings import Limits
from lensgate.flows.attempt import Attempt
from lensgate.stages.relay import through_relay
from lensgate.stages.voting.tally import harmless_failures

T = TypeVar("T")
U = TypeVar("U")
V = TypeVar("V")


class StepTimeout(LensgateError):
    """A stage ran past its `timeout_s`."""


class Engine:
    """Runs each step as a plain call. `TrackedEngine` overrides `task` to make it a Prefect task."""

    async def task(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        return await work()

    async def step(self, stage: Stage, work: Callable[[], T], *about: str) -> T:
        """Run blocking work as one task, off the event loop. `about` extends the task's name."""
        return await self.async_step(stage, lambda: asyncio.to_thread(work), *about)

    async def async_step(self, stage: Stage, work: Callable[[], Awaitable[T]], *about: str) -> T:
        name = ":".join((stage.name, *about))

        async def timed() -> T:
            try:
                async with asyncio.timeout(stage.timeout_s if math.isfinite(stage.timeout_s) else None):
                    return await work()
            except TimeoutError:
                raise StepTimeout(
                    f"The step {name} took more than {stage.timeout_s:g} s.", "Run `lensgate retry` to go on."
                ) from None

        return await self.task(name, timed)


@dataclass(frozen=True)
class Runtime:
    """Where and how an attempt runs. None of it can change the result."""

    engine: Engine = field(default_factory=Engine)
    progress: Progress = field(default_factory=Progress)
    connect: Callable[[Limits, AnswerStore], Gateway] = Gateway


@dataclass(frozen=True)
class RunContext:
    job: Job
    engine: Engine
    gateway: Gateway
    code: CodeReader
    progress: Progress
    folder: Path
    """The run's own folder, which outlives this attempt."""
    failures_to_skip: Mapping[str, Failure] = field(default_factory=dict)
    """Earlier failed votes that cannot change a verdict, by request key. A retry skips them."""
    decisions: Callable[[], Sequence[Decision]] = list
    """Reads the project's decisions as they stand now."""

    @classmethod
    @asynccontextmanager
    async def open(cls, job: Job, runtime: Runtime, attempt: Attempt) -> AsyncIterator[Self]:
        runtime.progress.announce(job)
        async with runtime.connect(job.config.limits, attempt.answers) as gateway:
            gateway.progress = runtime.progress
            code = CodeReader(job.change.revision, job.config.exclude)
            skipped = harmless_failures(attempt.info.previous) if attempt.info.previous else {}
            decisions = partial(attempt.decisions, job)
            yield cls(job, runtime.engine, gateway, code, runtime.progress, attempt.folder, skipped, decisions)

    async def ask(self, call: Call[T]) -> Answer[T] | Failure:
        """Make one model call as one task. A failure is returned, so that no panel can forget to account for it."""
        if self.failures_to_skip and (failure := self.failures_to_skip.get(call.request.key(call.endpoint))):
            return failure
        call = through_relay(call, self.job.config)
        self.progress.started(call.name)
        outcome: Answer[T] | Failure
        try:
            outcome = await self.engine.task(call.name, lambda: self.gateway.ask(call))
        except CallFailed as failed:
            outcome = failed.failure
        self.progress.finished(call.name, outcome if isinstance(outcome, Failure) else None)
        return outcome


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


async def side_by_side(first: Awaitable[T], second: Awaitable[U], third: Awaitable[V]) -> tuple[T, U, V]:
    """Like `gather_or_cancel`, for three results of different types."""
    work: list[Awaitable[Any]] = [first, second, third]
    one, two, three = await gather_or_cancel(work)
    return one, two, three
