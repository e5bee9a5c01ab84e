"""The entry point for every model call: it caches, size-checks, deduplicates and records them."""

import asyncio
import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeVar

from lensgate.adapters.models.answer_cache import AnswerCache, parse_cached
from lensgate.adapters.models.budget import CallMeter, CallScheduler, Ticket, estimate
from lensgate.adapters.models.dispatcher import ProviderDispatcher
from lensgate.adapters.models.provider import Provider
from lensgate.adapters.models.retries import RetryingCaller, Slot, jittered_backoff
from lensgate.adapters.store.answers import AnswerCost, AnswerStore, StoredAnswer
from lensgate.domain.calls import Answer, Call, CallFailed, CallRecord, Failure, FailureKind, ModelEndpoint
from lensgate.domain.interaction import Progress
from lensgate.domain.settings import Limits

T = TypeVar("T")


@dataclass
class _PendingCall:
    """A call in progress, which identical calls wait for."""

    ticket: Ticket
    meter: CallMeter
    done: asyncio.Event = field(default_factory=asyncio.Event)
    outcome: str | Failure | None = None
    """Stays None if the call was cancelled."""


class Gateway:
    def __init__(
        self,
        limits: Limits,
        answers: AnswerStore,
        *,
        providers: Callable[[ModelEndpoint], Provider] | None = None,
        slot: Slot | None = None,
        backoff: Callable[[int], float] = jittered_backoff,
        fill_cache_first: bool = True,
        patience_s: float = math.inf,
    ) -> None:
        """Hold `slot` during each request, and wait `backoff(n)` seconds after n failed attempts.

        Throttling is waited out until the deadline, or until it has let no call through for `patience_s`.
        """
        self.progress = Progress()
        self.records: list[CallRecord] = []
        self.notices: list[str] = []
        self._limits = limits
        self._scheduler = CallScheduler(limits)
        self._cache = AnswerCache(answers, self._notice)
        real = ProviderDispatcher()
        self._choose = providers or (lambda _: real)
        self._providers: dict[ModelEndpoint, Provider] = {}
        self._caller = RetryingCaller(
            self._scheduler,
            limits.deadline_s,
            self._provider,
            slot,
            backoff,
            self._notice,
            fill_cache_first,
            lambda *pause: self.progress.throttled(*pause),
            patience_s,
        )
        self._pending: dict[str, _PendingCall] = {}
        # Keyed by id(answer), as equal answers can differ in cost. The reference stops Python from reusing the id.
        self._provisional: dict[int, tuple[Answer[Any], AnswerCost]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for answer, _paid in self._provisional.values():
            if answer.file:
                self._notice(f"The reply in {answer.file} was not accepted. If a gap says why, it can be corrected.")
        for provider in {id(each): each for each in self._providers.values()}.values():
            await provider.aclose()

    def reserve_budget(self) -> AbstractContextManager[None]:
        """Keep most of the budget for gating calls during the block, which must not wait for an advisory call."""
        return self._scheduler.reserve_budget()

    async def ask(self, call: Call[T]) -> Answer[T]:
        """Return the answer from an identical pending call, the cache or the provider. Raises `CallFailed`."""
        key = call.request.key(call.endpoint)
        outcome = (
            await self._join_pending(call, key) or self._from_cache(call, key) or await self._call_provider(call, key)
        )
        if isinstance(outcome, Failure):
            raise CallFailed(outcome.kind, outcome.detail)
        return outcome

    def commit_answer(self, call: Call[Any], answer: Answer[Any]) -> None:
        """Store a provisional answer, now checked, as the answer to `call`."""
        key = call.request.key(call.endpoint)
        _, paid = self._provisional.pop(id(answer), (answer, AnswerCost()))
        # A cached copy, which cost nothing, must not replace the entry that says what the run paid.
        if paid != AnswerCost() or not self._cache.has_seen(key, answer.text):
            self._cache.store(call.endpoint, key, StoredAnswer(outcome=answer.text, paid=paid, model=answer.model))

    async def _join_pending(self, call: Call[T], key: str) -> Answer[T] | Failure | None:
        while pending := self._pending.get(key):
            if call.gating:
                self._scheduler.promote(pending.ticket)
            await pending.done.wait()
            if isinstance(pending.outcome, Failure):
                self._record(call, key, pending.outcome, CallMeter(call).paid, answered=pending.meter.answered)
                return pending.outcome
            if pending.outcome is not None and (answer := parse_cached(call, pending.outcome)):
                self._record(call, key, answer, AnswerCost(), source="cache")
                return answer
        return None

    def _from_cache(self, call: Call[T], key: str) -> Answer[T] | Failure | None:
        if (found := self._cache.get(call, key)) is None:
            return None
        self._record(call, key, found.outcome, found.paid, source=found.source)
        return found.outcome

    async def _call_provider(self, call: Call[T], key: str) -> Answer[T] | Failure:
        call = _as_sent(call)
        meter = CallMeter(call)
        ticket = Ticket(estimate(call), call.gating, self._caller.throttle(call.endpoint))
        pending = self._pending[key] = _PendingCall(ticket, meter)
        outcome: Answer[T] | Failure
        try:
            self._check_limits(call)
            outcome = await self._caller.ask(call, pending.ticket, meter)
            pending.outcome = outcome.text
            outcome = replace(outcome, model=call.endpoint.model) if call.stand_in else outcome
        except CallFailed as failed:
            outcome = pending.outcome = failed.failure
        finally:
            del self._pending[key]
            pending.done.set()
        if isinstance(outcome, Answer) and call.provisional:
            self._provisional[id(outcome)] = outcome, meter.paid
        elif isinstance(outcome, Answer) or (meter.answered and outcome.kind in call.recoverable):
            model = outcome.model if isinstance(outcome, Answer) else None
            self._cache.store(call.endpoint, key, StoredAnswer(outcome=pending.outcome, paid=meter.paid, model=model))
        self._record(call, key, outcome, meter.paid, attempts=meter.attempts, answered=meter.answered)
        return outcome

    def _check_limits(self, call: Call[Any]) -> None:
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
        paid: AnswerCost,
        *,
        source: Literal["wire", "cache", "run"] = "wire",
        attempts: int = 0,
        answered: bool = True,
    ) -> None:
        record = CallRecord(
            name=call.name,
            stage=call.stage.name,
            model=(outcome.model if isinstance(outcome, Answer) else None) or call.endpoint.model,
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


def _as_sent(call: Call[T]) -> Call[T]:
    role = "-".join(filter(None, [call.stage.name, call.lens or call.profile]))
    return replace(
        call, endpoint=call.stand_in or call.endpoint, request=call.request.model_copy(update={"role": role})
    )
