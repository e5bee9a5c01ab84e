"""`eval` from end to end."""

from contextlib import aclosing
from pathlib import Path

from lensgate.adapters.models.providers import RealProviders
from lensgate.adapters.store.gates import save_record
from lensgate.domain.errors import StoreError
from lensgate.domain.evaluation.result import Estimate, Evaluation
from lensgate.flows.evaluation.estimate import estimate
from lensgate.flows.evaluation.measure import EvalProgress, measure
from lensgate.flows.evaluation.staging import staged
from lensgate.flows.evaluation.subject import Target


async def dry_run(target: Target) -> Estimate:
    async with staged(target) as stage:
        return estimate(stage)


async def evaluate(target: Target, progress: EvalProgress) -> tuple[Evaluation, Path | None]:
    """With the gate record's path. An outage leaves no record, and does not disturb an earlier one."""
    async with staged(target) as stage, aclosing(RealProviders()) as providers:
        evaluation = await measure(stage, providers, progress)
    if evaluation.verdict == "incomplete":
        return evaluation, None
    try:
        return evaluation, save_record(evaluation)
    except StoreError as error:
        notices = (*evaluation.notices, f"Error: the gate record was not stored. {error}")
        return evaluation.model_copy(update={"notices": notices}), None
