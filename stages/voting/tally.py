"""Counting votes. A failed vote counts against a finding, but is never the reason that it is thrown out."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from lensgate.domain.calls import Failure, FailureKind
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.result import CoverageStatus, PanelCoverage, ReviewResult
from lensgate.domain.voting.findings import Finding, Proposal, Vote
from lensgate.domain.voting.gate import Gate, voted_severity
from lensgate.domain.voting.lookups import LookupResult
from lensgate.domain.voting.profile import Level, Profile
from lensgate.stages.voting.ground import subject, without_duplicates
from lensgate.stages.voting.split import Part


class Tally(NamedTuple):
    verdict: Literal["kept", "unreviewed", "discarded"]
    level: Level | None
    unsettled: bool
    """The failed votes could have given it a level or a higher one, or have changed whether it blocks."""


def tally(votes: Sequence[Vote], gate: Gate) -> Tally:
    keeps = sum(vote.keep is True for vote in votes)
    failed = sum(vote.keep is None for vote in votes)
    level, at_best = gate.policy.level(keeps), gate.policy.level(keeps + failed)
    unsettled = at_best != level or gate.could_change(votes)
    return Tally("kept" if level else "unreviewed" if at_best else "discarded", level, unsettled)


def vote_gap(finding: Finding, profile: Profile) -> Gap | None:
    """Return a gap if failed votes could have changed the verdict, or if one was too large to ask."""
    failed = [vote for vote in finding.votes if vote.keep is None]
    kinds = tuple(sorted({vote.error_kind for vote in failed if vote.error_kind}))
    unsettled, oversize = tally(finding.votes, Gate.of(profile)).unsettled, FailureKind.TOO_LARGE in kinds
    if not (unsettled or oversize):
        return None
    return Gap(
        reason=GapReason.REQUEST_TOO_LARGE if oversize else GapReason.VOTE_FAILED,
        profile=profile.id,
        file=finding.file,
        finding=finding.id,
        detail="; ".join(f"{vote.lens}: {vote.error}" for vote in failed),
        failures=kinds,
        # Under `block_at` most kept findings cannot block, and a vote that was lost on one must not block either.
        gating=oversize or Gate.of(profile).could_change(finding.votes) if profile.block_at else profile.gating,
        retryable=unsettled and worth_retrying(kinds),
    )


def harmless_failures(result: ReviewResult) -> dict[str, Failure]:
    """Return, by request key, the failed votes whose answers could not have changed a verdict."""
    open_keys = {
        vote.call_key
        for finding in (*result.kept, *result.unreviewed)
        if tally(finding.votes, Gate.of(result.meta.profiles[finding.profile])).unsettled
        for vote in finding.votes
    }
    return {
        vote.call_key: Failure(kind=vote.error_kind, detail=(vote.error or "").partition(": ")[2])
        for finding in (*result.kept, *result.discarded)
        for vote in finding.votes
        if vote.error_kind and vote.error_kind is not FailureKind.AWAITED and vote.call_key not in open_keys
    }


def quality_score(kept: Iterable[Finding]) -> float:
    return max(0.0, 10 - sum(2 if finding.confidence == "high" else 0.5 for finding in kept))


@dataclass(frozen=True)
class PartResult:
    """The finder's answer for one part."""

    part: Part
    findings: tuple[Finding, ...] = ()
    unplaced: tuple[Proposal, ...] = ()
    """Claims that point at nothing in the change."""
    failure: Failure | None = None
    lookups: tuple[LookupResult, ...] = ()
    recovered: bool = False
    """The reply held more than its findings, so it does not show that there are no others."""
    second_pass: bool = False

    @property
    def succeeded(self) -> bool:
        """Tell whether the finder answered. Findings that all point at nothing do not count: some may be real."""
        return self.failure is None and (bool(self.findings) or not self.unplaced)


@dataclass(frozen=True)
class ProfileOutcome:
    profile: Profile
    results: Sequence[PartResult]
    kept: Sequence[Finding]
    discarded: Sequence[Finding]
    unreviewed: Sequence[Finding]
    coverage: PanelCoverage
    fixed: Sequence[Finding] = ()
    outdated: Sequence[Finding] = ()


