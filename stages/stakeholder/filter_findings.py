"""Filtering what one lens proposed: validation, thresholds, merging, the cap and the gate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

from lensgate.domain.stakeholder.bundle import Shown
from lensgate.domain.stakeholder.findings import Impact, LensFinding, Strength
from lensgate.domain.stakeholder.lens import Escalation, StakeholderLens
from lensgate.domain.stakeholder.plan import Selection
from lensgate.domain.stakeholder.validation import Rejected, to_finding

MAX_FINDINGS = 5

_IMPACTS: tuple[Impact, ...] = get_args(Impact)
_STRENGTHS: tuple[Strength, ...] = get_args(Strength)
_STRONG_ENOUGH = {"STRONG_ONLY": _STRENGTHS[:1], "STRONG_OR_MODERATE": _STRENGTHS[:2], "ANY": _STRENGTHS}
_MATERIAL_ENOUGH = {"BLOCKING_ONLY": _IMPACTS[:1], "MATERIAL_OR_BLOCKING": _IMPACTS[:2], "ANY": _IMPACTS}
_GATES: dict[Escalation, tuple[Impact, ...]] = {
    "ADVISORY": (),
    "ADVISORY_PLUS_MATERIAL": ("BLOCKING",),
    "REQUIRES_DOMAIN_VALIDATION": ("BLOCKING",),
    "MATERIAL": ("BLOCKING", "MATERIAL"),
    "BLOCKING": _IMPACTS,
}


@dataclass(frozen=True)
class FilteredFindings:
    findings: tuple[LensFinding, ...] = ()
    below_threshold: int = 0
    rejections: tuple[str, ...] = ()
    """One for each rejected finding."""


def thresholds(lens: StakeholderLens) -> tuple[tuple[Impact, ...], tuple[Strength, ...]]:
    return _MATERIAL_ENOUGH[lens.materiality_threshold], _STRONG_ENOUGH[lens.evidence_threshold]


def rank(finding: LensFinding) -> tuple[int, int, str]:
    return _IMPACTS.index(finding.decision_impact), _STRENGTHS.index(finding.evidence_strength), finding.finding_id


def filter_findings(proposed: Sequence[object], lens: StakeholderLens, shown: Shown) -> FilteredFindings:
    """Keep the findings of one reply that are valid and meet the lens's thresholds."""
    valid, rejections = [], []
    for raw in proposed:
        try:
            valid.append(to_finding(raw, lens, shown))
        except Rejected as rejected:
            rejections.append("; ".join(rejected.args))
    impacts, strengths = thresholds(lens)
    kept = tuple(each for each in valid if each.decision_impact in impacts and each.evidence_strength in strengths)
    return FilteredFindings(kept, len(valid) - len(kept), tuple(sorted(rejections)))


def shortlist(findings: Iterable[LensFinding], selection: Selection) -> tuple[list[LensFinding], list[LensFinding]]:
    """Merge, rank and gate a lens's findings from all its bundles. Return the first five, and the rest."""
    merged: dict[str, LensFinding] = {}
    # The text breaks ties, so that the survivor of a merge does not depend on the order of arrival.
    for finding in sorted(findings, key=lambda each: (rank(each), each.model_dump_json())):
        merged.setdefault(finding.finding_id, finding)
    ranked = [_escalated(finding, selection) for finding in merged.values()]
    return ranked[:MAX_FINDINGS], ranked[MAX_FINDINGS:]


def _escalated(finding: LensFinding, selection: Selection) -> LensFinding:
    policy = selection.lens.escalation_policy
    gating = selection.mandatory and finding.decision_impact in _GATES[policy]
    needs_specialist = "REQUIRES_DOMAIN_VALIDATION" in (policy, finding.inference_status)
    return finding.model_copy(update={"gating": gating, "needs_specialist": needs_specialist})
