"""Get one call answered by its provider: retries, rate-limit pauses, the deadline and the circuit breaker."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any, TypeVar

from lensgate.adapters.models.budget import CallMeter, CallScheduler, Ticket
from lensgate.adapters.models.failures import safe_detail
from lensgate.adapters.models.prompt_cache import PromptCache, shared_prefix
from lensgate.adapters.models.provider import Provider, ProviderError, Reply, SchemaRejected, Throttled, usable_text
from lensgate.domain.calls import Answer, Call, CallFailed, Failure, FailureKind, ModelEndpoint, Request, UnusableReply

GIVE_UP_AFTER = 5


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
    ) -> None:
        self._scheduler = scheduler
        self._deadline_s = deadline_s
        self._ends_at = time.monotonic() + deadline_s
        self._providers = providers
        self._slot = slot
        self._backoff = backoff
        self._notice = notice
        self._breakers: defaultdict[ModelEndpoint, CircuitBreaker] = defaultdict(CircuitBreaker)
        self._paused_until: defaultdict[tuple[str | None, ...], float] = defaultdict(float)
        self._prompts, self._fill_cache_first = PromptCache(), fill_cache_first
        self._schemaless: set[ModelEndpoint] = set()

    async def ask(self, call: Call[T], ticket: Ticket, meter: CallMeter) -> Answer[T]:
        late = CallFailed(FailureKind.LIMIT, f"the review reached its limit of {self._deadline_s:g} s (`deadline_s`)")
        if (left := self._ends_at - time.monotonic()) <= 0:
            raise late
        prefix = shared_prefix(call) if self._fill_cache_first else None
        try:
            async with asyncio.timeout(left):
                while True:
                    await self._wait_out_rate_limit(call.endpoint)
                    await self._prompts.wait(prefix)
                    async with self._scheduler.turn(ticket):
                        # The first sibling to get a turn fills the cache. The others give theirs back meanwhile.
                        if self._prompts.is_filling(prefix):
                            continue
                        filled = self._prompts.sending(prefix)
                        try:
                            if answer := await self._take_turn(call, ticket, meter):
                                return answer
                        finally:
                            filled.set()
        except TimeoutError:
            raise late from None

    async def _wait_out_rate_limit(self, endpoint: ModelEndpoint) -> None:
        """Sleep while the provider is paused. No turn is held meanwhile, so other providers' calls go on."""
        while (pause := self._paused_until[_rate_limit_key(endpoint)] - time.monotonic()) > 0:
            if time.monotonic() + pause >= self._ends_at:
                detail = f"HTTP 429: the provider asks to wait {pause:.0f} s, which is past the deadline"
                raise CallFailed(FailureKind.TRANSIENT, detail)
            # The jitter keeps the waiting calls from all coming back in the same instant.
            await asyncio.sleep(pause + random.uniform(0, self._backoff(1)))

    async def _take_turn(self, call: Call[T], ticket: Ticket, meter: CallMeter) -> Answer[T] | None:
        """Return the answer, or None to queue again. A turn gets one reply at most, as only one was budgeted."""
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
                return None
            meter.answered = True
            breaker.record_answer()
        self._scheduler.charge(ticket, meter.add(reply))
        return _parse_reply(call, reply, meter)

    async def _send(self, call: Call[Any], meter: CallMeter) -> Reply | None:
        """Return a reply, or None if rate-limited. Retries keep the turn, so a dead provider sees few calls."""
        endpoint, key = call.endpoint, _rate_limit_key(call.endpoint)
        while self._paused_until[key] <= time.monotonic():
            request = call.request.with_schema_in_prompt() if endpoint in self._schemaless else call.request
            try:
                reply = await self._attempt(call, request, meter)
            except Throttled as error:
                until = time.monotonic() + max(error.wait_s, self._backoff(1))
                self._paused_until[key] = max(self._paused_until[key], until)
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

    async def _attempt(self, call: Call[Any], request: Request, meter: CallMeter) -> Reply:
        async with self._slot(call.endpoint) if self._slot else nullcontext():
            meter.attempts += 1
            started = time.monotonic()
            try:
                return await self._providers(call.endpoint).complete(call.endpoint, request, call.stage.timeout_s)
            except TimeoutError:
                raise ProviderError(FailureKind.TRANSIENT, f"no reply within {call.stage.timeout_s:g} s") from None
            finally:
                meter.latency_s += time.monotonic() - started


def _parse_reply(call: Call[T], reply: Reply, meter: CallMeter) -> Answer[T] | None:
    """Return the parsed answer, or None if the reply is unusable and the model is to be asked once more."""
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
        raise _call_failed(fault, call.endpoint)
    return None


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
    return min(0.25 * 2.0**failed_attempts, 30) * random.uniform(0.75, 1.25)


def _rate_limit_key(endpoint: ModelEndpoint) -> tuple[str | None, ...]:
    """Return a key that is equal for endpoints that share a rate limit."""
    return endpoint.vendor, endpoint.api_base, endpoint.api_key_env


def _call_failed(error: ProviderError, endpoint: ModelEndpoint) -> CallFailed:
    return CallFailed(error.kind, safe_detail(str(error), endpoint))
