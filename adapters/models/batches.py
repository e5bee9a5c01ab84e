"""Claude at half price: calls that are asked together go as one Message Batch, and other vendors' go as usual."""

import asyncio
import secrets
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Coroutine, Mapping
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import anthropic
import httpx2
from anthropic.types.messages import MessageBatchResult

from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.adapters.models.failures import http_failure
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.adapters.models.providers import RealProviders
from lensgate.adapters.models.retries import Slot
from lensgate.adapters.models.via_anthropic import AnthropicProvider, message_params, read_message
from lensgate.adapters.store.answers import Answers
from lensgate.adapters.store.runs import Submission, Submissions
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request
from lensgate.domain.settings import Limits

Outcomes = dict[str, Reply | ProviderError]

_CLOCK_SKEW = timedelta(minutes=10)
_GIVE_UP_AFTER = 60
"""Failed polls in a row, which is most of an hour."""
# Also a download that broke off, and a 200 that is not what it claims to be.
_FAILURES = (anthropic.AnthropicError, httpx2.HTTPError, ValueError, AttributeError, TypeError)
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
}


class BatchApi:
    def __init__(self, client: anthropic.AsyncAnthropic, endpoint: ModelEndpoint, poll_s: float) -> None:
        self._batches = client.messages.batches
        self._endpoint = endpoint
        self._poll_s = poll_s

    async def submit(self, submission: Submission, requests: Mapping[str, Request]) -> str | None:
        """The batch's id, or None when the failure leaves it open whether the batch was made."""
        try:
            batch = await self._batches.create(
                requests=[
                    {"custom_id": submission.request_id(key), "params": message_params(self._endpoint, request)}
                    for key, request in requests.items()
                ]
            )
            return batch.id
        except _FAILURES as error:
            if isinstance(error, anthropic.APIStatusError) and error.status_code < 500:
                raise _failure(error) from None
            return None

    async def outcomes(self, submission: Submission) -> Outcomes:
        """By key, once the batch has ended. Empty if the provider does not have it."""
        failures, pause_s = 0, self._poll_s
        while True:
            try:
                if (outcomes := await self._poll(submission)) is not None:
                    return outcomes
                failures = 0
            except _FAILURES as error:
                failures += 1
                if _failure(error).kind is not FailureKind.TRANSIENT or failures >= _GIVE_UP_AFTER:
                    raise _failure(error) from None
            await asyncio.sleep(pause_s)
            pause_s = min(pause_s * 1.3, self._poll_s * 60)

    async def _poll(self, submission: Submission) -> Outcomes | None:
        keys = {submission.request_id(key): key for key in submission.keys}
        waiting = False
        for batch in [submission.batch] if submission.batch else await self._candidates(submission):
            try:
                if (await self._batches.retrieve(batch)).processing_status != "ended":
                    waiting = True
                    continue
                rows = [row async for row in await self._batches.results(batch) if row.custom_id in keys]
            except anthropic.NotFoundError:
                continue
            if rows:
                return {keys[row.custom_id]: _outcome(row.result) for row in rows}
        return None if waiting else {}

    async def _candidates(self, submission: Submission) -> list[str]:
        """The API has no idempotency key, and shows a batch's request ids only at its end. Until then, size tells."""
        found = []
        async for batch in self._batches.list(limit=100):
            if batch.created_at < submission.at - _CLOCK_SKEW:
                break
            tally = batch.request_counts
            size = tally.processing + tally.succeeded + tally.errored + tally.canceled + tally.expired
            if size == len(submission.keys) and batch.created_at < submission.at + 2 * _CLOCK_SKEW:
                found.append(batch.id)
        return found


