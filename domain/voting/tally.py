"""Counting votes. A failed vote counts against a finding, but is never the reason that it is thrown out."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from lensgate.domain.calls import Failure, FailureKind
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.domain.voting.profile import LEVELS, Level, Profile, Thresholds


class Tally(NamedTuple):
    verdict: Literal["kept", "unreviewed", "discarded"]
    level: Level | None
    unsettled: bool
    """The failed votes could have given it a level, or a higher one."""


def grade(keeps: int, policy: Thresholds) -> Level | None:
    needed = policy.high, policy.medium, policy.low
    return next((level for level, k in zip(LEVELS, needed, strict=True) if k is not None and keeps >= k), None)


def tally(votes: Sequence[Vote], policy: Thresholds) -> Tally:
    keeps = sum(vote.keep is True for vote in votes)
    failed = sum(vote.keep is None for vote in votes)
    level, at_best = grade(keeps, policy), grade(keeps + failed, policy)
    return Tally("kept" if level else "unreviewed" if at_best else "discarded", level, unsettled=at_best != level)


def vote_gap(finding: Finding, profile: Profile) -> Gap | None:
    """A vote that was too large to ask is a gap even when it could not have changed the verdict."""
    failed = [vote for vote in finding.votes if vote.keep is None]
    kinds = tuple(sorted({vote.error_kind for vote in failed if vote.error_kind}))
    unsettled, oversize = tally(finding.votes, profile.policy).unsettled, FailureKind.TOO_LARGE in kinds
    if not (unsettled or oversize):
        return None
    return Gap(
        reason=GapReason.REQUEST_TOO_LARGE if oversize else GapReason.VOTE_FAILED,
        profile=profile.id,
        file=finding.file,
        finding=finding.id,
        detail="; ".join(f"{vote.lens}: {vote.error}" for vote in failed),
        failures=kinds,
        gating=profile.gating,
        retryable=unsettled and worth_retrying(kinds),
    )


def harmless_failures(result: ReviewResult) -> dict[str, Failure]:
    """By request key, the failed votes whose answers could not have changed a verdict."""
    open_keys = {
        vote.call_key
        for finding in (*result.kept, *result.unreviewed)
        if tally(finding.votes, result.meta.profiles[finding.profile].policy).unsettled
        for vote in finding.votes
    }
    return {
        vote.call_key: Failure(kind=vote.error_kind, detail=(vote.error or "").partition(": ")[2])
        for finding in (*result.kept, *result.discarded)
        for vote in finding.votes
        if vote.error_kind and vote.call_key not in open_keys
    }


def quality_score(kept: Iterable[Finding]) -> float:
    return max(0.0, 10 - sum(2 if finding.confidence == "high" else 0.5 for finding in kept))
