"""Tell whether another review found the same thing. A finding is novel only if that review is fully labelled."""

from collections.abc import Sequence

from lensgate.domain.base import Frozen
from lensgate.domain.stakeholder.findings import LensFinding, Novelty
from lensgate.domain.stakeholder.result import StakeholderResult
from lensgate.domain.stakeholder.validation import cited_lines
from lensgate.domain.voting.findings import Finding


class BaselineFinding(Frozen):
    claim_key: str | None = None
    control_or_asset: str | None = None
    evidence_key: str | None = None
    path: str | None = None
    line: int | None = None


class Baseline(Frozen):
    findings: tuple[BaselineFinding, ...] = ()
    complete: bool = False
    """An evaluation declares that every finding of that review is here, labelled."""


def with_novelty(
    result: StakeholderResult, kept: Sequence[Finding], baseline: Baseline | None = None
) -> StakeholderResult:
    """Set each finding's novelty against the `kept` technical findings and an evaluation's adversarial `baseline`."""
    technical = Baseline(findings=tuple(BaselineFinding(path=each.file, line=each.line) for each in kept))
    findings = []
    for finding in result.findings:
        tech, generic = novelty(finding, technical), novelty(finding, baseline or Baseline())
        update = {"novelty_vs_tech_review": tech, "novelty_vs_generic_adversarial": generic}
        findings.append(finding.model_copy(update=update))
    return result.model_copy(update={"findings": tuple(findings)})


def novelty(finding: LensFinding, baseline: Baseline) -> Novelty:
    same_evidence = [other for other in baseline.findings if _same_evidence(finding, other)]
    same_claim = any(other.claim_key == finding.claim_key for other in baseline.findings)
    if same_claim or any(other.control_or_asset == finding.control_or_asset for other in same_evidence):
        return "OVERLAPS_BASELINE"
    if any(not (other.claim_key and other.control_or_asset) for other in same_evidence):
        return "AMBIGUOUS"
    return "NOVEL" if baseline.complete else "NOT_MEASURED"


def _same_evidence(finding: LensFinding, other: BaselineFinding) -> bool:
    evidence = finding.evidence
    cited = other.line is not None and other.path == evidence.path and other.line in cited_lines(evidence)
    return cited or other.evidence_key == finding.evidence_key
