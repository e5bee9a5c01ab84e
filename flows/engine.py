"""The switch between running the flow's steps directly and running them as Prefect tasks."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


class Engine:
    """Runs each step as a plain call. `flows.tracked` overrides this one method to make it a Prefect task."""

    async def task(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        return await work()


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `asyncio.gather`, but when one raises, the others are stopped before the error goes on."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise
