"""Claude at half price: calls that are asked together go as one Message Batch, and other vendors' go as usual."""

import asyncio
import secrets
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lensgate.adapters.models.batch_api import BatchApi, Outcomes
from lensgate.adapters.models.catalog import route_problem
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.adapters.models.providers import RealProviders
from lensgate.adapters.models.via_anthropic import AnthropicProvider
from lensgate.adapters.models.wire import Slot
from lensgate.adapters.store.answers import Answers
from lensgate.adapters.store.submissions import Submission, Submissions
from lensgate.domain.calls import FailureKind, Request, Route
from lensgate.domain.settings import Limits

MAX_REQUESTS = 100_000
MAX_TOKENS = 30_000_000
"""About 90 MB, well within the 256 MB of a batch."""
DEADLINE_S = 7 * 24 * 3600
"""A batch may take a day, and a review is several, one after another."""


@dataclass
class _Gathering:
    requests: dict[str, Request] = field(default_factory=dict)
    tokens: int = 0
    outcomes: asyncio.Task[Outcomes] = field(init=False)


class BatchProvider:
    def __init__(self, run_folder: Path, *, quiet_s: float = 2, poll_s: float = 1) -> None:
        """A batch is sent once no call has joined it for `quiet_s`."""
        self._quiet_s, self._poll_s = quiet_s, poll_s
        self._anthropic = AnthropicProvider()
        self._submissions = Submissions(run_folder)
        self._gathering: dict[Route, _Gathering] = {}
        self._tasks: list[asyncio.Task[Outcomes]] = []
        self._resumed: dict[str, asyncio.Task[Outcomes]] = {}
        self._ended: set[str] = set()
        # After a restart the same calls come in the same order, and meet the outcomes that they would have met.
        self._earlier: defaultdict[str, deque[Submission]] = defaultdict(deque)
        for submission in self._submissions.all():
            for key in submission.keys:
                self._earlier[key].append(submission)

    def gateway(self, limits: Limits, answers: Answers, slot: Slot | None = None) -> Gateway:
        """A call that waits for a batch takes no slot and does not count against `concurrency`. Others do."""
        others, places = RealProviders(), asyncio.Semaphore(limits.concurrency)

        @asynccontextmanager
        async def place(route: Route) -> AsyncIterator[None]:
            if route.provider == "anthropic":
                yield
            else:
                async with places, slot(route) if slot else nullcontext():
                    yield

        lifted = limits.model_copy(update={"concurrency": MAX_REQUESTS, "deadline_s": DEADLINE_S})
        return Gateway(
            lifted, answers, providers=lambda route: self if route.provider == "anthropic" else others, slot=place
        )

    async def complete(self, route: Route, request: Request, timeout_s: float) -> Reply:
        """`timeout_s` is for a direct call. A batch ends by itself, within a day."""
        if problem := route_problem(route):
            raise ProviderError(FailureKind.PERMANENT, problem, outage=True)
        key = request.key(route)
        outcome = None
        while outcome is None and self._earlier[key]:
            outcome = (await asyncio.shield(self._resume(route, self._earlier[key][0]))).get(key)
            self._earlier[key].popleft()
        outcome = outcome or (await asyncio.shield(self._join(route, key, request))).get(key)
        if isinstance(outcome, Reply):
            return outcome
        raise outcome or ProviderError(FailureKind.TRANSIENT, "the provider has no result for this request")

    def forget_ended(self) -> None:
        """Once the run has a result. Their good answers are stored, and a retry must ask the others anew."""
        for token in self._ended:
            self._submissions.remove(token)

    async def aclose(self) -> None:
        """Batches under way go on at the provider, for the next attempt to collect."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._anthropic.aclose()

    def _resume(self, route: Route, submission: Submission) -> asyncio.Task[Outcomes]:
        if submission.token not in self._resumed:
            self._resumed[submission.token] = self._start(self._collect(route, submission))
        return self._resumed[submission.token]

    def _join(self, route: Route, key: str, request: Request) -> asyncio.Task[Outcomes]:
        gathering = self._gathering.get(route)
        if gathering is None or gathering.tokens + request.input_tokens > MAX_TOKENS:
            gathering = self._gathering[route] = _Gathering()
            gathering.outcomes = self._start(self._submit(route, gathering))
        gathering.requests[key] = request
        gathering.tokens += request.input_tokens
        return gathering.outcomes

    async def _submit(self, route: Route, gathering: _Gathering) -> Outcomes:
        size = 0
        while size < len(gathering.requests):
            size = len(gathering.requests)
            await asyncio.sleep(self._quiet_s)
        if self._gathering.get(route) is gathering:
            del self._gathering[route]
        submission = Submission(token=secrets.token_hex(8), at=datetime.now(UTC), keys=tuple(gathering.requests))
        self._submissions.put(submission)
        try:
            batch = await self._api(route).submit(submission, gathering.requests)
        except ProviderError:
            self._submissions.remove(submission.token)
            raise
        submission = submission.model_copy(update={"batch": batch})
        self._submissions.put(submission)
        try:
            return await self._collect(route, submission)
        except ProviderError as error:
            # The batch may yet succeed, so the gateway must not send its calls again. A retry collects it.
            raise ProviderError(FailureKind.PERMANENT, f"the batch could not be collected: {error}") from None

    async def _collect(self, route: Route, submission: Submission) -> Outcomes:
        outcomes = await self._api(route).outcomes(submission)
        self._ended.add(submission.token)
        return outcomes

    def _api(self, route: Route) -> BatchApi:
        return BatchApi(self._anthropic.client(route), route, self._poll_s)

    def _start(self, work: Coroutine[Any, Any, Outcomes]) -> asyncio.Task[Outcomes]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]
