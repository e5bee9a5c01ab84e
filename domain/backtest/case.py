"""A past commit to review: one that brought in a bug, or an ordinary one."""

from typing import Literal, NamedTuple

from lensgate.domain.base import Frozen
from lensgate.domain.voting.profile import Severity

Evidence = Literal["named", "revert", "blame", "listed"]


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    time: int
    """When it was committed, in seconds since 1970."""
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class PastCase(Frozen):
    """A commit with the fix that later repaired it, or a control, which has no fix."""

    repository: str | None = None
    commit: str
    subject: str = ""
    fix: str | None = None
    fix_subject: str = ""
    evidence: Evidence | None = None
    """What ties the fix to the commit. `blame` is the weakest."""
    label: str = ""
    """The defect in one line. Like the fix, it is shown only to the judge."""
    half: str | None = None
    severity: Severity | None = None
    outside_diff: bool | None = None
    """Whether the defect can be seen only with code that the diff does not show."""
    overrule: dict[str, bool] = {}
    """A person's word on whether a finding is the catch, by the finding's id."""

    @property
    def name(self) -> str:
        return f"{self.repository}@{self.commit[:10]}" if self.repository else self.commit[:10]
