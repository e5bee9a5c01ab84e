"""The one way to a model. Every call is looked up, sized, paid for once, and recorded."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeVar

from lensgate.adapters.models.answer_cache import AnswerCache, parse_cached
from lensgate.adapters.models.budget import CallScheduler, Meter, Ticket, estimate
from lensgate.adapters.models.provider import Provider
from lensgate.adapters.models.providers import RealProviders
from lensgate.adapters.models.retries import RetryingCaller, Slot, jittered
from lensgate.adapters.store.answers import Answers, Paid, StoredAnswer
from lensgate.domain.calls import Answer, Call, CallFailed, CallRecord, Failure, FailureKind, ModelEndpoint
from lensgate.domain.settings import Limits

T = TypeVar("T")


@dataclass
class _PendingCall:
    """A request on its way, which identical calls wait for."""

    ticket: Ticket
    meter: Meter
    done: asyncio.Event = field(default_factory=asyncio.Event)
    outcome: str | Failure | None = None
    """Still None after landing if the call was cancelled."""


class Gateway:
    def __init__(
        self,
        limits: Limits,
        answers: Answers,
        *,
        providers: Callable[[ModelEndpoint], Provider] | None = None,
        slot: Slot | None = None,
        backoff: Callable[[int], float] = jittered,
    ) -> None:
        """`slot` is held for each attempt on the wire. `backoff` gives the seconds to wait after n failed ones."""
        self.records: list[CallRecord] = []
        self.notices: list[str] = []
        self._limits = limits
        self._admission = CallScheduler(limits)
        self._memory = AnswerCache(answers, self._notice)
        real = RealProviders()
        self._choose = providers or (lambda _: real)
        self._providers: dict[ModelEndpoint, Provider] = {}
        self._wire = RetryingCaller(self._admission, limits.deadline_s, self._provider, slot, backoff, self._notice)
        self._flights: dict[str, _PendingCall] = {}
        # By identity: equal answers to different calls were not equally dear. Holding the answer keeps its id taken.
        self._provisional: dict[int, tuple[Answer[Any], Paid]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for provider in {id(each): each for each in self._providers.values()}.values():
            await provider.aclose()

    def reserve_budget(self) -> AbstractContextManager[None]:
        """Held by a panel while it may still ask gating calls, so that advisory ones leave them the budget."""
        return self._admission.reserve_budget()

    async def ask(self, call: Call[T]) -> Answer[T]:
        """Raises `CallFailed`."""
        key = call.request.key(call.endpoint)
        outcome = await self._share(call, key) or self._recall(call, key) or await self._call_provider(call, key)
        if isinstance(outcome, Failure):
            raise CallFailed(outcome.kind, outcome.detail)
        return outcome

    def keep(self, call: Call[Any], answer: Answer[Any]) -> None:
        """Store a provisional answer, now checked, as the answer to `call`."""
        key = call.request.key(call.endpoint)
        _, paid = self._provisional.pop(id(answer), (answer, Paid()))
        # A copy that came free must not replace the entry that says what the run paid.
        if paid != Paid() or not self._memory.holds(key, answer.text):
            self._memory.store(call.endpoint, key, StoredAnswer(outcome=answer.text, paid=paid))

    async def _share(self, call: Call[T], key: str) -> Answer[T] | Failure | None:
        while flight := self._flights.get(key):
            if call.gating:
                self._admission.promote(flight.ticket)
            await flight.done.wait()
            if isinstance(flight.outcome, Failure):
                self._record(call, key, flight.outcome, Meter(call).paid, answered=flight.meter.answered)
                return flight.outcome
            if flight.outcome is not None and (answer := parse_cached(call, flight.outcome)):
                self._record(call, key, answer, Paid(), source="cache")
                return answer
        return None

    def _recall(self, call: Call[T], key: str) -> Answer[T] | Failure | None:
        if (found := self._memory.recall(call, key)) is None:
            return None
        self._record(call, key, found.outcome, found.paid, source=found.source)
        return found.outcome

    async def _call_provider(self, call: Call[T], key: str) -> Answer[T] | Failure:
        meter = Meter(call)
        flight = self._flights[key] = _PendingCall(Ticket(estimate(call), call.gating), meter)
        outcome: Answer[T] | Failure
        try:
            self._check(call)
            outcome = await self._wire.ask(call, flight.ticket, meter)
            flight.outcome = outcome.text
        except CallFailed as failed:
            outcome = flight.outcome = failed.failure
        finally:
            del self._flights[key]
            flight.done.set()
        if isinstance(outcome, Answer) and call.provisional:
            self._provisional[id(outcome)] = outcome, meter.paid
        elif isinstance(outcome, Answer) or (meter.answered and outcome.kind in call.recoverable):
            self._memory.store(call.endpoint, key, StoredAnswer(outcome=flight.outcome, paid=meter.paid))
        self._record(call, key, outcome, meter.paid, attempts=meter.attempts, answered=meter.answered)
        return outcome

    def _check(self, call: Call[Any]) -> None:
        endpoint, request = call.endpoint, call.request
        if request.room(endpoint) < 0:
            raise CallFailed(
                FailureKind.TOO_LARGE,
                f"about {request.input_tokens:,} tokens and {request.max_tokens:,} for the reply do not fit "
                f"the {endpoint.context_tokens:,} of {endpoint.model}",
            )
        if self._limits.max_cost_usd is not None and endpoint.price is None:
            self._notice(f"{endpoint.model} has no known price, so `max_cost_usd` may not hold. Set its `price`.")

    def _record(
        self,
        call: Call[Any],
        key: str,
        outcome: Answer[Any] | Failure,
        paid: Paid,
        *,
        source: Literal["wire", "cache", "run"] = "wire",
        attempts: int = 0,
        answered: bool = True,
    ) -> None:
        record = CallRecord(
            name=call.name,
            stage=call.stage.name,
            model=call.endpoint.model,
            key=key,
            lens=call.lens,
            profile=call.profile,
            source=source,
            attempts=attempts,
            answered=answered,
            failure=outcome if isinstance(outcome, Failure) else None,
            **paid.model_dump(),
        )
        self.records.append(record)

    def _provider(self, endpoint: ModelEndpoint) -> Provider:
        if endpoint not in self._providers:
            self._providers[endpoint] = self._choose(endpoint)
        return self._providers[endpoint]

    def _notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
