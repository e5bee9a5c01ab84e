"""The voting panel's order: split, then for each part find, ground and vote."""

from collections.abc import Sequence

from lensgate.domain.calls import Failure
from lensgate.domain.voting.candidates import on_changed_lines
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.grounding import without_duplicates
from lensgate.domain.voting.nearby import is_cited
from lensgate.domain.voting.parts import Part, halve
from lensgate.domain.voting.profile import Profile
from lensgate.domain.voting.verdicts import ProfileOutcome, Reading, settle
from lensgate.flows.engine import together
from lensgate.flows.run import Run
from lensgate.stages.voting.find import CONTEXT, SPLIT, Finder
from lensgate.stages.voting.vote import SURROUNDINGS, Ballot, ballots

MAX_HALVINGS = 4
"""Enough to take the largest part down to a page or two. A model that still fails is not short of room."""


async def voting_panel(run: Run, profile: Profile) -> ProfileOutcome:
    if not profile.gating:
        return await _review(run, profile)
    with run.gateway.gating_work():
        return await _review(run, profile)


async def _review(run: Run, profile: Profile) -> ProfileOutcome:
    job = run.job
    if not job.change.readable:
        return settle(profile, [], [])
    finder = Finder(job, profile, run.code)
    parts = await run.step(SPLIT, finder.parts, profile.id)
    scanned = on_changed_lines(job.candidates, job.change.readable, profile) if profile == job.profiles[0] else []
    done = await together(_review_part(run, finder, part, scanned) for part in parts)
    readings = [reading for part_readings, _ in done for reading in part_readings]
    return settle(profile, readings, (finding for _, findings in done for finding in findings))


async def _review_part(
    run: Run, finder: Finder, part: Part, scanned: Sequence[Finding]
) -> tuple[list[Reading], list[Finding]]:
    """A part's votes start as soon as it is grounded, whatever the other parts are doing."""
    job, profile = run.job, finder.profile
    readings = await _find(run, finder, part, MAX_HALVINGS)
    found = [finding for reading in readings for finding in reading.findings]
    findings = without_duplicates([*found, *(finding for finding in scanned if _holds(part, finding))])
    if not findings:
        return readings, []
    cap = job.config.limits.max_findings
    prepared = await run.step(SURROUNDINGS, lambda: ballots(job, profile, findings[:cap], run.code), profile.id)
    voted = await together(_vote(run, *pair) for pair in zip(findings[:cap], prepared, strict=True))
    return readings, [*voted, *findings[cap:]]


async def _find(run: Run, finder: Finder, part: Part, halvings: int) -> list[Reading]:
    halves = halve(part) if halvings else []
    call = await run.step(CONTEXT, lambda: finder.call(part, can_halve=bool(halves)), finder.profile.id)
    answer = await run.ask(call)
    if isinstance(answer, Failure):
        if answer.kind not in call.recoverable:
            return [Reading(part, failure=answer)]
        smaller = await together(_find(run, finder, half, halvings - 1) for half in halves)
        return [reading for readings in smaller for reading in readings]
    # No await until it is kept: an interrupt must not lose an answer that was paid for.
    reading = finder.ground(part, answer.value.findings)
    if reading.succeeded:
        run.gateway.keep(call, answer)
    return [reading]


async def _vote(run: Run, finding: Finding, prepared: Sequence[Ballot]) -> Finding:
    outcomes = await together(run.ask(ballot.call) for ballot in prepared)
    votes = tuple(ballot.marked(outcome) for ballot, outcome in zip(prepared, outcomes, strict=True))
    return finding.model_copy(update={"votes": votes})


def _holds(part: Part, finding: Finding) -> bool:
    return any(is_cited(line, finding) for file in part if file.path == finding.file for line in file.lines())
