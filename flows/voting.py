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
from lensgate.stages.voting.vote import Ballot, ballots, is_cited

MAX_HALVINGS = 4
"""Enough to take the largest part down to a page or two. A model that still fails is not short of room."""


async def voting_panel(run: RunContext) -> list[ProfileOutcome]:
    async def one(profile: Profile) -> ProfileOutcome:
        with run.gateway.reserve_budget() if profile.gating else nullcontext():
            return await _review(run, profile)

    return await gather_or_cancel(map(one, run.job.profiles))


async def _review(run: RunContext, profile: Profile) -> ProfileOutcome:
    job = run.job
    if not job.change.readable:
        return tally_profile(profile, [], [])
    finder = Finder(job, profile, run.code)
    parts = await run.engine.step(SPLIT, finder.parts, profile.id)
    scanned = on_changed_lines(job.candidates, job.change.readable, profile) if profile == job.profiles[0] else []
    done = await gather_or_cancel(_review_part(run, finder, part, scanned) for part in parts)
    readings = [reading for part_readings, _ in done for reading in part_readings]
    return tally_profile(profile, readings, (finding for _, findings in done for finding in findings))


async def _review_part(
    run: RunContext, finder: Finder, part: Part, scanned: Sequence[Finding]
) -> tuple[list[PartResult], list[Finding]]:
    """A part's votes start as soon as it is grounded, whatever the other parts are doing."""
    job, profile = run.job, finder.profile
    readings = await _find(run, finder, part, MAX_HALVINGS)
    found = [finding for reading in readings for finding in reading.findings]
    findings = without_duplicates([*found, *(finding for finding in scanned if _holds(part, finding))])
    if not findings:
        return readings, []
    cap = job.config.limits.max_findings
    prepared = await run.engine.step(VOTER_CONTEXT, lambda: ballots(job, profile, findings[:cap], run.code), profile.id)
    voted = await gather_or_cancel(_vote(run, *pair) for pair in zip(findings[:cap], prepared, strict=True))
    return readings, [*voted, *findings[cap:]]


async def _find(run: RunContext, finder: Finder, part: Part, halvings: int) -> list[PartResult]:
    halves = halve(part) if halvings else []
    call = await run.engine.step(FINDER_CONTEXT, lambda: finder.call(part, can_halve=bool(halves)), finder.profile.id)
    answer = await run.ask(call)
    if isinstance(answer, Failure):
        if answer.kind not in call.recoverable:
            return [PartResult(part, failure=answer)]
        smaller = await gather_or_cancel(_find(run, finder, half, halvings - 1) for half in halves)
        return [reading for readings in smaller for reading in readings]
    # No await until it is kept: an interrupt must not lose an answer that was paid for.
    reading = finder.ground(part, answer.value.findings)
    if reading.succeeded:
        run.gateway.keep(call, answer)
    return [reading]


async def _vote(run: RunContext, finding: Finding, prepared: Sequence[Ballot]) -> Finding:
    outcomes = await gather_or_cancel(run.ask(ballot.call) for ballot in prepared)
    votes = tuple(ballot.marked(outcome) for ballot, outcome in zip(prepared, outcomes, strict=True))
    return finding.model_copy(update={"votes": votes})


def _holds(part: Part, finding: Finding) -> bool:
    return any(is_cited(line, finding) for file in part if file.path == finding.file for line in file.lines())
