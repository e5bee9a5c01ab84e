"""The figures that `stats` reports, and the sample sizes that they need."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from math import sqrt
from statistics import fmean
from typing import Literal

from pydantic import computed_field

from lensgate.domain.base import Frozen
from lensgate.domain.voting.profile import SEVERITIES, Verdict

MIN_SAMPLE = 5
"""The smallest sample for a rate or a percentile."""
MIN_PAIRED = 10
"""The fewest findings that two lenses must both have voted on, for a correlation or a contribution."""

Figure = float | Literal["not enough data", "never varies", "not reported", "undefined"]
Unit = Literal["day", "week", "month"]


def rate(count: int, sample: int, least: int = MIN_SAMPLE) -> Figure:
    return count / sample if sample >= least else "not enough data"


class Filters(Frozen):
    project: str | None = None
    lens: str | None = None
    model: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    """The first moment that is left out."""


class LensStats(Frozen):
    """The voting figures are None for a lens that casts no votes."""

    panel: str
    profile: str | None
    lens: str
    invocations: int
    cached_invocations: int
    failed_invocations: int
    insufficient_evidence: int
    objections: int
    findings: int
    novel_findings: int
    confirmed: int
    refuted: int
    precision: Figure
    fix_now: int
    track: int
    defer: int
    accept_risk: int
    dismiss: int
    fixed: int
    incident: int
    no_effect: int
    paid_calls: int
    unpriced_calls: int
    timed_calls: int
    mean_latency_s: Figure
    p95_latency_s: Figure
    cost_usd: Figure
    mean_cost_usd: Figure
    votes: int
    keep_votes: int
    failed_votes: int
    decisive_votes: int
    keep_rate: Figure | None
    failure_rate: Figure | None
    decisive_rate: Figure | None
    critical: int = 0
    major: int = 0
    minor: int = 0
    """Its findings by severity: for a finder the panel's, and for a voting lens its own."""

    @property
    def name(self) -> str:
        return f"{self.profile or self.panel}/{self.lens}"


def lens_stats(row: dict[str, object]) -> LensStats:
    """Convert a row of the `lens_stats` view, replacing each figure that has too little data with the reason."""
    figures = ("precision", "mean_latency_s", "p95_latency_s", "cost_usd", "mean_cost_usd")
    raw = LensStats.model_validate(row | {name: "not enough data" for name in figures if row[name] is None})
    answered = raw.votes - raw.failed_votes
    judged: dict[str, Figure] = {"precision": rate(raw.confirmed, raw.confirmed + raw.refuted)}
    if raw.timed_calls < MIN_SAMPLE:
        judged["p95_latency_s"] = "not enough data"
    if row["cost_usd"] is None and raw.unpriced_calls:
        judged |= {"cost_usd": "not reported", "mean_cost_usd": "not reported"}
    elif row["cost_usd"] is None:
        judged["cost_usd"] = 0.0
    if raw.votes:
        judged["keep_rate"] = rate(raw.keep_votes, answered)
        judged["decisive_rate"] = rate(raw.decisive_votes, answered)
        judged["failure_rate"] = rate(raw.failed_votes, raw.votes)
    return raw.model_copy(update=judged)


class LensPair(Frozen):
    """How two lenses voted on the findings that both answered."""

    profile: str
    voters: str
    lens_a: str
    lens_b: str
    findings: int
    both_keep: int
    only_a: int
    only_b: int
    neither: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def agreement(self) -> Figure:
        return rate(self.both_keep + self.neither, self.findings, MIN_PAIRED)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def phi(self) -> Figure:
        if self.findings < MIN_PAIRED:
            return "not enough data"
        a, b, n = self.both_keep + self.only_a, self.both_keep + self.only_b, self.findings
        spread = a * (n - a) * b * (n - b)
        return (self.both_keep * self.neither - self.only_a * self.only_b) / sqrt(spread) if spread else "never varies"


class PanelStats(Frozen):
    """A profile with one set of lenses. Adding or dropping a lens makes another panel."""

    profile: str
    voters: str
    size: int
    findings: int
    """The sample of its least-observed pair."""
    mean_phi: Figure
    effective_votes: Figure


def effective_votes(size: int, mean_phi: float) -> Figure:
    """Return how many independent votes the panel is worth. Undefined if the lenses always cancel out."""
    spread = 1 + (size - 1) * mean_phi
    return size / spread if spread > 1e-9 else "undefined"


def panel_stats(pairs: Iterable[LensPair]) -> list[PanelStats]:
    grouped: dict[tuple[str, str], list[LensPair]] = defaultdict(list)
    for pair in pairs:
        grouped[pair.profile, pair.voters].append(pair)
    return [_panel(profile, voters, own) for (profile, voters), own in sorted(grouped.items())]


def _panel(profile: str, voters: str, pairs: Sequence[LensPair]) -> PanelStats:
    size = len(voters.split(", "))
    sample = min(pair.findings for pair in pairs) if len(pairs) == size * (size - 1) // 2 else 0
    known = [pair.phi for pair in pairs if isinstance(pair.phi, float)]
    mean: Figure = "not enough data" if sample < MIN_PAIRED else "never varies"
    if sample >= MIN_PAIRED and len(known) == len(pairs):
        mean = fmean(known)
    votes = effective_votes(size, mean) if isinstance(mean, float) else mean
    return PanelStats(profile=profile, voters=voters, size=size, findings=sample, mean_phi=mean, effective_votes=votes)


