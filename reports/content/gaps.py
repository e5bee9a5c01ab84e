"""The gaps section: what was not reviewed, with one entry for each cause."""

from typing import NamedTuple

from lensgate.domain.gaps import Gap, GapReason
from lensgate.domain.outcome import gap_blocks
from lensgate.domain.result import ReviewResult
from lensgate.reports.content.blocks import Item, Items, Section, View
from lensgate.reports.content.words import clip, count

MEANINGS = {
    GapReason.REQUEST_TOO_LARGE: "A request was too large for its model",
    GapReason.FINDER_FAILED: "The finder gave no usable answer",
    GapReason.FINDING_UNREADABLE: "The finder made a claim that points at nothing in the change",
    GapReason.FINDINGS_CAPPED: "There were more findings than the limit allows",
    GapReason.VOTE_FAILED: "Votes failed that could have changed a verdict",
    GapReason.RECHECK_FAILED: "Votes on whether an earlier finding was fixed failed, so it stands",
    GapReason.RECORD_UNREAD: "The record of earlier findings could not be read",
    GapReason.RECORD_LOST: "Earlier findings may have been lost",
    GapReason.CONTENT_WITHHELD: "The text of a changed file could not be shown",
    GapReason.OUTSIDE_PATHS: "No selected profile reads a changed file",
    GapReason.LENS_NO_RESULT: "A stakeholder lens gave no result",
    GapReason.EVIDENCE_OMITTED: "Evidence did not fit into a lens's bundle",
    GapReason.SYNTHESIS_FAILED: "The synthesis failed; the findings stand",
    GapReason.JUDGE_FAILED: "A contract judge gave no verdict",
    GapReason.CHECKS_NOT_RUN: "Required checks were not run",
    GapReason.ANSWER_AWAITED: "Relayed requests await a usable reply",
    GapReason.REVIEW_ABORTED: "The review stopped with an error",
}
_DETAILS_SHOWN = 2


class GapGroup(NamedTuple):
    first: Gap
    blocking: bool
    files: tuple[str, ...]
    findings: int
    details: tuple[str, ...]

    @property
    def title(self) -> str:
        gap = self.first
        scope = [
            gap.profile and f"profile {gap.profile}",
            gap.lens and f"{'mandatory ' if gap.mandatory else ''}lens {gap.lens}",
            count(self.findings, "finding") if self.findings else None,
            count(len(self.files), "file") if len(self.files) > 1 else None,
        ]
        about = ", ".join(filter(None, scope))
        return MEANINGS[gap.reason] + (f" ({about})." if about else ".") + (" This blocks." if self.blocking else "")


def group_gaps(result: ReviewResult) -> list[GapGroup]:
    """Group gaps by cause, blocking ones first. Details are ignored, as they often hold a provider's request id."""
    groups: dict[object, list[Gap]] = {}
    for gap in result.meta.incomplete:
        key = (gap.reason, gap.profile, gap.lens, frozenset(gap.failures), gap.gating, gap.mandatory)
        groups.setdefault(key, []).append(gap)
    merged = [
        GapGroup(
            gaps[0],
            blocking=gap_blocks(gaps[0], result.meta.tolerance),
            files=tuple(dict.fromkeys(gap.file for gap in gaps if gap.file)),
            findings=len({gap.finding for gap in gaps if gap.finding}),
            details=tuple(dict.fromkeys(gap.detail for gap in gaps if gap.detail)),
        )
        for gaps in groups.values()
    ]
    return sorted(merged, key=lambda group: not group.blocking)


def gaps_section(result: ReviewResult, view: View) -> Section:
    groups, more = view.truncate(group_gaps(result))
    items = [_item(group, view) for group in groups]
    return Section("gaps", "Gaps", [Items(items, more)] if items else [])


def _item(group: GapGroup, view: View) -> Item:
    private = group.first.reason is GapReason.SYNTHESIS_FAILED and not view.stakeholder
    told = () if private else group.details
    details = list(told)
    if not view.explain and group.first.reason is not GapReason.ANSWER_AWAITED:
        details = [clip(detail, 400) for detail in details[:_DETAILS_SHOWN]]
    if others := len(told) - len(details):
        details.append(f"{count(others, 'other message')} not shown.")
    files = group.files[: view.limit and view.limit // 2]
    return Item(
        group.title,
        group.first.reason.value,
        "bad" if group.blocking else "warn",
        details=details,
        names=files,
        more_names=len(group.files) - len(files),
    )
