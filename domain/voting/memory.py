"""What one review of a branch or a request leaves for the next."""

from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.decisions import Decision
from lensgate.domain.voting.findings import Finding

Loss = Literal["edited", "full", "missing"]
"""Why a request's record may lack findings: someone edited it, a blocker did not fit, or its summary is gone."""
LOSS_ID = "record"
"""The id with which `/lensgate accept` clears a loss."""


class Memory(Frozen):
    schema_version: Literal[1] = 1
    findings: tuple[Finding, ...] = ()
    """Those that were kept, and that nothing has retired."""
    read: tuple[str, ...] = ()
    """A digest of each paragraph of the diff that the last review read."""
    profiles: tuple[str, ...] = ()
    """The profiles that read them."""
    loss: Loss | None = None
    left_out: int = 0
    """How many blocking findings did not fit a summary's record, and must be found in the comments on lines."""


class Recall(Frozen):
    """What a job knows of earlier reviews. It is pinned with the job, so that a retry sends the same requests."""

    scope: str = ""
    """Names the branch or the request. Empty if the change has neither, and so nothing is carried."""
    target: str = ""
    """The request's target branch, or else the default branch if that contains the change's base."""
    memory: Memory | None = None
    """None in a first review."""
    decisions: tuple[Decision, ...] = ()
    """Those that bear on this change, as they stood when the run began."""
    runs: tuple[str, ...] = ()
    """The runs whose findings it was given."""
    unread: str = ""
    """Why a record that may exist could not be read."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.memory.findings if self.memory else ()
