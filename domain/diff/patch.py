"""One file's unmasked part of a diff (never stored or sent), its masking, and the limits on a diff's size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lensgate.domain.change import Content, FileChange, Hunk, WithheldFor, line_digest
from lensgate.domain.errors import UsageError
from lensgate.domain.globs import matches
from lensgate.domain.masking import mask, mask_line

_BLOCK_ROWS = 50_000
"""How many rows are copied at once, so that a huge hunk is not held twice."""


MAX_DIFF_BYTES = 64 << 20
MAX_FILES = 20_000


class RawHunk(NamedTuple):
    old_start: int
    new_start: int
    section: str
    rows: list[str]

    def side(self, sign: Literal["+", "-"]) -> list[str]:
        """The lines that the hunk shows of the new file (`+`) or the old (`-`)."""
        return [row[1:] for row in self.rows if row[0] in (sign, " ")]


@dataclass
class Patch:
    old: str | None
    """None for an added file."""
    new: str | None
    """None for a deleted file."""
    old_mode: str | None = None
    new_mode: str | None = None
    copied: bool = False
    content: Content = "text"
    withheld_for: WithheldFor | None = None
    hunks: list[RawHunk] = field(default_factory=list)
    inspected: bool = False
    """Whether the content, and not just the name, was found to be binary."""
    links: tuple[str, ...] = ()
    """Its other names, through symlinks that are not excluded."""
    without_outputs: tuple[str, str] | None = None
    """For a notebook, the old and the new text that a model may see."""
    folders: tuple[str, ...] = ()
    """The two folders that were compared, where its names still begin with one."""

    @property
    def path(self) -> str:
        return self.new or self.old or ""

    @property
    def kind(self) -> Literal["added", "modified", "deleted", "renamed", "copied"]:
        if self.new is None:
            return "deleted"
        if self.old is None:
            return "added"
        return "modified" if self.old == self.new else "copied" if self.copied else "renamed"

    @property
    def differs(self) -> bool:
        """Whether the two sides read differently, or the new one cannot be read."""
        return bool(self.hunks) or self.content == "withheld" or len(set(self.without_outputs or ())) > 1

    def new_text(self) -> str:
        """Return the lines that the hunks show of the new file."""
        return "\n".join(line for hunk in self.hunks for line in hunk.side("+"))

    def withhold(self, cause: WithheldFor | None = None) -> None:
        self.content, self.withheld_for = "withheld", cause

    def is_excluded(self, exclude: Sequence[str]) -> bool:
        """Whether both names are excluded. If one were enough, a rename could take a file out of review."""
        return not self.links and all(matches(name, exclude) for name in {self.old or self.path, self.path})

    def leaves_exclusion(self, exclude: Sequence[str]) -> bool:
        """Whether the file moves out of an excluded path, so that its whole content needs review."""
        return bool(self.old and self.new and matches(self.old, exclude)) and not self.is_excluded(exclude)


def to_file_change(patch: Patch, exclude: Sequence[str], mask: Callable[[str], str] = mask) -> FileChange:
    excluded = patch.is_excluded(exclude)
    return FileChange(
        path=patch.path,
        kind=patch.kind,
        old_path=patch.old if patch.kind in ("renamed", "copied") else None,
        old_mode=patch.old_mode,
        new_mode=patch.new_mode,
        content="excluded" if excluded else patch.content,
        withheld_for=patch.withheld_for,
        hunks=() if excluded or patch.content != "text" else tuple(_masked(hunk, mask) for hunk in patch.hunks),
    )


def _masked(hunk: RawHunk, mask: Callable[[str], str]) -> Hunk:
    rows, digests = hunk.rows, {}
    blocks = (rows[start : start + _BLOCK_ROWS] for start in range(0, len(rows), _BLOCK_ROWS))
    text = "\n".join("\n".join([row[1:] for row in block]) for block in blocks)
    if (masked := mask(text)) != text:
        rows = [row[0] + line for row, line in zip(hunk.rows, masked.split("\n"), strict=True)]
        digests = {index: line_digest(row[1:]) for index, row in enumerate(hunk.rows) if row != rows[index]}
    return Hunk(
        old_start=hunk.old_start,
        new_start=hunk.new_start,
        section=hunk.section and _masked_heading(hunk.section, mask),
        rows=tuple(rows),
        secret_digests=digests,
    )


def _masked_heading(section: str, mask: Callable[[str], str]) -> str:
    """Mask a hunk's heading. git cuts it at 80 bytes, so drop the last word, which may be part of a secret."""
    if len(section.encode()) >= 78:
        section = section[: max(map(section.rfind, " \t\"'=(")) + 1]
    return mask_line(section, mask)


def check_size(size: int) -> None:
    if size > MAX_DIFF_BYTES:
        raise UsageError(
            f"The diff is larger than the limit of {MAX_DIFF_BYTES >> 20} MiB.",
            "Review it in parts, or leave generated files out (in a repository, with `exclude`).",
        )


def check_file_count(count: int) -> None:
    if count > MAX_FILES:
        remedy = "Check the base, or review it in parts."
        raise UsageError(f"The change has more files than the limit of {MAX_FILES:,}.", remedy)
