"""Match people's decisions to findings, and work out whether each still applies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from lensgate.domain.decisions import AppliedDecision, Decision, Standing
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding

F = TypeVar("F", Finding, LensFinding)

_IMPACTS = ("advisory", "material", "blocking")


class DecisionScope(NamedTuple):
    """The parts of a `code_digest`, such as `9f2c…-material-gating`.

    The digest includes the finding's impact, so a decision lapses if the impact rises.
    """

    code: str
    impact: str = "advisory"
    gating: bool = False
    """Whether the finding gates before any decision is applied."""

    @classmethod
    def of(cls, finding: Finding | LensFinding, code: str) -> "DecisionScope":
        if isinstance(finding, LensFinding):
            return cls(code, finding.decision_impact.lower(), finding.gating)
        return cls(code, "blocking" if finding.gating else "advisory", finding.gating)

    @classmethod
    def read(cls, code_digest: str) -> "DecisionScope":
        code, *rest = code_digest.split("-")
        return cls(code, next((each for each in _IMPACTS if each in rest), "advisory"), "gating" in rest)

    def __str__(self) -> str:
        return f"{self.code}-{self.impact}" + ("-gating" if self.gating else "")

    @property
    def blocks(self) -> bool:
        return self.gating or self.impact == "blocking"

    def covers(self, now: "DecisionScope") -> bool:
        """Whether the finding is no more severe now. A casual dismissal must not clear one that has come to block."""
        return _IMPACTS.index(self.impact) >= _IMPACTS.index(now.impact) and self.blocks >= now.blocks


def key_of(finding: Finding | LensFinding) -> str:
    """Return the key by which a decision refers to this finding."""
    return finding.fingerprint if isinstance(finding, Finding) else finding.finding_id


def stable_key(key: str) -> str:
    """Strip the hash of line numbers from a stakeholder finding's id, since moving the code changes it."""
    return key.rpartition(":")[0] or key


def key_and_code(of: Finding | LensFinding | Decision) -> tuple[str, str]:
    """Return (subject, code), which is equal for a finding and the decisions on its current code."""
    return stable_key(of.finding if isinstance(of, Decision) else key_of(of)), DecisionScope.read(of.code_digest).code


def wildcard_id(lens: str, alias: str) -> str:
    """Return the wildcard id that lets an accept hold whatever claim key the lens uses next."""
    return f"{lens}:*:{alias}"


def blocking_findings_by_code(findings: Iterable[Finding | LensFinding]) -> dict[tuple[str, str], list[LensFinding]]:
    """Group the stakeholder findings that gate before any decision by lens and code, most severe first."""
    groups = defaultdict(list)
    of_lenses = (each for each in findings if isinstance(each, LensFinding))
    for finding in sorted(of_lenses, key=lambda each: (-_impact_rank(each), each.finding_id)):
        if (scope := DecisionScope.read(finding.code_digest)).gating:
            groups[finding.lens, scope.code].append(finding)
    return groups


def with_decisions(findings: Sequence[F], decisions: Iterable[Decision], today: date) -> list[F]:
    """Attach to each finding the latest decision on its current code, or else the latest on its older code."""
    present = {key_and_code(finding) for finding in findings}
    own: dict[tuple[str, str], list[Decision]] = defaultdict(list)
    older: dict[str, list[Decision]] = defaultdict(list)
    given: list[Decision] = list(decisions)
    given = [*_assign_wildcard_accepts(findings, given), *given]
    for decision in sorted(given, key=lambda each: each.decided_at.timestamp()):
        about = key_and_code(decision)
        (own[about] if about in present else older[about[0]]).append(decision)
    decided = []
    for finding in findings:
        about = key_and_code(finding)
        # An identical line elsewhere is another finding, with another identity.
        earlier = [each for each in older[about[0]] if each.identity in ("", finding.identity)]
        decided.append(_with_latest_decision(finding, own[about] or earlier, today))
    return decided


def _assign_wildcard_accepts(findings: Sequence[F], decisions: Iterable[Decision]) -> Iterator[Decision]:
    """Assign wildcard accepts, one to a finding. If there are too few, assign none: any finding may be the new one."""
    accepts: dict[tuple[str, str], list[Decision]] = defaultdict(list)
    for each in sorted(decisions, key=lambda each: -_impact_rank(each)):
        if each.source == "forge":
            accepts[key_and_code(each)].append(each)
    for (lens, code), group in blocking_findings_by_code(findings).items():
        offered = accepts[stable_key(wildcard_id(lens, "")), code]
        if len(group) <= len(offered):
            for finding, accept in zip(group, offered, strict=False):
                yield accept.model_copy(update={"finding": finding.finding_id})


def _impact_rank(of: LensFinding | Decision) -> int:
    return _IMPACTS.index(DecisionScope.read(of.code_digest).impact)


def _with_latest_decision(finding: F, decisions: Sequence[Decision], today: date) -> F:
    now = DecisionScope.read(finding.code_digest)
    gating = finding.gating or now.gating
    if not decisions:
        return finding.model_copy(update={"decision": None, "gating": gating})
    latest = decisions[-1]
    applied = AppliedDecision.model_validate(dict(latest) | {"standing": _standing(latest, now, today)})
    return finding.model_copy(update={"decision": applied, "gating": gating and not applied.clears})


def _standing(decision: Decision, now: DecisionScope, today: date) -> Standing:
    then = DecisionScope.read(decision.code_digest)
    if not now.code or then.code != now.code:
        return "code_changed"
    if not then.covers(now):
        return "more_severe"
    return "expired" if decision.until and decision.until < today else "in_force"
