"""The stakeholder panel's part of a result."""

from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.calls import Isolation
from lensgate.domain.stakeholder.findings import Cluster, Contradiction, LensFinding, Synthesis
from lensgate.domain.stakeholder.lens import Escalation
from lensgate.domain.stakeholder.plan import Bypass, ContextItem, Question

LensStatus = Literal[
    "FINDINGS",
    "NO_MATERIAL_FINDINGS",
    "INSUFFICIENT_EVIDENCE",
    "MALFORMED_OUTPUT",
    "SAFETY_VALIDATION_FAILED",
    "LENS_AGENT_UNAVAILABLE",
    "CALL_FAILED",
]
Safety = Literal["not_required", "not_run", "passed", "passed_on_retry", "failed"]


class Omission(Frozen):
    """Something that did not fit into a lens's bundles."""

    name: str
    path: str | None = None
    reason: str
    unreviewed: bool = False
    """It is part of the change, and is neither excluded nor binary."""


class LensRun(Frozen):
    lens: str
    mandatory: bool
    status: LensStatus
    detail: str = ""
    """Why there is no result, with the remedy."""
    lens_version: str = ""
    model: str | None = None
    isolation: Isolation | None = None
    escalation_policy: Escalation = "ADVISORY"
    reasons: tuple[str, ...] = ()
    disclaimer: str = ""
    missing_required: tuple[str, ...] = ()
    missing_optional: tuple[str, ...] = ()
    why_insufficient: str = ""
    what_would_make_actionable: str = ""
    bundles: int = 0
    omissions: tuple[Omission, ...] = ()
    safety: Safety = "not_required"
    rejected: int = 0
    below_threshold: int = 0
    beyond_limit: int = 0
    malformed_lines: int = 0
    validation_errors: tuple[str, ...] = ()

    @property
    def has_result(self) -> bool:
        return self.status in ("FINDINGS", "NO_MATERIAL_FINDINGS")


class StakeholderResult(Frozen):
    lenses: tuple[LensRun, ...] = ()
    findings: tuple[LensFinding, ...] = ()
    """Sorted by impact, strength, then id."""
    clusters: tuple[Cluster, ...] = ()
    contradictions: tuple[Contradiction, ...] = ()
    synthesis: Synthesis | None = None
    synthesis_error: str | None = None
    routing: Literal["mandatory", "named", "recommended", "all"] = "mandatory"
    mandatory_policy: Literal["satisfied", "bypassed", "not_satisfied", "not_applicable"] = "not_applicable"
    bypass: Bypass | None = None
    context: tuple[ContextItem, ...] = ()
    questions: tuple[Question, ...] = ()
    questions_asked: int = 0
