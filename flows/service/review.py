"""The `review` deployment. Its run id is the flow run's, so Retry in the UI takes up the stored job."""

import asyncio
import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from prefect.client.schemas.objects import State
from prefect.runtime import flow_run
from prefect.states import Cancelled

from lensgate.adapters.garbage import tune_gc
from lensgate.adapters.mirror import pin
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store import runs
from lensgate.domain.errors import UsageError
from lensgate.domain.job import Job
from lensgate.domain.options import ReviewOptions, RunOptions
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.profile import Severity
from lensgate.flows import review as flow
from lensgate.flows.caller import Caller, RunAttempt
from lensgate.flows.context import Engine
from lensgate.flows.prefect.provider_limits import ProviderSlots
from lensgate.flows.prefect.run_page import show_no_result, show_result
from lensgate.flows.prefect.states import SUPERSEDED, failed_state
from lensgate.flows.prefect.tasks import REVIEW_FLOW, TrackedEngine
from lensgate.flows.retry import is_of_request
from lensgate.flows.service.dispatch import swept_branch
from lensgate.flows.service.form import FormAsker
from lensgate.flows.service.parameters import Count, Model, Name, Ref, RunLimits, Source, review_options
from lensgate.flows.service.repositories import folder_of, open_or_mirror
from lensgate.flows.service.schedules import deployed_flow
from lensgate.stages.pipeline import FETCH

_COMMIT = r"[0-9a-f]{7,64}"


@deployed_flow(REVIEW_FLOW)
async def review(
    repository: Source,
    head: Ref | None = None,
    base: Ref | None = None,
    pr: Count | None = None,
    profiles: list[Name] | None = None,
    lenses: list[Name] | None = None,
    model: Model | None = None,
    limits: RunLimits | None = None,
    ask: bool = False,
    ask_timeout_s: Count = 3600,
    batch: bool = False,
    post: bool = False,
    publish_report: bool = False,
    retry_of: Name | None = None,
    block_at: Severity | None = None,
) -> State[Any]:
    """Review one change.

    Args:
        repository: An absolute path on the worker, or an https or ssh address without credentials.
        head: The branch, tag or commit to review. With pr, the commit that the request must still be at.
        base: What to compare it with, and read the configuration from. By default, the default branch.
        pr: The number of a pull or merge request to review.
        profiles: Voting profiles, or "none". By default, the configured ones.
        lenses: Stakeholder lenses, or "recommended" or "all". Mandatory ones always run.
        model: For every role that has no model of its own. The worker's forbid_models applies.
        limits: In place of the configured ones. In a retry they can only be raised.
        ask: Pause with a form when a lens lacks context.
        ask_timeout_s: How long the form waits before the review goes on without it.
        batch: Send calls to Claude as Message Batches: half the price, and up to a day for each round.
        post: Post the result on the request.
        publish_report: Add the report, which quotes code and findings, as an artifact on this server.
        retry_of: The whole id of a stored run of this change, to take up under these limits with its own panels.
        block_at: Let advisory profiles block, from this severity up. A retry keeps the gates of its run.
    """
    tune_gc()
    run_id, branch = retry_of or flow_run.id, swept_branch()
    try:
        options = replace(review_options(profiles, lenses, model, limits, block_at), base=base, pr=pr, post=post)
        options = _with_head(options, head)
        asker = FormAsker(ask_timeout_s) if ask else None
        caller = DeploymentCaller(TrackedEngine(), asker, run_id=run_id, batch=batch)
        if retry_of:
            await asyncio.to_thread(_require_same_change, retry_of, repository, options, head)
        if retry_of or runs.stored_job(run_id):
            result = await flow.retry(run_id, _retry_options(run_id, options), caller)
        else:
            result = await flow.review(await _fetched(repository, options, caller.engine), replace(caller, head=head))
        return await show_result(result, branch=branch, with_report=publish_report)
    except _Superseded as moved:
        state: State[Any] = Cancelled(name=SUPERSEDED, message=f"Request {pr} is now at {moved}.")
    except Exception as error:  # noqa: BLE001 - Prefect would send its text, and those of its causes, to the server
        state = failed_state(error, run_id)
    return await show_no_result(state, branch or head)


class _Superseded(Exception):
    """The request has moved on from the commit that was asked for. The argument is its new head."""


@dataclass
class DeploymentCaller(Caller):
    """Runs the attempt inside the deployment's own flow run."""

    batch: bool = False
    head: str | None = None

    async def launch(self, job: Job, options: RunOptions, attempt: RunAttempt) -> ReviewResult:
        assert isinstance(self.engine, TrackedEngine)
        origin = job.change.origin
        if job.root and not runs.stored_job(job.run_id):
            if origin.request and self.head and not (origin.head or "").startswith(self.head):
                raise _Superseded(origin.head)
            await asyncio.to_thread(pin, Path(job.root), job.run_id, origin.base, origin.head)
        slots = ProviderSlots(job.config.provider_limits)
        await slots.register()
        if not self.batch:
            return await attempt(job, self.engine.runtime(partial(Gateway, slot=slots.slot), self.progress))
        from lensgate.adapters.models.batches import BatchProvider

        batches = BatchProvider(runs.run_folder(job.run_id))
        result = await attempt(job, self.engine.runtime(partial(batches.gateway, slot=slots.slot), self.progress))
        batches.forget_ended()
        return result


def _with_head(options: ReviewOptions, head: str | None) -> ReviewOptions:
    if not options.pr:
        return replace(options, head=head)
    if head and not re.fullmatch(_COMMIT, head):
        raise UsageError("With `pr`, `head` must be a commit's id.")
    return options


def _require_same_change(run_id: str, repository: str, options: ReviewOptions, head: str | None) -> None:
    """Refuse `retry_of` for another change, whose verdict would show under parameters that nothing reviewed."""
    if (job := runs.stored_job(run_id)) is None:
        return
    origin = job.change.origin
    by_id = head and re.fullmatch(_COMMIT, head) and (origin.head or "").startswith(head)
    same = (
        job.root and Path(job.root).resolve() == folder_of(repository),
        options.pr in (None, origin.request),
        options.base in (None, origin.base_ref, origin.base),
        head is None or (origin.source == "commits" and (by_id or head == origin.head_ref)),
    )
    if not all(same):
        raise UsageError(f"Run {run_id} reviewed another change.", "Give its own parameters, or drop `retry_of`.")


def _retry_options(run_id: str, options: ReviewOptions) -> RunOptions:
    """Take only the limits that are higher, so that one which `lensgate retry` has raised is not lowered again."""
    stored = runs.stored_job(run_id)
    before = dict(stored.config.limits) if stored else {}
    raised = {name: value for name, value in options.limits.items() if value > (before.get(name) or value)}
    return RunOptions(limits=raised, post=options.post and is_of_request(run_id))


async def _fetched(repository: str, options: ReviewOptions, engine: Engine) -> ReviewOptions:
    """Fetch the repository, and return the options with its folder."""
    if not (options.head or options.pr):
        raise UsageError("A review needs `head` or `pr`.")
    repo = await engine.step(FETCH, lambda: open_or_mirror(repository, options.base, options.head))
    return replace(options, repo=repo.root)
