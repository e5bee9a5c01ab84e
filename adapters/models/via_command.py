"""A program as a model: the prompt on its stdin, the reply on its stdout."""

import asyncio
import os
import signal
import tempfile
from contextlib import suppress
from typing import Any

from lensgate.adapters.models.provider import MAX_REPLY_BYTES, ProviderError, Reply
from lensgate.adapters.spawn import spawn
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

TRY_AGAIN = 75
"""`EX_TEMPFAIL`: the exit status by which a program calls its failure transient."""

_KEPT_ERROR_BYTES = 64 * 1024


class _Output(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.out = bytearray()
        self.err = bytearray()
        self.over = asyncio.Event()
        """The program has exited, or has said too much."""
        self.drained = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        kept, limit = (self.out, MAX_REPLY_BYTES) if fd == 1 else (self.err, _KEPT_ERROR_BYTES)
        if len(kept) <= limit:
            kept += data
        if len(self.out) > MAX_REPLY_BYTES:
            self.over.set()

    def process_exited(self) -> None:
        self.over.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()


def _end_group(process: asyncio.SubprocessTransport) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if os.name == "posix":
            os.killpg(process.get_pid(), signal.SIGKILL)
        else:
            process.kill()


async def _run(command: tuple[str, ...], prompt: str, folder: str, timeout_s: float) -> tuple[int | None, _Output]:
    # Hooks export GIT_DIR, which would lead the program back to the reviewed repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") and name != "OLDPWD"}
    program = os.path.expanduser(command[0])  # noqa: PTH111, ASYNC240 - Path would drop a leading `./`
    process, output = await spawn(_Output, program, *command[1:], cwd=folder, env=env | {"PWD": folder})
    try:
        stdin: Any = process.get_pipe_transport(0)
        stdin.write(prompt.encode())
        stdin.close()
        async with asyncio.timeout(timeout_s):
            await output.over.wait()
    finally:
        _end_group(process)
        # A child that left the group may hold the pipes open for ever.
        with suppress(TimeoutError):
            await asyncio.wait_for(output.drained.wait(), 2)
        process.close()
    return process.get_returncode(), output


class CommandProvider:
    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        prompt = f"{request.with_schema_in_prompt().system}\n\n{request.user}\n"
        try:
            with tempfile.TemporaryDirectory(prefix="lensgate-", ignore_cleanup_errors=True) as folder:
                status, output = await _run(endpoint.command, prompt, folder, timeout_s)
        except TimeoutError:
            raise
        except OSError as error:
            raise ProviderError(FailureKind.PERMANENT, f"the program did not start: {error}", outage=True) from None
        if status != 0 and len(output.out) <= MAX_REPLY_BYTES:
            kind = FailureKind.TRANSIENT if status == TRY_AGAIN else FailureKind.PERMANENT
            said = (output.err or output.out).decode(errors="replace")
            raise ProviderError(kind, f"the program exited with status {status}: {said}", outage=True)
        return Reply(output.out.decode(errors="replace"))

    async def aclose(self) -> None:
        """No program outlives its call."""
