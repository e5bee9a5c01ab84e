"""The text of the comments that are posted on a pull request."""

from collections.abc import Sequence

from lensgate.domain.defects import Defect, defects
from lensgate.domain.forge.markers import Alias, State, aliases, below_marker
from lensgate.domain.forge.record import pack_finding
from lensgate.domain.forge.request import Span
from lensgate.domain.forge.threads import Thread, marker_for
from lensgate.domain.options import RunOptions
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.findings import finding_place
from lensgate.reports.content.headline import all_findings
from lensgate.reports.markdown import finding_comment, summary
from lensgate.reports.safe_markdown import code_span, inline
from lensgate.reports.suggestions import suggestion, without_suggestions

_CLOSING_TEXTS = {
    "fixed": "**Fixed:** the panel found this fixed at {}.",
    "gone": "**Outdated:** as of {}, this code is no longer part of the change.",
}
_HOW_TO_ACCEPT = (
    "Wrong, or worth the risk? Someone with write access, other than the author, can comment "
    "`/lensgate accept {} REASON` on this request."
)
_HOW_TO_READ = (
    "What they say is not posted. Before accepting one, read it in a clone: "
    "`lensgate review --pr {} --post-stakeholder --summary review.md` posts nothing, and writes the findings "
    "with these ids to that file."
)
_ROOM_FOR_LIST = 8_000


def open_comment(finding: Finding, options: RunOptions, span: Span | None = None) -> str:
    text = finding_comment(finding, reasoning=options.post_reasoning, suggestion=suggestion(finding, span))
    advice = f"\n<sub>{_HOW_TO_ACCEPT.format(finding.id)}</sub>" if finding.gating else ""
    return marker_for(finding).model_copy(update={"record": pack_finding(finding)}).above(text + advice)


def closed_comment(thread: Thread, state: State, head: str) -> str:
    was = f"<details><summary>The finding</summary>\n\n{without_suggestions(below_marker(thread.part))}\n\n</details>"
    marker = thread.marker.model_copy(update={"state": state, "record": ""})
    return marker.above(f"{_CLOSING_TEXTS[state].format(head[:12])}\n\n{was}")


def summary_comment(result: ReviewResult, options: RunOptions, limit: int, unplaced: Sequence[Finding] = ()) -> str:
    """Return the summary comment. It is public, so stakeholder findings and reasoning appear only if asked for."""
    blocked = any(each.gating for each in all_findings(result))
    advice = _HOW_TO_ACCEPT.format("ID") if blocked and result.meta.origin.request else ""
    tail = "".join(f"\n{part}\n" for part in (_unplaced_list(unplaced), _lens_ids(result, options), advice) if part)
    shown = {"stakeholder": options.post_stakeholder, "reasoning": options.post_reasoning}
    return summary(result, **shown, limit=limit - len(tail)) + tail


def _unplaced_list(findings: Sequence[Finding]) -> str:
    return _bounded_list("Not shown on their lines", list(map(_unplaced_row, defects(findings))))


def _unplaced_row(defect: Defect) -> str:
    severity = f"**{defect[0].severity}** · " if defect[0].severity else ""
    claims = " · ".join(f"{inline(each.summary[:300])} ({code_span(each.id)})" for each in defect)
    return f"{severity}{code_span(finding_place(defect[0]))} {claims}"


def _lens_ids(result: ReviewResult, options: RunOptions) -> str:
    if (number := result.meta.origin.request) is None or not (groups := aliases(result)):
        return ""
    groups.sort(key=lambda group: not _is_blocking(group))
    named = options.post_stakeholder
    text = _bounded_list("Ids of stakeholder findings", [_id_row(group, named=named) for group in groups])
    return text if named or not _is_blocking(groups[0]) else f"{text}\n\n{_HOW_TO_READ.format(number)}"


def _id_row(group: Sequence[Alias], *, named: bool) -> str:
    ids = [code_span(alias) + (f" is {code_span(finding.finding_id)}" if named else "") for alias, finding in group]
    if _is_blocking(group):
        state = "blocking" if len(group) == 1 else "blocking until all of these are accepted"
    else:
        people = sorted({inline(finding.decision.decided_by) for _, finding in group if finding.decision} - {""})
        state = f"cleared by {', '.join(people) or 'a decision'}"
    return f"{code_span(group[0].finding.lens)}: {', '.join(ids)} ({state})"


def _is_blocking(group: Sequence[Alias]) -> bool:
    return any(finding.gating for _, finding in group)


def _bounded_list(title: str, entries: Sequence[str]) -> str:
    rows: list[str] = []
    room = _ROOM_FOR_LIST
    for entry in entries:
        if (room := room - len(entry) - 3) < 0:
            rows.append(f"- … and {len(entries) - len(rows):,} more")
            break
        rows.append(f"- {entry}")
    return "\n".join([f"### {title}\n", *rows]) if rows else ""
