"""The voting panel's order: split, then for each part find, ground and vote."""

from collections.abc import Sequence
from contextlib import nullcontext

from lensgate.domain.calls import Failure
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.profile import Profile
from lensgate.flows.context import RunContext, gather_or_cancel
from lensgate.stages.pipeline import FINDER_CONTEXT, SPLIT, VOTER_CONTEXT
from lensgate.stages.voting.find import Finder
from lensgate.stages.voting.ground import on_changed_lines, without_duplicates
from lensgate.stages.voting.split import Part, halve
from lensgate.stages.voting.tally import PartResult, ProfileOutcome, tally_profile
from lensgate.stages.voting.vote import Ballot, ballots, is_in_part

MAX_HALVINGS = 4
"""Enough to take the largest part down to a page or two. A model that still fails is not short of room."""


async def voting_panel(run: RunContext) -> list[ProfileOutcome]:
    async def one(profile: Profile) -> ProfileOutcome:
        with run.gateway.reserve_budget() if profile.gating else nullcontext():
            return await _review_profile(run, profile)

    return await gather_or_cancel(map(one, run.job.profiles))


async def _review_profile(run: RunContext, profile: Profile) -> ProfileOutcome:
    job = run.job
    if not job.change.readable:
        return tally_profile(profile, [], [])
    finder = Finder(job, profile, run.code)
    parts = await run.engine.step(SPLIT, finder.parts, profile.id)
    scanned = on_changed_lines(job.candidates, job.change.readable, profile) if profile == job.profiles[0] else []
    done = await gather_or_cancel(_review_part(run, finder, part, scanned) for part in parts)
    results = [result for part_results, _ in done for result in part_results]
    return tally_profile(profile, results, (finding for _, findings in done for finding in findings))


async def _review_part(
    run: RunContext, finder: Finder, part: Part, scanned: Sequence[Finding]
) -> tuple[list[PartResult], list[Finding]]:
    """Find, ground and vote on one part, without waiting for the other parts."""
    job, profile = run.job, finder.profile
    results = await _find(run, finder, part, MAX_HALVINGS)
    found = [finding for result in results for finding in result.findings]
    findings = without_duplicates([*found, *(finding for finding in scanned if is_in_part(finding, part))])
    if not findings:
        return results, []
    cap = job.config.limits.max_findings
    prepared = await run.engine.step(VOTER_CONTEXT, lambda: ballots(job, profile, findings[:cap], run.code), profile.id)
    voted = await gather_or_cancel(_vote(run, *pair) for pair in zip(findings[:cap], prepared, strict=True))
    return results, [*voted, *findings[cap:]]


async def _find(run: RunContext, finder: Finder, part: Part, halvings: int) -> list[PartResult]:
    halves = halve(part) if halvings else []
    call = await run.engine.step(FINDER_CONTEXT, lambda: finder.call(part, can_halve=bool(halves)), finder.profile.id)
    answer = await run.ask(call)
    if isinstance(answer, Failure):
        if answer.kind not in call.recoverable:
            return [PartResult(part, failure=answer)]
        smaller = await gather_or_cancel(_find(run, finder, half, halvings - 1) for half in halves)
        return [result for results in smaller for result in results]
    # No await until it is kept: an interrupt must not lose an answer that was paid for.
    result = finder.ground(part, answer.value.findings)
    if result.succeeded:
        run.gateway.commit_answer(call, answer)
    return [result]


async def _vote(run: RunContext, finding: Finding, prepared: Sequence[Ballot]) -> Finding:
    outcomes = await gather_or_cancel(run.ask(ballot.call) for ballot in prepared)
    votes = tuple(ballot.to_vote(outcome) for ballot, outcome in zip(prepared, outcomes, strict=True))
    return finding.model_copy(update={"votes": votes})
