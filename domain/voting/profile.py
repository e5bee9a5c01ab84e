"""A profile: what the finder looks for, who votes on it, and how many votes each level needs."""

from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.change import Change, FileChange
from lensgate.domain.globs import matches

Level = Literal["high", "medium", "low"]
LEVELS: tuple[Level, ...] = ("high", "medium", "low")
Severity = Literal["critical", "major", "minor"]
SEVERITIES: tuple[Severity, ...] = ("critical", "major", "minor")
Verdict = Literal["blocking", "advisory", "discarded"]

VOTE_VARIABLES = frozenset({"lens.id", "lens.question", "panel.size"})


class VotingLens(Frozen):
    id: str
    summary: str = ""
    question: str
    """Worded so that yes means keep, and followed by any guidance on how to answer."""
    version: str
    """A digest of the lens's file."""


class Thresholds(Frozen):
    """The keep votes that each level needs. None switches a level off."""

    high: int | None
    medium: int | None
    low: int | None

    @property
    def enabled(self) -> list[Level]:
        """The levels that are on, highest first. A valid policy has at least one."""
        return [level for level in LEVELS if getattr(self, level) is not None]

    def level(self, keeps: int) -> Level | None:
        return next((level for level in LEVELS if (needed := getattr(self, level)) and keeps >= needed), None)


class Profile(Frozen):
    id: str
    brief: str
    categories: dict[str, str]
    """Each category with what it means. Always includes `other`."""
    guidelines: str = ""
    paths: tuple[str, ...] = ()
    """Globs for the only files that it reads. With none it reads all."""
    lenses: tuple[VotingLens, ...]
    policy: Thresholds
    fail_on: Level | Literal["none"]
    block_at: Severity | None = None
    models: dict[str, str] = {}
    """By `finder` or a lens's id."""
    vote_template: str | None = None

    @property
    def gating(self) -> bool:
        return self.fail_on != "none" or self.block_at is not None

    def covers(self, file: FileChange) -> bool:
        """Whether the file is this profile's to read. Either name of a renamed file counts."""
        return not self.paths or any(matches(path, self.paths) for path in file.paths)

    def files(self, change: Change) -> tuple[FileChange, ...]:
        return tuple(filter(self.covers, change.readable))
