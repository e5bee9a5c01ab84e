"""Hold a patch against a file's lines."""

from collections.abc import Sequence
from typing import Literal

from lensgate.domain.diff.patch import Patch


def fits(patch: Patch, sign: Literal["+", "-"], lines: Sequence[str]) -> bool:
    """Whether the lines are the patch's new file (`+`) or its old one (`-`), as far as the hunks show."""
    shown = 0
    for hunk in patch.hunks:
        start, side = (hunk.new_start if sign == "+" else hunk.old_start) - 1, hunk.side(sign)
        if start > len(lines) or _bare(lines[start : start + len(side)]) != _bare(side):
            return False
        shown += len(side)
    return shown == len(lines) or patch.kind not in ("added", "deleted")


def ends_alike(patch: Patch, sign: Literal["+", "-"], lines: Sequence[str]) -> bool:
    """A last hunk with context before its change and none after it must reach the end of the file."""
    if not patch.hunks or (hunk := patch.hunks[-1]).rows[0][0] != " " or hunk.rows[-1][0] == " ":
        return True
    return (hunk.new_start if sign == "+" else hunk.old_start) - 1 + len(hunk.side(sign)) == len(lines)


def applied(patch: Patch, old: Sequence[str]) -> list[str] | None:
    """The new file's lines, given old ones that fit. None if a hunk would not land on the line that it names."""
    new: list[str] = []
    done = 0
    for hunk in patch.hunks:
        new += old[done : hunk.old_start - 1]
        if len(new) != hunk.new_start - 1:
            return None
        new += hunk.side("+")
        done = hunk.old_start - 1 + len(hunk.side("-"))
    return [*new, *old[done:]]


def _bare(lines: Sequence[str]) -> list[str]:
    return [line.removesuffix("\r").removeprefix("\ufeff") for line in lines]
