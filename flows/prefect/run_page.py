"""What a review leaves on its run's page: a state, a summary, a tag to filter by, and a pointer to its local log."""

from typing import Any

import httpx
from prefect import get_run_logger
from prefect.artifacts import acreate_markdown_artifact
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import State
from prefect.exceptions import PrefectException
from prefect.runtime import flow_run

from lensgate.domain.result import ReviewResult
from lensgate.flows.prefect.call_failures import failed_calls
from lensgate.flows.prefect.states import STATE_NAMES, final_state, log_details
from lensgate.flows.prefect.summary import summarise
from lensgate.reports.formats import render
from lensgate.reports.safe_markdown import code_span

_SUMMARY, _REPORT = "Summary:", "The report of run"
_TAGS = {name: name.lower() for name in STATE_NAMES}


async def show_result(result: ReviewResult, *, branch: str | None = None, with_report: bool = False) -> State[Any]:
    """Explain a result on the current run's page, and return the run's final state."""
    log = _log_problems(result)
    state = final_state(result, log)
    report = {f"{_REPORT} {result.run_id}": render(result, "markdown")} if with_report else {}
    return await _attach(state, summarise(result, branch, log), report)


async def show_no_result(state: State[Any], branch: str | None = None) -> State[Any]:
    """Explain on the current run's page why it has no verdict, and return the state."""
    change = f" for {code_span(branch)}" if branch else ""
    return await _attach(state, f"There is no verdict{change}. {state.message}", {})


def _log_problems(result: ReviewResult) -> str:
    """Write the providers' errors, the gaps and the notices to the local log. Return where that is, if any."""
    gaps, notices = result.meta.incomplete, result.meta.notices
    lines = [f"{call.name} ({call.model}) failed: {failure}" for call, failure in failed_calls(result)]
    lines += [*(f"{gap.reason}: {gap.detail}" for gap in gaps), *notices]
    if not lines:
        return ""
    where = log_details(result.run_id, "\n".join(dict.fromkeys(lines)))
    get_run_logger().warning("%d gap(s), %d notice(s). %s", len(gaps), len(notices), where)
    return where


async def _attach(state: State[Any], summary: str, others: dict[str, str]) -> State[Any]:
    """Replace an earlier attempt's artifacts and tag. If the server refuses, the verdict stands and says so."""
    artifacts = {f"{_SUMMARY} {state.name}": f"## {state.name}\n\n{summary}", **others}
    this_run = FlowRunFilter.model_validate({"id": {"any_": [flow_run.id]}})
    try:
        async with get_client() as client:
            tags = set((await client.read_flow_run(flow_run.id)).tags) - set(_TAGS.values())
            await client.update_flow_run(flow_run.id, tags=sorted({*tags, _TAGS[str(state.name)]}))
            for stale in await client.read_artifacts(flow_run_filter=this_run):
                if stale.id and (stale.description or "").startswith((_SUMMARY, _REPORT)):
                    await client.delete_artifact(stale.id)
        for description, markdown in artifacts.items():
            await acreate_markdown_artifact(markdown, description=description)
    except (httpx.HTTPError, PrefectException) as error:
        note = f"The run's artifacts and tag could not be updated ({type(error).__name__})."
        return state.model_copy(update={"message": f"{state.message} {note}"})
    return state
