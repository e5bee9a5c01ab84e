"""Get one call answered by its provider: retries, throttling, the deadline and the circuit breaker."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import replace
from typing import Any, TypeVar

from lensgate.adapters.models.budget import CallMeter, CallScheduler, Ticket, estimate
from lensgate.adapters.models.failures import safe_detail
from lensgate.adapters.models.prompt_cache import PromptCache, shared_prefixes
from lensgate.adapters.models.provider import Provider, ProviderError, Reply, SchemaRejected, Throttled, usable_text
from lensgate.adapters.models.throttle import Throttle
from lensgate.domain.calls import Answer, Call, CallFailed, Failure, FailureKind, ModelEndpoint, Request, UnusableReply
from lensgate.domain.replies import REMINDER

GIVE_UP_AFTER = 5
_TIMEOUT_TOKENS = 16_000
"""A stage's timeout is for a reply of up to this size. A larger cap gets more time in proportion."""

T = TypeVar("T")

Slot = Callable[[ModelEndpoint], AbstractAsyncContextManager[Any]]


class RetryingCaller:
    def __init__(
        self,
        scheduler: CallScheduler,
        deadline_s: float,
        providers: Callable[[ModelEndpoint], Provider],
        slot: Slot | None,
        backoff: Callable[[int], float],
        notice: Callable[[str], None],
        fill_cache_first: bool,
        on_throttled: Callable[[str, float, int], None],
        patience_s: float,
    ) -> None:
        self._scheduler = scheduler
        self._deadline_s = deadline_s
        self._ends_at = time.monotonic() + deadline_s
        self._providers = providers
        self._slot = slot
        self._backoff = backoff
        self._notice = notice
        self._breakers: defaultdict[ModelEndpoint, CircuitBreaker] = defaultdict(CircuitBreaker)
        self._throttles: defaultdict[Hashable, Throttle] = defaultdict(Throttle)
        self._on_throttled, self._patience_s = on_throttled, patience_s
        self._prompts, self._fill_cache_first = PromptCache(), fill_cache_first
        self._schemaless: set[ModelEndpoint] = set()

    def throttle(self, endpoint: ModelEndpoint) -> Throttle:
        """Return the state of the rate limit, which a vendor's models share if they share a URL and a key."""
        return self._throttles[endpoint.vendor, endpoint.api_base, endpoint.api_key_env]

    async def ask(self, call: Call[T], ticket: Ticket, meter: CallMeter) -> Answer[T]:
        late = CallFailed(FailureKind.LIMIT, f"the review reached its limit of {self._deadline_s:g} s (`deadline_s`)")
        if (left := self._ends_at - time.monotonic()) <= 0:
            raise late
        prefixes = shared_prefixes(call) if self._fill_cache_first else []
        try:
            async with asyncio.timeout(left):
                while True:
                    await self._wait_out_throttling(call.endpoint)
                    await self._prompts.wait(prefixes)
                    async with self._scheduler.turn(ticket):
                        # The first call to get a turn fills the cache. The others give theirs back meanwhile.
                        if self._prompts.is_filling(prefixes):
                            continue
                        with self._prompts.filling(prefixes):
                            outcome = await self._take_turn(call, ticket, meter)
                    if isinstance(outcome, Answer):
                        return outcome
                    call, ticket.estimate = outcome, estimate(outcome)
        except TimeoutError:
            raise late from None

    async def _wait_out_throttling(self, endpoint: ModelEndpoint) -> None:
        """Sleep while the provider is paused. No turn is held meanwhile, so other providers' calls go on."""
        throttle = self.throttle(endpoint)
        while pause_s := throttle.pause_s:
            if (spare_s := self._spare_s(throttle)) <= 0:
                detail = f"throttled, with no time left to wait {pause_s:.0f} s more: {throttle.detail}"
                raise _call_failed(ProviderError(FailureKind.TRANSIENT, detail), endpoint)
            # The jitter keeps the waiting calls from all coming back in the same instant.
            await asyncio.sleep(pause_s + random.uniform(0, min(self._backoff(1), spare_s / 2)))

    def _spare_s(self, throttle: Throttle) -> float:
        """Return the time that will be left when the pause ends."""
        return min(self._ends_at, throttle.throttled_since + self._patience_s) - throttle.resumes_at

    async def _take_turn(self, call: Call[T], ticket: Ticket, meter: CallMeter) -> Answer[T] | Call[T]:
        """Return the answer, or the call to queue next. A turn gets one reply at most, as only one was budgeted."""
        breaker, call_kind = self._breakers[call.endpoint], (call.stage.name, call.lens)
        async with breaker.guard(call_kind):
            answers_at_start = breaker.answers
            try:
                reply = await self._send(call, meter)
            except ProviderError as error:
                failed = _call_failed(error, call.endpoint)
                if error.kind is FailureKind.TOO_LARGE:
                    meter.answered = True
                    breaker.record_answer()
                elif error.outage:
                    breaker.record_failure(call_kind, failed.failure, answers_at_start)
                raise failed from None
            if reply is None:
                return call
            ticket.throttle.record_answer()
            meter.answered = True
            breaker.record_answer()
        self._scheduler.charge(ticket, meter.add(reply))
        return _parse_reply(call, reply, meter)

    async def _send(self, call: Call[Any], meter: CallMeter) -> Reply | None:
        """Return a reply, or None if throttled. Retries keep the turn, so a dead provider sees few calls."""
        endpoint, throttle = call.endpoint, self.throttle(call.endpoint)
        while not throttle.pause_s:
            pauses_at_start = throttle.pauses
            request = call.request.with_schema_in_prompt() if endpoint in self._schemaless else call.request
            try:
                reply = await self._attempt(call, request, meter)
            except Throttled as error:
                if throttle.record_throttled(error.wait_s, str(error), pauses_at_start, self._backoff):
                    self._announce_pause(endpoint, throttle)
                return None
            except ProviderError as error:
                if isinstance(error, SchemaRejected) and request.json_schema:
                    self._schemaless.add(endpoint)
                    self._notice(
                        f"{endpoint.model} rejected the reply's schema, so it was given in the prompt instead."
                    )
                    continue
                meter.counted_attempts += 1
                if error.kind is not FailureKind.TRANSIENT or meter.counted_attempts >= call.stage.attempts:
                    raise
                await asyncio.sleep(self._backoff(meter.counted_attempts))
            else:
                meter.counted_attempts += 1
                return reply
        return None

    def _announce_pause(self, endpoint: ModelEndpoint, throttle: Throttle) -> None:
        if self._spare_s(throttle) > 0:
            self._on_throttled(endpoint.vendor, throttle.pause_s, int(throttle.concurrency))
            self._notice(f"Calls to {endpoint.vendor} were throttled, so they waited and fewer were sent at once.")

    async def _attempt(self, call: Call[Any], request: Request, meter: CallMeter) -> Reply:
        async with self._slot(call.endpoint) if self._slot else nullcontext():
            meter.attempts += 1
            started = time.monotonic()
            timeout_s = call.stage.timeout_s * max(request.max_tokens / _TIMEOUT_TOKENS, 1)
            try:
                return await self._providers(call.endpoint).complete(call.endpoint, request, timeout_s)
            except TimeoutError:
                raise ProviderError(FailureKind.TRANSIENT, f"no reply within {timeout_s:g} s") from None
            finally:
                meter.latency_s += time.monotonic() - started


