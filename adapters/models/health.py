"""Giving up on a model that is down, without giving up on one that merely fails some calls."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from lensgate.domain.calls import CallFailed, Failure

GIVE_UP_AFTER = 5


class Health:
    """Of one model at one endpoint, so that a misspelt name takes no other model with it."""

    def __init__(self) -> None:
        self.answers = 0
        self._failures: list[Failure] = []
        self._failed_sorts: set[Hashable] = set()
        self._busy = 0
        self._changed = asyncio.Event()

    def answered(self) -> None:
        self.answers += 1
        self._failures.clear()
        self._failed_sorts.clear()

    def failed(self, sort: Hashable, failure: Failure, answers_at_start: int) -> None:
        """A failed call counts only if no other was answered while it was trying."""
        if answers_at_start == self.answers:
            self._failures.append(failure)
            self._failed_sorts.add(sort)

    @asynccontextmanager
    async def trying(self, sort: Hashable) -> AsyncIterator[None]:
        """Raises `CallFailed` if the model has been given up on.

        Each sort of call gets its own try first, and calls in flight get to finish: one answer clears the slate.
        """
        while len(self._failures) >= GIVE_UP_AFTER and sort in self._failed_sorts:
            if not self._busy:
                cause = self._failures[GIVE_UP_AFTER - 1]
                raise CallFailed(cause.kind, f"not sent, as the calls before it all failed: {cause.detail}")
            self._changed.clear()
            await self._changed.wait()
        self._busy += 1
        try:
            yield
        finally:
            self._busy -= 1
            self._changed.set()
