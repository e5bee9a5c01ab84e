"""The share of a file's diff that a voter sees."""

from collections.abc import Sequence

from lensgate.domain.change import Excerpt, FileChange, Hunk, Line
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.parts import cut, file_tokens, row_tokens


def is_cited(line: Line, finding: Finding) -> bool:
    if finding.side == "removed":
        return line.sign == "-" and line.old_number == finding.old_line
    return line.sign != "-" and line.number == finding.line


def nearby(file: FileChange, finding: Finding, budget: int) -> FileChange:
    """The whole diff if it fits. Otherwise as many rows as do, outwards from the cited line."""
    if file_tokens(file) <= budget:
        return file
    rows = [row for hunk in file.hunks for row in hunk.rows]
    start = stop = next((at for at, line in enumerate(file.lines()) if is_cited(line, finding)), 0)
    growing = True
    while growing:
        growing = False
        if stop < len(rows) and row_tokens(rows[stop]) <= budget:
            budget -= row_tokens(rows[stop])
            stop, growing = stop + 1, True
        if start > 0 and row_tokens(rows[start - 1]) <= budget:
            budget -= row_tokens(rows[start - 1])
            start, growing = start - 1, True
    return file.model_copy(update={"hunks": _between(file.hunks, start, stop)})


def _between(hunks: Sequence[Hunk], start: int, stop: int) -> tuple[Hunk, ...]:
    kept, offset = [], 0
    for hunk in hunks:
        first, last = max(start - offset, 0), min(stop - offset, len(hunk.rows))
        if first < last:
            kept.append(cut(hunk, first, last))
        offset += len(hunk.rows)
    return tuple(kept)


def shown_spans(file: FileChange) -> list[Excerpt]:
    """The lines of the new file that each hunk shows."""
    spans = ((hunk.new_start, sum(row[0] != "-" for row in hunk.rows)) for hunk in file.hunks)
    return [Excerpt(path=file.path, start=start, end=start + max(count - 1, 0), role="diff") for start, count in spans]


def is_within(excerpt: Excerpt, spans: Sequence[Excerpt]) -> bool:
    return any(excerpt.path == span.path and span.start <= excerpt.start and excerpt.end <= span.end for span in spans)
