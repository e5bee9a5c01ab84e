"""Whether a person's decision still bears on a finding."""

from collections.abc import Iterable
from datetime import date
from typing import Literal, TypeVar

from lensgate.domain.decisions import AppliedDecision, Decision
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding

F = TypeVar("F", Finding, LensFinding)


def key_of(finding: Finding | LensFinding) -> str:
    """What a decision names its finding by."""
    return finding.fingerprint if isinstance(finding, Finding) else finding.finding_id


def subject(key: str) -> str:
    """A stakeholder finding's id ends in a hash of line numbers, which moving the code changes. The rest holds."""
    return key.rpartition(":")[0] or key


def with_decision(finding: F, decisions: Iterable[Decision], today: date) -> F:
    """The latest decision on this very code applies. Failing that, the latest on older code is shown."""
    wanted = subject(key_of(finding))
    latest = max(
        (decision for decision in decisions if subject(decision.finding) == wanted),
        key=lambda decision: (decision.code_digest == finding.code_digest, decision.decided_at.timestamp()),
        default=None,
    )
    if latest is None:
        return finding
    standing: Literal["in_force", "code_changed", "expired"] = "in_force"
    if latest.code_digest != finding.code_digest:
        standing = "code_changed"
    elif latest.until is not None and latest.until < today:
        standing = "expired"
    applied = AppliedDecision(**dict(latest), standing=standing)
    return finding.model_copy(update={"decision": applied, "gating": finding.gating and not applied.clears})
