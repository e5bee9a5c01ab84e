"""What a person decided about a finding."""

from datetime import date, datetime
from typing import Literal

from lensgate.domain.base import Frozen

Disposition = Literal["fix_now", "track", "defer", "accept_risk", "dismiss"]


class Decision(Frozen):
    finding: str
    """A technical finding's `fingerprint`, or a stakeholder finding's `finding_id`."""
    decision: Disposition
    reason: str = ""
    code_digest: str
    """The code that it was made on. It holds only for a finding with the same digest."""
    decided_by: str = ""
    decided_at: datetime
    until: date | None = None
    source: Literal["local", "shared", "forge"] = "local"


class AppliedDecision(Decision):
    """The latest decision on a finding, as it bears on this run."""

    standing: Literal["in_force", "code_changed", "expired"]

    @property
    def clears(self) -> bool:
        return self.standing == "in_force" and self.decision != "fix_now"
