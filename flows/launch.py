"""Starting a prepared job on one engine or the other."""

import os

from lensgate.domain.job import Job
from lensgate.domain.options import EngineName
from lensgate.domain.ports import Progress
from lensgate.domain.result import ReviewResult
from lensgate.flows.prefect_env import prefect_isolated
from lensgate.flows.review import Setting, run_review


async def launch(job: Job, engine: EngineName | None, progress: Progress) -> ReviewResult:
    if (engine or ("prefect" if os.environ.get("PREFECT_API_URL") else "direct")) == "direct":
        return await run_review(job, Setting(progress=progress))
    with prefect_isolated():
        from lensgate.flows.tracked import run_tracked

        return await run_tracked(job, progress)
