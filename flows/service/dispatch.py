"""Starting the review of a target exactly once, and again if its worker was lost."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterId
from prefect.client.schemas.objects import FlowRun
from prefect.states import AwaitingRetry

from lensgate.adapters.store import claims, runs
from lensgate.domain.errors import UsageError
from lensgate.domain.sweep import Target
from lensgate.flows.prefect.states import SUPERSEDED
from lensgate.stages.pipeline import FETCH

MAX_ATTEMPTS = 3
_PAGE = 200
_STARTING = timedelta(seconds=FETCH.timeout_s + 600)


async def start(client: PrefectClient, deployment: UUID, target: Target, parameters: dict[str, Any]) -> UUID:
    """Claim the target and start its review. The idempotency key makes this safe to repeat after a crash."""
    claims.claim(target)
    change = {"pr": target.request} if target.request else {"base": target.base_ref}
    run = await client.create_flow_run_from_deployment(
        deployment,
        parameters={"repository": target.repository, "head": target.head, **change, **parameters},
        name=target.project + (f"-pr{target.request}" if target.request else "") + f"-{target.head[:8]}",
        idempotency_key=f"lensgate-{target.key}",
    )
    claims.claim(target, run.id)
    return run.id


async def lost(client: PrefectClient, ids: Sequence[UUID]) -> set[UUID]:
    """Return the runs to revive: abandoned or superseded ones. A failed or cancelled one is for an operator."""
    found: list[FlowRun] = []
    for at in range(0, len(ids), _PAGE):
        page = FlowRunFilter(id=FlowRunFilterId(any_=list(ids[at : at + _PAGE])))
        found += await client.read_flow_runs(flow_run_filter=page)
    revivable = (run for run in found if run.run_count < MAX_ATTEMPTS)
    return {run.id for run in revivable if run.state_name == SUPERSEDED or _abandoned(run)}


async def revive(client: PrefectClient, run: UUID) -> None:
    await client.set_flow_run_state(run, AwaitingRetry(message="A sweep revived it."), force=True)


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
    if not (run.state.is_crashed() or under_way or datetime.now(UTC) - since > _STARTING):
        return False
    with suppress(UsageError), runs.run_lock(str(run.id)):
        return True
    return False
