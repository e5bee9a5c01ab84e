"""The voting panel's order: split, then for each part find, ground and vote."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from lensgate.domain.calls import Answer, Failure
from lensgate.domain.replies import is_plain
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.profile import Profile
from lensgate.flows.context import RunContext, gather_or_cancel
from lensgate.stages.pipeline import FINDER_CONTEXT, LOOK_UP, SPLIT, VOTER_CONTEXT
from lensgate.stages.voting.find import Finder, Proposals
from lensgate.stages.voting.ground import scanner_findings, subject, without_duplicates
from lensgate.stages.voting.look_up import R, Rounds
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
    if not profile.files(job.change):
        return tally_profile(profile, [], [])
    finder = Finder(job, profile, run.code)
    parts = await run.engine.step(SPLIT, finder.parts, profile.id)
    scanned = scanner_findings(job, profile)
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
    blocking = {subject(finding) for finding in voted if Gate.of(profile).blocks(finding.votes)}
    recovered = (result for result in results if result.recovered)
    if profile.gating and any(blocking.isdisjoint(map(subject, each.findings)) for each in recovered):
        # Recovered findings may block a change, but only a plain reply may let it pass.
        return await _review_part(run, replace(finder, plain_only=True), part, findings)
    return results, [*voted, *findings[cap:]]


async def _find(run: RunContext, finder: Finder, part: Part, halvings: int) -> list[PartResult]:
    halves, about = halve(part) if halvings else [], finder.profile.id
    first = await run.engine.step(FINDER_CONTEXT, lambda: finder.rounds(part, can_halve=bool(halves)), about)
    last, answer = await _ask_until_answered(run, first)
    if isinstance(answer, Failure):
        if answer.kind not in last.call.recoverable:
            return [PartResult(part, failure=answer, lookups=last.served)]
        smaller = await gather_or_cancel(_find(run, finder, half, halvings - 1) for half in halves)
        return [result for results in smaller for result in results]
    # No await until it is stored: an interrupt must not lose an answer that was paid for.
    result = finder.ground(part, answer.value.findings)
    if result.succeeded:
        run.gateway.commit_answer(last.call, answer)
    if result.unplaced:
        call = finder.placing_call(last.call, result.unplaced)
        if isinstance(again := await run.ask(call), Answer):
            result = finder.with_places(result, again.value.findings)
        if isinstance(again, Answer) and not result.unplaced:
            run.gateway.commit_answer(last.call, answer)
            run.gateway.commit_answer(call, again)
    return [replace(result, lookups=last.served, recovered=not is_plain(answer.text, Proposals))]


async def _vote(run: RunContext, finding: Finding, prepared: Sequence[Ballot]) -> Finding:
    outcomes = await gather_or_cancel(_ask_until_answered(run, ballot.rounds) for ballot in prepared)
    votes = tuple(ballot.to_vote(*outcome) for ballot, outcome in zip(prepared, outcomes, strict=True))
    return finding.model_copy(update={"votes": votes})


async def _ask_until_answered(run: RunContext, rounds: Rounds[R]) -> tuple[Rounds[R], Answer[R] | Failure]:
    """Serve the look-ups in each reply and ask again. This ends, as the last round's reply may hold none."""
    while isinstance(outcome := await run.ask(rounds.call), Answer) and outcome.value.lookups:
        if rounds.call.provisional:
            run.gateway.commit_answer(rounds.call, outcome)
        rounds = await run.engine.step(
            LOOK_UP, partial(rounds.serve, outcome.value.lookups, run.code), rounds.call.name
        )
    return rounds, outcome
