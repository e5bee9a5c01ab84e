"""From what happened to each part, to a profile's verdicts, gaps and coverage."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lensgate.domain.calls import Failure, FailureKind
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.panel import Account
from lensgate.domain.result import CoverageStatus
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.grounding import identity, without_duplicates
from lensgate.domain.voting.parts import Part
from lensgate.domain.voting.profile import Profile
from lensgate.domain.voting.tally import tally, vote_gap


@dataclass(frozen=True)
class Reading:
    """The finder's answer for one part."""

    part: Part
    findings: tuple[Finding, ...] = ()
    dropped: int = 0
    failure: Failure | None = None

    @property
    def succeeded(self) -> bool:
        """Findings that all point at nothing are no answer: the real ones may be among them."""
        return self.failure is None and (bool(self.findings) or not self.dropped)


@dataclass(frozen=True)
class ProfileOutcome:
    profile: Profile
    readings: Sequence[Reading]
    kept: Sequence[Finding]
    discarded: Sequence[Finding]
    unreviewed: Sequence[Finding]
    account: Account


def settle(profile: Profile, readings: Sequence[Reading], findings: Iterable[Finding]) -> ProfileOutcome:
    """`findings` carry their votes. Those beyond `max_findings` have none."""
    piles: dict[str, list[Finding]] = {"kept": [], "discarded": [], "unreviewed": []}
    gaps = [gap for reading in readings for gap in _finder_gaps(reading, profile)]
    for finding in _numbered(_strongest(findings)):
        if not finding.votes:
            piles["unreviewed"].append(finding)
            gaps.append(_capped(finding, profile))
            continue
        verdict, level, _ = tally(finding.votes, profile.policy)
        gating = level is not None and profile.fails_at(level)
        piles[verdict].append(finding.model_copy(update={"confidence": level, "gating": gating}))
        if gap := vote_gap(finding, profile):
            gaps.append(gap)
    account = Account(gaps=tuple(dict.fromkeys(gaps)), read=_read(readings))
    return ProfileOutcome(profile, readings, piles["kept"], piles["discarded"], piles["unreviewed"], account)


def _strongest(findings: Iterable[Finding]) -> list[Finding]:
    """Overlapping parts can report one defect twice. Merging after the vote keeps timing out of the result."""

    def weakness(finding: Finding) -> tuple[bool, int, int, str]:
        ballots = Counter(vote.keep for vote in finding.votes)
        return not finding.votes, -ballots[True] - ballots[None], -ballots[True], finding.summary

    return sorted(without_duplicates(sorted(findings, key=weakness)), key=identity)


def _numbered(findings: Iterable[Finding]) -> Iterable[Finding]:
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.id] += 1
        repeat = seen[finding.id]
        yield finding if repeat == 1 else finding.model_copy(update={"id": f"{finding.id}-{repeat}"})


def _capped(finding: Finding, profile: Profile) -> Gap:
    return Gap(
        reason=GapReason.FINDINGS_CAPPED,
        profile=profile.id,
        file=finding.file,
        finding=finding.id,
        detail="Its part had more findings than limits.max_findings. Raise the limit, or fix the others first.",
        gating=profile.gating,
    )


def _finder_gaps(reading: Reading, profile: Profile) -> list[Gap]:
    if reading.succeeded:
        return []
    if reading.failure is None:
        reason, kind = GapReason.FINDING_UNREADABLE, FailureKind.UNUSABLE
        detail = f"The finder proposed {reading.dropped} finding(s), and none pointed at the change."
    else:
        kind, detail = reading.failure.kind, str(reading.failure)
        reason = GapReason.REQUEST_TOO_LARGE if kind is FailureKind.TOO_LARGE else GapReason.FINDER_FAILED
    return [
        Gap(
            reason=reason,
            profile=profile.id,
            file=file.path,
            detail=detail,
            failures=(kind,),
            gating=profile.gating,
            retryable=worth_retrying((kind,)),
        )
        for file in reading.part
    ]


def _read(readings: Sequence[Reading]) -> dict[str, CoverageStatus]:
    missed = {file.path for reading in readings if not reading.succeeded for file in reading.part}
    seen = (file.path for reading in readings if reading.succeeded for file in reading.part)
    return {path: "partial" if path in missed else "reviewed" for path in seen}
