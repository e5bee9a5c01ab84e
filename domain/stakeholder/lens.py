"""A stakeholder lens, and the project's policy and context that go with it."""

from typing import Literal

from lensgate.domain.base import Frozen

EvidenceKind = Literal[
    "file_line",
    "file_range",
    "cross_file",
    "policy_mismatch",
    "missing_artifact",
    "missing_control",
    "missing_record",
    "unmeasured_claim",
]
Escalation = Literal["ADVISORY", "ADVISORY_PLUS_MATERIAL", "REQUIRES_DOMAIN_VALIDATION", "MATERIAL", "BLOCKING"]
Skill = Literal["review", "plan"]
TodoTarget = Literal["todos_md", "plan_file", "pr_checklist", "issue"]

CONTEXT_FIELDS = (
    "target_customer",
    "business_model",
    "product_claim",
    "regulatory_posture",
    "data_classification",
    "deployment_model",
    "incentive_structure",
    "competitive_context",
)


class Triggers(Frozen):
    path_globs: tuple[str, ...] = ()
    semantic_triggers: tuple[str, ...] = ()
    """Each is `pr_label=…`, `file_metadata=…` or `user_declared=…`."""


class StakeholderLens(Frozen):
    lens: str
    cli_aliases: tuple[str, ...] = ()
    status: Literal["READY", "DRAFT", "DEFERRED"]
    summary: str
    ranking: str
    scope_disclaimer: str
    safety_directive: str | None = None
    primary_skill: tuple[Skill, ...]
    supported_skills: tuple[Skill, ...] = ()
    severity: tuple[str, ...]
    middle_fields: tuple[str, ...]
    required_artifacts: tuple[str, ...] = ()
    optional_artifacts: tuple[str, ...] = ()
    required_context: tuple[str, ...] = ()
    optional_context: tuple[str, ...] = ()
    allowed_evidence_kinds: tuple[EvidenceKind, ...]
    on_missing_required_evidence: Literal["INSUFFICIENT_EVIDENCE"] = "INSUFFICIENT_EVIDENCE"
    invocation_triggers: Triggers = Triggers()
    code_hints: tuple[str, ...] = ()
    """Words that name the controls this lens looks for, so that their definitions reach its bundle."""
    evidence_threshold: Literal["STRONG_ONLY", "STRONG_OR_MODERATE", "ANY"]
    materiality_threshold: Literal["BLOCKING_ONLY", "MATERIAL_OR_BLOCKING", "ANY"]
    escalation_policy: Escalation
    autofix_policy: str = "ask_always"
    prompt: str
    """The text between the lens file's markers."""
    version: str
    """A digest of the lens's file."""


class MandatoryRule(Frozen):
    surface_globs: tuple[str, ...]
    lenses: tuple[str, ...]
    """Names, never aliases."""


class LensPolicy(Frozen):
    todo_target: TodoTarget | None = None
    mandatory_lenses: dict[str, MandatoryRule] = {}


class Artifact(Frozen):
    """A document named in the product context, already read and masked."""

    text: str
    path: str | None = None
    """None when the text was written inline. A file that does not exist has a path and no text."""


class ProductContext(Frozen):
    fields: dict[str, str] = {}
    artifacts: dict[str, Artifact] = {}
