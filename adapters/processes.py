"""Run a program under a time limit, and end every process that it started."""

import asyncio
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

_DRAIN_S = 0.5
_KILL_WAIT_S = 2.0

OutputHandler = Callable[[int, bytes], bool]
"""Takes a file descriptor and the bytes written to it. Returns True to have the program ended."""


class ProcessExit(NamedTuple):
    code: int | None
    timed_out: bool


async def run_process(
    command: Sequence[str],
    on_output: OutputHandler,
    *,
    timeout_s: float,
    grace_s: float = 0,
    stdin_data: bytes | None = None,
    **popen_options: Any,
) -> ProcessExit:
    """Run `command` in a session of its own. Raises `OSError` or `ValueError` if it cannot start.

    Its descendants are ended after a normal exit too, as a background server would outlive the folder that it runs in.
    With `grace_s` they get SIGTERM first, and the program has that long to clean up.
    """
    watcher = _Watcher(on_output)
    starting = asyncio.ensure_future(
        asyncio.get_running_loop().subprocess_exec(lambda: watcher, *command, start_new_session=True, **popen_options)
    )
    try:
        # Shielded: if cancelled while connecting the pipes, asyncio would end only the program, not its children.
        transport, _ = await asyncio.shield(starting)
    except asyncio.CancelledError:
        with suppress(OSError, ValueError):
            await _end((await starting)[0], watcher, grace_s=0)
        raise
    try:
        if stdin_data is not None:
            stdin: Any = transport.get_pipe_transport(0)
            stdin.write(stdin_data)
            stdin.close()
        in_time = await _wait(watcher.finished, timeout_s)
    finally:
        await _end(transport, watcher, grace_s)
    return ProcessExit(transport.get_returncode(), timed_out=not in_time)


class _Watcher(asyncio.SubprocessProtocol):
    """Reports the exit apart from the closing of the pipes, which a background child may hold open for ever."""

    def __init__(self, on_output: OutputHandler) -> None:
        self._on_output = on_output
        self.exited = asyncio.Event()
        self.closed = asyncio.Event()
        self.finished = asyncio.Event()
        """The program exited, or `on_output` asked to end it."""

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if self._on_output(fd, data):
            self.finished.set()

    def process_exited(self) -> None:
        self.exited.set()
        self.finished.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


async def _end(transport: asyncio.SubprocessTransport, watcher: _Watcher, grace_s: float) -> None:
    leader = transport.get_pid()
    groups: set[int] = set()
    try:
        if grace_s:
            # Kept for SIGKILL, since a child whose parent has died can no longer be traced.
            groups = _process_groups(leader)
            _signal(groups, signal.SIGTERM)
            await _wait(watcher.exited, grace_s)
            await _wait(watcher.closed, _DRAIN_S)
    finally:
        try:
            if os.name == "posix":
                _signal(groups | _process_groups(leader), signal.SIGKILL)
            elif not watcher.exited.is_set():
                transport.kill()
            # Without a grace period, the last output has yet to be read.
            await _wait(watcher.exited if grace_s else watcher.closed, _KILL_WAIT_S)
        finally:
            transport.close()


def _signal(groups: set[int], number: signal.Signals) -> None:
    for group in groups:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, number)


def _process_groups(leader: int) -> set[int]:
    """Return the groups of the session's members and their descendants. `timeout` and browsers make their own."""
    import psutil  # type: ignore[import-untyped]  # Here, so that a review that runs no program starts faster.

    family, groups = set(), {leader}
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid not in family and os.getsid(pid) == leader:
                family |= {pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))}
    for pid in family:
        with suppress(OSError):
            groups.add(os.getpgid(pid))
    return groups
