"""A program as a model: the prompt on its stdin, the reply on its stdout."""

import os
import shutil
import tempfile
from pathlib import Path

from lensgate.adapters.models.provider import MAX_REPLY_BYTES, ProviderError, Reply
from lensgate.adapters.processes import run_process
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

TRY_AGAIN = 75
"""`EX_TEMPFAIL`: the exit status by which a program calls its failure transient."""

_KEPT_ERROR_BYTES = 64 * 1024


def find_problem(endpoint: ModelEndpoint) -> str | None:
    if not endpoint.command:
        return f"{endpoint.model} has no program. Set its `command` in your own configuration file."
    program = _program(endpoint)
    if os.sep in program and not Path(program).is_absolute():
        return f"{endpoint.model} names {program} by a relative path, but runs in an empty folder. Give the full path."
    if not shutil.which(program):
        return f"{endpoint.model} runs {program}, which is missing or not executable. Install it or correct `command`."
    return None


class CommandProvider:
    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        prompt = f"{request.with_schema_in_prompt().system}\n\n{request.user}\n"
        stdout, stderr = bytearray(), bytearray()

        def collect(fd: int, data: bytes) -> bool:
            kept, limit = (stdout, MAX_REPLY_BYTES) if fd == 1 else (stderr, _KEPT_ERROR_BYTES)
            if len(kept) <= limit:
                kept += data
            return len(stdout) > MAX_REPLY_BYTES

        # Hooks export GIT_DIR, which would lead the program back to the reviewed repository.
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") and name != "OLDPWD"}
        try:
            with tempfile.TemporaryDirectory(prefix="lensgate-", ignore_cleanup_errors=True) as folder:
                status, timed_out = await run_process(
                    [_program(endpoint), *endpoint.command[1:]],
                    collect,
                    timeout_s=timeout_s,
                    stdin_data=prompt.encode(),
                    cwd=folder,
                    env=env | {"PWD": folder},
                )
        except OSError as error:
            raise ProviderError(FailureKind.PERMANENT, f"the program did not start: {error}", outage=True) from None
        if timed_out:
            raise TimeoutError
        if status != 0 and len(stdout) <= MAX_REPLY_BYTES:
            kind = FailureKind.TRANSIENT if status == TRY_AGAIN else FailureKind.PERMANENT
            message = (stderr or stdout).decode(errors="replace")
            raise ProviderError(kind, f"the program exited with status {status}: {message}", outage=True)
        return Reply(stdout.decode(errors="replace"))

    async def aclose(self) -> None:
        """Do nothing: no program outlives its call."""


def _program(endpoint: ModelEndpoint) -> str:
    return os.path.expanduser(endpoint.command[0])  # noqa: PTH111 - Path would drop a leading `./`
