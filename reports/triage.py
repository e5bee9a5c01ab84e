"""The screens of `lensgate triage`, made of the report's own cards."""

from collections.abc import Iterator

from lensgate.domain.defects import defects
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.triage import FindingGroup, decidable, entries, id_of
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.blocks import Block, Headline, Item, Items, Note, ReportOutline, Section, Tone, View
from lensgate.reports.content.findings import defect_card, defect_item
from lensgate.reports.content.lenses import lens_card
from lensgate.reports.content.outline import EVERYTHING
from lensgate.reports.content.words import count
from lensgate.reports.text import lay_out
from lensgate.reports.todos import claim_of, place_of

_TONES: dict[str, Tone] = {"blocking": "bad", "material": "warn", "advisory": "quiet"}


def render_group(group: FindingGroup, step: str, result: ReviewResult, *, more: bool, color: bool, width: int) -> str:
    """Render one group of findings. `step` is its position; `more` adds every vote and field, and a batch's code."""
    size, view = len(entries(group.findings)), EVERYTHING if more else View()
    if group.weight == "advisory" and size > 1:
        title = f"{count(size, 'advisory finding')}. None of them blocks."
        brief = Items([*map(defect_item, defects(_voted(group))), *map(_lens_item, _from_lenses(group))])
        blocks: list[Block] = [*_cards(group, View())] if more else [brief]
    else:
        title = f"{group.weight.capitalize()} finding."
        if size > 1:
            title = f"{size} findings that cite the same evidence. One decision covers them."
        elif len(group.findings) > 1:
            title += f" {len(group.findings)} profiles report this line, and one decision can cover them."
        blocks = [*_cards(group, view), *_related(group, result)]
    head = Headline(step, _TONES[group.weight], title)
    # A section with no title is its blocks under one blank line.
    return lay_out(ReportOutline(head, [Section("triage", "", blocks)]), color=color, width=width)


def _voted(group: FindingGroup) -> list[Finding]:
    return [each for each in group.findings if isinstance(each, Finding)]


def _from_lenses(group: FindingGroup) -> list[LensFinding]:
    return [each for each in group.findings if isinstance(each, LensFinding)]


def _lens_item(finding: LensFinding) -> Item:
    return Item(claim_of(finding), name=place_of(finding), details=[id_of(finding)])


def _cards(group: FindingGroup, view: View) -> Iterator[Block]:
    yield from (defect_card(defect, view) for defect in defects(_voted(group)))
    for at, finding in enumerate(_from_lenses(group)):
        yield lens_card(finding, view, with_code=at == 0 or group.weight != "material")


def _related(group: FindingGroup, result: ReviewResult) -> Iterator[Block]:
    """List other lenses' findings that bear on this decision but are not covered by it."""
    own = set(map(id_of, group.findings))
    clusters = {each.evidence_cluster_id for each in _from_lenses(group)} - {None}
    pairs = [each.finding_ids for each in result.stakeholder.contradictions] if result.stakeholder else []
    opposed = {name for pair in pairs if own.intersection(pair) for name in pair}
    if any(own.issuperset(pair) for pair in pairs):
        yield Note("These findings ask for opposite things.", "warn")
    others = [(id_of(each), each) for each in decidable(result) if isinstance(each, LensFinding)]
    items = [
        Item(claim_of(each), "opposite remedy" if name in opposed else "same evidence", "warn", details=[name])
        for name, each in others
        if name not in own and (name in opposed or each.evidence_cluster_id in clusters)
    ]
    if items:
        yield Note("Related, and decided separately:", "quiet")
        yield Items(items)
