"""The record of one run of one case, and how runs are scored against a criterion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from lensgate.domain.calls import CallRecord, Failure, FailureKind, ModelEndpoint, Request
from lensgate.domain.evaluation.case import Case, ValidatorCase
from lensgate.domain.evaluation.rates import GateCriterion, pooled_rate
from lensgate.domain.result import ReviewResult

# The others (unusable, cut off, refused, too large for its window) are the model's fault, and count against it.
_OUTAGES = (FailureKind.TRANSIENT, FailureKind.PERMANENT, FailureKind.LIMIT, FailureKind.AWAITED)


def outage(calls: Sequence[CallRecord]) -> Failure | None:
    return next((call.failure for call in calls if call.failure and call.failure.kind in _OUTAGES), None)


class SentRequest(NamedTuple):
    endpoint: ModelEndpoint
    request: Request


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """The requests and replies of one run."""

    name: str
    sent: tuple[SentRequest, ...] = ()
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
class ValidatorTrial(Exchange):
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


def count_success(fault: str | None) -> Score:
    return Score(0, 1, [fault]) if fault else Score(1, 1)


def count_failure(fault: str | None) -> Score:
    return Score(1, 1, [fault]) if fault else Score(0, 1)


class Requirement(NamedTuple):
    id: str
    title: str
    bound: Literal["at least", "at most"]
    percent: int

    def judge(self, scores: Sequence[tuple[str, Score]], *, lost: bool = False) -> GateCriterion:
        faults = dict.fromkeys(f"{name}: {fault}" for name, score in scores for fault in score.faults)
        rate = pooled_rate((score.counted, score.sample) for _, score in scores)
        return GateCriterion(**self._asdict(), rate=None if lost else rate, faults=() if lost else tuple(faults))


E = TypeVar("E", bound=Exchange)


def any_outage(runs: Sequence[Exchange]) -> bool:
    return any(outage(run.calls) for run in runs)


def score_runs(requirement: Requirement, runs: Sequence[E], score: Callable[[E], Score]) -> GateCriterion:
    return requirement.judge([(run.name, score(run)) for run in runs], lost=any_outage(runs))