class Period(Frozen):
    """Counts of the findings first seen in a day, week or month, by the highest status that each reached."""

    start: date
    gating: int = 0
    advisory: int = 0
    not_kept: int = 0


def timeline(days: Sequence[Period]) -> tuple[Unit, list[Period]]:
    """Group ordered days into a readable number of periods, including empty ones."""
    if not days:
        return "day", []
    span = (days[-1].start - days[0].start).days
    unit: Unit = "day" if span <= 45 else "week" if span <= 420 else "month"
    every_day = (days[0].start + timedelta(days=offset) for offset in range(span + 1))
    grouped: dict[date, list[Period]] = {_start(day, unit): [] for day in every_day}
    for day in days:
        grouped[_start(day.start, unit)].append(day)
    return unit, [
        Period(
            start=start,
            gating=sum(day.gating for day in own),
            advisory=sum(day.advisory for day in own),
            not_kept=sum(day.not_kept for day in own),
        )
        for start, own in grouped.items()
    ]


def _start(day: date, unit: Unit) -> date:
    return {"day": day, "week": day - timedelta(days=day.weekday()), "month": day.replace(day=1)}[unit]


class Fixes(Frozen):
    """Kept technical findings, each once, by what had become of them at the last review that followed them."""

    fixed: int = 0
    cleared: int = 0
    """By a person's decision."""
    merged: int = 0
    """Their code reached the base unfixed."""
    open: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def kept(self) -> int:
        return self.fixed + self.cleared + self.merged + self.open

    @computed_field  # type: ignore[prop-decorator]
    @property
    def fixed_rate(self) -> Figure:
        return rate(self.fixed, self.kept)


class FindingPlace(Frozen):
    id: str
    run_id: str
    file: str | None
    line: int | None


class VerdictChange(Frozen):
    verdict: Verdict
    verdict_without: Verdict
    findings: int
    latest: tuple[FindingPlace, ...]


class Contribution(Frozen):
    """What a voting lens changes, and what it costs."""

    profile: str
    lens: str
    verdicts: int
    """Those for which the other lenses' verdict is on record."""
    changed: int
    changed_rate: Figure
    changes: tuple[VerdictChange, ...]
    cost_usd: Figure
    mean_cost_usd: Figure


def contribution(lens: LensStats, counted: Sequence[VerdictChange]) -> Contribution:
    """Sum up a lens's verdicts. `counted` includes those that would stay the same."""
    changes = tuple(each for each in counted if each.verdict != each.verdict_without)
    verdicts, changed = (sum(each.findings for each in group) for group in (counted, changes))
    return Contribution(
        **lens.model_dump(include={"profile", "lens", "cost_usd", "mean_cost_usd"}),
        verdicts=verdicts,
        changed=changed,
        changed_rate=rate(changed, verdicts, MIN_PAIRED),
        changes=changes,
    )


class Conclusions(Frozen):
    fixes: Fixes
    fixes_by_severity: dict[str, Fixes]
    """`unrated` has those whose voters gave none."""
    untracked_findings: int
    """Kept by reviews that record no fixes. They are in no other figure here, as their fate is unknown."""
    tracked_cost_usd: Figure
    cost_per_fix_usd: Figure
    lenses: tuple[Contribution, ...]


def conclusions(fates: Mapping[tuple[str, str], int], cost: Figure, lenses: Iterable[Contribution]) -> Conclusions:
    """`fates` counts findings by severity and by a field of `Fixes`, or `untracked`."""
    total: Counter[str] = Counter()
    by_severity: dict[str, dict[str, int]] = {name: {} for name in (*SEVERITIES, "unrated")}
    for (severity, fate), findings in fates.items():
        total[fate] += findings
        if fate != "untracked":
            by_severity.get(severity, by_severity["unrated"])[fate] = findings
    untracked, fixed = total.pop("untracked", 0), total["fixed"]
    return Conclusions(
        fixes=Fixes(**total),
        fixes_by_severity={name: Fixes(**own) for name, own in by_severity.items() if own},
        untracked_findings=untracked,
        tracked_cost_usd=cost,
        cost_per_fix_usd=cost if isinstance(cost, str) else cost / fixed if fixed >= MIN_SAMPLE else "not enough data",
        lenses=tuple(lenses),
    )


class Statistics(Frozen):
    schema_version: Literal[1] = 1
    conclusions: Conclusions
    filters: Filters
    first_review_at: datetime | None
    last_review_at: datetime | None
    reviews: dict[str, int]
    """By outcome."""
    failed_gate: dict[str, int]
    """The reviews that did not exit 0, by exit code."""
    cost_usd: Figure
    unpriced_calls: int
    malformed_lines: int
    lenses: tuple[LensStats, ...]
    agreement: tuple[LensPair, ...]
    panels: tuple[PanelStats, ...]
    timeline_unit: Unit
    timeline: tuple[Period, ...]
