"""Which call goes next: the concurrency, token and cost limits, with gating calls served first."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from lensgate.adapters.models.provider import Reply
from lensgate.adapters.store.answers import Paid
from lensgate.domain.calls import Call, CallFailed, FailureKind, cost_usd, estimate_tokens
from lensgate.domain.settings import Limits

ADVISORY_SHARE = 0.1
STALL_S = 5.0


@dataclass(frozen=True)
class Amount:
    tokens: int = 0
    usd: float = 0

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.tokens + other.tokens, self.usd + other.usd)


@dataclass(eq=False)
class Ticket:
    """One call's place in the queue."""

    estimate: Amount
    gating: bool
    granted: asyncio.Future[None] | None = None
    holds: frozenset[object] = field(default_factory=lambda: _HOLDS.get())
    """The `reserve_budget` blocks that the call was asked from."""


_HOLDS: ContextVar[frozenset[object]] = ContextVar("gating_work", default=frozenset())


class CallScheduler:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._gating: deque[Ticket] = deque()
        self._advisory: deque[Ticket] = deque()
        self._running: set[Ticket] = set()
        self._spent = self._spent_on_advice = Amount()
        self._holds: set[object] = set()
        self._stall: asyncio.TimerHandle | None = None

    @contextmanager
    def reserve_budget(self) -> Iterator[None]:
        hold = object()
        self._holds.add(hold)
        _HOLDS.set(_HOLDS.get() | {hold})  # Never reset: the block may be closed from another task.
        try:
            yield
        finally:
            self._release(frozenset({hold}))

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
            self._running.discard(ticket)
            self._dispatch()

    def promote(self, ticket: Ticket) -> None:
        """A gating call now depends on this one."""
        if not ticket.gating:
            ticket.gating = True
            self._gating.append(ticket)
            self._dispatch()

    def charge(self, ticket: Ticket, amount: Amount) -> None:
        self._spent += amount
        if not ticket.gating:
            self._spent_on_advice += amount

    def _release(self, holds: frozenset[object]) -> None:
        self._holds -= holds
        self._dispatch()

    def _dispatch(self) -> None:
        if self._stall:
            self._stall.cancel()
        for queue in (self._gating, self._advisory):
            while queue:
                ticket = queue[0]
                if ticket.granted and not ticket.granted.done() and not self._settle(ticket, ticket.granted):
                    return
                queue.popleft()

    def _settle(self, ticket: Ticket, granted: asyncio.Future[None]) -> bool:
        """Admit the call or refuse it. False when it has to wait."""
        if limit := self._exceeded(self._spent + ticket.estimate):
            granted.set_exception(CallFailed(FailureKind.LIMIT, f"the call could pass the limit of {limit}"))
            return True
        if len(self._running) >= self._limits.concurrency:
            return False
        # Estimates run high, so a call that does not fit beside those in flight may well fit after them.
        if self._exceeded(sum((each.estimate for each in self._running), self._spent + ticket.estimate)):
            return False
        if self._holds and not ticket.gating:
            advice = (each.estimate for each in self._running if not each.gating)
            if self._exceeded(sum(advice, self._spent_on_advice + ticket.estimate), ADVISORY_SHARE):
                self._watch_for_stall()
                return False
        self._running.add(ticket)
        granted.set_result(None)
        return True

    def _watch_for_stall(self) -> None:
        """A block that awaits its own advisory calls would never close. Once all else is quiet, stop honouring it."""
        if not self._running:
            self._stall = asyncio.get_running_loop().call_later(
                STALL_S, lambda: self._release(frozenset[object]().union(*(each.holds for each in self._advisory)))
            )

    def _exceeded(self, amount: Amount, share: float = 1) -> str | None:
        tokens, usd = self._limits.max_tokens, self._limits.max_cost_usd
        if amount.tokens > tokens * share:
            return f"{tokens:,} tokens (`max_tokens`)"
        if usd is not None and amount.usd > usd * share:
            return f"${usd:g} (`max_cost_usd`)"
        return None


def estimate(call: Call[Any]) -> Amount:
    """The most that one reply should take."""
    asked, room = call.request.input_tokens, call.request.max_tokens
    return Amount(asked + room, cost_usd(call.endpoint.price, asked, room) or 0)


@dataclass
class Meter:
    call: Call[Any]
    attempts: int = 0
    """Every request sent."""
    spent: int = 0
    """Those that count against the stage's attempts."""
    bad_replies: int = 0
    answered: bool = False
    latency_s: float = 0
    _replies: list[Reply] = field(default_factory=list)

    def add(self, reply: Reply) -> Amount:
        """Returns what this reply took. Where a provider counts no tokens, estimates keep the limits working."""
        if not reply.input_tokens and not reply.output_tokens and reply.text:
            reply = replace(
                reply,
                input_tokens=self.call.request.input_tokens,
                output_tokens=estimate_tokens(reply.text.encode(errors="replace").decode()),
            )
        self._replies.append(reply)
        return Amount(reply.input_tokens + reply.output_tokens, self._cost(reply) or 0)

    def _cost(self, reply: Reply) -> float | None:
        if reply.cost_usd is not None:
            return reply.cost_usd
        tokens = (reply.input_tokens, reply.output_tokens, reply.cache_read_tokens, reply.cache_write_tokens)
        listed = cost_usd(self.call.endpoint.price, *tokens)
        return listed / 2 if listed and reply.batched else listed

    @property
    def paid(self) -> Paid:
        costs = [cost for reply in self._replies if (cost := self._cost(reply)) is not None]
        known = bool(costs) and len(costs) == len(self._replies)
        price = self.call.endpoint.price
        from_table = price and any(reply.cost_usd is None for reply in self._replies)
        return Paid(
            input_tokens=sum(reply.input_tokens for reply in self._replies),
            output_tokens=sum(reply.output_tokens for reply in self._replies),
            latency_s=round(self.latency_s - sum(reply.waited_s for reply in self._replies), 3),
            cost_estimate_usd=sum(costs) if known else None,
            cost_source="unavailable" if not known else price.source if price and from_table else "provider",
        )
