"""The gateway's use of stored answers. Trouble with the store never costs the answer in hand."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from lensgate.adapters.models.environment import base_url_digest
from lensgate.adapters.store.answers import Answers, Paid, Place, StoredAnswer
from lensgate.domain.calls import Answer, Call, Failure, ModelEndpoint, UnusableReply
from lensgate.domain.errors import StoreError

T = TypeVar("T")


class Recalled(NamedTuple):
    outcome: Answer[Any] | Failure
    source: Place
    paid: Paid


def _places(endpoint: ModelEndpoint) -> tuple[Place, ...]:
    """A retry may run against another endpoint than the one that its keys name. The cache must not mix the two."""
    return ("run", "cache") if endpoint.url_digest == base_url_digest(endpoint) else ("run",)


def parse_cached(call: Call[T], outcome: str | Failure) -> Answer[T] | Failure | None:
    """None when what was stored does not serve this call."""
    if isinstance(outcome, Failure):
        return outcome if outcome.kind in call.recoverable else None
    try:
        return Answer(call.parse(outcome), outcome)
    except UnusableReply:
        return None


class AnswerCache:
    def __init__(self, answers: Answers, notice: Callable[[str], None]) -> None:
        self._answers = answers
        self._notice = notice
        self._seen: dict[str, str | Failure] = {}
        self._warned = False

    def recall(self, call: Call[Any], key: str) -> Recalled | None:
        for place in _places(call.endpoint):
            try:
                entry = self._answers.get(place, key)
            except StoreError as error:
                self._notice(str(error))
                continue
            if entry is None or (outcome := parse_cached(call, entry.outcome)) is None:
                continue
            if place == "cache":
                self._put("run", key, StoredAnswer(outcome=entry.outcome))
            # What an earlier attempt of this run paid is counted once, however many calls share the answer.
            first = place == "run" and key not in self._seen
            self._seen[key] = entry.outcome
            return Recalled(outcome, "run", entry.paid) if first else Recalled(outcome, "cache", Paid())
        return None

    def holds(self, key: str, text: str) -> bool:
        """Whether this run has already stored or recalled that very answer."""
        return self._seen.get(key) == text

    def store(self, endpoint: ModelEndpoint, key: str, entry: StoredAnswer) -> None:
        self._seen[key] = entry.outcome
        for place in _places(endpoint):
            self._put(place, key, entry)

    def _put(self, place: Place, key: str, entry: StoredAnswer) -> None:
        try:
            self._answers.put(place, key, entry)
        except StoreError as error:
            if not self._warned:
                self._notice(f"Some answers were used but not stored, and would be paid for again. {error}")
            self._warned = True
