"""Keeping a schedule from dropping the parameters that are saved on its deployment.

Prefect's schedule dialog stores null for each parameter whose default is None, and that overrides the saved value.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

from prefect import Flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.objects import State
from prefect.context import FlowRunContext
from pydantic_core import MISSING

from lensgate.domain.parameter_rules import with_saved_values
from lensgate.flows.prefect.tasks import Ending, private_flow

P = ParamSpec("P")


def deployed_flow(name: str) -> Callable[[Callable[P, Ending]], Flow[P, Ending]]:
    """Declare a private flow whose forms store no null unasked, and whose scheduled runs ignore a stored one."""

    def declare(body: Callable[P, Ending]) -> Flow[P, Ending]:
        @wraps(body)
        async def run(*args: P.args, **kwargs: P.kwargs) -> State[Any]:
            if restored := await _restored_parameters():
                return await body(**declared.validate_parameters(restored))  # type: ignore[call-arg]
            return await body(*args, **kwargs)

        declared = private_flow(name)(run)
        # A deployment's schema is made from the flow's signature, and a call is bound to the function's.
        declared.__signature__ = _without_none_defaults(inspect.signature(body))  # type: ignore[attr-defined]
        return declared

    return declare


def _without_none_defaults(signature: inspect.Signature) -> inspect.Signature:
    """Leave the parameters optional and nullable, but with no default in their schema, so a form starts them empty."""
    parameters = signature.parameters.values()
    return signature.replace(
        parameters=[each.replace(default=MISSING) if each.default is None else each for each in parameters]
    )


async def _restored_parameters() -> dict[str, Any] | None:
    """Put back what this run's schedule dropped, on the server too. Return None if it dropped nothing."""
    context = FlowRunContext.get()
    run = context.flow_run if context else None
    if not (run and run.auto_scheduled and run.deployment_id):
        return None
    async with get_client() as client:
        restored = with_saved_values(run.parameters, (await client.read_deployment(run.deployment_id)).parameters)
        if restored == run.parameters:
            return None
        await client.update_flow_run(run.id, parameters=restored)
    return restored
