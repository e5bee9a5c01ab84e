"""Starting a prepared job on one engine or the other."""

import os
import secrets

from lensgate.domain.job import Job
from lensgate.domain.options import EngineName
from lensgate.domain.ports import Progress
from lensgate.domain.result import ReviewResult
from lensgate.flows.prefect.server import own_server
from lensgate.flows.prefect.settings import load_prefect, on_side_thread
from lensgate.flows.review import Runtime, run_review


async def launch(job: Job, engine: EngineName | None, progress: Progress) -> ReviewResult:
    if (engine or ("prefect" if os.environ.get("PREFECT_API_URL") else "direct")) == "direct":
        return await run_review(job, Runtime(progress=progress))
    return await on_side_thread(_on_prefect(job, progress))


async def _on_prefect(job: Job, progress: Progress) -> ReviewResult:
    # Prefect's log would repeat the progress display, and write over it.
    quiet = {"PREFECT_LOGGING_LEVEL": os.environ.get("PREFECT_LOGGING_LEVEL", "CRITICAL")}
    configured = load_prefect(quiet)
    from lensgate.flows.prefect.tasks import run_tracked

    if configured.settings.api.url:
        with configured:
            return await run_tracked(job, progress, shared=True)
    password = f"lensgate:{secrets.token_hex(16)}"
    async with own_server(temporary_password=password) as server:
        with load_prefect({**quiet, "PREFECT_API_URL": f"{server.url}/api", "PREFECT_API_AUTH_STRING": password}):
            return await run_tracked(job, progress, shared=False)
