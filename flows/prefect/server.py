"""A Prefect server of our own on loopback, for one review or for `lensgate serve`. Its data is in `<home>/prefect`."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lensgate.adapters.store.home import as_store_error, home, private_dir
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.flows.prefect.settings import NO_TELEMETRY

SERVER_LOG = "prefect-server.log"
START_S = 600
STOP_S = 20
PORT_REFUSED = 98
"""The server's exit status when it cannot listen."""


class Server(NamedTuple):
    url: str
    process: Process
    log: Path


@asynccontextmanager
async def own_server(port: int = 0, *, temporary_password: str | None = None) -> AsyncIterator[Server]:
    """Start a server for the block. A temporary one has no UI or scheduler, and requires its password."""
    log = private_dir(home() / "logs") / SERVER_LOG
    # Cancelled here, asyncio ends only the process itself. That is enough, as it has no children.
    with as_store_error(log), _appending(log) as errors:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.server_process", str(port)),
            cwd=private_dir(home() / "prefect"),
            env=_environment(temporary_password),
            stdin=PIPE,
            stdout=PIPE,
            stderr=errors,
            umask=0o077,
            # Ctrl-C must not reach it before the runs have told it how they ended.
            start_new_session=True,
        )
    try:
        yield Server(await _address(process, port, log), process, log)
    finally:
        await _stop(process)


def _appending(log: Path) -> BinaryIO:
    log.touch(0o600)
    return log.open("ab")


def _environment(temporary_password: str | None) -> dict[str, str]:
    folder = home() / "prefect"
    defaults = {
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(folder / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
        # A server that stops writes the batch in hand and drops its backlog, which small batches let grow.
        "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "500",
        "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE": "500",
        # Leases kept in memory are lost in a restart, and their slots would then never be freed.
        "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem",
    }
    env = {**defaults, **os.environ, **NO_TELEMETRY, "LENSGATE_HOME": str(home()), "PREFECT_HOME": str(folder)}
    if temporary_password:
        env |= {
            "PREFECT__SERVER_EPHEMERAL": "1",
            "PREFECT_SERVER_UI_ENABLED": "false",
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
            "PREFECT_SERVER_API_AUTH_STRING": temporary_password,
        }
    return env


async def _address(process: Process, port: int, log: Path) -> str:
    assert process.stdout is not None
    with suppress(TimeoutError):
        async with asyncio.timeout(START_S):
            if line := await process.stdout.readline():
                return line.decode().strip()
            if await process.wait() == PORT_REFUSED:
                raise UsageError(f"Port {port} on 127.0.0.1 is taken, or not allowed.", "Choose another with --port.")
    raise LensgateError("The Prefect server did not start.", f"See {log}.")


async def _stop(process: Process) -> None:
    assert process.stdin is not None
    process.stdin.close()
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), STOP_S)
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
