"""Rates, their confidence intervals, and the thresholds that they must meet."""

from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from typing import Literal

from pydantic import computed_field

from lensgate.domain.base import Frozen

_Z_95 = 1.959964

Verdict = Literal["pass", "fail", "incomplete"]


class Rate(Frozen):
    count: int
    sample: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def value(self) -> float | None:
        return self.count / self.sample if self.sample else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval. Unlike the normal approximation, it holds for small samples such as 0 of 2."""
        if not (n := self.sample):
            return None
        share, z2 = self.count / n, _Z_95**2
        centre = (share + z2 / (2 * n)) / (1 + z2 / n)
        half = _Z_95 * sqrt(share * (1 - share) / n + z2 / (4 * n * n)) / (1 + z2 / n)
        return round(max(centre - half, 0.0), 4), round(min(centre + half, 1.0), 4)


def rate_of(outcomes: Iterable[bool]) -> Rate:
    listed = list(outcomes)
    return Rate(count=sum(listed), sample=len(listed))


def pooled_rate(parts: Iterable[tuple[int, int]]) -> Rate:
    listed = list(parts)
    return Rate(count=sum(count for count, _ in listed), sample=sum(sample for _, sample in listed))


def percentile(values: Sequence[float], percent: int) -> float | None:
    """Return the nearest-rank percentile, which is always an observed value."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1] if values else None


class GateCriterion(Frozen):
    id: str
    title: str
    bound: Literal["at least", "at most"]
    percent: int
    rate: Rate | None
    """None if an outage hit any of its runs, since the rest would be a biased sample."""
    faults: tuple[str, ...] = ()
    """What counted against it, case by case."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        if self.rate is None:
            return "incomplete"
        margin = 100 * self.rate.count - self.percent * self.rate.sample
        met = margin >= 0 if self.bound == "at least" else margin <= 0
        return "pass" if met and self.rate.sample else "fail"
