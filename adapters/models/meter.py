"""Adding up what one call takes over its attempts."""

from dataclasses import dataclass, field, replace
from typing import Any

from lensgate.adapters.models.admission import Amount
from lensgate.adapters.models.provider import Reply
from lensgate.adapters.store.answers import Paid
from lensgate.domain.calls import Call, estimate_tokens
from lensgate.domain.cost import cost_usd


def estimate(call: Call[Any]) -> Amount:
    """The most that one reply should take."""
    asked, room = call.request.input_tokens, call.request.max_tokens
    return Amount(asked + room, cost_usd(call.route.price, asked, room) or 0)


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
        listed = cost_usd(self.call.route.price, *tokens)
        return listed / 2 if listed and reply.batched else listed

    @property
    def paid(self) -> Paid:
        costs = [cost for reply in self._replies if (cost := self._cost(reply)) is not None]
        known = bool(costs) and len(costs) == len(self._replies)
        price = self.call.route.price
        from_table = price and any(reply.cost_usd is None for reply in self._replies)
        return Paid(
            input_tokens=sum(reply.input_tokens for reply in self._replies),
            output_tokens=sum(reply.output_tokens for reply in self._replies),
            latency_s=round(self.latency_s - sum(reply.waited_s for reply in self._replies), 3),
            cost_estimate_usd=sum(costs) if known else None,
            cost_source="unavailable" if not known else price.source if price and from_table else "provider",
        )
