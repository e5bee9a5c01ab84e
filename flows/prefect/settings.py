"""Loading Prefect without letting it see the working directory, which may be the reviewed repository."""

import asyncio
import os
import tempfile
import threading
from collections.abc import Coroutine, Iterator, Mapping
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from prefect.context import SettingsContext

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}
RUN_ENVIRONMENT = {**NO_TELEMETRY, "PREFECT_LOGGING_LOGGERS_PREFECT_TASK_RUNS_LEVEL": "CRITICAL"}
"""For deployed runs. A nameless "Finished" for every task would bury the lines that say what failed."""

# Prefect's own temporary server starts with `python -m`, which would import a `uvicorn.py` from the repository.
_NO_SERVER = {"PREFECT_SERVER_EPHEMERAL_ENABLED": "false"}
_PATHS = ("PREFECT_HOME", "PREFECT_PROFILES_PATH")
_LOADING = threading.Lock()
T = TypeVar("T")


def load_prefect(variables: Mapping[str, str]) -> "SettingsContext":
    """Return Prefect's settings, to be entered, from `variables`, the environment and the user's profile alone.

    Prefect reads `.env`, `prefect.toml` and `pyproject.toml` when it is imported and whenever settings are built, and
    has no switch for that. Both happen here, in an empty folder. The review then runs where it was started.
    """
    with _LOADING:
        # Prefect looks for DO_NOT_TRACK again after each run.
        os.environ.update(NO_TELEMETRY)
        paths = {name: str(Path(os.environ[name]).expanduser().absolute()) for name in _PATHS if os.environ.get(name)}
        with _environment({**paths, **_NO_SERVER, **variables}), tempfile.TemporaryDirectory() as empty, chdir(empty):
            from prefect.context import SettingsContext, get_settings_context
            from prefect.settings import Settings

            return SettingsContext(profile=get_settings_context().profile, settings=Settings())


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)


async def on_side_thread(work: Coroutine[Any, Any, T]) -> T:
    """Run `work` in an event loop of its own. Cancelling this cancels that, and waits for it to clean up."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    async def outcome() -> T:
        return await task

    def run() -> T:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(outcome())

    thread = asyncio.ensure_future(asyncio.to_thread(run))
    try:
        return await asyncio.shield(thread)
    except asyncio.CancelledError:
        with suppress(RuntimeError):  # The loop has just closed.
            loop.call_soon_threadsafe(task.cancel)
        await asyncio.gather(thread, return_exceptions=True)
        raise
