"""`lensgate serve`: a server, its UI and a runner for the three deployments, on this machine."""

import asyncio
import os
from collections.abc import Callable
from contextlib import ExitStack, chdir

from lensgate.adapters.store.home import home
from lensgate.adapters.store.locks import Busy, locked
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.flows.prefect_env import load_prefect
from lensgate.flows.service.server import Server, own_server

_POLL_S = 2


async def serve(port: int, max_runs: int, ready: Callable[[str], None]) -> None:
    """Until it is cancelled. It takes over the process's environment and directory, which each run inherits."""
    os.environ["LENSGATE_HOME"] = str(home())
    if user_config := os.environ.get("LENSGATE_USER_CONFIG"):
        os.environ["LENSGATE_USER_CONFIG"] = os.path.abspath(os.path.expanduser(user_config))  # noqa: PTH100, PTH111, ASYNC240
    with ExitStack() as held:
        try:
            held.enter_context(locked("serve", 0))
        except Busy:
            raise UsageError(f"lensgate is already serving {home()}.", "Use that one, or stop it first.") from None
        async with own_server(port) as server:
            # Runs start with `python -m`, which imports from the working directory.
            held.enter_context(chdir(home() / "prefect"))
            os.environ.update(PREFECT_API_URL=f"{server.url}/api", PREFECT_HOME=str(home() / "prefect"))
            if password := os.environ.get("PREFECT_SERVER_API_AUTH_STRING"):
                os.environ["PREFECT_API_AUTH_STRING"] = password
            with load_prefect({}):
                await _run(server, max_runs, ready)


async def _run(server: Server, max_runs: int, ready: Callable[[str], None]) -> None:
    from prefect.events.worker import EventsWorker
    from prefect.runner import Runner

    from lensgate.flows.service.deployments import register

    runner = Runner("lensgate", query_seconds=_POLL_S, prefetch_seconds=0, limit=max_runs, pause_on_shutdown=False)
    await register(runner)
    ready(server.url)
    running, lost = asyncio.create_task(runner.start()), asyncio.create_task(server.process.wait())
    try:
        await asyncio.wait([running, lost], return_when=asyncio.FIRST_COMPLETED)
    finally:
        running.cancel()
        lost.cancel()
        await asyncio.gather(running, lost, return_exceptions=True)
        await asyncio.to_thread(lambda: EventsWorker.drain_all(5, at_exit=False))
    raise LensgateError("The Prefect server or its runner stopped by itself.", f"See {server.log}.")
