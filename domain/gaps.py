"""Gaps: whatever was selected for review and was not reviewed."""

from enum import StrEnum

from lensgate.domain.base import Frozen
from lensgate.domain.calls import FailureKind


class GapReason(StrEnum):
    REQUEST_TOO_LARGE = "request-too-large"
    FINDER_FAILED = "finder-failed"
    FINDING_UNREADABLE = "finding-unreadable"
    FINDINGS_CAPPED = "findings-capped"
    VOTE_FAILED = "vote-failed"
    RECHECK_FAILED = "recheck-failed"
    RECORD_UNREAD = "record-unread"
    RECORD_LOST = "record-lost"
    CONTENT_WITHHELD = "content-withheld"
    LENS_NO_RESULT = "lens-no-result"
    EVIDENCE_OMITTED = "evidence-omitted"
    SYNTHESIS_FAILED = "synthesis-failed"
    JUDGE_FAILED = "judge-failed"
    CHECKS_NOT_RUN = "checks-not-run"
    REVIEW_ABORTED = "review-aborted"
    OUTSIDE_PATHS = "outside-paths"
    ANSWER_AWAITED = "answer-awaited"


class Gap(Frozen):
    reason: GapReason
    profile: str | None = None
    lens: str | None = None
    file: str | None = None
    finding: str | None = None
    detail: str
    failures: tuple[FailureKind, ...] = ()
    """How the calls behind it failed."""
    gating: bool = False
    """It makes the exit code 4, unless a flag lifts it."""
    mandatory: bool = False
    """It belongs to a mandatory lens, so no flag lifts it."""
    retryable: bool = False
    """Asking again could close it."""


def worth_retrying(failures: tuple[FailureKind, ...]) -> bool:
    """Whether a retry could help. It can for every failure except a request that is too large."""
    return any(kind is not FailureKind.TOO_LARGE for kind in failures)
