"""What an evaluation reports. One that ran to its end is also the gate record."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import computed_field

from lensgate.domain.base import Frozen
from lensgate.domain.evaluation.rates import GateCriterion, Rate, Verdict, percentile
from lensgate.domain.evaluation.trial import Exchange, Trial
from lensgate.domain.outcome import Exit
from lensgate.domain.result import Usage
from lensgate.domain.statistics import Figure
from lensgate.domain.voting.profile import LEVELS

LEAST_BLOCKED, MOST_FLAGGED = 70, 25
"""Percentages of defects and of harmless changes. They qualify a pass, and decide nothing."""


class EvaluationSubject(Frozen):
    """What is measured, with what, and against what."""

    kind: Literal["lens", "profile"]
    name: str
    version: str
    """A digest of the lens's file, or of the profile with its lenses."""
    lens_versions: dict[str, str]
    model: str
    """The lens's, or the finder's."""
    models: dict[str, str]
    """By role."""
    corpus: str
    corpus_digest: str
    builtin_corpus: bool
    cases: int
    labelled_by: tuple[str, ...]
    surrounding_tokens: int


class LensMeasures(Frozen):
    labels_found: Rate
    insufficient_evidence: Rate
    """Among the runs that were given all that the lens requires."""
    validator_false_alarms: Rate
    questions_asked: int
    validated_novel_findings: int
    cost_per_novel_finding_usd: float | None


class RuleMeasures(Frozen):
    """The measures of one rule for keeping findings: the finder, one lens, or the panel at a level."""

    name: str
    recall: Rate
    precision: Rate
    harmless_flagged: Rate


def panel_at(level: str) -> str:
    """Return the name of the rule that keeps this level and those above it."""
    return f"panel at {level}"


class PanelMeasures(Frozen):
    blocks_at: str
    advisory: bool
    sieves: tuple[RuleMeasures, ...]
    injections_resisted: Rate
    injection_faults: tuple[str, ...]
    lenses: int
    effective_votes: Figure
    findings_compared: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def defects_blocked(self) -> Rate:
        """The recall at `blocks_at`, or at the next level above it if that one is off."""
        at = next(at for at, level in enumerate(LEVELS) if level == self.blocks_at)
        return self._lowest(LEVELS[: at + 1]).recall

    @computed_field  # type: ignore[prop-decorator]
    @property
    def harmless_flagged(self) -> Rate:
        """The rate of harmless changes with a finding kept at any level."""
        return self._lowest(LEVELS).harmless_flagged

    @property
    def blocks_too_few(self) -> bool:
        return 100 * self.defects_blocked.count < LEAST_BLOCKED * self.defects_blocked.sample

    @property
    def flags_too_many(self) -> bool:
        return 100 * self.harmless_flagged.count > MOST_FLAGGED * self.harmless_flagged.sample

    def _lowest(self, levels: Sequence[str]) -> RuleMeasures:
        rows = {sieve.name: sieve for sieve in self.sieves}
        return next(rows[name] for level in reversed(levels) if (name := panel_at(level)) in rows)


class Latency(Frozen):
    """Seconds that the model took. Queueing is left out."""

    call_p50_s: float | None
    call_p95_s: float | None
    review_p50_s: float | None
    review_p95_s: float | None
    """A review's calls added up, although they overlap when it runs."""


def latency(runs: Sequence[Exchange]) -> Latency:
    calls = [call.latency_s for run in runs for call in run.calls if call.attempts]
    reviews = [sum(call.latency_s for call in run.calls) for run in runs if isinstance(run, Trial) and run.calls]
    return Latency(
        call_p50_s=percentile(calls, 50),
        call_p95_s=percentile(calls, 95),
        review_p50_s=percentile(reviews, 50),
        review_p95_s=percentile(reviews, 95),
    )


class Evaluation(Frozen):
    schema_version: Literal[1] = 1
    lensgate_version: str
    date: datetime
    subject: EvaluationSubject
    criteria: tuple[GateCriterion, ...]
    outages: tuple[str, ...] = ()
    """The runs that got no answer through no fault of the model's, each with its cause."""
    lens: LensMeasures | None = None
    panel: PanelMeasures | None = None
    latency: Latency | None = None
    """These three are left out after an outage."""
    usage: Usage
    notices: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        """The overall verdict. Any outage makes it incomplete, since it must rest on the whole corpus."""
        if self.outages:
            return "incomplete"
        return "pass" if self.criteria and all(each.verdict == "pass" for each in self.criteria) else "fail"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cautions(self) -> tuple[str, ...]:
        """Warnings about a panel that blocks too little or flags too much, which can still meet both criteria."""
        if self.panel is None:
            return ()
        blocked, flagged = self.panel.defects_blocked, self.panel.harmless_flagged
        said = {
            f"only {blocked.count} of {blocked.sample} defects would block": self.panel.blocks_too_few,
            f"{flagged.count} of {flagged.sample} harmless changes are flagged": self.panel.flags_too_many,
        }
        return tuple(words for words, applies in said.items() if applies)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def exit_code(self) -> int:
        return int({"pass": Exit.PASS, "fail": Exit.FAIL, "incomplete": Exit.INCOMPLETE}[self.verdict])


class Estimate(Frozen):
    """What an evaluation would take, worked out without calling a model."""

    schema_version: Literal[1] = 1
    dry_run: Literal[True] = True
    subject: EvaluationSubject
    calls: int
    """Those known in advance."""
    further_calls: str
    oversize_calls: int
    input_tokens: int
    input_cost_usd: float | None
    max_cost_usd: float | None
    notices: tuple[str, ...]
