"""Whether a person's decision still bears on a finding."""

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
    """What a `code_digest` holds, as in `9f2c…-material-gating`.

    The gravity travels with the digest, so every endpoint that copies a digest into a decision also limits it.
    """

    code: str
    impact: str = "advisory"
    gating: bool = False
    """Before any decision."""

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
        """What was dismissed in a batch, or with no reason, must not clear a finding that has come to block."""
        return _IMPACTS.index(self.impact) >= _IMPACTS.index(now.impact) and self.blocks >= now.blocks


def key_of(finding: Finding | LensFinding) -> str:
    """What a decision names its finding by."""
    return finding.fingerprint if isinstance(finding, Finding) else finding.finding_id


def subject(key: str) -> str:
    """A stakeholder finding's id ends in a hash of line numbers, which moving the code changes. The rest holds."""
    return key.rpartition(":")[0] or key


def target(of: Finding | LensFinding | Decision) -> tuple[str, str]:
    """Equal for a finding and the decisions on its present code. Findings that share a subject differ in the code."""
    return subject(of.finding if isinstance(of, Decision) else key_of(of)), DecisionScope.read(of.code_digest).code


def any_wording(lens: str, alias: str) -> str:
    """What an accept names in place of a finding's id, to hold whatever claim key the lens gives it next."""
    return f"{lens}:*:{alias}"


def blocking_findings_by_code(findings: Iterable[Finding | LensFinding]) -> dict[tuple[str, str], list[LensFinding]]:
    """The stakeholder findings that gate before any decision, by lens and code, gravest first."""
    groups = defaultdict(list)
    of_lenses = (each for each in findings if isinstance(each, LensFinding))
    for finding in sorted(of_lenses, key=lambda each: (-_impact_rank(each), each.finding_id)):
        if (stamp := DecisionScope.read(finding.code_digest)).gating:
            groups[finding.lens, stamp.code].append(finding)
    return groups


def with_decisions(findings: Sequence[F], decisions: Iterable[Decision], today: date) -> list[F]:
    """The latest decision on a finding's own code applies. Failing that, the latest on its older code is shown."""
    present = {target(finding) for finding in findings}
    own: dict[tuple[str, str], list[Decision]] = defaultdict(list)
    older: dict[str, list[Decision]] = defaultdict(list)
    given: list[Decision] = list(decisions)
    for decision in sorted([*_reworded(findings, given), *given], key=lambda each: each.decided_at.timestamp()):
        about = target(decision)
        (own[about] if about in present else older[about[0]]).append(decision)
    return [_applied(each, own[target(each)] or _about(each, older[target(each)[0]]), today) for each in findings]


def _about(finding: Finding | LensFinding, of_its_subject: Iterable[Decision]) -> list[Decision]:
    """An identical line elsewhere is another finding. A decision with no identity may be about either."""
    return [each for each in of_its_subject if each.identity in ("", finding.identity)]


def _reworded(findings: Sequence[F], decisions: Iterable[Decision]) -> Iterator[Decision]:
    """Accepts for any wording, dealt one to a finding. If they are too few, none is: any finding may be the new one."""
    accepts: dict[tuple[str, str], list[Decision]] = defaultdict(list)
    for each in sorted(decisions, key=lambda each: -_impact_rank(each)):
        if each.source == "forge":
            accepts[target(each)].append(each)
    for (lens, code), group in blocking_findings_by_code(findings).items():
        offered = accepts[subject(any_wording(lens, "")), code]
        if len(group) <= len(offered):
            for finding, accept in zip(group, offered, strict=False):
                yield accept.model_copy(update={"finding": finding.finding_id})


def _impact_rank(of: LensFinding | Decision) -> int:
    return _IMPACTS.index(DecisionScope.read(of.code_digest).impact)


def _applied(finding: F, decisions: Sequence[Decision], today: date) -> F:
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
