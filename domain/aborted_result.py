"""The result of a review that stopped before it could decide."""

from datetime import datetime

from lensgate.domain.change import Origin
from lensgate.domain.gaps import Gap, GapReason
from lensgate.domain.masking import mask
from lensgate.domain.outcome import Exit
from lensgate.domain.result import Meta, ReviewResult


def aborted_result(cause: str, origin: Origin, run_id: str, version: str, now: datetime) -> ReviewResult:
    """Return an error result, so that a program that reads results finds a failure and not an empty or stale file."""
    gap = Gap(reason=GapReason.REVIEW_ABORTED, detail=mask(cause), gating=True)
    meta = Meta(version=version, project="", started_at=now, finished_at=now, origin=origin, incomplete=(gap,))
    return ReviewResult(run_id=run_id, outcome="error", exit_code=int(Exit.ERROR), meta=meta)
