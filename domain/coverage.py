"""Accounting for every changed file."""

from collections.abc import Sequence

from lensgate.domain.change import FileChange
from lensgate.domain.gaps import Gap, GapReason
from lensgate.domain.job import Job
from lensgate.domain.panel import Account
from lensgate.domain.result import Coverage, CoverageStatus


def coverage(files: Sequence[FileChange], voting: Sequence[Account], others: Sequence[Account]) -> tuple[Coverage, ...]:
    """A file is reviewed when every profile read all of it. With no profile, one other panel is enough."""

    def status(file: FileChange) -> CoverageStatus:
        if file.content == "excluded" or file.content == "binary":
            return file.content
        reads = [account.read.get(file.path) for account in voting or others]
        whole = [read == "reviewed" for read in reads]
        return "reviewed" if (all(whole) if voting else any(whole)) else "partial" if any(reads) else "unreviewed"

    return tuple(
        Coverage(
            path=file.path,
            status=status(file),
            added=file.count("+"),
            removed=file.count("-"),
            old_path=file.old_path,
        )
        for file in files
    )


def unexplained(job: Job, rows: Sequence[Coverage], gaps: Sequence[Gap]) -> list[Gap]:
    """A gap for each file that went unread although no panel reported a gap that would explain it."""
    withheld = {file.path for file in job.change.files if file.content == "withheld"}
    gating = job.contract is not None or any(profile.gating for profile in job.profiles)
    explained = {gap.file for gap in gaps if gap.reason is not GapReason.SYNTHESIS_FAILED}
    found = []
    for row in rows:
        if row.path in withheld:
            detail = "It changed, but its text is missing from the diff, or is in an encoding that cannot be read."
            found.append(Gap(reason=GapReason.CONTENT_WITHHELD, file=row.path, detail=detail, gating=gating))
        elif row.status in ("partial", "unreviewed") and not explained & {row.path, None}:
            detail = "It did not fit into any lens's bundle, and no other panel read it."
            found.append(Gap(reason=GapReason.EVIDENCE_OMITTED, file=row.path, detail=detail, gating=gating))
    return found
