"""A draft of rules, as lines for guidelines.md and as notes for the person who weighs them."""

from collections import Counter
from collections.abc import Sequence

from lensgate.domain.learned_rules import MARKER
from lensgate.domain.learning import Draft, FalseAlarm, Rule
from lensgate.domain.preview import PlannedCall
from lensgate.reports.content.words import clip, count, money, place, series
from lensgate.reports.safe import one_line
from lensgate.reports.safe_markdown import code_span, inline


def guideline(rule: Rule) -> str:
    """Return the rule as one list item. Its citation holds the marker, and its text cannot start another item."""
    cited = "; ".join(f"{inline(each.id)} in {code_span(each.file)}, {_how(each)}" for each in rule.sources)
    return f"- {inline(rule.text)} ({MARKER} {cited})"


def evidence(alarms: Sequence[FalseAlarm]) -> str:
    lines = []
    for each in alarms:
        run = f", run {each.run_id}" if each.run_id else ""
        lines.append(f"    {each.id}  {place(each.file, each.line)}, {_how(each)} on {each.at:%Y-%m-%d}{run}")
        lines += [f"      Claim:  {clip(each.claim, 300)}", f"      Reason: {clip(each.reason, 300) or 'none given'}"]
    if all(each.how == "voted down" for each in alarms):
        lines.append("    Only the panel rejected these. No person has judged them.")
    return "\n".join(map(one_line, lines))


def conclusion(draft: Draft, at_least: int) -> str:
    kinds = series([f"{number:,} {how}" for how, number in Counter(each.how for each in draft.sources).items()])
    read = count(len(draft.sources), "false alarm") + (f" ({kinds})" if kinds else "")
    if draft.call is None:
        return (
            f"There is too little history: {read} that no rule cites yet, and a rule needs {at_least}.\n"
            "Record them with `lensgate decide ID dismiss --reason TEXT` or `lensgate feedback ID --validity refuted`."
        )
    if draft.status == "dry_run":
        return f"Dry run: nothing was sent. One call to {draft.call.model} would read {read}.\n{_estimate(draft.call)}"
    if draft.status == "awaited":
        return f"No rules yet: the relay's request about {read} awaits its answer."
    usd = draft.usage.cost_estimate_usd if draft.usage else None
    by = f"{draft.call.model}, " + ("from the cache" if draft.call.cached else money(usd) if usd else "cost unknown")
    if not draft.rules:
        return f"No rule was drafted: the model found no repeated cause in {read}. Model: {by}."
    return (
        f"Drafted {count(len(draft.rules), 'rule')} from {read}. Model: {by}.\n"
        "Nothing has changed. Add those that you agree with to .lensgate/guidelines.md, and commit it.\n"
        f"Keep each rule's ({MARKER} …) citation: it withholds the rule from stakeholder lenses."
    )


def _how(alarm: FalseAlarm) -> str:
    return f"{alarm.how} {alarm.times} times" if alarm.times > 1 else alarm.how


def _estimate(call: PlannedCall) -> str:
    size = f"It has about {call.input_tokens:,} tokens"
    if call.cached:
        return f"{size}, and the cache has its answer."
    if call.input_cost_usd is None or call.max_cost_usd is None:
        return f"{size}. The model has no known price."
    return f"{size}, and would cost {money(call.input_cost_usd)} to {money(call.max_cost_usd)}."
