"""A replacement as a unified diff."""

from collections.abc import Sequence

from lensgate.domain.code_format import format_path
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.replacement import Replacement
from lensgate.reports.safe import defuse, one_line

_COLOURS = {"+": "32", "-": "31", "@": "36"}


def diff_of(finding: Finding) -> str | None:
    """Return the finding's replacement as a diff, unescaped."""
    return "\n".join(_lines(finding.file, [finding.replacement])) + "\n" if finding.replacement else None


def terminal_diff(path: str, replacements: Sequence[Replacement], *, color: bool) -> str:
    lines = (defuse(one_line(line)) for line in _lines(path, replacements))
    return "\n".join(f"\x1b[{_COLOURS[x[0]]}m{x}\x1b[0m" if color and x[0] in _COLOURS else x for x in lines)


def _lines(path: str, replacements: Sequence[Replacement]) -> list[str]:
    heading = [f"--- {format_path(f'a/{path}')}", f"+++ {format_path(f'b/{path}')}"]
    return heading + [line for each in replacements for line in each.hunk()]
