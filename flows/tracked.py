"""The same flow body as a tracked Prefect run. The server learns names, counts and error kinds, and nothing else."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from prefect import State, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, Failed

from lensgate.domain.calls import CallFailed
from lensgate.domain.job import Job
from lensgate.domain.ports import Progress
from lensgate.domain.result import ReviewResult
from lensgate.flows.engine import Engine
from lensgate.flows.review import Setting, run_review

T = TypeVar("T")


class StepFailed(Exception):
    """Stands in for an error whose own text could quote the change or a provider."""


def _kind(error: Exception) -> str:
    return error.failure.kind.value if isinstance(error, CallFailed) else type(error).__name__


class TrackedEngine(Engine):
    async def task(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        values: list[T] = []
        errors: list[Exception] = []

        # Values and errors go round Prefect, so that it has nothing to store or to send.
        async def body() -> None:
            try:
                values.append(await work())
            except Exception as error:  # noqa: BLE001 - raised again below
                errors.append(error)
            if errors:
                raise StepFailed(_kind(errors[0]))

        tracked = task(name=name.partition(":")[0], task_run_name=name, cache_policy=NO_CACHE, retries=0)(body)
        state = await tracked(return_state=True)  # type: ignore[misc]  # Prefect's overload forgets that it is async
        if not values:
            raise errors[0] if errors else StepFailed(state.message)
        return values[0]


def final_state(result: ReviewResult) -> State[Any]:
    """Failed exactly when a retry could close a gap."""
    gaps = result.meta.incomplete
    message = f"{result.outcome}, exit {result.exit_code}: {len(result.kept)} kept, {len(gaps)} gaps"
    if result.retryable:
        return Failed(message=message)
    return Completed(name={"pass": "Passed", "fail": "Blocked"}.get(result.outcome, "Incomplete"), message=message)


async def run_tracked(job: Job, progress: Progress) -> ReviewResult:
    results: list[ReviewResult] = []
    errors: list[Exception] = []

    @flow(name="review", flow_run_name="{run_id}", persist_result=False, retries=0)
    async def review(run_id: str) -> State[Any]:
        try:
            results.append(await run_review(job, Setting(TrackedEngine(), progress)))
        except Exception as error:  # noqa: BLE001 - raised again below
            errors.append(error)
            return Failed(message=_kind(error))
        return final_state(results[0])

    await review(job.run_id, return_state=True)
    if errors:
        raise errors[0]
    return results[0]
