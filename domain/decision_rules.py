"""Match people's decisions to findings, and work out whether each still applies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from lensgate.domain.base import digest
from lensgate.domain.decisions import AppliedDecision, Decision, Standing
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.profile import SEVERITIES

F = TypeVar("F", Finding, LensFinding)

_IMPACTS = ("advisory", "material", "blocking")
_LONGEST_CLAIM = 1000


class DecisionScope(NamedTuple):
    """The parts of a `code_digest`, such as `9f2c…-41d0…-material-gating`.

    The digest includes the finding's impact, so a decision lapses if the impact rises.
    """

    code: str
    impact: str = "advisory"
    gating: bool = False
    """Whether the finding gates before any decision is applied."""
    region: str = ""
    """All the code that holds or encloses the finding, whichever line it cites. A digest from 0.1.0 has none."""

    @classmethod
    def of(cls, finding: Finding | LensFinding, code: str, region: str = "") -> "DecisionScope":
        if isinstance(finding, LensFinding):
            return cls(code, finding.decision_impact.lower(), finding.gating, region)
        return cls(code, "blocking" if finding.gating else "advisory", finding.gating, region)

    @classmethod
    def read(cls, code_digest: str) -> "DecisionScope":
        code, *rest = code_digest.split("-")
        impact = next((each for each in _IMPACTS if each in rest), "advisory")
        return cls(code, impact, "gating" in rest, rest[0] if rest and rest[0] not in (*_IMPACTS, "gating") else "")

    def __str__(self) -> str:
        return "-".join([self.code, *filter(None, [self.region, self.impact, "gating" if self.gating else ""])])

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


def claim_of(of: Finding | Decision) -> str:
    """Return a digest of a claim's wording, which is equal for a finding and a decision on it."""
    if isinstance(of, Decision) and of.claim_digest:
        return of.claim_digest
    text = of.summary if isinstance(of, Finding) else of.claim
    return digest(" ".join(text[:_LONGEST_CLAIM].split()), length=16)


def is_graver(finding: Finding, than: Finding | Decision) -> bool:
    """Compare severities. As at the gate, none counts as critical."""
    return SEVERITIES.index(finding.severity or "critical") < SEVERITIES.index(than.severity or "critical")


def with_claim(decision: Decision, finding: Finding | LensFinding) -> Decision:
    """Add what a technical finding claims. A stakeholder finding's text is never shown to a voter."""
    if isinstance(finding, LensFinding):
        return decision
    claim = {"file": finding.file, "claim": finding.summary[:_LONGEST_CLAIM].strip(), "severity": finding.severity}
    return decision.model_copy(update=claim)


def decisions_by_claim(
    decisions: Iterable[Decision], findings: Iterable[Finding | LensFinding]
) -> dict[tuple[str, str], Decision]:
    """Return the latest decision on each claim, by the claim's digest and its region.

    An accept comment or a decision from 0.1.0 has no claim, and takes that of the finding whose code it matches.
    """
    present, latest = {key_and_code(each): each for each in findings}, {}
    for decision in sorted(decisions, key=lambda each: each.decided_at.timestamp()):
        region, claimed = DecisionScope.read(decision.code_digest).region, decision
        finding = present.get(key_and_code(decision))
        if finding and not (decision.claim or _clears_another_claim(decision, finding)):
            region, claimed = region or DecisionScope.read(finding.code_digest).region, with_claim(decision, finding)
        if claimed.claim and region:
            latest[claim_of(claimed), region] = claimed
    return latest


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
    """Attach to each finding the latest decision on its code or on a claim that it repeats, or else on older code."""
    present = {key_and_code(finding) for finding in findings}
    own: dict[tuple[str, str], list[Decision]] = defaultdict(list)
    older: dict[str, list[Decision]] = defaultdict(list)
    given: list[Decision] = list(decisions)
    given = [*_assign_wildcard_accepts(findings, given), *given]
    for decision in sorted(given, key=lambda each: each.decided_at.timestamp()):
        about = key_and_code(decision)
        (own[about] if about in present else older[about[0]]).append(decision)
    by_claim = decisions_by_claim(given, findings)
    decided = []
    for finding in findings:
        about = key_and_code(finding)
        # An identical line elsewhere is another finding, with another identity.
        earlier = [each for each in older[about[0]] if each.identity in ("", finding.identity)]
        on_code = [each for each in own[about] if not _clears_another_claim(each, finding)]
        exact = [_applied(each, _standing(each, finding, today)) for each in (on_code or earlier)[-1:]]
        repeated = _on_repeated_claims(finding, by_claim, today)
        is_own = bool(exact) and exact[0].standing != "code_changed"
        decided.append(_with_decision(finding, next(iter(exact if is_own else repeated or exact), None)))
    return decided


def _clears_another_claim(decision: Decision, finding: Finding | LensFinding) -> bool:
    """Whether it clears a claim that the finding neither makes nor repeats. A fingerprint holds no claim."""
    if (
        isinstance(finding, LensFinding)
        or not (decision.claim or decision.claim_digest)
        or decision.decision == "fix_now"
    ):
        return False
    return claim_of(decision) not in (claim_of(finding), *finding.repeats)


def _on_repeated_claims(
    finding: Finding | LensFinding, by_claim: Mapping[tuple[str, str], Decision], today: date
) -> list[AppliedDecision]:
    """Return the decisions on the claims that the finding may repeat, if each has one. Any that fails comes first."""
    if isinstance(finding, LensFinding):
        return []
    region = DecisionScope.read(finding.code_digest).region
    found = [by_claim[claim, region] for claim in finding.repeats if (claim, region) in by_claim]
    applied = (_applied(each, _standing_on_same_code(each, finding, today)) for each in found)
    return sorted(applied, key=lambda each: each.clears) if len(found) == len(finding.repeats) else []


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


def _applied(decision: Decision, standing: Standing) -> AppliedDecision:
    return AppliedDecision.model_validate(dict(decision) | {"standing": standing})


def _with_decision(finding: F, decision: AppliedDecision | None) -> F:
    gating = finding.gating or DecisionScope.read(finding.code_digest).gating
    return finding.model_copy(update={"decision": decision, "gating": gating and not (decision and decision.clears)})


def _standing(decision: Decision, finding: Finding | LensFinding, today: date) -> Standing:
    then, now = DecisionScope.read(decision.code_digest), DecisionScope.read(finding.code_digest)
    if not now.code or then.code != now.code or (then.region and now.region and then.region != now.region):
        return "code_changed"
    return _standing_on_same_code(decision, finding, today)


def _standing_on_same_code(decision: Decision, finding: Finding | LensFinding, today: date) -> Standing:
    then, now = DecisionScope.read(decision.code_digest), DecisionScope.read(finding.code_digest)
    if not then.covers(now) or (isinstance(finding, Finding) and is_graver(finding, decision)):
        return "more_severe"
    return "expired" if decision.until and decision.until < today else "in_force"
