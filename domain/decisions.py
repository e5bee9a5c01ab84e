"""What a person decided about a finding."""

from datetime import date, datetime
from typing import Literal

from lensgate.domain.base import Frozen

Disposition = Literal["fix_now", "track", "defer", "accept_risk", "dismiss"]
Standing = Literal["in_force", "code_changed", "more_severe", "expired"]


class Decision(Frozen):
    finding: str
    """A technical finding's `fingerprint`, or a stakeholder finding's `finding_id`."""
    identity: str = ""
    """The finding's own, which tells it from others of that name."""
    decision: Disposition
    reason: str = ""
    code_digest: str
    """The finding's own `code_digest` at the time: the code, and how grave the finding was. See `clearing.Stamp`."""
    decided_by: str = ""
    decided_at: datetime
    until: date | None = None
    source: Literal["local", "shared", "forge"] = "local"


class AppliedDecision(Decision):
    """The latest decision on a finding, as it bears on this run."""

    standing: Standing

    @property
    def clears(self) -> bool:
        return self.standing == "in_force" and self.decision != "fix_now"
