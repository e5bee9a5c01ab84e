"""Starting the review of a target exactly once, and again if its worker was lost or its provider was down."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterId
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.states import AwaitingRetry

from lensgate.adapters.store import claims, runs
from lensgate.domain.errors import UsageError
from lensgate.domain.sweep import Standing, Target, is_outage
from lensgate.flows.prefect.states import SUPERSEDED
from lensgate.stages.pipeline import FETCH

_BRANCH = "lensgate.branch"
_PAGE = 200
_STARTING = timedelta(seconds=FETCH.timeout_s + 600)


async def start(client: PrefectClient, deployment: UUID, target: Target, parameters: dict[str, Any]) -> UUID:
    """Claim the target and start its review. The idempotency key makes this safe to repeat after a crash."""
    claims.claim(target)
    change = {"pr": target.request} if target.request else {"base": target.base_ref}
    run = await client.create_flow_run_from_deployment(
        deployment,
        parameters={"repository": target.repository, "head": target.head, **change, **parameters},
        name=target.name,
        labels={_BRANCH: target.branch},
        idempotency_key=f"lensgate-{target.key}",
    )
    claims.claim(target, run.id)
    return run.id


def swept_branch() -> str | None:
    """Return the branch that a sweep started the current run for. Its parameters name only the commit."""
    context = FlowRunContext.get()
    branch = context.flow_run.labels.get(_BRANCH) if context and context.flow_run else None
    return str(branch) if branch else None


async def read_runs(client: PrefectClient, ids: Sequence[UUID]) -> dict[UUID, FlowRun]:
    found: list[FlowRun] = []
    for at in range(0, len(ids), _PAGE):
        page = FlowRunFilter(id=FlowRunFilterId(any_=list(ids[at : at + _PAGE])))
        found += await client.read_flow_runs(flow_run_filter=page)
    return {run.id: run for run in found}


def standing(run: FlowRun, max_attempts: int) -> Standing:
    if run.state_name == SUPERSEDED or _abandoned(run):
        found = Standing.LOST
    elif run.state and run.state.is_failed():
        found = _standing_of_failed(run)
    else:
        found = Standing.CLAIMED
    return Standing.STUCK if found is not Standing.CLAIMED and run.run_count >= max_attempts else found


async def restart(client: PrefectClient, run: FlowRun, max_cost_usd: float | None) -> None:
    """Schedule another attempt, under this sweep's cost limit if it has one and not that of the sweep before."""
    if max_cost_usd:
        limits = (run.parameters.get("limits") or {}) | {"max_cost_usd": max_cost_usd}
        await client.update_flow_run(run.id, parameters=run.parameters | {"limits": limits})
        # A retry's parameters can only raise the stored limit.
        if job := runs.stored_job(str(run.id)):
            own = job.config.limits.model_copy(update={"max_cost_usd": max_cost_usd})
            runs.save_job(job.model_copy(update={"config": job.config.model_copy(update={"limits": own})}))
    await client.set_flow_run_state(run.id, AwaitingRetry(message="A sweep restarted it."), force=True)


def _standing_of_failed(run: FlowRun) -> Standing:
    """Go by the store, as `lensgate retry` and `retry_of` finish a review without changing its run's state."""
    try:
        result = runs.stored_result(str(run.id))
    except UsageError:
        return Standing.STUCK
    if result and not result.retryable:
        return Standing.CLAIMED
    if result and not is_outage(result.meta.incomplete):
        return Standing.STUCK
    return Standing.OUTAGE if _is_idle(run) else Standing.CLAIMED


def _is_idle(run: FlowRun) -> bool:
    """Tell whether no process holds the run's lock."""
    with suppress(UsageError), runs.run_lock(str(run.id)):
        return True
    return False


def _abandoned(run: FlowRun) -> bool:
    """Tell whether the run's worker died. The server does not notice that, but the run's lock comes free."""
    if run.state is None or not (run.state.is_crashed() or run.state.is_running() or run.state.is_pending()):
        return False
    header = runs.run_folder(str(run.id)) / "run.json"
    since = run.state.timestamp
    # Until an attempt has written its header it holds no lock, and once it has a result it is about to end.
    began = header.exists() and header.stat().st_mtime >= since.timestamp()
    ended = header.with_name("result.json")
    under_way = began and not (ended.exists() and ended.stat().st_mtime >= since.timestamp())
    return (run.state.is_crashed() or under_way or datetime.now(UTC) - since > _STARTING) and _is_idle(run)
