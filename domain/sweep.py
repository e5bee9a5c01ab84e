"""Choose the changes that a sweep reviews, within its budget."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain, zip_longest

from lensgate.domain.base import digest
from lensgate.domain.calls import FailureKind
from lensgate.domain.gaps import Gap
from lensgate.domain.settings import Config

_NOT_IN_A_VERDICT = {"sources", "decisions", "limits", "provider_limits", "forbid_models", "lens_events_retention_days"}


@dataclass(frozen=True)
class Target:
    """One change, as a sweep found it."""

    repository: str
    project: str
    base_ref: str
    base: str
    """The merge base, so that a push to the base branch alone makes no new target."""
    head: str
    configuration: str
    request: int | None = None
    max_cost_usd: float | None = None
    """The configuration's own limit for a review."""
    branch: str = ""
    """For display only: a renamed branch is the same change."""

    @property
    def name(self) -> str:
        change = self.project + (f"-pr{self.request}" if self.request else "") + f"-{self.head[:8]}"
        return f"{self.branch} in {change}" if self.branch else change

    @property
    def key(self) -> str:
        return digest(self.project, self.base, self.head, self.configuration, str(self.request or ""), length=32)


class Standing(Enum):
    """What became of the review that an earlier sweep started."""

    CLAIMED = auto()
    """It has ended, is under way, or was cancelled by an operator."""
    LOST = auto()
    """Its worker died, or its request moved on and has come back."""
    OUTAGE = auto()
    """It failed for a cause outside the change, which may be over."""
    STUCK = auto()
    """It is unfinished, and no sweep will try it again."""


def is_outage(gaps: Iterable[Gap]) -> bool:
    """Whether a provider left a gap by being down or refusing the key. A limit or a bad reply would only recur."""
    return any(gap.retryable and {FailureKind.TRANSIENT, FailureKind.PERMANENT} & set(gap.failures) for gap in gaps)


def configuration_digest(config: Config, *choices: str) -> str:
    return digest(config.model_dump_json(exclude=_NOT_IN_A_VERDICT), *choices)


def round_robin(by_repository: Iterable[Sequence[Target]]) -> list[Target]:
    """Interleave the repositories' targets without repeats, so that a busy one cannot use up every sweep."""
    mixed = filter(None, chain.from_iterable(zip_longest(*by_repository)))
    return list({target.key: target for target in mixed}.values())


@dataclass
class SweepBudget:
    """A sweep's budget. Costs are not known in advance, so each review reserves its cost limit."""

    max_runs: int
    budget_usd: float | None
    each_usd: float | None
    max_attempts: int = 3
    _granted: list[float] = field(default_factory=list)

    def cost_limit(self, target: Target) -> float | None:
        if self.budget_usd is None:
            return self.each_usd
        share = min(self.each_usd or self.budget_usd / self.max_runs, self.budget_usd)
        return min(share, target.max_cost_usd or share)

    def take(self, target: Target) -> bool:
        cost = self.cost_limit(target) or 0
        over_budget = self.budget_usd is not None and sum(self._granted) + cost > self.budget_usd + 1e-9
        if len(self._granted) >= self.max_runs or over_budget:
            return False
        self._granted.append(cost)
        return True
