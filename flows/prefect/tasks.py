"""Running an attempt as a Prefect flow run. The server learns names, counts and error kinds, and nothing else."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar
from uuid import UUID

import httpx
from prefect import Flow, Task, flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import TERMINAL_STATES, State
from prefect.context import AsyncClientContext
from prefect.events.worker import EventsWorker
from prefect.exceptions import PrefectException
from prefect.settings import get_current_settings
from prefect.states import Cancelled, Completed, Failed

from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store.answers import AnswerStore
from lensgate.adapters.store.home import home
from lensgate.domain.calls import CallRecord
from lensgate.domain.errors import LensgateError
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job
from lensgate.domain.result import ReviewResult
from lensgate.domain.settings import Limits
from lensgate.flows.caller import RunAttempt
from lensgate.flows.context import Engine, Runtime
from lensgate.flows.prefect.provider_limits import ProviderSlots
from lensgate.flows.prefect.run_page import show_no_result, show_result
from lensgate.flows.prefect.states import explain, task_failure

P = ParamSpec("P")
T = TypeVar("T")
Ending = Coroutine[Any, Any, State[Any]]

REVIEW_FLOW = "lensgate-review"
_CONTACT_S = 60
_POLL_S = 0.2


def private_flow(name: str) -> Callable[[Callable[P, Ending]], Flow[P, Ending]]:
    """Declare a flow that stores no result and is not retried, whatever the server's or worker's defaults say."""
    return flow(
        name=name,
        retries=0,
        log_prints=False,
        persist_result=False,
        result_serializer="json",
        result_storage=home() / "prefect" / "results",
    )


class _Step(Generic[T]):
    """Carries a task's result or exception outside Prefect, so that neither reaches the server."""

    value: T
    error: Exception | None = None
    done = False

    def __init__(self, work: Callable[[], Awaitable[T]]) -> None:
        self.work = work


class TrackedEngine(Engine):
    def __init__(self) -> None:
        self._tasks: dict[str, Task[..., Ending]] = {}
        self._records: list[CallRecord] = []
        self._ended = 0

    def runtime(self, connect: Callable[[Limits, AnswerStore], Gateway], progress: Progress) -> Runtime:
        def watched(limits: Limits, answers: AnswerStore) -> Gateway:
            gateway = connect(limits, answers)
            self._records = gateway.records
            return gateway

        return Runtime(self, progress, watched)

    async def task(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        step = _Step(work)
        tracked: Any = self._task(name.partition(":")[0])
        await tracked(name, step, return_state=True)
        self._ended += 1
        if step.error:
            get_run_logger().error("%s failed: %s", name, task_failure(step.error))
            raise step.error
        if not step.done:
            raise LensgateError(f"Prefect did not run the task {name}.", "Check the server, then retry.")
        return step.value

    async def recorded(self, client: PrefectClient, flow_run: UUID) -> None:
        """Wait until the server has stored the end of every task. It hears of them as events, and lags behind."""
        run = FlowRunFilter.model_validate({"id": {"any_": [flow_run]}})
        ended = TaskRunFilter.model_validate({"state": {"type": {"any_": list(TERMINAL_STATES)}}})
        last = partial(client.read_task_runs, flow_run_filter=run, task_run_filter=ended, offset=self._ended - 1)
        while self._ended and not await last():  # noqa: ASYNC110 - only the server knows
            await asyncio.sleep(_POLL_S)

    def _task(self, stage: str) -> Task[..., Ending]:
        """Return the stage's Prefect task, defined once, as defining a task costs more than running it."""

        async def run(name: str, step: Any) -> State[Any]:
            try:
                step.value, step.done = await step.work(), True
            except Exception as error:  # noqa: BLE001 - raised again by `task`
                step.error = error
                return Failed(message=task_failure(error))
            replayed = any(call.name == name and call.source != "wire" for call in self._records[-1:])
            return Completed(name="Cached") if replayed else Completed()

        if stage not in self._tasks:
            self._tasks[stage] = task(
                name=stage, task_run_name="{name}", cache_policy=NO_CACHE, persist_result=False, retries=0
            )(run)
        return self._tasks[stage]


async def run_tracked(job: Job, attempt: RunAttempt, progress: Progress, *, shared: bool) -> ReviewResult:
    """Run the attempt as a flow run. `shared` is false for a temporary server, which stops when this returns."""
    outcomes: list[ReviewResult | BaseException] = []
    engine, slots = TrackedEngine(), ProviderSlots(job.config.provider_limits if shared else {})

    # It takes no parameter, as Prefect would import FastAPI to encode one.
    async def review() -> State[Any]:
        try:
            result = await attempt(job, engine.runtime(partial(Gateway, slot=slots.slot), progress))
        except (Exception, asyncio.CancelledError) as error:  # noqa: BLE001 - raised again below
            outcomes.append(error)
            if isinstance(error, Exception):
                return await show_no_result(Failed(name="Error", message=explain(error)))
            return Cancelled()
        outcomes.append(result)
        return await show_result(result)

    tracked: Any = private_flow(REVIEW_FLOW)(review).with_options(flow_run_name=job.run_id)
    try:
        # The flow and its tasks share this client.
        async with asyncio.timeout(_CONTACT_S) as contact, AsyncClientContext.get_or_create() as context:
            await context.client.read_flows(limit=1)
            await slots.register()
            contact.reschedule(None)
            state = await tracked(return_state=True)
            if not (shared or state.is_cancelled()):
                # The verdict is stored by now, and must not be lost to a server that is slow or set not to record.
                with suppress(TimeoutError):
                    await asyncio.wait_for(engine.recorded(context.client, state.state_details.flow_run_id), _CONTACT_S)
    except (httpx.HTTPError, httpx.InvalidURL, PrefectException, OSError, RuntimeError, ValueError) as error:
        if not outcomes or isinstance(outcomes[0], ReviewResult):
            raise _no_server(error, job, finished=bool(outcomes)) from None
    finally:
        # Tasks reach the server as events, and a temporary one is about to stop.
        await asyncio.to_thread(lambda: EventsWorker.drain_all(_CONTACT_S, at_exit=False))
    if not outcomes:
        raise LensgateError("The Prefect server did not let the run start.", "Check it, or pass --engine direct.")
    if isinstance(outcomes[0], BaseException):
        raise outcomes[0]
    return outcomes[0]


def _no_server(error: Exception, job: Job, *, finished: bool) -> LensgateError:
    url = re.sub(r"(?<=://)[^/]*@", "", get_current_settings().api.url or "")
    cause = error.__cause__ if isinstance(error.__cause__, httpx.HTTPError) else error
    why = f"HTTP {cause.response.status_code}" if isinstance(cause, httpx.HTTPStatusError) else type(cause).__name__
    if finished:
        return LensgateError(
            f"The review finished, but the Prefect server at {url} could not be told ({why}).",
            f"`lensgate report {job.run_id}` shows the result.",
        )
    return LensgateError(
        f"The Prefect server at {url} cannot be used ({why}), so nothing was reviewed.",
        "Start it, correct PREFECT_API_URL and its credentials, or pass --engine direct.",
    )
