"""Running one check, and leaving none of its processes behind."""

import asyncio
import json
import os
import re
import signal
import subprocess
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lensgate.adapters.spawn import spawn
from lensgate.adapters.store.home import write_private
from lensgate.domain.base import digest
from lensgate.domain.contract.result import CheckResult
from lensgate.domain.contract.terms import Check
from lensgate.domain.errors import StoreError
from lensgate.domain.masking import mask

HEAD_CHARS = 2000
TAIL_CHARS = 6000

# Far more is held than is shown, so that a secret is masked whole before any cut can split it.
_HELD_BYTES = 64 * 1024
_ESCAPE = re.compile(r"\x1b\[[0-?]{0,64}[ -/]{0,8}[@-~]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class CapturedOutput:
    def __init__(self) -> None:
        self.size = 0
        self._head = bytearray()
        self._tail = bytearray()

    def add(self, data: bytes) -> None:
        self.size += len(data)
        room = _HELD_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[:-_HELD_BYTES]

    def text(self, replacements: Mapping[str, str]) -> str:
        if self.size > 2 * _HELD_BYTES:
            head, tail = _clean(self._head, replacements), _clean(self._tail, replacements)
        else:
            head = tail = _clean(self._head + self._tail, replacements)
            if len(head) <= HEAD_CHARS + TAIL_CHARS:
                return head
        return f"{head[:HEAD_CHARS]}\n[… the middle of the output is left out …]\n{tail[-TAIL_CHARS:]}"


def _clean(data: bytearray, replacements: Mapping[str, str]) -> str:
    text = _ESCAPE.sub("", data.decode(errors="replace"))
    for old, new in replacements.items():
        text = text.replace(old, new)
    return mask(_CONTROL.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))).strip("\n")


FLOOD_MIB = 64
GRACE_S = 2.0
"""How long a check has to tidy up after SIGTERM."""
_DRAIN_S = 0.5


class _Watch(asyncio.SubprocessProtocol):
    """`Process.wait` also waits for the pipe, which a background child may hold for ever. This keeps the two apart."""

    def __init__(self) -> None:
        self.output = CapturedOutput()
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


VERSION = 1


def _path(run_folder: Path, check: Check) -> Path:
    return run_folder / "checks" / f"{digest(check.name, json.dumps(check.command), length=16)}.json"


def store_result(run_folder: Path, check: Check, result: CheckResult) -> None:
    stored = {"schema_version": VERSION, "result": result.model_dump(mode="json")}
    write_private(_path(run_folder, check), json.dumps(stored).encode())


def stored_result(run_folder: Path, check: Check) -> CheckResult | None:
    """A damaged result is an error: running the check again would give a failing one a second chance."""
    path = _path(run_folder, check)
    try:
        stored = json.loads(path.read_bytes())
        if stored["schema_version"] > VERSION:
            raise StoreError(f"{path} was written by a newer lensgate.", "Upgrade lensgate to retry this run.")
        return CheckResult.model_validate(stored["result"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError, TypeError):
        raise StoreError(
            f"The result of the check {check.name} in {path} is unreadable.", "Start a new review."
        ) from None
