"""The lines that a finding is shown beside."""

import re
from collections.abc import Callable

from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.blocks import Block, Code, Row, View
from lensgate.reports.content.words import clip

_ROW = re.compile(r" *(\d{1,9})(?: ([-+ ]) ?(.*)| ?)", re.DOTALL)
_AROUND = 3
_MOST_ROWS = 16
_LONGEST_LINE = 400


def finding_code(finding: Finding, view: View) -> list[Block]:
    """A removed line shares its number with the line that now stands there, so the sign tells them apart."""
    removed = finding.side == "removed"
    return _code(finding.evidence, lambda number, sign: number == finding.line and (sign == "-") == removed, view)


def lens_code(finding: LensFinding, view: View) -> list[Block]:
    first = finding.evidence.line or 0
    last = finding.evidence.end_line or first
    return _code(finding.excerpt, lambda number, _: first <= number <= last, view)


def _code(listing: str, is_cited: Callable[[int, str], bool], view: View) -> list[Block]:
    if not listing.strip():
        return []
    rows = [_row(line.removesuffix("\r"), is_cited) for line in listing.rstrip("\n").split("\n")]
    if view.explain:
        return [Code(rows)]
    cited = [index for index, row in enumerate(rows) if row.cited] or [0]
    start, wanted = max(cited[0] - _AROUND, 0), min(cited[-1] + _AROUND + 1, len(rows))
    end = min(wanted, start + _MOST_ROWS)
    shown = [row._replace(text=clip(row.text, _LONGEST_LINE)) for row in rows[start:end]]
    return [Code(shown + ([Row("", " ", f"… {wanted - end:,} more")] if wanted > end else []))]


def _row(line: str, is_cited: Callable[[int, str], bool]) -> Row:
    if not (found := _ROW.fullmatch(line)):
        return Row("", " ", line)
    sign = found[2] or " "
    return Row(found[1], sign, found[3] or "", is_cited(int(found[1]), sign))
