"""The three deployments, as `lensgate serve` registers them. A test holds prefect.yaml to the same."""

from typing import Any

from prefect.client.orchestration import get_client
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.runner import Runner
from prefect.types.entrypoint import EntrypointType

from lensgate.flows.service.retention import retention
from lensgate.flows.service.review import review
from lensgate.flows.service.sweep import sweep

SCHEDULES: dict[str, str | None] = {"review": None, "sweep": "0 * * * *", "retention": "30 3 * * *"}


async def register(runner: Runner) -> None:
    """Parameters and schedules that an operator has edited in the UI outlive a restart."""
    flows: dict[str, Any] = {"review": review, "sweep": sweep, "retention": retention}
    for name, flow in flows.items():
        own = await _edited(flow.name, name) or {"cron": SCHEDULES[name]}
        deployment = RunnerDeployment.from_flow(flow, name, entrypoint_type=EntrypointType.MODULE_PATH, **own)
        await runner.aadd_deployment(deployment)


async def _edited(flow: str, name: str) -> dict[str, Any] | None:
    async with get_client() as client:
        try:
            old = await client.read_deployment_by_name(f"{flow}/{name}")
        except ObjectNotFound:
            return None
    schedules = [
        {"schedule": each.schedule, "active": each.active, "parameters": each.parameters, "slug": each.slug}
        for each in old.schedules
    ]
    return {"parameters": old.parameters, "schedules": schedules, "paused": old.paused, "tags": old.tags}
