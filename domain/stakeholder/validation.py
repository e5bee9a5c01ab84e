"""Validate a finding against its lens and what the lens was shown. Error messages never quote the model."""

import json
import re
from collections.abc import Iterator

from pydantic import ValidationError

from lensgate.domain.base import digest
from lensgate.domain.stakeholder.bundle import Shown
from lensgate.domain.stakeholder.findings import Claim, Evidence, LensFinding
from lensgate.domain.stakeholder.lens import StakeholderLens

_KEBAB = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_MAX_KEY = 120
_EXCERPT_ROWS = 20
_EXCERPT_WIDTH = 400


class Rejected(Exception):
    """Raised for an invalid finding, with its faults as arguments."""


def evidence_key(evidence: Evidence) -> str:
    """Return a key for the place that the evidence cites, whatever its wording, or "" if it cites none."""
    path, line, end = evidence.path, evidence.line, evidence.end_line
    scope, policy = (" ".join((text or "").split()) for text in (evidence.scope, evidence.policy_ref))
    match evidence.kind:
        case "file_line":
            place = f"{path}:{line}" if path and line is not None else ""
        case "file_range":
            place = f"{path}:{line}-{end}" if path and line is not None and end is not None else ""
        case "cross_file":
            place = "|".join(filter(None, [*sorted(set(evidence.paths or ())), scope]))
        case "policy_mismatch":
            place = policy or scope or path or ""
        case _:
            place = scope or path or ""
    return place and f"{evidence.kind}:{place}"


def to_finding(raw: object, lens: StakeholderLens, shown: Shown) -> LensFinding:
    """Validate a claim, or raise `Rejected`. What the model wrote for fields that code sets is dropped."""
    try:
        claim = Claim.model_validate_json(json.dumps(raw), strict=True)
    except ValidationError as error:
        # Past the first step a location can be a key of the model's own making.
        places = {fault["loc"][: 2 if fault["loc"][:1] == ("evidence",) else 1] for fault in error.errors()}
        names = sorted(".".join(map(str, place)) or "the finding" for place in places)
        raise Rejected(f"missing or of the wrong type or value: {', '.join(names)}") from None
    if faults := [*_lens_faults(claim, lens), *_citation_faults(claim.evidence, shown)]:
        raise Rejected(*faults)
    key = evidence_key(claim.evidence)
    fields = dict(claim)
    fields["middle_fields"] = {name: claim.middle_fields[name] for name in lens.middle_fields}
    return LensFinding(
        **fields,
        finding_id=f"{lens.lens}:{claim.claim_key}:{digest(key, length=8)}",
        lens=lens.lens,
        evidence_key=key,
        excerpt=_excerpt(claim.evidence, shown),
    )


def cited_lines(evidence: Evidence) -> range:
    if evidence.line is None:
        return range(0)
    return range(evidence.line, (evidence.line if evidence.end_line is None else evidence.end_line) + 1)


def _lens_faults(claim: Claim, lens: StakeholderLens) -> Iterator[str]:
    if claim.severity not in lens.severity:
        yield "severity is not one of the lens's"
    if claim.evidence.kind not in lens.allowed_evidence_kinds:
        yield f"the lens does not take {claim.evidence.kind} evidence"
    if claim.middle_fields.keys() != set(lens.middle_fields):
        yield "middle_fields are not exactly the lens's"
    for name in ("claim_key", "control_or_asset", "remediation_key"):
        if len(key := getattr(claim, name)) > _MAX_KEY or not _KEBAB.fullmatch(key):
            yield f"{name} is not a short lower-case kebab-case key"
    for name in ("stakeholder_frame", "required_proof", "recommended_action"):
        if not getattr(claim, name).strip():
            yield f"{name} is blank"
    if not claim.evidence.description.strip():
        yield "evidence.description is blank"


def _citation_faults(evidence: Evidence, shown: Shown) -> Iterator[str]:
    if not evidence_key(evidence):
        yield f"{evidence.kind} evidence lacks the place or scope that it needs"
    if any(path and path not in shown for path in (evidence.path, *(evidence.paths or ()))):
        yield "it cites a path that the lens was not shown"
    elif evidence.line is not None:
        lines, seen = cited_lines(evidence), shown.get(evidence.path or "", {})
        if not lines:
            yield "end_line comes before line"
        elif any(line not in seen for line in lines):
            yield "it cites a line that the lens was not shown"


def _excerpt(evidence: Evidence, shown: Shown) -> str:
    rows = [row for line in cited_lines(evidence) for row in shown[evidence.path or ""][line]]
    return "\n".join(row if len(row) <= _EXCERPT_WIDTH else row[:_EXCERPT_WIDTH] + "…" for row in rows[:_EXCERPT_ROWS])
