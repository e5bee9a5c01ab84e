"""The three deployments, as `lensgate serve` registers them. A test holds prefect.yaml to the same."""

from typing import Any
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.runner import Runner
from prefect.types.entrypoint import EntrypointType

from lensgate.flows.service.retention import retention
from lensgate.flows.service.review import review
from lensgate.flows.service.sweep import sweep

SCHEDULES: dict[str, str | None] = {"review": None, "sweep": "0 * * * *", "retention": "30 3 * * *"}


async def register(runner: Runner) -> list[UUID]:
    """Parameters and schedules that an operator has edited in the UI outlive a restart."""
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
