"""The order of a review, for the command line, the API and the deployment. `stages/pipeline.py` declares the stages."""

from lensgate.domain.job import Job
from lensgate.domain.options import ReviewOptions, RunOptions
from lensgate.domain.result import ReviewResult
from lensgate.flows.attempt import Attempt, stored_attempt, with_notices
from lensgate.flows.caller import Caller
from lensgate.flows.context import RunContext, Runtime, side_by_side
from lensgate.flows.contract import contract_panel
from lensgate.flows.forge.post import publish
from lensgate.flows.prepare import preflight_job, read_request, route_lenses
from lensgate.flows.retry import load_job_with_accepts
from lensgate.flows.stakeholder import stakeholder_panel
from lensgate.flows.voting import voting_panel
from lensgate.stages.conclude import Panels, build_result
from lensgate.stages.pipeline import CONCLUDE, PERSIST, POST, PREFLIGHT, PREPARE, ROUTE


async def review(options: ReviewOptions, caller: Caller) -> ReviewResult:
    """Review a change, store the result, and post it if asked."""
    return await _run_and_post(await prepare(options, caller), options, caller)


async def retry(run_id: str, options: RunOptions, caller: Caller) -> ReviewResult:
    """Run a stored job again. Its stored answers are replayed, so only the missing ones are asked."""
    job = await caller.engine.step(PREPARE, lambda: load_job_with_accepts(run_id, options))
    return await _run_and_post(job, options, caller)


async def prepare(options: ReviewOptions, caller: Caller | None = None, *, dry_run: bool = False) -> Job:
    """Pin all that the review depends on. Usage errors come out here, before a model is called or a server starts."""
    caller = caller or Caller()
    job = await caller.engine.step(PREPARE, lambda: read_request(options, caller.run_id, dry_run=dry_run))
    routed = await caller.engine.step(ROUTE, lambda: route_lenses(job, options))
    return await caller.engine.async_step(PREFLIGHT, lambda: preflight_job(job, routed, options, caller.asker, dry_run))


async def _run_and_post(job: Job, options: RunOptions, caller: Caller) -> ReviewResult:
    result = await caller.launch(job, options, run_review)
    notices = await caller.engine.step(POST, lambda: publish(job, result, options)) if options.post else []
    return with_notices(result, notices)


async def run_review(job: Job, runtime: Runtime) -> ReviewResult:
    """Make one attempt at a job, and store its result."""
    with stored_attempt(job) as attempt:
        result = await run_panels(job, runtime, attempt)
        return await runtime.engine.step(PERSIST, lambda: attempt.persist(job, result))


async def run_panels(job: Job, runtime: Runtime, attempt: Attempt) -> ReviewResult:
    """Run the three panels side by side, blind to each other, and let code conclude from what they found."""
    async with RunContext.open(job, runtime, attempt) as run:
        panels = await side_by_side(voting_panel(run), stakeholder_panel(run), contract_panel(run))
    found, decisions = Panels(*panels, run.gateway.records, run.gateway.notices), attempt.decisions(job)
    return await run.engine.step(CONCLUDE, lambda: build_result(job, found, run.code, decisions, attempt.info))
