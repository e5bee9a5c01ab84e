"""The result of a review. Every report and every stored event is made from it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.calls import CallRecord
from lensgate.domain.change import Origin
from lensgate.domain.contract.result import ContractResult
from lensgate.domain.gaps import Gap
from lensgate.domain.job import Tolerance
from lensgate.domain.stakeholder.result import StakeholderResult
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.lookups import LookupResult
from lensgate.domain.voting.profile import Level, Severity, Thresholds

Outcome = Literal["pass", "fail", "incomplete", "error"]
CoverageStatus = Literal["reviewed", "partial", "unreviewed", "excluded", "binary"]


class Coverage(Frozen):
    path: str
    status: CoverageStatus
    added: int
    removed: int
    old_path: str | None = None


class ProfileRun(Frozen):
    policy: Thresholds
    fail_on: Level | Literal["none"]
    block_at: Severity | None = None
    lenses: tuple[str, ...]
    models: dict[str, str]
    """By `finder` or a lens's id."""
    parts: int = 0
    proposed: int = 0
    dropped: int = 0
    """Proposals that pointed at nothing in the change."""
    lookups: tuple[LookupResult, ...] = ()
    """What the finder asked for and was served, without its text."""


class Usage(Frozen):
    """Totals over every attempt of the run."""

    calls: int = 0
    """Calls that went to a provider."""
    cached: int = 0
    failed: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_estimate_usd: float | None = None
    cost_source: str = "unavailable"
    duration_s: float = 0


class Meta(Frozen):
    version: str
    project: str
    started_at: datetime
    finished_at: datetime
    attempt: int = 1
    origin: Origin
    nothing_to_review: bool = False
    tracked: bool = False
    """Its kept findings are carried to the next review of its branch or request."""
    tolerance: Tolerance = "none"
    profiles: dict[str, ProfileRun] = {}
    coverage: tuple[Coverage, ...] = ()
    incomplete: tuple[Gap, ...] = ()
    """Every gap, including one for each unreviewed finding."""
    notices: tuple[str, ...] = ()
    usage: Usage = Usage()
    calls: tuple[CallRecord, ...] = ()
    """The calls of this attempt."""


class ReviewResult(Frozen):
    schema_version: Literal[1] = 1
    run_id: str
    outcome: Outcome
    exit_code: int
    kept: tuple[Finding, ...] = ()
    """Gating findings first, then by severity, confidence, file and line."""
    discarded: tuple[Finding, ...] = ()
    unreviewed: tuple[Finding, ...] = ()
    fixed: tuple[Finding, ...] = ()
    """Earlier findings that the panel voted fixed in this review, at their earlier places."""
    outdated: tuple[Finding, ...] = ()
    """Earlier findings whose code has reached the base, and so is no longer part of the change."""
    quality_score: float | None = None
    contract: ContractResult | None = None
    stakeholder: StakeholderResult | None = None
    meta: Meta

    @property
    def retryable(self) -> bool:
        return any(gap.retryable for gap in self.meta.incomplete)


@dataclass(frozen=True)
class PanelCoverage:
    """A panel's gaps, file coverage and notices."""

    gaps: tuple[Gap, ...] = ()
    read: dict[str, CoverageStatus] = field(default_factory=dict)
    """`reviewed` or `partial`, by path. A file that is absent was not read."""
    notices: tuple[str, ...] = ()
