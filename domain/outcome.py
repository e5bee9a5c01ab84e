"""The rule that gives a review's outcome and exit code."""

from collections.abc import Sequence
from enum import IntEnum

from lensgate.domain.calls import CallRecord, FailureKind
from lensgate.domain.gaps import Gap, GapReason
from lensgate.domain.job import Tolerance
from lensgate.domain.result import Outcome


class Exit(IntEnum):
    PASS = 0
    FAIL = 1
    USAGE = 2
    ERROR = 3
    INCOMPLETE = 4
    INTERRUPTED = 130


def gap_blocks(gap: Gap, tolerance: Tolerance) -> bool:
    """Whether a gap makes the exit code 4."""
    if not gap.gating:
        return False
    if gap.reason is GapReason.ANSWER_AWAITED:
        return True
    # An author can pad a diff until it is too large, so that is never excused.
    if gap.mandatory or gap.reason is GapReason.REQUEST_TOO_LARGE or FailureKind.TOO_LARGE in gap.failures:
        return True
    if tolerance == "transient":
        return not (gap.reason is GapReason.VOTE_FAILED and gap.failures == (FailureKind.TRANSIENT,))
    return tolerance == "none"


def nothing_answered(calls: Sequence[CallRecord]) -> bool:
    """Whether calls failed and none was answered. Calls left unsent for a limit or their size do not count."""
    ours = (FailureKind.LIMIT, FailureKind.TOO_LARGE)
    failed = any(call.failure and (call.attempts or call.failure.kind not in ours) for call in calls)
    return failed and not any(call.answered for call in calls)


def outcome_and_exit_code(
    failed: bool, gaps: Sequence[Gap], calls: Sequence[CallRecord], tolerance: Tolerance
) -> tuple[Outcome, Exit]:
    if any(gap.reason is GapReason.ANSWER_AWAITED for gap in gaps):
        return "incomplete", Exit.INCOMPLETE
    if failed:
        return "fail", Exit.FAIL
    if nothing_answered(calls):
        return "error", Exit.ERROR
    if gaps:
        return "incomplete", Exit.INCOMPLETE if any(gap_blocks(gap, tolerance) for gap in gaps) else Exit.PASS
    return "pass", Exit.PASS
