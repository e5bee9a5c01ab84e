"""What differs between the command line, the API and the deployment: who can be asked, and where an attempt runs."""

import os
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from lensgate.domain.interaction import Asker, Progress
from lensgate.domain.job import Job
from lensgate.domain.options import RunOptions
from lensgate.domain.result import ReviewResult
from lensgate.flows.context import Engine, Runtime
from lensgate.flows.prefect.server import own_server
from lensgate.flows.prefect.settings import load_prefect, on_side_thread

RunAttempt = Callable[[Job, Runtime], Awaitable[ReviewResult]]


@dataclass
class Caller:
    """Whoever started a review. This is the API's; the command line and the deployment each have a subclass."""

    engine: Engine = field(default_factory=Engine)
    """Runs the stages before and after the attempt."""
    asker: Asker | None = None
    progress: Progress = field(default_factory=Progress)
    run_id: str | None = None

    async def launch(self, job: Job, options: RunOptions, attempt: RunAttempt) -> ReviewResult:
        """Run the attempt directly, or as a Prefect flow run if the options or the environment ask for one."""
        if (options.engine or ("prefect" if os.environ.get("PREFECT_API_URL") else "direct")) == "direct":
            return await attempt(job, Runtime(progress=self.progress))
        return await on_side_thread(_on_prefect(job, attempt, self.progress))


async def _on_prefect(job: Job, attempt: RunAttempt, progress: Progress) -> ReviewResult:
    """Use the configured server, or else start a temporary one."""
    # Prefect's log would repeat the progress display, and write over it.
    quiet = {"PREFECT_LOGGING_LEVEL": os.environ.get("PREFECT_LOGGING_LEVEL", "CRITICAL")}
    configured = load_prefect(quiet)
    from lensgate.flows.prefect.tasks import run_tracked

    if configured.settings.api.url:
        with configured:
            return await run_tracked(job, attempt, progress, shared=True)
    password = f"lensgate:{secrets.token_hex(16)}"
    async with own_server(temporary_password=password) as server:
        with load_prefect({**quiet, "PREFECT_API_URL": f"{server.url}/api", "PREFECT_API_AUTH_STRING": password}):
            return await run_tracked(job, attempt, progress, shared=False)
