"""Read and write the gateway's stored answers. A store error becomes a notice, and never loses an answer."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from lensgate.adapters.models.environment import base_url_digest
from lensgate.adapters.store.answers import AnswerCost, AnswerLocation, AnswerStore, StoredAnswer
from lensgate.domain.calls import Answer, Call, Failure, ModelEndpoint, UnusableReply
from lensgate.domain.errors import StoreError

T = TypeVar("T")


class CacheHit(NamedTuple):
    outcome: Answer[Any] | Failure
    source: AnswerLocation
    paid: AnswerCost


class AnswerCache:
    def __init__(self, answers: AnswerStore, notice: Callable[[str], None]) -> None:
        self._answers = answers
        self._notice = notice
        self._seen: dict[str, str | Failure] = {}
        self._warned = False

    def get(self, call: Call[Any], key: str) -> CacheHit | None:
        for place in _places(call.endpoint):
            try:
                entry = self._answers.get(place, key)
            except StoreError as error:
                self._notice(str(error))
                continue
            if entry is None or (outcome := _usable(call, place, entry)) is None:
                continue
            if isinstance(outcome, Answer):
                outcome = replace(outcome, model=entry.model)
            if place == "cache":
                self._put("run", key, StoredAnswer(outcome=entry.outcome))
            # What an earlier attempt of this run paid is counted once, however many calls share the answer.
            first = place == "run" and key not in self._seen
            self._seen[key] = entry.outcome
            return CacheHit(outcome, "run", entry.paid) if first else CacheHit(outcome, "cache", AnswerCost())
        return None

    def has_seen(self, key: str, text: str) -> bool:
        """Return whether this run has already stored or read this exact answer."""
        return self._seen.get(key) == text

    def store(self, endpoint: ModelEndpoint, key: str, entry: StoredAnswer) -> None:
        self._seen[key] = entry.outcome
        for place in _places(endpoint):
            self._put(place, key, entry.model_copy(update={"ending_checked": True}))

    def _put(self, place: AnswerLocation, key: str, entry: StoredAnswer) -> None:
        try:
            self._answers.put(place, key, entry)
        except StoreError as error:
            if not self._warned:
                self._notice(f"Some answers were used but not stored, and would be paid for again. {error}")
            self._warned = True


def is_cached(call: Call[Any], answers: AnswerStore) -> bool:
    """Return whether the shared cache would answer the call. Nothing is written."""
    try:
        entry = answers.get("cache", call.request.key(call.endpoint))
    except StoreError:
        return False
    return entry is not None and _usable(call, "cache", entry) is not None


def _usable(call: Call[T], place: AnswerLocation, entry: StoredAnswer) -> Answer[T] | Failure | None:
    doubtful = place == "cache" and call.endpoint.provider == "litellm" and not entry.ending_checked
    return None if doubtful else parse_cached(call, entry.outcome)


def _places(endpoint: ModelEndpoint) -> tuple[AnswerLocation, ...]:
    """Return where answers are stored. A relay skips the shared cache, as does a retry against another URL."""
    if endpoint.provider == "relay":
        return ("run",)
    return ("run", "cache") if endpoint.url_digest == base_url_digest(endpoint) else ("run",)


def parse_cached(call: Call[T], outcome: str | Failure) -> Answer[T] | Failure | None:
    """Return a stored outcome as this call's answer or recoverable failure, or None if it is neither."""
    if isinstance(outcome, Failure):
        return outcome if outcome.kind in call.recoverable else None
    try:
        return Answer(call.parse(outcome), outcome)
    except UnusableReply:
        return None