def _outcome(result: MessageBatchResult) -> Reply | ProviderError:
    if result.type == "succeeded":
        return replace(read_message(result.message), batched=True)
    if result.type == "errored":
        error = result.error.error
        return http_failure(_STATUSES.get(error.type, 500), f"{error.type}: {error.message}", {})
    # Whoever cancelled a batch does not want it sent again by itself.
    kind = FailureKind.TRANSIENT if result.type == "expired" else FailureKind.PERMANENT
    return ProviderError(kind, f"the batch was {result.type} before this request ran")


def _failure(error: Exception) -> ProviderError:
    if isinstance(error, anthropic.APIStatusError):
        return http_failure(error.status_code, error.message, error.response.headers)
    return ProviderError(FailureKind.TRANSIENT, f"no usable reply about the batch: {error}")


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
        self._gathering: dict[ModelEndpoint, _Gathering] = {}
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
        async def place(endpoint: ModelEndpoint) -> AsyncIterator[None]:
            if endpoint.provider == "anthropic":
                yield
            else:
                async with places, slot(endpoint) if slot else nullcontext():
                    yield

        lifted = limits.model_copy(update={"concurrency": MAX_REQUESTS, "deadline_s": DEADLINE_S})
        return Gateway(
            lifted, answers, providers=lambda endpoint: self if endpoint.provider == "anthropic" else others, slot=place
        )

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        """`timeout_s` is for a direct call. A batch ends by itself, within a day."""
        if problem := endpoint_problem(endpoint):
            raise ProviderError(FailureKind.PERMANENT, problem, outage=True)
        key = request.key(endpoint)
        outcome = None
        while outcome is None and self._earlier[key]:
            outcome = (await asyncio.shield(self._resume(endpoint, self._earlier[key][0]))).get(key)
            self._earlier[key].popleft()
        outcome = outcome or (await asyncio.shield(self._join(endpoint, key, request))).get(key)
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

    def _resume(self, endpoint: ModelEndpoint, submission: Submission) -> asyncio.Task[Outcomes]:
        if submission.token not in self._resumed:
            self._resumed[submission.token] = self._start(self._collect(endpoint, submission))
        return self._resumed[submission.token]

    def _join(self, endpoint: ModelEndpoint, key: str, request: Request) -> asyncio.Task[Outcomes]:
        gathering = self._gathering.get(endpoint)
        if gathering is None or gathering.tokens + request.input_tokens > MAX_TOKENS:
            gathering = self._gathering[endpoint] = _Gathering()
            gathering.outcomes = self._start(self._submit(endpoint, gathering))
        gathering.requests[key] = request
        gathering.tokens += request.input_tokens
        return gathering.outcomes

    async def _submit(self, endpoint: ModelEndpoint, gathering: _Gathering) -> Outcomes:
        size = 0
        while size < len(gathering.requests):
            size = len(gathering.requests)
            await asyncio.sleep(self._quiet_s)
        if self._gathering.get(endpoint) is gathering:
            del self._gathering[endpoint]
        submission = Submission(token=secrets.token_hex(8), at=datetime.now(UTC), keys=tuple(gathering.requests))
        self._submissions.put(submission)
        try:
            batch = await self._api(endpoint).submit(submission, gathering.requests)
        except ProviderError:
            self._submissions.remove(submission.token)
            raise
        submission = submission.model_copy(update={"batch": batch})
        self._submissions.put(submission)
        try:
            return await self._collect(endpoint, submission)
        except ProviderError as error:
            # The batch may yet succeed, so the gateway must not send its calls again. A retry collects it.
            raise ProviderError(FailureKind.PERMANENT, f"the batch could not be collected: {error}") from None

    async def _collect(self, endpoint: ModelEndpoint, submission: Submission) -> Outcomes:
        outcomes = await self._api(endpoint).outcomes(submission)
        self._ended.add(submission.token)
        return outcomes

    def _api(self, endpoint: ModelEndpoint) -> BatchApi:
        return BatchApi(self._anthropic.client(endpoint), endpoint, self._poll_s)

    def _start(self, work: Coroutine[Any, Any, Outcomes]) -> asyncio.Task[Outcomes]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]
