"""Getting one call answered by its provider: attempts, waits and the deadline."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any, TypeVar

from lensgate.adapters.models.budget import CallScheduler, Meter, Ticket
from lensgate.adapters.models.failures import safe_detail
from lensgate.adapters.models.provider import Provider, ProviderError, Reply, SchemaRejected, Throttled, whole_text
from lensgate.domain.calls import Answer, Call, CallFailed, Failure, FailureKind, ModelEndpoint, Request, UnusableReply

GIVE_UP_AFTER = 5


class CircuitBreaker:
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


T = TypeVar("T")

Slot = Callable[[ModelEndpoint], AbstractAsyncContextManager[Any]]


def jittered(failed_attempts: int) -> float:
    """About half a second, then a second, and so on."""
    return min(0.25 * 2.0**failed_attempts, 30) * random.uniform(0.75, 1.25)


def _rate_limit_key(endpoint: ModelEndpoint) -> tuple[str | None, ...]:
    """Calls that share a provider's rate limit."""
    return endpoint.vendor, endpoint.api_base, endpoint.api_key_env


def _failed(error: ProviderError, endpoint: ModelEndpoint) -> CallFailed:
    return CallFailed(error.kind, safe_detail(str(error), endpoint))


class RetryingCaller:
    def __init__(
        self,
        admission: CallScheduler,
        deadline_s: float,
        providers: Callable[[ModelEndpoint], Provider],
        slot: Slot | None,
        backoff: Callable[[int], float],
        notice: Callable[[str], None],
    ) -> None:
        self._admission = admission
        self._deadline_s = deadline_s
        self._ends = time.monotonic() + deadline_s
        self._providers = providers
        self._slot = slot
        self._backoff = backoff
        self._notice = notice
        self._health: defaultdict[ModelEndpoint, CircuitBreaker] = defaultdict(CircuitBreaker)
        self._paused_until: defaultdict[tuple[str | None, ...], float] = defaultdict(float)
        self._schemaless: set[ModelEndpoint] = set()

    async def ask(self, call: Call[T], ticket: Ticket, meter: Meter) -> Answer[T]:
        late = CallFailed(FailureKind.LIMIT, f"the review reached its limit of {self._deadline_s:g} s (`deadline_s`)")
        if (left := self._ends - time.monotonic()) <= 0:
            raise late
        try:
            async with asyncio.timeout(left):
                while True:
                    await self._wait_for_lane(call.endpoint)
                    async with self._admission.turn(ticket):
                        if answer := await self._take_turn(call, ticket, meter):
                            return answer
        except TimeoutError:
            raise late from None

    async def _wait_for_lane(self, endpoint: ModelEndpoint) -> None:
        """Outside any turn, so that a throttled provider holds up no other."""
        while (pause := self._paused_until[_rate_limit_key(endpoint)] - time.monotonic()) > 0:
            if time.monotonic() + pause >= self._ends:
                detail = f"HTTP 429: the provider asks to wait {pause:.0f} s, which is past the deadline"
                raise CallFailed(FailureKind.TRANSIENT, detail)
            # The jitter keeps the waiting calls from all coming back in the same instant.
            await asyncio.sleep(pause + random.uniform(0, self._backoff(1)))

    async def _take_turn(self, call: Call[T], ticket: Ticket, meter: Meter) -> Answer[T] | None:
        """None when the call must queue again. A turn pays for one reply at most, as one was reserved."""
        health, sort = self._health[call.endpoint], (call.stage.name, call.lens)
        async with health.trying(sort):
            answers_at_start = health.answers
            try:
                reply = await self._send(call, meter)
            except ProviderError as error:
                failed = _failed(error, call.endpoint)
                if error.kind is FailureKind.TOO_LARGE:
                    meter.answered = True
                    health.answered()
                elif error.outage:
                    health.failed(sort, failed.failure, answers_at_start)
                raise failed from None
            if reply is None:
                return None
            meter.answered = True
            health.answered()
        self._admission.charge(ticket, meter.add(reply))
        return _read(call, reply, meter)

    async def _send(self, call: Call[Any], meter: Meter) -> Reply | None:
        """None when the lane is paused. The turn is kept between attempts, so a dead provider sees few calls."""
        endpoint = call.endpoint
        while self._paused_until[_rate_limit_key(endpoint)] <= time.monotonic():
            request = call.request.with_schema_in_prompt() if endpoint in self._schemaless else call.request
            try:
                reply = await self._attempt(call, request, meter)
            except Throttled as error:
                until = time.monotonic() + max(error.wait_s, self._backoff(1))
                self._paused_until[_rate_limit_key(endpoint)] = max(
                    self._paused_until[_rate_limit_key(endpoint)], until
                )
                return None
            except ProviderError as error:
                if isinstance(error, SchemaRejected) and request.json_schema:
                    self._schemaless.add(endpoint)
                    self._notice(
                        f"{endpoint.model} rejected the reply's schema, so it was given in the prompt instead."
                    )
                    continue
                meter.spent += 1
                if error.kind is not FailureKind.TRANSIENT or meter.spent >= call.stage.attempts:
                    raise
                await asyncio.sleep(self._backoff(meter.spent))
            else:
                meter.spent += 1
                return reply
        return None

    async def _attempt(self, call: Call[Any], request: Request, meter: Meter) -> Reply:
        async with self._slot(call.endpoint) if self._slot else nullcontext():
            meter.attempts += 1
            started = time.monotonic()
            try:
                return await self._providers(call.endpoint).complete(call.endpoint, request, call.stage.timeout_s)
            except TimeoutError:
                raise ProviderError(FailureKind.TRANSIENT, f"no reply within {call.stage.timeout_s:g} s") from None
            finally:
                meter.latency_s += time.monotonic() - started


def _read(call: Call[T], reply: Reply, meter: Meter) -> Answer[T] | None:
    """None when the reply is of no use and the model is to be asked once more."""
    try:
        text = whole_text(reply)
        return Answer(call.parse(text), text)
    except UnusableReply as error:
        fault = ProviderError(FailureKind.UNUSABLE, str(error))
    except ProviderError as error:
        fault = error
    meter.bad_replies += 1
    final = fault.kind is FailureKind.REFUSED or fault.kind in call.recoverable
    if final or meter.bad_replies > 1 or meter.spent >= max(call.stage.attempts, 2):
        raise _failed(fault, call.endpoint)
    return None
