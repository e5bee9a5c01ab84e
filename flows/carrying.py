"""The order for one profile's earlier findings: place them, then ask about those whose code has changed."""

from collections.abc import Sequence

from lensgate.domain.voting.carrying import before_decisions, is_fixed, with_votes_of
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.profile import Profile
from lensgate.flows.context import RunContext, gather_or_cancel
from lensgate.flows.voting_rounds import cast
from lensgate.stages.pipeline import CARRY
from lensgate.stages.voting.carry import Carried, Placement, place_earlier
from lensgate.stages.voting.recheck import Earlier, recheck_ballots
from lensgate.stages.voting.tally import vote_gap, with_verdict
from lensgate.stages.voting.vote import Ballot, ballots


async def carry(run: RunContext, profile: Profile) -> Earlier:
    job = run.job
    if not any(each.profile == profile.id for each in job.recall.findings):
        return Earlier()

    def prepare() -> tuple[Placement, dict[str, list[Ballot]]]:
        placed = place_earlier(job, profile, run.code)
        changed = [each for each in placed.carried if each.needs_recheck]
        prepared = recheck_ballots(job, profile, changed, run.code) if changed else []
        return placed, {each.now.id: own for each, own in zip(changed, prepared, strict=True)}

    placed, prepared = await run.engine.step(CARRY, prepare, profile.id)
    done = await gather_or_cancel(
        _recheck(run, profile, each, prepared.get(each.now.id, ())) for each in placed.carried
    )
    standing = [each.now for each in done if not is_fixed(each.now.rechecks)]
    return Earlier(standing, [each for each in done if is_fixed(each.now.rechecks)], placed.outdated)


async def _recheck(run: RunContext, profile: Profile, carried: Carried, prepared: Sequence[Ballot]) -> Carried:
    finding = carried.now.model_copy(update={"rechecks": await cast(run, prepared)})
    if not is_fixed(finding.rechecks) and vote_gap(finding, profile):
        finding = await _complete_votes(run, profile, finding)
    return carried._replace(now=finding)


async def _complete_votes(run: RunContext, profile: Profile, finding: Finding) -> Finding:
    """Ask again for the votes that failed when it was found, so that carrying it does not hide their gap."""
    [prepared] = await run.engine.step(CARRY, lambda: ballots(run.job, profile, [finding], run.code), profile.id)
    failed = {vote.lens for vote in finding.votes if vote.keep is None}
    asked = await cast(run, [ballot for ballot in prepared if ballot.lens.id in failed])
    votes = (*(vote for vote in finding.votes if vote.keep is not None), *asked)
    voted = with_verdict(finding.model_copy(update={"votes": votes}), profile)
    if voted.confidence is None or voted.gating < before_decisions(finding).gating:
        return finding.model_copy(update={"votes": tuple(vote for vote in finding.votes if vote.keep is not None)})
    return with_votes_of(finding, voted)