def tally_profile(
    profile: Profile, results: Sequence[PartResult], findings: Iterable[Finding], taken: Set[str] = frozenset()
) -> ProfileOutcome:
    """Sort findings into kept, discarded and unreviewed by their votes. Those beyond `max_findings` have none.

    `taken` has the ids of earlier findings, which keep them.
    """
    piles: dict[str, list[Finding]] = {"kept": [], "discarded": [], "unreviewed": []}
    gaps = [gap for result in results for gap in _finder_gaps(result, profile)]
    gate = Gate.of(profile)
    for finding in _numbered(_distinct(findings, gate), taken):
        if not finding.votes:
            piles["unreviewed"].append(finding)
            gaps.append(_capped(finding, profile))
            continue
        piles[tally(finding.votes, gate).verdict].append(with_verdict(finding, profile))
        if gap := vote_gap(finding, profile):
            gaps.append(gap)
    coverage = PanelCoverage(gaps=tuple(dict.fromkeys(gaps)), read=_read(results))
    return ProfileOutcome(profile, results, piles["kept"], piles["discarded"], piles["unreviewed"], coverage)


def with_verdict(finding: Finding, profile: Profile) -> Finding:
    """Set the level, the severity and whether it blocks, from its votes."""
    level = tally(finding.votes, Gate.of(profile)).level
    severity, gating = voted_severity(finding.votes) if level else None, Gate.of(profile).blocks(finding.votes)
    return finding.model_copy(update={"confidence": level, "severity": severity, "gating": gating})


def _distinct(findings: Iterable[Finding], gate: Gate) -> list[Finding]:
    """Drop repeated claims, and a scanner's result whose subject and verdict the finder's claim shares.

    This comes after the vote and keeps every different verdict, so that no claim can hide another.
    """

    def verdict(finding: Finding) -> object:
        return subject(finding), bool(finding.votes), tally(finding.votes, gate), gate.blocks(finding.votes)

    def rank(finding: Finding) -> tuple[bool, bool, int, str]:
        support = sum(vote.keep is not False for vote in finding.votes)
        return not gate.blocks(finding.votes), finding.source != "finder", -support, finding.summary

    ranked = without_duplicates(sorted(findings, key=rank))
    first_source = {verdict(finding): finding.source for finding in reversed(ranked)}
    return sorted((finding for finding in ranked if finding.source == first_source[verdict(finding)]), key=subject)


def _numbered(findings: Iterable[Finding], taken: Set[str]) -> Iterable[Finding]:
    seen: Counter[str] = Counter()
    for finding in findings:
        name = None
        while name is None or name in taken:
            seen[finding.id] += 1
            name = finding.id if seen[finding.id] == 1 else f"{finding.id}-{seen[finding.id]}"
        yield finding.model_copy(update={"id": name})


def _capped(finding: Finding, profile: Profile) -> Gap:
    return Gap(
        reason=GapReason.FINDINGS_CAPPED,
        profile=profile.id,
        file=finding.file,
        finding=finding.id,
        detail="Its part had more findings than limits.max_findings. Raise the limit, or fix the others first.",
        gating=profile.gating,
    )


def _finder_gaps(result: PartResult, profile: Profile) -> list[Gap]:
    gap = partial(Gap, profile=profile.id, gating=profile.gating)
    if result.failure is None:
        return [
            gap(
                reason=GapReason.FINDING_UNREADABLE,
                detail=f"Not voted on, as {claim.file}:{claim.line} is not in the change: {claim.summary}",
                failures=(FailureKind.UNUSABLE,),
                retryable=True,
            )
            for claim in result.unplaced
        ]
    kinds = (result.failure.kind,)
    reason = GapReason.REQUEST_TOO_LARGE if FailureKind.TOO_LARGE in kinds else GapReason.FINDER_FAILED
    return [
        gap(reason=reason, file=file.path, detail=str(result.failure), failures=kinds, retryable=worth_retrying(kinds))
        for file in result.part
    ]


def _read(results: Sequence[PartResult]) -> dict[str, CoverageStatus]:
    missed = {file.path for result in results if not result.succeeded for file in result.part}
    seen = (file.path for result in results if result.succeeded for file in result.part)
    return {path: "partial" if path in missed else "reviewed" for path in seen}
