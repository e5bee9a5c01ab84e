"""The headline: the outcome in a sentence, with the notes that a reader must not miss."""

from lensgate.domain.defects import Defect
from lensgate.domain.gaps import GapReason
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.stakeholder.plan import Bypass
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.gate import Gate
from lensgate.reports.content.blocks import Headline
from lensgate.reports.content.contract import dissenters, unmet_criteria
from lensgate.reports.content.findings import (
    blocking_defects,
    cleared_defects,
    describe_history,
    is_cleared,
    standing_defects,
)
from lensgate.reports.content.words import clip, count, place, sentence, series

NOTHING = "nothing to review"
_UNVOTED_SHOWN = 5


def headline(result: ReviewResult) -> Headline:
    notes = _notes(result)
    if result.outcome == "fail":
        return Headline("FAIL", "bad", _why_failed(result), notes)
    if result.outcome == "error":
        cause = "No model call was answered" if result.meta.calls else "An error stopped the review"
        return Headline("ERROR", "bad", f"{cause}, so the change was not reviewed.", notes)
    if result.outcome == "incomplete":
        blocks = ", and that blocks the change" if result.exit_code else ""
        return Headline("INCOMPLETE", "warn", f"Part of the review is missing{blocks}.", notes)
    if result.meta.nothing_to_review:
        return Headline(NOTHING, "quiet", why_nothing(len(result.meta.coverage)), notes)
    return Headline("PASS", "warn" if critical_defects(result) else "good", _why_passed(result), notes)


def lens_findings(result: ReviewResult) -> tuple[LensFinding, ...]:
    return result.stakeholder.findings if result.stakeholder else ()


def all_findings(result: ReviewResult) -> list[Finding | LensFinding]:
    return [*result.kept, *lens_findings(result)]


def critical_defects(result: ReviewResult) -> list[Defect]:
    return [defect for defect in standing_defects(result) if any(each.severity == "critical" for each in defect)]


def count_standing(result: ReviewResult) -> int:
    """Count the entries of either panel that no decision has cleared."""
    return len(standing_defects(result)) + sum(not is_cleared(finding) for finding in lens_findings(result))


def why_nothing(files: int) -> str:
    return "Every changed file is excluded or binary." if files else "The change is empty."


def describe_bypass(bypass: Bypass) -> str:
    reason = clip(bypass.reason, 400)
    rules = f" (required by {series(bypass.rules)})" if bypass.rules else ""
    return sentence(f"Mandatory review by {series(bypass.lenses)}{rules} was bypassed. Reason: {reason}")


def _why_failed(result: ReviewResult) -> str:
    causes = []
    technical = len(blocking_defects(result))
    lenses = [finding.lens for finding in lens_findings(result) if finding.gating]
    if technical:
        causes.append(count(technical, "finding"))
    if lenses:
        causes.append(f"{count(len(lenses), 'mandatory-lens finding')} ({series(sorted(set(lenses)))})")
    if result.contract and result.contract.passed is False:
        if result.meta.nothing_to_review and not causes:
            return f"There is {NOTHING}, so the contract is not met."
        causes.append("an unmet contract")
    return f"Blocked by {series(causes)}." if causes else "The change is blocked."


def _why_passed(result: ReviewResult) -> str:
    critical = len(critical_defects(result))
    others = count_standing(result) - critical
    cleared = len(cleared_defects(result)) + sum(map(is_cleared, lens_findings(result)))
    parts = [count(critical, "critical finding")] if critical else []
    if others:
        parts.append(f"{count(others, 'other' if critical else 'finding')} to consider")
    if cleared:
        parts.append(f"{count(cleared, 'finding')} cleared by a decision")
    if critical:
        said = f"Nothing blocks this change, but it has {series(parts)}. {_how_to_block(result)}"
    else:
        said = f"Nothing blocks this change: {series(parts)}." if parts else "Nothing blocks this change."
    if result.contract and (unmet := len(unmet_criteria(result.contract))):
        criteria = "1 criterion" if unmet == 1 else f"{unmet} criteria"
        return f"{said} The contract passed by majority, over {criteria} marked as unmet."
    return said + (" The contract is met." if result.contract else "")


def _how_to_block(result: ReviewResult) -> str:
    """Name the flag only if it would have failed this review. It does not lower the confidence that a gate needs."""
    gates = {name: Gate.of(run).at("critical") for name, run in result.meta.profiles.items()}
    findings = (each for defect in critical_defects(result) for each in defect)
    if any(each.profile in gates and gates[each.profile].blocks(each.votes) for each in findings):
        return "`--block-at critical` would block it."
    return "It has too few keep votes to block."


def _notes(result: ReviewResult) -> list[str]:
    notes = list(filter(None, [describe_history(result)]))
    if result.outcome == "fail" and result.meta.incomplete:
        notes.append("The review is also incomplete, so there may be more to find.")
    if result.outcome == "incomplete" and result.exit_code == 0:
        notes += [_why_not_blocking(result), *_unvoted(result)]
        if critical := len(critical_defects(result)):
            notes.append(f"The change has {count(critical, 'critical finding')}. {_how_to_block(result)}")
    if result.contract and result.contract.passed is None:
        notes.append("The contract is undecided.")
    if result.contract and result.contract.passed is not False and (against := dissenters(result.contract)):
        notes.append(f"Dissent on the contract from {series([judge.lens for judge in against])}.")
    if result.stakeholder and result.stakeholder.bypass:
        notes.append(describe_bypass(result.stakeholder.bypass))
    return notes


def _why_not_blocking(result: ReviewResult) -> str:
    if any(gap.gating for gap in result.meta.incomplete):
        return f"It does not block, because `--allow-{result.meta.tolerance}` lifts the gaps that would."
    return "It does not block, because every gap is in an advisory part of the review."


def _unvoted(result: ReviewResult) -> list[str]:
    """Name the findings that could have blocked the change, had their votes not failed."""
    ids = {gap.finding for gap in result.meta.incomplete if gap.gating and gap.reason is GapReason.VOTE_FAILED}
    lifted = [finding for finding in (*result.unreviewed, *result.kept) if finding.id in ids]
    named = (f"{place(each.file, each.line)} ({each.category}): {clip(each.summary, 160)}" for each in lifted)
    notes = [sentence(f"Let through without a full vote: {name}") for name in named][:_UNVOTED_SHOWN]
    if more := lifted[_UNVOTED_SHOWN:]:
        notes.append(f"The same goes for {series([place(each.file, each.line) for each in more], limit=50)}.")
    return notes
