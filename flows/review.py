"""The order of a review, written once: three panels side by side, then decide, then store."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store import runs
from lensgate.adapters.store.answers import Answers
from lensgate.adapters.store.bundles import purge_stray
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.home import store_errors_as_notices
from lensgate.adapters.store.record import record_review
from lensgate.domain.calls import Stage
from lensgate.domain.job import Job
from lensgate.domain.ports import Progress
from lensgate.domain.result import ReviewResult
from lensgate.domain.settings import Limits
from lensgate.flows.context import Engine, RunContext, gather_or_cancel
from lensgate.flows.contract import contract_panel
from lensgate.flows.stakeholder import stakeholder_panel
from lensgate.flows.voting import voting_panel
from lensgate.stages.conclude import DECIDE, Panels, build_result
from lensgate.stages.voting.tally import harmless_failures

STORE = Stage("store", timeout_s=300)


@dataclass(frozen=True)
class Runtime:
    """Where and how a review runs. None of it can change the result."""

    engine: Engine = field(default_factory=Engine)
    progress: Progress = field(default_factory=Progress)
    connect: Callable[[Limits, Answers], Gateway] = Gateway


async def run_review(job: Job, setting: Runtime) -> ReviewResult:
    """One attempt of a run. A later attempt is the same call: stored answers are replayed and the rest are asked."""
    store_errors: list[str] = []
    attempt, decisions = 1, [*job.config.decisions, *job.decisions]
    with ExitStack() as held:
        with store_errors_as_notices(store_errors):
            held.enter_context(runs.exclusive(job.run_id))
            attempt = runs.begin_attempt(job)
            purge_stray()
        previous = runs.stored_result(job.run_id)
        folder = runs.run_folder(job.run_id)
        answers = Answers(folder, read_cache=job.use_cache and attempt == 1, write_cache=job.use_cache)
        run, panels = await run_panels(job, setting, answers, folder, previous)

        with store_errors_as_notices(store_errors):
            decisions += decisions_for(job.project)
        before = previous.meta if previous else None
        result = await run.step(DECIDE, lambda: build_result(job, panels, run.code, decisions, attempt, before))
        return await run.step(STORE, lambda: _store(job, with_notices(result, store_errors)))


async def run_panels(
    job: Job, setting: Runtime, answers: Answers, folder: Path, previous: ReviewResult | None = None
) -> tuple[RunContext, Panels]:
    """Run the selected panels side by side. None of them sees another's output."""
    started_at = datetime.now(UTC)
    setting.progress.announce(job)
    async with setting.connect(job.config.limits, answers) as gateway:
        code = CodeReader(job.change.revision, job.config.exclude)
        settled = harmless_failures(previous) if previous else {}
        run = RunContext(job, setting.engine, gateway, code, setting.progress, folder, settled)
        voting = [asyncio.create_task(voting_panel(run, profile)) for profile in job.profiles]
        stakeholder = asyncio.create_task(stakeholder_panel(run)) if job.stakeholder else None
        contract = asyncio.create_task(contract_panel(run)) if job.contract else None
        started: list[asyncio.Task[Any]] = [*voting, *filter(None, [stakeholder, contract])]
        await gather_or_cancel(started)
    return run, Panels(
        voting=[task.result() for task in voting],
        stakeholder=stakeholder.result() if stakeholder else None,
        contract=contract.result() if contract else None,
        calls=gateway.records,
        notices=gateway.notices,
        started_at=started_at,
    )


def _store(job: Job, result: ReviewResult) -> ReviewResult:
    notices: list[str] = []
    with store_errors_as_notices(notices):
        root = Path(job.root) if job.root else None
        notices += record_review(result, root=root, retention_days=job.config.lens_events_retention_days)
    with store_errors_as_notices(notices):
        runs.save_result(job, with_notices(result, notices))
    return with_notices(result, notices)


def with_notices(result: ReviewResult, notices: list[str]) -> ReviewResult:
    meta = result.meta.model_copy(update={"notices": tuple(dict.fromkeys((*result.meta.notices, *notices)))})
    return result.model_copy(update={"meta": meta})
