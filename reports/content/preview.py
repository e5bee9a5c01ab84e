"""The content of a dry run's report."""

from lensgate.domain.preview import PlannedCall, PlannedLens, Preview
from lensgate.reports.content.blocks import Headline, Item, Note, ReportOutline, Section, Tone, View, facts, listed
from lensgate.reports.content.headline import NOTHING, describe_bypass, why_nothing
from lensgate.reports.content.run import coverage_section, describe_coverage, notices_section, profile_rows
from lensgate.reports.content.steps import question_items
from lensgate.reports.content.words import count, describe_origin, money, sentence, series

_ON_TOP = "Votes, safety checks and synthesis depend on what is found, and come on top."


def outline_preview(preview: Preview) -> ReportOutline:
    view = View(explain=True, limit=20)
    calls = listed([_call(call) for call in sorted(preview.calls, key=lambda call: call.fits)], view)
    totals = facts(
        ("Change", describe_origin(preview.origin)),
        ("Files", describe_coverage(preview.coverage)),
        *profile_rows(preview.profiles),
        ("House rules", ", ".join(preview.house_rules)),
        ("Input", f"about {count(preview.input_tokens, 'token')}" if calls else ""),
        ("Cost", _cost(preview) if calls else ""),
    )
    sections = [
        Section("steps", "Missing evidence", listed(question_items(preview.questions), view)),
        Section("run", "Plan", [totals, *([Note(_ON_TOP, "quiet")] if calls else [])]),
        Section("lenses", "Stakeholder lenses", listed([_lens(lens) for lens in preview.lenses], view)),
        Section("calls", "Planned calls", calls),
        coverage_section(preview.coverage, view)._replace(title="Coverage, if every call succeeds"),
        notices_section(preview.notices, view),
    ]
    return ReportOutline(_headline(preview), [section for section in sections if section.blocks])


def _headline(preview: Preview) -> Headline:
    notes = [describe_bypass(preview.bypass)] if preview.bypass else []
    if preview.nothing_to_review:
        return Headline(NOTHING, "quiet", f"{why_nothing(len(preview.coverage))} This was a dry run.", notes)
    if too_large := sum(not call.fits for call in preview.calls):
        notes.append(f"{count(too_large, 'request')} would be too large, and leave a gap.")
    if unread := sum(row.status == "unreviewed" for row in preview.coverage):
        notes.append(f"{count(unread, 'file')} would go unread, and leave a gap.")
    if lacking := [lens.lens for lens in preview.lenses if lens.missing]:
        notes.append(f"{series(lacking)} would lack required evidence, and leave a gap.")
    if stuck := [lens.lens for lens in preview.lenses if lens.problem and not lens.missing]:
        notes.append(f"{series(stuck)} could not run, and would leave a gap.")
    if any(lens.mandatory and (lens.problem or lens.missing) for lens in preview.lenses):
        notes.append("A mandatory lens with no result blocks the review.")
    if preview.limit_warning:
        notes.append(f"{preview.limit_warning} Some may be stopped, and leave a gap.")
    cached = sum(call.cached for call in preview.calls)
    planned = count(len(preview.calls), "call") + " planned" + (f", {cached:,} already cached" if cached else "")
    return Headline("DRY RUN", "warn" if notes else "quiet", f"{planned}. No model was called.", notes)


def _cost(preview: Preview) -> str:
    if all(call.cached for call in preview.calls):
        return "nothing: the cache answers every planned call"
    if preview.input_cost_usd is None or preview.max_cost_usd is None:
        unpriced = dict.fromkeys(call.model for call in preview.calls if call.max_cost_usd is None and not call.cached)
        return "unknown" + (f": no price for {series(list(unpriced))}" if unpriced else "")
    least, most = money(preview.input_cost_usd), money(preview.max_cost_usd)
    return f"about {least} for input, and {most} with the longest replies"


def _lens(lens: PlannedLens) -> Item:
    isolation = "tool-free" if lens.isolation == "tool-free" else "isolation not enforced"
    details = [sentence(f"Selected: {'; '.join(lens.reasons)}")] if lens.reasons else []
    if lens.missing:
        details.append(f"Lacks {series(lens.missing)}, so it would not run.")
    elif lens.problem:
        details.append(lens.problem)
    label = "mandatory" if lens.mandatory else "optional"
    tone: Tone = "warn" if lens.missing or lens.problem else "quiet"
    return Item(f"{lens.lens} ({lens.model}, {isolation})", label, tone, details=details)


def _call(call: PlannedCall) -> Item:
    about = f"{call.model}, about {call.input_tokens:,} tokens in, at most {call.max_output_tokens:,} out"
    if not call.fits:
        return Item(about, "too large", "bad", call.name)
    return Item(about, "cached" if call.cached else "", "good", call.name)
