"""What makes a finding the same finding in another run. Whether a decision on it still holds is in `clearing`."""

from collections import Counter
from collections.abc import Callable, Sequence

from lensgate.domain.base import digest
from lensgate.domain.clearing import key_of, subject
from lensgate.domain.decisions import Decision
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding


def identities(
    findings: Sequence[Finding | LensFinding], place: Callable[[Finding | LensFinding], Sequence[str]]
) -> list[str]:
    """`place` gives a finding's file and enclosing names. Those that share a subject and a place go by their order."""
    earlier: Counter[tuple[str, ...]] = Counter()
    found = [""] * len(findings)
    for at, finding in sorted(enumerate(findings), key=lambda pair: _position(pair[1])):
        parts = (subject(key_of(finding)), *place(finding))
        found[at] = digest(*parts, str(earlier[parts]), length=32)
        earlier[parts] += 1
    return found


def identity_of(of: Finding | LensFinding | Decision) -> str:
    """An accept comment or a shared entry written by hand has none, and is known by its subject alone."""
    return of.identity or subject(of.finding if isinstance(of, Decision) else key_of(of))


def _position(finding: Finding | LensFinding) -> tuple[int, str]:
    if isinstance(finding, Finding):
        return finding.line, finding.id
    return finding.evidence.line or 0, finding.finding_id
