"""The "What to do" section, most pressing step first."""

import shlex
from collections.abc import Iterator, Sequence

from lensgate.domain.calls import FailureKind
from lensgate.domain.gaps import Gap, GapReason
from lensgate.domain.relay import how_to_answer
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.plan import Question
from lensgate.domain.stakeholder.result import StakeholderResult
from lensgate.reports.content.blocks import Item, Items, Section, View
from lensgate.reports.content.findings import blocking_defects, finding_place
from lensgate.reports.content.headline import lens_findings
from lensgate.reports.content.words import count, sentence, series

_REMEDIES = {
    GapReason.REQUEST_TOO_LARGE: "Split the change, or use a model with a larger context.",
    GapReason.EVIDENCE_OMITTED: "Split the change, or use a model with a larger context.",
    GapReason.FINDINGS_CAPPED: "Vote on the rest with `lensgate retry --max-findings N`.",
    GapReason.RECORD_LOST: "Have someone with write access, other than the author, look through the earlier reviews "
    "and then comment `/lensgate accept record REASON`.",
    GapReason.CONTENT_WITHHELD: "Make each withheld file readable as its gap says, or add it to `exclude`.",
    GapReason.OUTSIDE_PATHS: "Select a profile that reads each file, widen its `paths`, or add the file to `exclude`.",
    GapReason.CHECKS_NOT_RUN: "If you trust this code to run, review again with `--run-checks`.",
}


def steps_section(result: ReviewResult, view: View) -> Section:
    steps = [*_fix_steps(result, view), *_gap_steps(result, view), *_decision_steps(result, view)]
    return Section("steps", "What to do", [Items(steps, numbered=True)] if steps else [])


def question_items(questions: Sequence[Question]) -> list[Item]:
    return [
        Item(
            f"Supply `{question.item}`, which {series(question.lenses)} cannot work without.",
            details=[" ".join(sentence(part) for part in (question.missing, question.why, question.how))],
        )
        for question in questions
    ]


def _fix_steps(result: ReviewResult, view: View) -> Iterator[Item]:
    if gating := [finding_place(defect[0]) for defect in blocking_defects(result)]:
        places, more = view.truncate(list(dict.fromkeys(gating)))
        yield Item(f"Fix {count(len(gating), 'blocking finding')}.", names=places, more_names=more)
    if lenses := [finding.lens for finding in lens_findings(result) if finding.gating]:
        yield Item(
            f"Investigate {count(len(lenses), 'blocking finding')} from {series(sorted(set(lenses)))}, "
            "then fix or decide.",
            command="" if view.on_request else f"lensgate triage {shlex.quote(result.run_id)}",
        )
    if (contract := result.contract) and contract.passed is False:
        yield Item("Meet the contract.", details=[sentence(reason) for reason in contract.reasons])


def _gap_steps(result: ReviewResult, view: View) -> Iterator[Item]:
    gaps = result.meta.incomplete
    if awaited := sum(gap.reason is GapReason.ANSWER_AWAITED for gap in gaps):
        yield Item(how_to_answer(awaited))
    elif result.retryable:
        failures = {kind for gap in gaps for kind in gap.failures}
        first = {
            FailureKind.PERMANENT: "First check the key and the model's name: `lensgate doctor` tries both.",
            FailureKind.LIMIT: "A limit stopped calls. Raise it with --max-tokens, --max-cost-usd or --deadline-s.",
        }
        yield Item(
            "Run the check again."
            if view.on_request
            else "Ask again for what is missing. Answers already given are kept.",
            details=[advice for kind, advice in first.items() if kind in failures],
            command="" if view.on_request else f"lensgate retry {shlex.quote(result.run_id)}",
        )
    yield from map(Item, dict.fromkeys(_REMEDIES[gap.reason] for gap in gaps if _has_remedy(gap)))
    if result.stakeholder:
        yield from _lens_steps(result.stakeholder)


def _lens_steps(panel: StakeholderResult) -> Iterator[Item]:
    yield from question_items(panel.questions)
    asked = {question.item for question in panel.questions}
    for lens in panel.lenses:
        covered = lens.missing_required and asked.issuperset(lens.missing_required)
        if lens.status == "LENS_AGENT_UNAVAILABLE":
            yield Item(f"Give {lens.lens} a model that it can use, and review again.")
        elif lens.what_would_make_actionable and not covered:
            yield Item(f"Give {lens.lens} more to go on.", details=[lens.what_would_make_actionable])


def _has_remedy(gap: Gap) -> bool:
    """Return whether the gap has a remedy. Only the voting panel's limit on findings can be raised, not a lens's."""
    return gap.reason in _REMEDIES and not (gap.reason is GapReason.FINDINGS_CAPPED and gap.profile is None)


def _decision_steps(result: ReviewResult, view: View) -> Iterator[Item]:
    ids = [[finding.id for finding in defect] for defect in blocking_defects(result)]
    if view.stakeholder:
        ids += [[finding.finding_id] for finding in lens_findings(result) if finding.gating]
    if ids and not view.on_request:
        which = shlex.join(ids[0]) if len(ids) == 1 else "ID"
        yield Item(
            "If a finding is wrong, dismiss it. That holds until its code changes.",
            command=f'lensgate decide {which} dismiss --reason "…"',
        )
