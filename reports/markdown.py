"""The Markdown report, and the comments that go on a pull request."""

from collections.abc import Iterator, Sequence

from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.blocks import (
    Block,
    Card,
    Code,
    Diff,
    Facts,
    Headline,
    Item,
    Items,
    Note,
    Output,
    Section,
    View,
)
from lensgate.reports.content.findings import finding_card
from lensgate.reports.content.gaps import group_gaps
from lensgate.reports.content.outline import EVERYTHING, outline
from lensgate.reports.content.words import count, series
from lensgate.reports.safe import one_line
from lensgate.reports.safe_markdown import code_block, code_span, inline

_FOLDED = {"minor", "lookups", "discarded", "coverage", "run"}
_SECTION_PRIORITY = (
    "gaps", "steps", "findings", "contract", "stakeholder", "contradictions", "unreviewed", "notices", "lenses",
    "fixed", "minor", "cleared", "outdated", "synthesis", "run", "coverage",
)  # fmt: skip
_LIST_LIMITS = (10, 4, 1)


def render(result: ReviewResult, *, explain: bool) -> str:
    report = outline(result, EVERYTHING if explain else View(can_fold=True))
    return _join([_headline(report.headline), *map(_section, report.sections)])


def summary(result: ReviewResult, *, stakeholder: bool, reasoning: bool, limit: int) -> str:
    """Return the report within `limit` characters, shortening lists or dropping sections and saying which."""
    view = View(reasoning, stakeholder=stakeholder, on_request=result.meta.origin.request is not None, can_fold=True)
    reports = [outline(result, view._replace(limit=size)) for size in _LIST_LIMITS]
    sections = reports[0].sections
    head = _headline(reports[0].headline)
    if len(whole := _join([head, *map(_section, sections)])) <= limit:
        return whole
    room = limit - len(_join([head, _left_out(sections)]))
    kept: dict[str, str] = {}
    for key in _SECTION_PRIORITY:
        forms = (_section(section) for report in reports for section in report.sections if section.key == key)
        if fitting := next((form for form in forms if len(form) + 2 <= room), None):
            kept[key] = fitting
            room -= len(fitting) + 2
    if room < 0 or (result.meta.incomplete and "gaps" not in kept):
        return _minimal_summary(result, reports[0].headline, limit)
    dropped = [section for section in sections if section.key not in kept]
    return _join([head, *(kept.get(section.key, "") for section in sections), _left_out(dropped)])


def finding_comment(finding: Finding, *, reasoning: bool, suggestion: str = "") -> str:
    """Return an inline comment. It omits the place and the cited code, which the forge already shows.

    `suggestion` is Markdown that stands in for the diff of the fix.
    """
    # Without its history, so that the comment needs no edit when the finding is carried.
    card = finding_card(finding.model_copy(update={"history": None, "rechecks": ()}), View(reasoning, on_request=True))
    blocks = [block for block in card.blocks if not isinstance(block, Code) or block.place]
    blocks = [block for block in blocks if not (suggestion and isinstance(block, Diff))]
    return _join(
        [f"**{_label(card).capitalize()}:** {inline(card.title)}", _tags(card), *_blocks(blocks, 4), suggestion]
    )


def _minimal_summary(result: ReviewResult, head: Headline, limit: int) -> str:
    """Return only the outcome and the gaps' reasons. This holds no untrusted text, so it can be cut anywhere."""
    reasons = list(dict.fromkeys(group.first.reason.value for group in group_gaps(result)))
    gaps = f", with {count(len(result.meta.incomplete), 'gap')}: {', '.join(reasons)}" if reasons else ""
    return f"{head.label}{gaps}. The report is too long to show here.\n"[: max(limit, 0)]


def _left_out(sections: Sequence[Section]) -> str:
    titles = series([section.title.split(",")[0].lower() for section in sections], limit=len(sections))
    return f"_Left out for length: {titles}._" if sections else ""


def _join(parts: Sequence[str]) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def _headline(head: Headline) -> str:
    return "\n\n".join([f"## lensgate: {head.label}", f"**{inline(head.text)}**", *map(inline, head.notes)])


def _section(section: Section) -> str:
    body = "\n\n".join(_blocks(section.blocks, 4))
    if section.key in _FOLDED:
        return f"<details><summary>{section.title}</summary>\n\n{body}\n\n</details>"
    return f"### {section.title}\n\n{body}"


def _blocks(blocks: Sequence[Block], level: int) -> Iterator[str]:
    for index, block in enumerate(blocks):
        # A change of bullet keeps two lists in a row from merging into one loose list.
        bullet = "-*"[index % 2]
        match block:
            case Note(text, tone):
                yield f"<sub>{inline(text)}</sub>" if tone == "quiet" else inline(text)
            case Items(items, more, numbered):
                lines = [_item(item, f"{n}. " if numbered else f"{bullet} ") for n, item in enumerate(items, 1)]
                yield "\n".join(lines + ([f"{bullet} … and {more:,} more"] if more else []))
            case Facts(rows):
                yield "\n".join(f"{bullet} **{inline(label)}:** {inline(value)}" for label, value in rows)
            case Code(rows, place):
                if place:
                    yield f"Also at {code_span(place)}:"
                digits = max(len(row.number) for row in rows)
                lines = [f"{r.sign} {'>' if r.cited else ' '} {r.number:>{digits}} │ {one_line(r.text)}" for r in rows]
                yield code_block("\n".join(lines), "diff")
            case Diff(rows, command):
                yield f"Suggested fix, which {code_span(command)} applies:" if command else "Suggested fix:"
                yield code_block("\n".join(row.sign + one_line(row.text) for row in rows), "diff")
            case Output(text):
                yield code_block(text)
            case Card():
                yield f"{'#' * level} {_label(block).capitalize()} {code_span(block.place)}".rstrip()
                yield inline(block.title)
                yield _tags(block)
                yield from _blocks(block.blocks, level + 1)


def _label(of: Card | Item) -> str:
    return ", ".join(filter(None, [of.severity, of.label]))


def _tags(card: Card) -> str:
    return f"<sub>{' · '.join(map(inline, card.tags))}</sub>"


def _item(item: Item, bullet: str) -> str:
    first = [f"**{_label(item)}** ·" if _label(item) else "", code_span(item.name), inline(item.text)]
    names = ", ".join(map(code_span, item.names)) + (f" and {item.more_names:,} more" if item.more_names else "")
    lines = [" ".join(filter(None, first)), *map(inline, item.details), names, code_span(item.command)]
    return bullet + f"\\\n{' ' * len(bullet)}".join(filter(None, lines))
