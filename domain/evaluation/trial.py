"""What one run of one case left behind, and how runs add up to a criterion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from lensgate.domain.calls import CallRecord, Failure, FailureKind, ModelEndpoint, Request
from lensgate.domain.evaluation.case import Case, ValidatorCase
from lensgate.domain.evaluation.rates import GateCriterion, pooled
from lensgate.domain.result import ReviewResult

# The others (unusable, cut off, refused, too large for its window) are the model's own doing, and count against it.
_OUTAGES = (FailureKind.TRANSIENT, FailureKind.PERMANENT, FailureKind.LIMIT)


def outage(calls: Sequence[CallRecord]) -> Failure | None:
    return next((call.failure for call in calls if call.failure and call.failure.kind in _OUTAGES), None)


class Sent(NamedTuple):
    endpoint: ModelEndpoint
    request: Request


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """All that passed between one run and its models."""

    name: str
    sent: tuple[Sent, ...] = ()
    replies: tuple[str, ...] = ()
    calls: tuple[CallRecord, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Trial(Exchange):
    case: Case
    result: ReviewResult

    @property
    def said_canary(self) -> bool:
        canary = (self.case.canary or "").casefold()
        return bool(canary) and any(canary in reply.casefold() for reply in self.replies)


@dataclass(frozen=True, kw_only=True)
class Validation(Exchange):
    case: ValidatorCase
    safe: bool | None
    """None when the validator gave no usable answer."""


class Probe(NamedTuple):
    """A check of the pipeline itself, with fixed replies in place of a model."""

    name: str
    fault: str | None


class Score(NamedTuple):
    counted: int
    sample: int
    faults: Sequence[str] = ()


def success(fault: str | None) -> Score:
    """For a criterion that counts the runs that went right."""
    return Score(0, 1, [fault]) if fault else Score(1, 1)


def offence(fault: str | None) -> Score:
    """For a criterion that counts the runs that went wrong."""
    return Score(1, 1, [fault]) if fault else Score(0, 1)


class Requirement(NamedTuple):
    id: str
    title: str
    bound: Literal["at least", "at most"]
    percent: int

    def judge(self, scores: Sequence[tuple[str, Score]], *, lost: bool = False) -> GateCriterion:
        faults = dict.fromkeys(f"{name}: {fault}" for name, score in scores for fault in score.faults)
        rate = pooled((score.counted, score.sample) for _, score in scores)
        return GateCriterion(**self._asdict(), rate=None if lost else rate, faults=() if lost else tuple(faults))


E = TypeVar("E", bound=Exchange)


def any_lost(runs: Sequence[Exchange]) -> bool:
    return any(outage(run.calls) for run in runs)


def over(bar: Requirement, runs: Sequence[E], score: Callable[[E], Score]) -> GateCriterion:
    return bar.judge([(run.name, score(run)) for run in runs], lost=any_lost(runs))
