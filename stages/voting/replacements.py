"""The checks that decide whether a finder's replacement is offered. One that fails them costs the finding nothing."""

import re
from collections.abc import Iterable

from lensgate.adapters.code.parsing import still_parses
from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.change import Change, FileChange
from lensgate.domain.diff.notebooks import is_notebook
from lensgate.domain.line_index import index_of
from lensgate.domain.voting.findings import Finding, Proposal
from lensgate.domain.voting.replacement import Replacement, bare_lines

_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


def with_proposed(finding: Finding, proposal: Proposal, code: CodeReader) -> Finding:
    """Tie the proposal's replacement to lines of the reviewed revision, if it is clear which ones it is for."""
    lines = _lines_meant(finding, proposal)
    if not (lines and proposal.replacement and proposal.replacement.strip()):
        return finding
    text = _reviewed_text(finding, code)
    if lines[1] > len(bare_lines(text)):
        return finding
    return finding.model_copy(update={"replacement": Replacement.cut(text, *lines, bare_lines(proposal.replacement))})


def with_offered(kept: Iterable[Finding], change: Change, code: CodeReader) -> list[Finding]:
    """Keep only the replacements that pass every check in this revision. One may come from an earlier review."""
    files = {file.path: file for file in change.readable}
    return [
        each.model_copy(update={"replacement": _offered(each, files.get(each.file), code)})
        if each.replacement
        else each
        for each in kept
    ]


def without_replacements(piles: Iterable[Iterable[Finding]]) -> tuple[Finding, ...]:
    """Join findings that were not kept, and so are offered no fix."""
    return tuple(each.model_copy(update={"replacement": None}) for pile in piles for each in pile)


def _lines_meant(finding: Finding, proposal: Proposal) -> tuple[int, int] | None:
    if not finding.quote_matched:
        return None
    if not proposal.replaces:
        return None if "\n" in proposal.quote.strip() else (finding.line, finding.line)
    # A finder that gave the wrong number for its own quote cannot be trusted with a range.
    if finding.line != proposal.line or not (given := _RANGE.fullmatch(proposal.replaces)):
        return None
    start, end = int(given[1]), int(given[2] or given[1])
    return (start, end) if 1 <= start <= end else None


def _offered(finding: Finding, file: FileChange | None, code: CodeReader) -> Replacement | None:
    text = _reviewed_text(finding, code)
    placed = finding.replacement and finding.replacement.placed_in(text)
    if not (placed and file and finding.side in ("added", "context") and placed.start <= finding.line <= placed.end):
        return None
    fits = placed.is_sound and _is_in_one_hunk(placed, file)
    return placed if fits and still_parses(file.path, text, placed.applied_to(text)) else None


def _is_in_one_hunk(replacement: Replacement, file: FileChange) -> bool:
    """Whether the finder was shown these very lines, and a forge could put a comment on them."""
    start, end = replacement.start, replacement.end
    for hunk in index_of(file).hunks:
        shown = "".join(f"{line.text}\n" for line in hunk if line.sign != "-" and start <= line.number <= end)
        if tuple(bare_lines(shown)) == replacement.old:
            return True
    return False


def _reviewed_text(finding: Finding, code: CodeReader) -> str:
    """Return the finding's file, or nothing if there is none to edit. A notebook is read without its outputs."""
    return (code.snapshot.read(finding.file) or "") if code.snapshot and not is_notebook([finding.file]) else ""
