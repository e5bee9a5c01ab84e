"""Identify a finding across runs."""

from collections import Counter
from collections.abc import Callable, Sequence

from lensgate.domain.base import digest
from lensgate.domain.decision_rules import key_of, stable_key
from lensgate.domain.decisions import Decision
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding


def identities(
    findings: Sequence[Finding | LensFinding], place: Callable[[Finding | LensFinding], Sequence[str]]
) -> list[str]:
    """Return each finding's identity: a digest of its subject, its `place` (file and enclosing names) and its order."""
    earlier: Counter[tuple[str, ...]] = Counter()
    found = [""] * len(findings)
    for at, finding in sorted(enumerate(findings), key=lambda pair: _position(pair[1])):
        parts = (stable_key(key_of(finding)), *place(finding))
        found[at] = digest(*parts, str(earlier[parts]), length=32)
        earlier[parts] += 1
    return found


def identity_of(of: Finding | LensFinding | Decision) -> str:
    """Return the identity, or else the subject: accept comments and hand-written decisions have no identity."""
    return of.identity or stable_key(of.finding if isinstance(of, Decision) else key_of(of))


def _position(finding: Finding | LensFinding) -> tuple[int, str]:
    if isinstance(finding, Finding):
        return finding.line, finding.id
    return finding.evidence.line or 0, finding.finding_id
