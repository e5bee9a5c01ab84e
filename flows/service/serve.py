"""`lensgate serve`: a server, its UI and a runner for the three deployments, on this machine."""

import os
from collections.abc import Callable
from contextlib import ExitStack, chdir
from pathlib import Path

from lensgate.adapters.garbage import tune_gc
from lensgate.adapters.store.home import Busy, home, locked
from lensgate.domain.errors import UsageError
from lensgate.flows.prefect.server import own_server
from lensgate.flows.prefect.settings import RUN_ENVIRONMENT, load_prefect


async def serve(port: int, max_runs: int, ready: Callable[[str], None]) -> None:
    """Serve until cancelled. This takes over the process's environment and directory, which each run inherits."""
    tune_gc(long_lived=True)
    os.environ["LENSGATE_HOME"] = str(home())
    if user_config := os.environ.get("LENSGATE_USER_CONFIG"):
        os.environ["LENSGATE_USER_CONFIG"] = str(Path(user_config).expanduser().absolute())  # noqa: ASYNC240
    with ExitStack() as held:
        try:
            held.enter_context(locked("serve", 0))
        except Busy:
            raise UsageError(f"lensgate is already serving {home()}.", "Use that one, or stop it first.") from None
        async with own_server(port) as server:
            # Runs start with `python -m`, which imports from the working directory.
            folder = home() / "prefect"
            held.enter_context(chdir(folder))
            os.environ.update(RUN_ENVIRONMENT, PREFECT_API_URL=f"{server.url}/api", PREFECT_HOME=str(folder))
            if password := os.environ.get("PREFECT_SERVER_API_AUTH_STRING"):
                os.environ["PREFECT_API_AUTH_STRING"] = password
            with load_prefect({}):
                from lensgate.flows.service.deployments import run_deployments

                await run_deployments(server, max_runs, ready)
