"""What a backtest reports: each case with its findings, and the rates that follow from them."""

from datetime import datetime
from typing import Literal

from pydantic import computed_field

from lensgate.domain.backtest.case import PastCase
from lensgate.domain.base import Frozen
from lensgate.domain.calls import Failure
from lensgate.domain.evaluation.rates import Rate
from lensgate.domain.gaps import Gap
from lensgate.domain.outcome import Exit
from lensgate.domain.result import Usage
from lensgate.domain.voting.findings import Vote
from lensgate.domain.voting.profile import Level, Severity

FindingVerdict = Literal["kept", "discarded", "unreviewed"]


class Setup(Frozen):
    """What is measured."""

    reviewer: Literal["panel", "plain"]
    profiles: tuple[str, ...]
    models: tuple[str, ...]
    judges: tuple[str, ...]
    source: str
    """Where the cases come from."""


class ScoredFinding(Frozen):
    id: str
    profile: str | None = None
    file: str
    line: int
    summary: str
    verdict: FindingVerdict
    """A plain review has no votes, and keeps every finding."""
    confidence: Level | None = None
    severity: Severity | None = None
    votes: tuple[Vote, ...] = ()
    blocks: bool = False
    would_block_at: tuple[Severity, ...] = ()
    """The values of `block_at` under which it would block."""
    catch: bool | None = None
    """Whether it describes the defect that the fix repaired. None in a control, and until it is judged."""
    overruled: bool = False
    """A person set `catch`, against the judge."""


class CaseResult(PastCase):
    failures: tuple[Failure, ...] = ()
    """The calls that failed. With any, the case is not yet measured and counts in no rate."""
    gaps: tuple[Gap, ...] = ()
    findings: tuple[ScoredFinding, ...] = ()
    explanation: str = ""
    """The judge's."""
    usage: Usage = Usage()
    """What the review took. An answer from the cache counts at what it first cost."""
    judge_usage: Usage = Usage()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> Literal["not measured", "blocked", "found", "voted out", "missed", "flagged", "passed"]:
        if self.failures:
            return "not measured"
        if self.stopped_by_gap or any(finding.blocks for finding in self.counted):
            return "blocked"
        if any(finding.verdict == "kept" for finding in self.counted):
            return "found" if self.fix else "flagged"
        if not self.fix:
            return "passed"
        return "voted out" if self.counted else "missed"

    @property
    def counted(self) -> list[ScoredFinding]:
        """The findings that decide the outcome: a bug's catches, or all of a control's."""
        return [finding for finding in self.findings if finding.catch or not self.fix]

    @property
    def stopped_by_gap(self) -> bool:
        """Whether this is a control that the gate would hold as incomplete. That never counts as a bug's catch."""
        return not self.fix and any(gap.gating for gap in self.gaps)


class RuleScore(Frozen):
    """How one rule for acting on findings would have done."""

    title: str
    bugs: Rate
    """The bugs with a catch that meets the rule."""
    controls: Rate
    """The controls with any finding that meets it."""


class VoteEffect(Frozen):
    """The findings that the votes discarded, of those proposed."""

    catches: Rate
    other_findings: Rate
    """On the commits with a bug. These and the controls' findings are not judged, and may be true."""
    control_findings: Rate


class ReviewCost(Frozen):
    """The mean of the measured reviews, without the judge."""

    calls: float
    input_tokens: int
    output_tokens: int
    cost_estimate_usd: float | None


class Backtest(Frozen):
    schema_version: Literal[1] = 1
    lensgate_version: str
    date: datetime
    setup: Setup
    scores: dict[str, RuleScore]
    """By rule, from the loosest to the strictest."""
    splits: dict[str, dict[str, Rate]]
    """For each group of bugs, such as `severity: critical`, its rate under each rule."""
    discarded: VoteEffect | None
    per_review: ReviewCost | None
    spent: Usage
    """What this invocation paid for, the judge included."""
    cases: tuple[CaseResult, ...]
    notices: tuple[str, ...] = ()

    @property
    def unmeasured(self) -> list[CaseResult]:
        return [case for case in self.cases if case.failures]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def exit_code(self) -> int:
        return int(Exit.INCOMPLETE if self.unmeasured else Exit.PASS)


class PlannedCase(PastCase):
    calls: int
    """The first calls of its review that are not in the cache. Votes and the judge depend on their answers."""
    input_tokens: int
    input_cost_usd: float | None
    max_cost_usd: float | None


class BacktestPlan(Frozen):
    """What a backtest would review and cost, worked out without calling a model."""

    schema_version: Literal[1] = 1
    dry_run: Literal[True] = True
    setup: Setup
    cases: tuple[PlannedCase, ...]
    notices: tuple[str, ...] = ()
