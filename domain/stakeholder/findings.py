"""Stakeholder findings, their clusters and contradictions, and the synthesis."""

from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.decisions import AppliedDecision
from lensgate.domain.stakeholder.lens import EvidenceKind

Effect = Literal[
    "ADD", "REMOVE", "ENABLE", "DISABLE", "ALLOW", "DENY", "RETAIN", "DELETE", "REQUIRE", "RELAX", "CHANGE", "NEUTRAL"
]
Impact = Literal["BLOCKING", "MATERIAL", "ADVISORY"]
Strength = Literal["STRONG", "MODERATE", "WEAK"]
Confidence = Literal["HIGH", "MEDIUM", "LOW"]
Novelty = Literal["OVERLAPS_BASELINE", "AMBIGUOUS", "NOVEL", "NOT_MEASURED"]


class Evidence(Frozen):
    kind: EvidenceKind
    description: str
    source: str
    path: str | None = None
    line: int | None = None
    end_line: int | None = None
    paths: tuple[str, ...] | None = None
    scope: str | None = None
    policy_ref: str | None = None


class Claim(Frozen):
    """The part of a finding that the model writes."""

    claim_key: str
    control_or_asset: str
    evidence: Evidence
    stakeholder_frame: str
    middle_fields: dict[str, str]
    required_proof: str
    recommended_action: str
    remediation_key: str
    remediation_effect: Effect
    severity: str
    decision_impact: Impact
    evidence_strength: Strength
    inference_status: Literal["DIRECTLY_SUPPORTED", "CONDITIONAL", "ASSUMPTION_DEPENDENT", "REQUIRES_DOMAIN_VALIDATION"]
    urgency: Literal["PRE_SHIP", "PLANNED", "MONITOR"]
    confidence_evidence_exists: Confidence
    confidence_interpretation_correct: Confidence
    confidence_consequence_material: Confidence


class LensFinding(Claim):
    """A claim that passed validation. Code sets every field here, whatever the model wrote."""

    finding_id: str
    lens: str
    classification: Literal["INVESTIGATE"] = "INVESTIGATE"
    evidence_key: str
    excerpt: str = ""
    """The cited lines, cut from the bundle: rows of `NUMBER SIGN TEXT`. Empty for an absence."""
    evidence_cluster_id: str | None = None
    novelty_vs_tech_review: Novelty = "NOT_MEASURED"
    novelty_vs_generic_adversarial: Novelty = "NOT_MEASURED"
    contradiction: bool = False
    validation_errors: tuple[str, ...] = ()
    needs_specialist: bool = False
    identity: str = ""
    """The same in every run, wherever its lines move. See `domain.identity`."""
    code_digest: str = ""
    """What a decision on this finding is bound to."""
    decision: AppliedDecision | None = None
    gating: bool = False
    """It makes the review fail: its lens is mandatory, its policy escalates it, and no decision clears it."""


class Cluster(Frozen):
    """Findings of several lenses on the same evidence. That is a shared subject, never confirmation."""

    cluster_id: str
    evidence_key: str
    finding_ids: tuple[str, ...]
    lenses: tuple[str, ...]
    tags: tuple[str, ...]
    converges: bool


class Contradiction(Frozen):
    control_or_asset: str
    finding_ids: tuple[str, str]
    effects: tuple[Effect, Effect]


class SharedPrimitive(Frozen):
    primitive: str
    rationale: str
    finding_ids: tuple[str, ...]


class Constraint(Frozen):
    constraint: str
    finding_ids: tuple[str, ...]


class Tension(Frozen):
    tension: str
    decision: str
    finding_ids: tuple[str, ...]


class Step(Frozen):
    order: int
    action: str
    finding_ids: tuple[str, ...]


class OpenDecision(Frozen):
    decision: str
    finding_ids: tuple[str, ...]


class Synthesis(Frozen):
    shared_primitives: tuple[SharedPrimitive, ...]
    reinforcing_constraints: tuple[Constraint, ...]
    tensions: tuple[Tension, ...]
    sequencing: tuple[Step, ...]
    decisions_required: tuple[OpenDecision, ...]
