"""What the comments on a request say."""

from collections.abc import Sequence

from lensgate.domain.forge.markers import State, below_marker
from lensgate.domain.forge.threads import Thread, marker_for
from lensgate.domain.options import RunOptions
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.findings import finding_place
from lensgate.reports.markdown import finding_comment, summary
from lensgate.reports.safe_markdown import code_span, inline

_CLOSINGS = {
    "fixed": "**Fixed:** the review of {} no longer finds this.",
    "withdrawn": "**Withdrawn:** the panel voted this down at {}.",
    "gone": "**Outdated:** as of {}, the change no longer has this file under this name.",
}
_HOW_TO_ACCEPT = (
    "Wrong, or worth the risk? Someone with write access, other than the author, can comment "
    "`/lensgate accept {} REASON` on this request."
)
_ROOM_FOR_UNPLACED = 8_000


def open_text(finding: Finding, options: RunOptions) -> str:
    text = finding_comment(finding, reasoning=options.post_reasoning)
    advice = f"\n<sub>{_HOW_TO_ACCEPT.format(finding.id)}</sub>" if finding.gating else ""
    return marker_for(finding).above(text + advice)


def closed_text(thread: Thread, state: State, head: str) -> str:
    was = f"<details><summary>The finding</summary>\n\n{below_marker(thread.comment.body)}\n\n</details>"
    return thread.marker.model_copy(update={"state": state}).above(f"{_CLOSINGS[state].format(head[:12])}\n\n{was}")


def summary_text(result: ReviewResult, options: RunOptions, limit: int, unplaced: Sequence[Finding] = ()) -> str:
    """What anyone who can read the request may see: stakeholder findings and reasoning only if they were asked for."""
    lens_findings = result.stakeholder.findings if result.stakeholder else ()
    blocked = any(each.gating for each in result.kept) or any(each.gating for each in lens_findings)
    advice = _HOW_TO_ACCEPT.format("ID") if blocked and result.meta.origin.request else ""
    tail = "".join(f"\n{part}\n" for part in (_unplaced(unplaced), advice) if part)
    shown = {"stakeholder": options.post_stakeholder, "reasoning": options.post_reasoning}
    return summary(result, **shown, limit=limit - len(tail)) + tail


def _unplaced(findings: Sequence[Finding]) -> str:
    rows: list[str] = []
    room = _ROOM_FOR_UNPLACED
    for each in findings:
        row = f"- {code_span(finding_place(each))} {inline(each.summary[:300])} ({code_span(each.id)})"
        if (room := room - len(row) - 1) < 0:
            rows.append(f"- … and {len(findings) - len(rows):,} more")
            break
        rows.append(row)
    return "\n".join(["### Not shown on their lines\n", *rows]) if rows else ""
