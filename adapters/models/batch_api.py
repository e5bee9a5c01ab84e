"""Anthropic's Message Batches endpoints: submitting, waiting and reading. Every failure is a `ProviderError`."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

import anthropic
import httpx2
from anthropic.types.messages import MessageBatchResult

from lensgate.adapters.models.failures import http_failure
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.adapters.models.via_anthropic import message_params, read_message
from lensgate.adapters.store.submissions import Submission
from lensgate.domain.calls import FailureKind, Request, Route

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
    def __init__(self, client: anthropic.AsyncAnthropic, route: Route, poll_s: float) -> None:
        self._batches = client.messages.batches
        self._route = route
        self._poll_s = poll_s

    async def submit(self, submission: Submission, requests: Mapping[str, Request]) -> str | None:
        """The batch's id, or None when the failure leaves it open whether the batch was made."""
        try:
            batch = await self._batches.create(
                requests=[
                    {"custom_id": submission.request_id(key), "params": message_params(self._route, request)}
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
