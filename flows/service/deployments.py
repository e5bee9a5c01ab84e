"""Registering and running the three deployments for `lensgate serve`. A test holds prefect.yaml to the same."""

import asyncio
from collections.abc import Callable
from typing import Any
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.deployments.runner import RunnerDeployment
from prefect.events.worker import EventsWorker
from prefect.exceptions import ObjectNotFound
from prefect.runner import Runner
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from lensgate.adapters.store.bundles import remove_abandoned_bundles
from lensgate.domain.errors import LensgateError
from lensgate.flows.prefect.server import Server
from lensgate.flows.service.retention import retention
from lensgate.flows.service.review import review
from lensgate.flows.service.sweep import sweep

SCHEDULES: dict[str, str | None] = {"review": None, "sweep": "0 * * * *", "retention": "30 3 * * *"}
_POLL_S = 2
_STOPPED = "lensgate serve was stopped. Retry goes on from the answers so far."


async def register(runner: Runner) -> list[UUID]:
    """Register the deployments, keeping the parameters and schedules that an operator has edited in the UI."""
    flows: dict[str, Any] = {"review": review, "sweep": sweep, "retention": retention}
    ids = []
    for name, flow in flows.items():
        own = await _edited(flow.name, name) or {"cron": SCHEDULES[name]}
        deployment = RunnerDeployment.from_flow(flow, name, entrypoint_type=EntrypointType.MODULE_PATH, **own)
        ids.append(await runner.aadd_deployment(deployment))
    return ids


async def _edited(flow: str, name: str) -> dict[str, Any] | None:
    async with get_client() as client:
        try:
            old = await client.read_deployment_by_name(f"{flow}/{name}")
        except ObjectNotFound:
            return None
    schedules = [
        DeploymentScheduleCreate(schedule=each.schedule, active=each.active, parameters=each.parameters, slug=each.slug)
        for each in old.schedules
    ]
    return {"parameters": old.parameters, "schedules": schedules, "paused": old.paused, "tags": old.tags}


async def run_deployments(server: Server, max_runs: int, ready: Callable[[str], None]) -> None:
    runner = Runner("lensgate", query_seconds=_POLL_S, prefetch_seconds=0, limit=max_runs, pause_on_shutdown=False)
    deployments = await register(runner)
    ready(server.url)
    running, lost = asyncio.create_task(runner.start()), asyncio.create_task(server.process.wait())
    try:
        await asyncio.wait([running, lost], return_when=asyncio.FIRST_COMPLETED)
    except asyncio.CancelledError:
        if runner.started:
            await _stop_runner(runner, running, deployments)
        raise
    finally:
        running.cancel()
        lost.cancel()
        await asyncio.gather(running, lost, return_exceptions=True)
        remove_abandoned_bundles()
        await asyncio.to_thread(lambda: EventsWorker.drain_all(5, at_exit=False))
    raise LensgateError("The Prefect server or its runner stopped by itself.", f"See {server.log}.")


async def _stop_runner(runner: Runner, running: asyncio.Task[None], deployments: list[UUID]) -> None:
    """Stop the runner and mark its runs Crashed. A sweep would take Cancelled for an operator's wish."""
    ours = {"deployment_id": {"any_": deployments}, "state": {"type": {"any_": ["PENDING", "RUNNING", "PAUSED"]}}}
    async with get_client() as client:
        under_way = await client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(ours))
        await runner.astop()
        await asyncio.wait([running])
        for run in under_way:
            state = (await client.read_flow_run(run.id)).state
            if not (state and (state.is_completed() or state.is_failed())):
                await client.set_flow_run_state(run.id, Crashed(message=_STOPPED), force=True)
