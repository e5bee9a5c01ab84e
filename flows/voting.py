"""The voting panel's order: split, then for each part find, ground and vote. Earlier findings are carried beside it."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from lensgate.domain.calls import Answer, Failure
from lensgate.domain.replies import is_plain
from lensgate.domain.voting.carrying import needing_votes
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.profile import Profile
from lensgate.domain.voting.repeats import apart_from, with_repeats
from lensgate.flows.carrying import carry
from lensgate.flows.context import RunContext, gather_or_cancel
from lensgate.flows.voting_rounds import ask_until_answered, cast
from lensgate.stages.pipeline import FINDER_CONTEXT, SPLIT, VOTER_CONTEXT
from lensgate.stages.voting.compare import Claims, comparing, earlier_claims
from lensgate.stages.voting.find import Finder, Proposals, needs_plain_reply
from lensgate.stages.voting.ground import scanner_findings, without_duplicates
from lensgate.stages.voting.recheck import Earlier, tally_with_earlier
from lensgate.stages.voting.split import Part, halve
from lensgate.stages.voting.tally import PartResult, ProfileOutcome, tally
from lensgate.stages.voting.vote import Ballot, ballots, is_in_part

MAX_HALVINGS = 4
"""Enough to take the largest part down to a page or two. A model that still fails is not short of room."""


async def voting_panel(run: RunContext) -> list[ProfileOutcome]:
    async def one(profile: Profile) -> ProfileOutcome:
        with run.gateway.reserve_budget() if profile.gating else nullcontext():
            earlier = asyncio.ensure_future(carry(run, profile))
            try:
                results, found = await _review_profile(run, profile, earlier)
                return tally_with_earlier(run.job, profile, results, found, await earlier)
            finally:
                earlier.cancel()
                await asyncio.gather(earlier, return_exceptions=True)

    return await gather_or_cancel(map(one, run.job.profiles))


async def _review_profile(
    run: RunContext, profile: Profile, earlier: Awaitable[Earlier]
) -> tuple[list[PartResult], list[Finding]]:
    job = run.job
    if not profile.files(job.change):
        return [], []
    finder = Finder(job, profile, run.code)
    parts = await run.engine.step(SPLIT, finder.parts, profile.id)
    scanned = scanner_findings(job, profile)
    done = await gather_or_cancel(_review_part(run, finder, part, scanned, earlier) for part in parts)
    results = [result for part_results, _ in done for result in part_results]
    return results, [finding for _, findings in done for finding in findings]


async def _review_part(
    run: RunContext, finder: Finder, part: Part, scanned: Sequence[Finding], earlier: Awaitable[Earlier]
) -> tuple[list[PartResult], list[Finding]]:
    """Find, ground and vote on one part, without waiting for the other parts."""
    results = await _read(run, finder, part)
    found = without_duplicates([*_findings(results), *(finding for finding in scanned if is_in_part(finding, part))])
    voted = await _vote_within_limit(run, finder.profile, found, earlier)
    if any(result.recovered for result in results):
        # A blocker may yet be cleared by a decision, so none is relied on where there are any.
        relied_on = [] if await asyncio.to_thread(run.decisions) else [*voted, *(await earlier).standing]
        if needs_plain_reply(finder.profile, results, relied_on):
            unplaced = tuple(claim for result in results for claim in result.unplaced)
            first, *rest = await _read(run, replace(finder, plain_only=True), part)
            results = [replace(first, unplaced=unplaced + first.unplaced), *rest]
            more = without_duplicates([*found, *_findings(results)])[len(found) :]
            voted += await _vote_within_limit(run, finder.profile, more, earlier)
    return results, voted


def _findings(results: Sequence[PartResult]) -> list[Finding]:
    return [finding for result in results for finding in result.findings]


async def _vote_within_limit(
    run: RunContext, profile: Profile, found: Sequence[Finding], earlier: Awaitable[Earlier]
) -> list[Finding]:
    """Vote on the findings that are not already open. Those beyond `max_findings` are returned with no votes."""
    if not found:
        return []
    cap, standing = run.job.config.limits.max_findings, (await earlier).standing
    findings = needing_votes(found, standing, profile)
    return [*await _vote(run, profile, findings[:cap], standing), *findings[cap:]]


async def _read(run: RunContext, finder: Finder, part: Part) -> list[PartResult]:
    """Ask the finder about a part, and about a large one a second time."""
    results = await _find(run, finder, part, MAX_HALVINGS)
    if all(result.succeeded for result in results) and (second := finder.second_pass(part, _findings(results))):
        results += [replace(each, second_pass=True) for each in await _find(run, second, part, MAX_HALVINGS)]
    return results


async def _find(run: RunContext, finder: Finder, part: Part, halvings: int) -> list[PartResult]:
    halves, about = halve(part) if halvings else [], finder.profile.id
    first = await run.engine.step(FINDER_CONTEXT, lambda: finder.rounds(part, can_halve=bool(halves)), about)
    last, answer = await ask_until_answered(run, first)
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


async def _vote(
    run: RunContext, profile: Profile, findings: Sequence[Finding], standing: Sequence[Finding]
) -> list[Finding]:
    """Vote on each finding. Voters are also shown the claims about its code that a person has decided."""
    job = run.job

    def prepare() -> list[tuple[Finding, Claims, list[Ballot]]]:
        claims = earlier_claims(job, findings, standing, run.code)
        prepared = ballots(job, profile, findings, run.code, [comparing(each.decided) for each in claims])
        return list(zip(findings, claims, prepared, strict=True))

    async def one(proposed: Finding, claims: Claims, prepared: Sequence[Ballot]) -> Finding:
        votes = await cast(run, prepared)
        finding = with_repeats(proposed.model_copy(update={"votes": votes}), claims.decided, votes)
        # Open claims are shown only after the vote, so that the record cannot sway it.
        if claims.open and not finding.repeats and tally(votes, Gate.of(profile)).level:
            again = partial(ballots, job, profile, [proposed], run.code, [comparing(claims.open)])
            [asked] = await run.engine.step(VOTER_CONTEXT, again, profile.id)
            finding = with_repeats(finding, claims.open, await cast(run, asked))
        return apart_from(finding, standing)

    ready = await run.engine.step(VOTER_CONTEXT, prepare, profile.id) if findings else []
    return await gather_or_cancel(one(*each) for each in ready)
