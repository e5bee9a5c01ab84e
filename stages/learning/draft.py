"""Asking a model for rules, and checking each rule's citations against what the model was shown."""

from collections.abc import Sequence
from typing import NamedTuple

from lensgate.domain.base import Frozen
from lensgate.domain.calls import Call, ModelEndpoint, Request, UnusableReply
from lensgate.domain.code_format import format_path
from lensgate.domain.learning import FalseAlarm, Rule, occurrences
from lensgate.domain.masking import mask
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.stages.pipeline import LEARN
from lensgate.stages.prompting import fence, fenced, system_prompt

MOST_SOURCES = 200
MOST_RULES = 10
LONGEST_RULE = 300
_LONGEST_TEXT = 600
_SHORTEST_QUOTE = 8
_REPLY_TOKENS = 8000


class Checked(NamedTuple):
    rules: list[Rule]
    refused: list[str]


class _Citation(Frozen):
    source: int
    quote: str


class _Proposal(Frozen):
    citations: tuple[_Citation, ...]
    text: str


class _Reply(Frozen):
    rules: tuple[_Proposal, ...]


def fitting(alarms: Sequence[FalseAlarm], guidelines: str, at_least: int, endpoint: ModelEndpoint) -> list[FalseAlarm]:
    """Return as many of the first alarms as one request has room for."""
    shown = list(alarms[:MOST_SOURCES])
    while shown and draft_call(shown, guidelines, at_least, endpoint).request.room(endpoint) < 0:
        shown.pop()
    return shown


def draft_call(alarms: Sequence[FalseAlarm], guidelines: str, at_least: int, endpoint: ModelEndpoint) -> Call[Checked]:
    def parse(text: str) -> Checked:
        checked = _check(parse_reply(text, _Reply, stricter=lambda _: True).rules, alarms, at_least)  # Nothing gates.
        if checked.refused and not checked.rules:
            raise UnusableReply(" ".join(checked.refused))
        return checked

    values = {"at_least": str(at_least), "longest": str(LONGEST_RULE), "most": str(MOST_RULES)}
    listed = "\n\n".join(_listed(number, alarm) for number, alarm in enumerate(alarms, 1))
    request = Request(
        schema_name="rules",
        json_schema=closed_schema(_Reply),
        system=system_prompt("learning/draft.md", values),
        blocks=(*fenced("guidelines", guidelines), fence("false-alarms", listed)),
        max_tokens=endpoint.reply_tokens(_REPLY_TOKENS),
    )
    return Call(LEARN.name, LEARN, endpoint, request, parse)


def _listed(number: int, alarm: FalseAlarm) -> str:
    how = f"{alarm.how} {alarm.times} times" if alarm.times > 1 else alarm.how
    about = ", ".join(filter(None, [how, format_path(alarm.file), alarm.category and _shown(alarm.category)]))
    reason = f"\nReason: {_shown(alarm.reason)}" if _shown(alarm.reason) else ""
    return f"{number}. {about}\nClaim: {_shown(alarm.claim)}{reason}"


def _shown(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_TEXT]


def _check(proposals: Sequence[_Proposal], alarms: Sequence[FalseAlarm], at_least: int) -> Checked:
    rules: dict[str, Rule] = {}
    refused = []
    for number, proposal in enumerate(proposals, 1):
        text = mask(" ".join(proposal.text.split()))
        problem = next(filter(None, (_citation_problem(each, alarms) for each in proposal.citations)), None)
        cited = [] if problem else [alarms[at - 1] for at in sorted({each.source for each in proposal.citations})]
        if problem := problem or _rule_problem(text, cited, at_least, len(rules)):
            refused.append(f"Rule {number} {problem}.")
        else:
            rules.setdefault(text, Rule(text=text, sources=tuple(cited)))
    return Checked(list(rules.values()), refused)


def _citation_problem(citation: _Citation, alarms: Sequence[FalseAlarm]) -> str | None:
    if not 1 <= citation.source <= len(alarms):
        return f"cites source {citation.source}, and they are numbered from 1 to {len(alarms)}"
    alarm, quote = alarms[citation.source - 1], _shown(citation.quote).casefold()
    original = (_shown(alarm.reason) or _shown(alarm.claim)).casefold()
    if quote not in original:
        return f"quotes words that are not in the {'reason' if alarm.reason else 'claim'} of source {citation.source}"
    return (
        f"quotes too little of source {citation.source}" if len(quote) < min(_SHORTEST_QUOTE, len(original)) else None
    )


def _rule_problem(text: str, cited: Sequence[FalseAlarm], at_least: int, accepted: int) -> str | None:
    if occurrences(cited) < at_least:
        return f"needs {at_least} false alarms behind it, and cites {occurrences(cited)}"
    if not 0 < len(text) <= LONGEST_RULE:
        return f"has {len(text)} characters, and may have 1 to {LONGEST_RULE}"
    return f"is beyond the first {MOST_RULES}" if accepted >= MOST_RULES else None
