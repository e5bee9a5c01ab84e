"""The lines that a finding is shown beside."""

import re
from collections.abc import Collection

from lensgate.domain.base import digest
from lensgate.domain.change import line_digest
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.blocks import Block, Code, Row, View
from lensgate.reports.content.words import clip

_ROW = re.compile(r" *(\d{1,9})(?: ([-+ ]) ?(.*)| ?)", re.DOTALL)
_AROUND = 3
_MOST_ROWS = 16
_LONGEST_LINE = 400


def finding_code(finding: Finding, view: View) -> list[Block]:
    """Removed lines share the number of the line that now stands there: the sign and the fingerprint tell which."""
    rows = _rows(finding.evidence)
    removed = finding.side == "removed"
    here = [
        row for row in rows if row.number and max(int(row.number), 1) == finding.line and (row.sign == "-") == removed
    ]
    exact = [row for row in here if _is_fingerprinted(row, finding)]
    return _code(rows, set(exact or here), view)


def lens_code(finding: LensFinding, view: View) -> list[Block]:
    rows = _rows(finding.excerpt)
    first = finding.evidence.line or 0
    last = finding.evidence.end_line or first
    return _code(rows, {row for row in rows if row.number and first <= int(row.number) <= last}, view)


def _is_fingerprinted(row: Row, finding: Finding) -> bool:
    parts = (finding.profile, finding.file, finding.category, line_digest(row.text))
    return digest(*parts).startswith(finding.fingerprint)


def _code(rows: list[Row], cited: Collection[Row], view: View) -> list[Block]:
    if not rows:
        return []
    rows = [row._replace(cited=row in cited) for row in rows]
    if view.explain:
        return [Code(rows)]
    marked = [index for index, row in enumerate(rows) if row.cited] or [0]
    start, wanted = max(marked[0] - _AROUND, 0), min(marked[-1] + _AROUND + 1, len(rows))
    end = min(wanted, start + _MOST_ROWS)
    shown = [row._replace(text=clip(row.text, _LONGEST_LINE)) for row in rows[start:end]]
    return [Code(shown + ([Row("", " ", f"… {wanted - end:,} more")] if wanted > end else []))]


def _rows(listing: str) -> list[Row]:
    lines = [line.removesuffix("\r") for line in listing.rstrip("\n").split("\n")] if listing.strip() else []
    return [
        Row(found[1], found[2] or " ", found[3] or "") if (found := _ROW.fullmatch(line)) else Row("", " ", line)
        for line in lines
    ]
