"""What a person decided about a finding."""

from datetime import date, datetime
from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.voting.profile import Severity

Disposition = Literal["fix_now", "track", "defer", "accept_risk", "dismiss"]
Standing = Literal["in_force", "code_changed", "more_severe", "expired"]


class Decision(Frozen):
    finding: str
    """A technical finding's `fingerprint`, or a stakeholder finding's `finding_id`."""
    identity: str = ""
    """The finding's `identity`, which separates it from others with the same key."""
    decision: Disposition
    reason: str = ""
    code_digest: str
    """The finding's `code_digest` when it was decided. See `DecisionScope`."""
    decided_by: str = ""
    decided_at: datetime
    until: date | None = None
    source: Literal["local", "shared", "forge"] = "local"
    file: str = ""
    claim: str = ""
    severity: Severity | None = None
    """A technical finding's file, summary and severity. With these the decision covers other wordings of the claim."""
    claim_digest: str = ""
    """For an accept comment, which knows its finding's claim only by this."""


class AppliedDecision(Decision):
    """The latest decision on a finding, and whether it applies in this run."""

    standing: Standing

    @property
    def clears(self) -> bool:
        return self.standing == "in_force" and self.decision != "fix_now"
