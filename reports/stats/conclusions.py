"""The questions that the statistics lead with, answered in words for the terminal and the HTML page."""

from collections.abc import Sequence
from typing import NamedTuple

from lensgate.domain.statistics import MIN_PAIRED, MIN_SAMPLE, Conclusions, Contribution, VerdictChange
from lensgate.reports.content.words import count, place
from lensgate.reports.stats.tables import Table, dollars, fixes_table, percent

_WOULD = {"blocking": "block", "advisory": "be advisory", "discarded": "be discarded"}


class Point(NamedTuple):
    text: str
    details: Sequence[str] = ()
    subject: str = ""
    """The lens that the text is about."""


class Answer(NamedTuple):
    question: str
    points: list[Point]
    note: str = ""
    table: Table | None = None


def answers(found: Conclusions) -> list[Answer]:
    return [_fixes(found), _cost(found), _lenses(found.lenses)]


def _fixes(found: Conclusions) -> Answer:
    question, total = "Were findings fixed before the merge?", found.fixes
    if isinstance(total.fixed_rate, str):
        so_far = f"{total.fixed} of {total.kept} so far" if total.kept else "no kept finding has been followed yet"
        text = f"Too little data: {so_far}, and a rate needs {MIN_SAMPLE}."
    else:
        share = f"{total.fixed:,} of {total.kept:,} kept findings ({percent(total.fixed_rate)})"
        text = f"{share} {'was' if total.fixed == 1 else 'were'} fixed before the merge."
    notes = ["A finding is fixed when the panel says so in a later review of its branch or request."]
    if total.open:
        notes.append("An open one was still there at its last review: it awaits a fix, or was merged or abandoned.")
    if found.untracked_findings:
        left_out = count(found.untracked_findings, "kept finding")
        notes.append(f"Not counted: {left_out} from reviews that record no fixes, such as older ones or a diff's.")
    return Answer(question, [Point(text)], " ".join(notes), fixes_table(found) if total.kept else None)


def _cost(found: Conclusions) -> Answer:
    fixed, spent = count(found.fixes.fixed, "fix", "fixes"), dollars(found.tracked_cost_usd)
    if found.cost_per_fix_usd == "not reported":
        text = "Unknown: none of the calls has a known price."
    elif isinstance(found.cost_per_fix_usd, str):
        so_far = f"{fixed} for {spent} so far" if found.fixes.kept else "no fix is on record"
        text = f"Too little data: {so_far}, and a mean needs {MIN_SAMPLE}."
    else:
        text = f"{dollars(found.cost_per_fix_usd)} each: {fixed} for {spent}."
    note = "The voting panel's cost in all reviews that follow findings, even those that found none."
    return Answer("What did a fixed finding cost?", [Point(text)], note if found.fixes.kept else "")


def _lenses(lenses: Sequence[Contribution]) -> Answer:
    question = "What does each voting lens change?"
    if not any(lens.verdicts for lens in lenses):
        points = [Point("Too little data: no vote on record says what the other lenses would have decided.")]
        return Answer(question, points)
    note = (
        "The other lenses' votes, counted again without it. A change is not always for the worse. "
        "The `votes` view lists them all, by `verdict` and `verdict_without`."
    )
    return Answer(question, [_lens(each) for each in lenses], note)


def _lens(lens: Contribution) -> Point:
    changed = f"{lens.changed:,} of {count(lens.verdicts, 'verdict')}"
    if isinstance(lens.changed_rate, str):
        effect = f"Too little data: {changed} would change without it, and a rate needs {MIN_PAIRED}."
    elif lens.changed:
        effect = f"Without it, {changed} ({percent(lens.changed_rate)}) would change."
    else:
        effect = f"Without it, none of {lens.verdicts:,} verdicts would change."
    each = "" if isinstance(lens.mean_cost_usd, str) else f", or {dollars(lens.mean_cost_usd)} a review"
    cost = "Its cost is not reported." if isinstance(lens.cost_usd, str) else f"It cost {dollars(lens.cost_usd)}{each}."
    return Point(f"{effect} {cost}", [_change(each) for each in lens.changes], f"{lens.profile}/{lens.lens}")


def _change(change: VerdictChange) -> str:
    named = [f"{each.id} at {place(each.file, each.line)}" if each.file else each.id for each in change.latest]
    more = f" and {change.findings - len(named):,} more" if change.findings > len(named) else ""
    found = count(change.findings, f"{change.verdict} finding")
    return f"{found} would {_WOULD[change.verdict_without]}: {', '.join(dict.fromkeys(named))}{more}"
