"""Check a patch against a file's lines, and apply it."""

from collections.abc import Sequence
from typing import Literal

from lensgate.domain.diff.patch import Patch


def patch_fits(patch: Patch, sign: Literal["+", "-"], lines: Sequence[str]) -> bool:
    """Whether the lines are the patch's new file (`+`) or its old one (`-`), as far as the hunks show."""
    shown = 0
    for hunk in patch.hunks:
        start, side = (hunk.new_start if sign == "+" else hunk.old_start) - 1, hunk.side(sign)
        if start > len(lines) or _without_cr_and_bom(lines[start : start + len(side)]) != _without_cr_and_bom(side):
            return False
        shown += len(side)
    return shown == len(lines) or patch.kind not in ("added", "deleted")


def reaches_file_end(patch: Patch, sign: Literal["+", "-"], lines: Sequence[str]) -> bool:
    """Whether the last hunk reaches the end of the file, as it must if it has leading context and no trailing."""
    if not patch.hunks or (hunk := patch.hunks[-1]).rows[0][0] != " " or hunk.rows[-1][0] == " ":
        return True
    return (hunk.new_start if sign == "+" else hunk.old_start) - 1 + len(hunk.side(sign)) == len(lines)


def apply_patch(patch: Patch, old: Sequence[str]) -> list[str] | None:
    """Apply the patch to old lines that fit it. Return None if a hunk would not land on the line that it names."""
    new: list[str] = []
    done = 0
    for hunk in patch.hunks:
        new += old[done : hunk.old_start - 1]
        if len(new) != hunk.new_start - 1:
            return None
        new += hunk.side("+")
        done = hunk.old_start - 1 + len(hunk.side("-"))
    return [*new, *old[done:]]


def _without_cr_and_bom(lines: Sequence[str]) -> list[str]:
    return [line.removesuffix("\r").removeprefix("\ufeff") for line in lines]
