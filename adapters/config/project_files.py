"""The schemas of the other files in `.lensgate/`."""

from datetime import UTC, date, datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from lensgate.adapters.config.fields import (
    ConfigSection,
    Many,
    Name,
    Names,
    Pattern,
    Prose,
    Table,
    Text,
    Versioned,
    any_case,
)
from lensgate.domain.decisions import Disposition
from lensgate.domain.stakeholder.lens import Escalation, EvidenceKind, Skill, TodoTarget
from lensgate.domain.voting.profile import Severity

Panel = Literal["voting", "stakeholder", "contract"]
Status = Literal["READY", "DRAFT", "DEFERRED"]
OnMissing = Literal["INSUFFICIENT_EVIDENCE"]
EvidenceThreshold = Literal["STRONG_ONLY", "STRONG_OR_MODERATE", "ANY"]
MaterialityThreshold = Literal["BLOCKING_ONLY", "MATERIAL_OR_BLOCKING", "ANY"]
Skills = Many[Annotated[Skill, any_case(Skill)]]


class RuleSection(ConfigSection):
    """Lenses that must run when a change touches certain files."""

    surface_globs: Annotated[Many[Pattern], Field(min_length=1)]
    lenses: Annotated[Names, Field(min_length=1)] = Field(description="READY stakeholder lenses.")


class LensPolicyFile(Versioned):
    """lensgate's lens-policy.yaml."""

    todo_target: Annotated[TodoTarget, any_case(TodoTarget)] | None = Field(default=None, description="Where tasks go.")
    mandatory_lenses: Table[RuleSection] = Field(default={}, description="Rules, by a name of your choice.")


class ArtifactSection(ConfigSection):
    """A document that a lens needs: one of `path` and `text`."""

    path: Text | None = Field(default=None, description="From the repository's root.")
    text: Prose | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.path is None) == (self.text is None):
            raise ValueError("An artifact needs exactly one of `path` and `text`.", "Write {path: docs/FILE.md}.")
        return self


def _joined(value: object) -> object:
    return ", ".join(value) if isinstance(value, list) and all(isinstance(item, str) for item in value) else value


Fact = Annotated[Prose, BeforeValidator(_joined, json_schema_input_type=str | list[str])]


class ProductContextFile(Versioned):
    """lensgate's product-context.yaml: facts that the code does not show."""

    target_customer: Fact = ""
    business_model: Fact = ""
    product_claim: Fact = ""
    regulatory_posture: Fact = ""
    data_classification: Fact = ""
    deployment_model: Fact = ""
    incentive_structure: Fact = ""
    competitive_context: Fact = ""
    artifacts: Table[ArtifactSection] = Field(default={}, description="Documents, by the name that a lens asks for.")


def _with_zone(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _not_a_count(value: object) -> object:
    # pydantic would read 20270101 as seconds since 1970.
    return f"number {value}" if str(value).replace(".", "").isdigit() else value


class DecisionSection(ConfigSection):
    """A decision on one finding."""

    finding: Text = Field(description="A technical finding's fingerprint, or a stakeholder finding's id.")
    identity: Prose = Field("", description="Tells the finding from identical lines elsewhere, for `--revoke`.")
    decision: Annotated[Disposition, any_case(Disposition)]
    reason: Prose = ""
    code_digest: Prose = Field(description="The code that the decision was made on.")
    decided_by: Prose = ""
    decided_at: Annotated[datetime, BeforeValidator(_not_a_count), AfterValidator(_with_zone)]
    until: Annotated[date, BeforeValidator(_not_a_count)] | None = None
    file: Prose = ""
    claim: Prose = Field("", description="The finding's summary, which voters compare later findings with.")
    severity: Annotated[Severity, any_case(Severity)] | None = Field(None, description="The gravest that it clears.")


class DecisionsFile(Versioned):
    """lensgate's decisions.yaml, which `lensgate decide --share` writes."""

    decisions: Many[DecisionSection] = []


class LensHeader(Versioned):
    """The frontmatter of a voting or contract lens."""

    lens: Name = Field(description="The file's name, without `.md`.")
    panel: Annotated[Panel, any_case(Panel)]
    summary: Prose = ""


class TriggersSection(ConfigSection):
    """When the lens is recommended."""

    path_globs: Many[Pattern] = []
    semantic_triggers: Many[Text] = Field(default=[], description="pr_label=…, file_metadata=… or user_declared=….")


class StakeholderHeader(Versioned):
    """The frontmatter of a stakeholder lens."""

    lens: Name = Field(description="The file's name, without `.md`.")
    panel: Annotated[Panel, any_case(Panel)] = "stakeholder"
    cli_aliases: Names = []
    status: Annotated[Status, any_case(Status)]
    summary: Text
    ranking: Text
    scope_disclaimer: Text
    safety_directive: Text | None = None
    primary_skill: Annotated[Skills, Field(min_length=1)]
    supported_skills: Skills = []
    severity: Annotated[Names, Field(min_length=1)]
    middle_fields: Names
    required_artifacts: Names = []
    optional_artifacts: Names = []
    required_context: Names = []
    optional_context: Names = []
    allowed_evidence_kinds: Annotated[Many[Annotated[EvidenceKind, any_case(EvidenceKind)]], Field(min_length=1)]
    on_missing_required_evidence: Annotated[OnMissing, any_case(OnMissing)] = "INSUFFICIENT_EVIDENCE"
    invocation_triggers: TriggersSection = Field(default_factory=TriggersSection)
    code_hints: Many[Text] = Field(default=[], description="Words that help to find surrounding code for the bundle.")
    evidence_threshold: Annotated[EvidenceThreshold, any_case(EvidenceThreshold)]
    materiality_threshold: Annotated[MaterialityThreshold, any_case(MaterialityThreshold)]
    escalation_policy: Annotated[Escalation, any_case(Escalation)]
    autofix_policy: Annotated[Text, AfterValidator(str.lower)] = "ask_always"
