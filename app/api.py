"""The Python API. Keyword arguments mirror the command line's flags; `ReviewOptions` lists them."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from lensgate.commands.dry_run import preview
from lensgate.commands.stored import load_result
from lensgate.domain.errors import ConfigError, LensgateError, UsageError
from lensgate.domain.options import ReviewOptions, RunOptions
from lensgate.domain.preview import Preview
from lensgate.domain.result import ReviewResult
from lensgate.flows import review as flow
from lensgate.flows.caller import Caller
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
    """Like `_taking`, for functions whose first argument is a run id."""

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
    return _wait(flow.review(options, Caller()))


@_taking(ReviewOptions)
async def areview(options: ReviewOptions) -> ReviewResult:
    """Like `review`, for asyncio. Cancelling it keeps the answers so far, for `retry`."""
    return await flow.review(options, Caller())


@_taking(ReviewOptions)
def dry_run(options: ReviewOptions) -> Preview:
    """Return what `review` would ask, of which models and at what cost. Calls no model and needs no key."""
    return preview(_wait(flow.prepare(options, dry_run=True)))


@_taking_run(RunOptions)
def retry(run_id: str, options: RunOptions) -> ReviewResult:
    """Ask again only the calls behind a stored run's gaps, then decide again."""
    return _wait(flow.retry(run_id, options, Caller()))


@_taking_run(RunOptions)
async def aretry(run_id: str, options: RunOptions) -> ReviewResult:
    """Like `retry`, for asyncio."""
    return await flow.retry(run_id, options, Caller())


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
