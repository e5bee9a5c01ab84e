"""Turn reviews into scored findings, and cases into rates. A case that is not yet measured counts in none."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from lensgate.domain.backtest.result import CaseResult, FindingVerdict, ReviewCost, RuleScore, ScoredFinding, VoteEffect
from lensgate.domain.calls import Failure, FailureKind
from lensgate.domain.evaluation.rates import Rate, rate_of
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.profile import SEVERITIES, Profile, Severity

_HALVED = (FailureKind.TOO_LARGE, FailureKind.TRUNCATED)


class Rule(NamedTuple):
    """A way to act on findings. Each is a row of the report, and all are applied to the same votes."""

    title: str
    accepts: Callable[[ScoredFinding], bool]
    gate: bool = False

    def met(self, case: CaseResult) -> bool:
        return any(map(self.accepts, case.counted)) or (self.gate and case.stopped_by_gap)


def _block_at_rule(severity: Severity) -> Rule:
    return Rule(f"Blocked with block_at: {severity}", lambda finding: severity in finding.would_block_at, gate=True)


PANEL_RULES = {
    "proposed": Rule("Proposed by the finder", lambda _: True),
    "found": Rule("Kept by the votes", lambda finding: finding.verdict == "kept"),
    **{f"at_{severity}": _block_at_rule(severity) for severity in reversed(SEVERITIES)},
    "blocked": Rule("Blocked as configured", lambda finding: finding.blocks, gate=True),
}
PLAIN_RULES = {"found": Rule("Listed by the plain review", lambda _: True)}


def failures_of(result: ReviewResult) -> list[Failure]:
    """Return the failures of a review's calls, except those that it worked around by halving a request."""
    in_gaps = {kind for gap in result.meta.incomplete for kind in gap.failures}
    failures = (call.failure for call in result.meta.calls if call.failure)
    return [failure for failure in failures if failure.kind not in _HALVED or failure.kind in in_gaps]


def findings_of(result: ReviewResult, profiles: Sequence[Profile]) -> list[ScoredFinding]:
    gates = {profile.id: Gate.of(profile) for profile in profiles}
    piles: dict[FindingVerdict, Sequence[Finding]] = {
        "kept": result.kept,
        "discarded": result.discarded,
        "unreviewed": result.unreviewed,
    }
    return [
        ScoredFinding(
            **finding.model_dump(include=set(ScoredFinding.model_fields)),
            verdict=verdict,
            blocks=finding.gating,
            would_block_at=tuple(each for each in SEVERITIES if gates[finding.profile].at(each).blocks(finding.votes)),
        )
        for verdict, findings in piles.items()
        for finding in findings
    ]


def with_catches(
    findings: Sequence[ScoredFinding], judged: Iterable[ScoredFinding], overrule: Mapping[str, bool]
) -> list[ScoredFinding]:
    """Mark the findings that the judge chose as catches, except where a person overrules it."""
    chosen, marked = list(judged), []
    for finding in findings:
        catch = overrule.get(finding.id, finding in chosen)
        marked.append(finding.model_copy(update={"catch": catch, "overruled": catch != (finding in chosen)}))
    return marked


def scores(cases: Sequence[CaseResult], rules: Mapping[str, Rule]) -> dict[str, RuleScore]:
    bugs, controls = _measured(cases)
    return {
        name: RuleScore(title=rule.title, bugs=rate_of(map(rule.met, bugs)), controls=rate_of(map(rule.met, controls)))
        for name, rule in rules.items()
    }


def splits(cases: Sequence[CaseResult], rules: Mapping[str, Rule]) -> dict[str, dict[str, Rate]]:
    """Return each rule's rate for the bugs of each severity, visibility and kind of evidence that the cases have."""
    bugs, _ = _measured(cases)
    groups = {f"severity: {each}": [bug for bug in bugs if bug.severity == each] for each in SEVERITIES}
    for outside in (False, True):
        groups[f"outside_diff: {str(outside).lower()}"] = [bug for bug in bugs if bug.outside_diff is outside]
    for evidence in ("named", "revert", "blame"):
        groups[f"evidence: {evidence}"] = [bug for bug in bugs if bug.evidence == evidence]
    return {
        group: {name: rate_of(map(rule.met, members)) for name, rule in rules.items()}
        for group, members in groups.items()
        if members
    }


def vote_effect(cases: Sequence[CaseResult]) -> VoteEffect:
    def discarded(among: Sequence[CaseResult], catch: bool | None) -> Rate:
        return rate_of(each.verdict == "discarded" for case in among for each in case.findings if each.catch is catch)

    bugs, controls = _measured(cases)
    return VoteEffect(
        catches=discarded(bugs, True), other_findings=discarded(bugs, False), control_findings=discarded(controls, None)
    )


def review_cost(cases: Sequence[CaseResult]) -> ReviewCost | None:
    if not (usages := [case.usage for case in cases if not case.failures]):
        return None
    costs = [usage.cost_estimate_usd for usage in usages if usage.cost_estimate_usd is not None]
    return ReviewCost(
        calls=round(fmean(usage.calls for usage in usages), 1),
        input_tokens=round(fmean(usage.input_tokens for usage in usages)),
        output_tokens=round(fmean(usage.output_tokens for usage in usages)),
        cost_estimate_usd=round(fmean(costs), 6) if len(costs) == len(usages) else None,
    )


def _measured(cases: Sequence[CaseResult]) -> tuple[list[CaseResult], list[CaseResult]]:
    """Return the measured bugs and the measured controls."""
    measured = [case for case in cases if not case.failures]
    return [case for case in measured if case.fix], [case for case in measured if not case.fix]
