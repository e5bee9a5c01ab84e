"""The Python API. Keyword arguments mirror the command line's flags; `ReviewOptions` lists them."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from lensgate.domain.errors import ConfigError, LensgateError, UsageError
from lensgate.domain.job import Job
from lensgate.domain.options import ReviewOptions, RunOptions
from lensgate.domain.ports import Progress
from lensgate.domain.preview import Preview
from lensgate.domain.result import ReviewResult
from lensgate.flows.dry_run import preview
from lensgate.flows.forge.accepts import load_job_with_accepts
from lensgate.flows.forge.post import publish
from lensgate.flows.launch import launch
from lensgate.flows.prepare import prepare
from lensgate.flows.review import with_notices
from lensgate.flows.stored import load_result
from lensgate.reports.formats import render

__all__ = ["ConfigError", "LensgateError", "Preview", "ReviewResult", "UsageError", "load_result", "render"]

P = ParamSpec("P")
T = TypeVar("T")


def _taking(options: Callable[P, ReviewOptions]) -> Callable[[Callable[[ReviewOptions], T]], Callable[P, T]]:
    """Give a function the options' fields as its keyword arguments, typed, without writing them out again."""

    def decorate(function: Callable[[ReviewOptions], T]) -> Callable[P, T]:
        def call(*args: P.args, **kwargs: P.kwargs) -> T:
            return function(options(*args, **kwargs))

        return _named(call, function)

    return decorate


def _taking_run(
    options: Callable[P, RunOptions],
) -> Callable[[Callable[[str, RunOptions], T]], Callable[Concatenate[str, P], T]]:
    """Likewise, after a run's id."""

    def decorate(function: Callable[[str, RunOptions], T]) -> Callable[Concatenate[str, P], T]:
        def call(run_id: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return function(run_id, options(*args, **kwargs))

        return _named(call, function)

    return decorate


def _named(call: Callable[P, T], like: Callable[..., object]) -> Callable[P, T]:
    call.__name__ = call.__qualname__ = like.__name__
    call.__doc__ = like.__doc__
    return call


@_taking(ReviewOptions)
def review(options: ReviewOptions) -> ReviewResult:
    """Review a change. Bad input raises `UsageError`; findings and failed calls are in the result."""
    return _wait(_review(options))


@_taking(ReviewOptions)
async def areview(options: ReviewOptions) -> ReviewResult:
    """`review`, for asyncio. Cancelling it keeps the answers so far, for `retry`."""
    return await _review(options)


@_taking(ReviewOptions)
def dry_run(options: ReviewOptions) -> Preview:
    """What `review` would ask, of which models and at what cost. Calls no model and needs no key."""
    return preview(_wait(prepare(options, dry_run=True)))


@_taking_run(RunOptions)
def retry(run_id: str, options: RunOptions) -> ReviewResult:
    """Ask again only the calls behind a stored run's gaps, then decide again."""
    return _wait(_retry(run_id, options))


@_taking_run(RunOptions)
async def aretry(run_id: str, options: RunOptions) -> ReviewResult:
    """`retry`, for asyncio."""
    return await _retry(run_id, options)


async def _retry(run_id: str, options: RunOptions) -> ReviewResult:
    return await _run(await asyncio.to_thread(load_job_with_accepts, run_id, options), options)


async def _review(options: ReviewOptions) -> ReviewResult:
    # Preparing runs git and reads files, which would stall the caller's event loop.
    job: Job = await asyncio.to_thread(lambda: asyncio.run(prepare(options)))
    return await _run(job, options)


async def _run(job: Job, options: RunOptions) -> ReviewResult:
    result = await launch(job, options.engine, Progress())
    return with_notices(result, await asyncio.to_thread(publish, job, result, options)) if options.post else result


def _wait(work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but also under a running loop, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, work).result()
    return asyncio.run(work)
