"""Schedule calls within the concurrency, token and cost limits, gating calls first, and meter what each takes."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from lensgate.adapters.models.provider import Reply
from lensgate.adapters.models.throttle import Throttle
from lensgate.adapters.store.answers import AnswerCost
from lensgate.domain.calls import Call, CallFailed, FailureKind, cost_usd, estimate_tokens
from lensgate.domain.settings import Limits

ADVISORY_SHARE = 0.1


@dataclass(frozen=True)
class Spend:
    tokens: int = 0
    usd: float = 0

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(self.tokens + other.tokens, self.usd + other.usd)


@dataclass(eq=False)
class Ticket:
    """One call's place in the queue."""

    estimate: Spend
    gating: bool
    throttle: Throttle = field(default_factory=Throttle)
    granted: asyncio.Future[None] | None = None


class CallScheduler:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._gating: deque[Ticket] = deque()
        self._advisory: deque[Ticket] = deque()
        self._running: set[Ticket] = set()
        self._spent = self._advisory_spent = Spend()
        self._reservations = 0

    @contextmanager
    def reserve_budget(self) -> Iterator[None]:
        """Hold advisory calls to `ADVISORY_SHARE` of the budget. The block must not wait for an advisory call."""
        self._reservations += 1
        try:
            yield
        finally:
            self._reservations -= 1
            self._dispatch()

    @asynccontextmanager
    async def turn(self, ticket: Ticket) -> AsyncIterator[None]:
        """Wait for a place, and reserve the call's estimate while it is held."""
        ticket.granted = asyncio.get_running_loop().create_future()
        (self._gating if ticket.gating else self._advisory).append(ticket)
        self._dispatch()
        try:
            await ticket.granted
            yield
        finally:
            if ticket in self._running:
                self._running.remove(ticket)
                ticket.throttle.in_flight -= 1
            self._dispatch()

    def promote(self, ticket: Ticket) -> None:
        """Move a call to the gating queue, because a gating call now waits for its answer."""
        if not ticket.gating:
            ticket.gating = True
            self._gating.append(ticket)
            self._dispatch()

    def charge(self, ticket: Ticket, amount: Spend) -> None:
        self._spent += amount
        if not ticket.gating:
            self._advisory_spent += amount

    def _dispatch(self) -> None:
        if self._drain(self._gating):
            self._drain(self._advisory)

    def _drain(self, queue: deque[Ticket]) -> bool:
        """Admit calls in order, and return whether there is room for more. A throttled provider's keep their place."""
        passed_over = []
        while queue:
            ticket = queue[0]
            if ticket.granted and not ticket.granted.done():
                if ticket.throttle.is_full:
                    passed_over.append(ticket)
                elif not self._try_admit(ticket, ticket.granted):
                    break
            queue.popleft()
        drained = not queue
        queue.extendleft(reversed(passed_over))
        return drained

    def _try_admit(self, ticket: Ticket, granted: asyncio.Future[None]) -> bool:
        """Admit or refuse the call, or return False if it has to wait."""
        if limit := self._exceeded_limit(self._spent + ticket.estimate):
            granted.set_exception(CallFailed(FailureKind.LIMIT, f"the call could pass the limit of {limit}"))
            return True
        if len(self._running) >= self._limits.concurrency:
            return False
        # Estimates run high, so a call that does not fit beside those in flight may well fit after them.
        if self._exceeded_limit(sum((each.estimate for each in self._running), self._spent + ticket.estimate)):
            return False
        if self._reservations and not ticket.gating:
            advisory = (each.estimate for each in self._running if not each.gating)
            if self._exceeded_limit(sum(advisory, self._advisory_spent + ticket.estimate), ADVISORY_SHARE):
                return False
        self._running.add(ticket)
        ticket.throttle.in_flight += 1
        granted.set_result(None)
        return True

    def _exceeded_limit(self, amount: Spend, share: float = 1) -> str | None:
        tokens, usd = self._limits.max_tokens, self._limits.max_cost_usd
        if amount.tokens > tokens * share:
            return f"{tokens:,} tokens (`max_tokens`)"
        if usd is not None and amount.usd > usd * share:
            return f"${usd:g} (`max_cost_usd`)"
        return None


def estimate(call: Call[Any]) -> Spend:
    """Return the most that one reply should cost."""
    input_tokens, output_tokens = call.request.input_tokens, call.request.max_tokens
    return Spend(input_tokens + output_tokens, cost_usd(call.endpoint.price, input_tokens, output_tokens) or 0)


@dataclass
class CallMeter:
    """The attempts, tokens and cost of one call so far."""

    call: Call[Any]
    attempts: int = 0
    """Every request sent."""
    counted_attempts: int = 0
    """The requests that count against the stage's attempts."""
    bad_replies: int = 0
    answered: bool = False
    latency_s: float = 0
    _replies: list[Reply] = field(default_factory=list)

    def add(self, reply: Reply) -> Spend:
        """Record a reply and return its cost. Tokens that a provider does not count are estimated, for the limits."""
        if not reply.input_tokens and not reply.output_tokens and reply.text:
            reply = replace(
                reply,
                input_tokens=self.call.request.input_tokens,
                output_tokens=estimate_tokens(reply.text.encode(errors="replace").decode()),
            )
        self._replies.append(reply)
        return Spend(reply.input_tokens + reply.output_tokens, self._cost(reply) or 0)

    def _cost(self, reply: Reply) -> float | None:
        if reply.cost_usd is not None:
            return reply.cost_usd
        tokens = (reply.input_tokens, reply.output_tokens, reply.cache_read_tokens, reply.cache_write_tokens)
        listed = cost_usd(self.call.endpoint.price, *tokens)
        return listed / 2 if listed and reply.batched else listed

    @property
    def paid(self) -> AnswerCost:
        costs = [cost for reply in self._replies if (cost := self._cost(reply)) is not None]
        known = bool(costs) and len(costs) == len(self._replies)
        price = self.call.endpoint.price
        from_table = price and any(reply.cost_usd is None for reply in self._replies)
        return AnswerCost(
            input_tokens=sum(reply.input_tokens for reply in self._replies),
            output_tokens=sum(reply.output_tokens for reply in self._replies),
            latency_s=round(self.latency_s - sum(reply.waited_s for reply in self._replies), 3),
            cost_estimate_usd=sum(costs) if known else None,
            cost_source="unavailable" if not known else price.source if price and from_table else "provider",
        )