def _parse_reply(call: Call[T], reply: Reply, meter: CallMeter) -> Answer[T] | Call[T]:
    """Return the parsed answer, or the call that asks once more after an unusable reply."""
    try:
        text = usable_text(reply)
        return Answer(call.parse(text), text, file=reply.file)
    except UnusableReply as error:
        fault = ProviderError(FailureKind.UNUSABLE, str(error))
    except ProviderError as error:
        fault = error
    if reply.file:
        raise _call_failed(ProviderError(FailureKind.AWAITED, f"{reply.file} cannot be used: {fault}"), call.endpoint)
    meter.bad_replies += 1
    final = fault.kind is FailureKind.REFUSED or fault.kind in call.recoverable
    if final or meter.bad_replies > 1 or meter.counted_attempts >= max(call.stage.attempts, 2):
        if fault.kind is FailureKind.TRUNCATED:
            remedy = "Raise the model's `reply_tokens` and `max_output_tokens`, or lower its `effort`"
            fault = ProviderError(fault.kind, f"{fault} of {call.request.max_tokens:,}. {remedy}")
        raise _call_failed(fault, call.endpoint)
    return replace(call, request=_second_try(call.request, call.endpoint, fault.kind))


def _second_try(request: Request, endpoint: ModelEndpoint, fault: FailureKind) -> Request:
    """Double the cap of a reply that was cut off, and otherwise add a reminder, as far as the model has room."""
    if fault is FailureKind.TRUNCATED:
        most = min(endpoint.max_output_tokens, request.max_tokens + request.room(endpoint))
        return request.model_copy(update={"max_tokens": max(min(2 * request.max_tokens, most), request.max_tokens)})
    reminded = request.model_copy(update={"blocks": (*request.blocks, REMINDER)})
    return reminded if reminded.room(endpoint) >= 0 else request


class CircuitBreaker:
    """Stops calls to a model that keeps failing. Each endpoint has its own, so a misspelt name stops no other."""

    def __init__(self) -> None:
        self.answers = 0
        self._failures: list[Failure] = []
        self._failed_kinds: set[Hashable] = set()
        self._in_flight = 0
        self._changed = asyncio.Event()

    def record_answer(self) -> None:
        self.answers += 1
        self._failures.clear()
        self._failed_kinds.clear()

    def record_failure(self, call_kind: Hashable, failure: Failure, answers_at_start: int) -> None:
        """Count a failed call, unless another was answered while it was trying."""
        if answers_at_start == self.answers:
            self._failures.append(failure)
            self._failed_kinds.add(call_kind)

    @asynccontextmanager
    async def guard(self, call_kind: Hashable) -> AsyncIterator[None]:
        """Let a call through, or raise `CallFailed` if the model has been given up on.

        Each kind of call gets its own try first, and calls in flight get to finish, since one answer resets the count.
        """
        while len(self._failures) >= GIVE_UP_AFTER and call_kind in self._failed_kinds:
            if not self._in_flight:
                cause = self._failures[GIVE_UP_AFTER - 1]
                raise CallFailed(cause.kind, f"not sent, as the calls before it all failed: {cause.detail}")
            self._changed.clear()
            await self._changed.wait()
        self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            self._changed.set()


def jittered_backoff(failed_attempts: int) -> float:
    """Return the seconds to back off: about half a second, then a second, and so on."""
    return min(0.25 * 2.0 ** min(failed_attempts, 10), 30) * random.uniform(0.75, 1.25)


def _call_failed(error: ProviderError, endpoint: ModelEndpoint) -> CallFailed:
    return CallFailed(error.kind, safe_detail(str(error), endpoint))
