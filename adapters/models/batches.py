"""Send Claude calls that are asked together as one Message Batch, at half price. Other vendors' go as usual."""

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
from lensgate.adapters.models.dispatcher import ProviderDispatcher
from lensgate.adapters.models.failures import http_failure
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.adapters.models.retries import Slot
from lensgate.adapters.models.via_anthropic import AnthropicProvider, message_params, read_message
from lensgate.adapters.store.answers import AnswerStore
from lensgate.adapters.store.runs import Submission, Submissions
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request
from lensgate.domain.settings import Limits

Outcomes = dict[str, Reply | ProviderError]


MAX_REQUESTS = 100_000
MAX_TOKENS = 30_000_000
"""About 90 MB, well within the 256 MB of a batch."""
DEADLINE_S = 7 * 24 * 3600
"""A batch may take a day, and a review is several, one after another."""

_CLOCK_SKEW = timedelta(minutes=10)
_GIVE_UP_AFTER = 60
"""Failed polls in a row, which is most of an hour."""
# These include a download that broke off, and a 200 that is not what it claims to be.
_FAILURES = (anthropic.AnthropicError, httpx2.HTTPError, ValueError, AttributeError, TypeError)
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
}


@dataclass
class _OpenBatch:
    """A batch that is not yet sent, which calls can still join."""

    requests: dict[str, Request] = field(default_factory=dict)
    tokens: int = 0
    outcomes: asyncio.Task[Outcomes] = field(init=False)


class BatchProvider:
    def __init__(self, run_folder: Path, *, quiet_s: float = 2, poll_s: float = 1) -> None:
        """Send a batch once no call has joined it for `quiet_s`."""
        self._quiet_s, self._poll_s = quiet_s, poll_s
        self._anthropic = AnthropicProvider()
        self._submissions = Submissions(run_folder)
        self._open_batches: dict[ModelEndpoint, _OpenBatch] = {}
        self._tasks: list[asyncio.Task[Outcomes]] = []
        self._resumed: dict[str, asyncio.Task[Outcomes]] = {}
        self._ended: set[str] = set()
        # After a restart the same calls come in the same order, and meet the outcomes that they would have met.
        self._earlier: defaultdict[str, deque[Submission]] = defaultdict(deque)
        for submission in self._submissions.all():
            for key in submission.keys:
                self._earlier[key].append(submission)

    def gateway(self, limits: Limits, answers: AnswerStore, slot: Slot | None = None) -> Gateway:
        """Return a gateway whose batched calls take no slot and do not count against `concurrency`."""
        others, semaphore = ProviderDispatcher(), asyncio.Semaphore(limits.concurrency)

        @asynccontextmanager
        async def acquire(endpoint: ModelEndpoint) -> AsyncIterator[None]:
            if endpoint.provider == "anthropic":
                yield
            else:
                async with semaphore, slot(endpoint) if slot else nullcontext():
                    yield

        batch_limits = limits.model_copy(update={"concurrency": MAX_REQUESTS, "deadline_s": DEADLINE_S})
        return Gateway(
            batch_limits,
            answers,
            providers=lambda endpoint: self if endpoint.provider == "anthropic" else others,
            slot=acquire,
            fill_cache_first=False,  # A batch is sent whole.
        )

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        """Answer the call through a batch. `timeout_s` is ignored, as a batch ends by itself within a day."""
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
        """Delete the records of ended batches once the run has a result, so that a retry asks failed calls anew."""
        for token in self._ended:
            self._submissions.remove(token)

    async def aclose(self) -> None:
        """Stop polling. Unfinished batches go on at the provider, for the next attempt to collect."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._anthropic.aclose()

    def _resume(self, endpoint: ModelEndpoint, submission: Submission) -> asyncio.Task[Outcomes]:
        if submission.token not in self._resumed:
            self._resumed[submission.token] = self._start(self._collect(endpoint, submission))
        return self._resumed[submission.token]

    def _join(self, endpoint: ModelEndpoint, key: str, request: Request) -> asyncio.Task[Outcomes]:
        open_batch = self._open_batches.get(endpoint)
        if open_batch is None or open_batch.tokens + request.input_tokens > MAX_TOKENS:
            open_batch = self._open_batches[endpoint] = _OpenBatch()
            open_batch.outcomes = self._start(self._submit(endpoint, open_batch))
        open_batch.requests[key] = request
        open_batch.tokens += request.input_tokens
        return open_batch.outcomes

    async def _submit(self, endpoint: ModelEndpoint, open_batch: _OpenBatch) -> Outcomes:
        size = 0
        while size < len(open_batch.requests):
            size = len(open_batch.requests)
            await asyncio.sleep(self._quiet_s)
        if self._open_batches.get(endpoint) is open_batch:
            del self._open_batches[endpoint]
        submission = Submission(token=secrets.token_hex(8), at=datetime.now(UTC), keys=tuple(open_batch.requests))
        self._submissions.put(submission)
        try:
            batch = await self._api(endpoint).submit(submission, open_batch.requests)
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

    def _api(self, endpoint: ModelEndpoint) -> "BatchApi":
        return BatchApi(self._anthropic.client(endpoint), endpoint, self._poll_s)

    def _start(self, work: Coroutine[Any, Any, Outcomes]) -> asyncio.Task[Outcomes]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]


class BatchApi:
    def __init__(self, client: anthropic.AsyncAnthropic, endpoint: ModelEndpoint, poll_s: float) -> None:
        self._batches = client.messages.batches
        self._endpoint = endpoint
        self._poll_s = poll_s

    async def submit(self, submission: Submission, requests: Mapping[str, Request]) -> str | None:
        """Create the batch and return its id, or None if a failure leaves it unknown whether it was created."""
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
                raise _provider_error(error) from None
            return None

    async def outcomes(self, submission: Submission) -> Outcomes:
        """Wait for the batch to end and return its outcomes by key, or none if the provider does not have it."""
        failures, pause_s = 0, self._poll_s
        while True:
            try:
                if (outcomes := await self._poll(submission)) is not None:
                    return outcomes
                failures = 0
            except _FAILURES as error:
                failures += 1
                if _provider_error(error).kind is not FailureKind.TRANSIENT or failures >= _GIVE_UP_AFTER:
                    raise _provider_error(error) from None
            await asyncio.sleep(pause_s)
            pause_s = min(pause_s * 1.3, self._poll_s * 60)

    async def _poll(self, submission: Submission) -> Outcomes | None:
        keys = {submission.request_id(key): key for key in submission.keys}
        waiting = False
        for batch in [submission.batch] if submission.batch else await self._find_lost(submission):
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

    async def _find_lost(self, submission: Submission) -> list[str]:
        """Find the batches that may be one whose id was lost, by creation time and request count.

        The API has no idempotency key, and shows a batch's request ids only once it has ended.
        """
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


def _provider_error(error: Exception) -> ProviderError:
    if isinstance(error, anthropic.APIStatusError):
        return http_failure(error.status_code, error.message, error.response.headers, str(error.body))
    return ProviderError(FailureKind.TRANSIENT, f"no usable reply about the batch: {error}")
