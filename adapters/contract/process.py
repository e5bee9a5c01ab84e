"""Running one check, and leaving none of its processes behind."""

import asyncio
import os
import signal
import subprocess
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lensgate.adapters.contract.output import Output
from lensgate.adapters.spawn import spawn
from lensgate.domain.contract.result import CheckResult
from lensgate.domain.contract.terms import Check
from lensgate.domain.masking import mask

FLOOD_MIB = 64
GRACE_S = 2.0
"""How long a check has to tidy up after SIGTERM."""
_DRAIN_S = 0.5


class _Watch(asyncio.SubprocessProtocol):
    """`Process.wait` also waits for the pipe, which a background child may hold for ever. This keeps the two apart."""

    def __init__(self) -> None:
        self.output = Output()
        self.exited = asyncio.Event()
        self.drained = asyncio.Event()
        self.over = asyncio.Event()
        """It exited or flooded."""

    @property
    def flooded(self) -> bool:
        return self.output.size > FLOOD_MIB << 20

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.output.add(data)
        if self.flooded:
            self.over.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self.drained.set()

    def process_exited(self) -> None:
        self.exited.set()
        self.over.set()


async def run_check(check: Check, folder: Path, environment: Mapping[str, str], secrets: Sequence[str]) -> CheckResult:
    result = CheckResult(name=check.name, required=check.required, status="could_not_start")
    program, *arguments = ("/bin/sh", "-c", check.command) if isinstance(check.command, str) else check.command
    started = time.monotonic()
    try:
        transport, watch = await spawn(
            _Watch,
            program,
            *arguments,
            cwd=folder,
            env={**environment, "PWD": str(folder)},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
        )
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        return result.model_copy(update={"note": mask(f"{program}: {cause}")})
    try:
        in_time = await _within(check.timeout, watch.over)
    finally:
        await _end(transport, watch)
    code = transport.get_returncode()
    ending: dict[str, object]
    if not in_time:
        ending = {"status": "timed_out", "note": f"it was ended after {check.timeout:g} s"}
    elif watch.flooded:
        ending = {"status": "failed", "note": f"it was ended for writing more than {FLOOD_MIB} MiB"}
    else:
        ending = {"status": "passed" if code == 0 else "failed", "exit_code": code}
    output = watch.output.text(dict.fromkeys(secrets, "[MASKED:credential]") | {f"{folder}/": "", str(folder): "."})
    return result.model_copy(update={**ending, "output": output, "duration_s": round(time.monotonic() - started, 3)})


async def _within(seconds: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


async def _end(transport: asyncio.SubprocessTransport, watch: _Watch) -> None:
    """Also after a normal exit: a server left in the background would outlive the checkout that it runs in."""
    leader = transport.get_pid()
    # Listed first, since a child whose parent has died can no longer be traced.
    groups = _process_groups(leader)
    try:
        _signal(groups, signal.SIGTERM)
        await _within(GRACE_S, watch.exited)
        await _within(_DRAIN_S, watch.drained)
    finally:
        _signal(groups | _process_groups(leader), signal.SIGKILL)
        try:
            await _within(GRACE_S, watch.exited)
        finally:
            transport.close()


def _signal(groups: set[int], number: signal.Signals) -> None:
    for group in groups:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, number)


def _process_groups(leader: int) -> set[int]:
    """The check's own group and, on Linux, those that its descendants made, as `timeout` and browsers do."""
    children: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    family = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            parent, group, session = map(int, (entry / "stat").read_bytes().rpartition(b")")[2].split()[1:4])
            children[parent].append((int(entry.name), group))
            if session == leader:
                family.append((int(entry.name), group))
    for pid, _ in family:
        family.extend(children.pop(pid, ()))
    return {leader, *(group for _, group in family)}
