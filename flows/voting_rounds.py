"""Asking a finder or a voter until it answers."""

from collections.abc import Sequence
from functools import partial

from lensgate.domain.calls import Answer, Failure
from lensgate.domain.voting.findings import Vote
from lensgate.flows.context import RunContext, gather_or_cancel
from lensgate.stages.pipeline import LOOK_UP
from lensgate.stages.voting.look_up import R, Rounds
from lensgate.stages.voting.vote import Ballot


async def cast(run: RunContext, prepared: Sequence[Ballot]) -> tuple[Vote, ...]:
    outcomes = await gather_or_cancel(ask_until_answered(run, ballot.rounds) for ballot in prepared)
    return tuple(ballot.to_vote(*outcome) for ballot, outcome in zip(prepared, outcomes, strict=True))


async def ask_until_answered(run: RunContext, rounds: Rounds[R]) -> tuple[Rounds[R], Answer[R] | Failure]:
    """Serve the look-ups in each reply and ask again. This ends, as the last round's reply may hold none."""
    while isinstance(outcome := await run.ask(rounds.call), Answer) and outcome.value.lookups:
        if rounds.call.provisional:
            run.gateway.commit_answer(rounds.call, outcome)
        rounds = await run.engine.step(
            LOOK_UP, partial(rounds.serve, outcome.value.lookups, run.code), rounds.call.name
        )
    return rounds, outcome
