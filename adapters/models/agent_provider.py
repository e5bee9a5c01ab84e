"""What the providers for agent programs share: a scratch folder for each call, a few calls at once, and errors."""

import asyncio
import json
import os
import re
import tempfile
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lensgate.adapters.models.agent_programs import AGENT_PROGRAMS, OWN_DEFAULT, command_line
from lensgate.adapters.models.failures import http_failure
from lensgate.adapters.models.provider import MAX_REPLY_BYTES, ProviderError, Reply, SchemaRejected
from lensgate.adapters.processes import run_process
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

CONCURRENCY = 4
"""Each call is a process of some hundred megabytes, and a subscription's rate limit is one person's."""

_MAX_OUTPUT_BYTES = 8 * MAX_REPLY_BYTES
_COLOR = re.compile(r"\x1b\[[\d;]*m")
# Variables by which git, or an agent that started lensgate, would lead the program back to the reviewed repository.
_CALLERS_VARIABLES = re.compile(
    r"GIT_.*|OLDPWD|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID)|(CLAUDE|GEMINI)_PROJECT_DIR"
    r"|GEMINI_(CLI_IDE_.*|CWD|SESSION_ID|WRITE_SYSTEM_MD)|CODEX_(THREAD_ID|SESSION_ID|SQLITE_HOME)"
)


@dataclass(frozen=True)
class Invocation:
    arguments: list[str]
    stdin: str
    env: dict[str, str]


@dataclass(frozen=True)
class Transcript:
    """What a program printed: a JSON event on each line of stdout, and free text on stderr."""

    events: list[dict[str, Any]]
    stderr: str
    exit_code: int | None

    def of_type(self, name: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event.get("type") == name]


class AgentProvider(ABC):
    """Runs an agent's program once for each call. The program signs itself in."""

    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(CONCURRENCY)

    @abstractmethod
    def prepare(self, endpoint: ModelEndpoint, request: Request, scratch: Path) -> Invocation:
        """Write what the program needs into `scratch`, which has the instructions in `system.md`. It runs in `work`."""

    @abstractmethod
    def read(self, endpoint: ModelEndpoint, transcript: Transcript) -> Reply:
        """Return the reply, or raise `ProviderError`."""

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        arrived = time.monotonic()
        async with self._slots:
            waited_s = time.monotonic() - arrived
            try:
                with tempfile.TemporaryDirectory(prefix="lensgate-", ignore_cleanup_errors=True) as scratch:
                    transcript = await self._run(endpoint, request, Path(scratch), timeout_s)
            except OSError as error:
                raise ProviderError(FailureKind.PERMANENT, f"the program did not start: {error}", outage=True) from None
        try:
            return replace(self.read(endpoint, transcript), waited_s=waited_s)
        except (LookupError, TypeError, AttributeError):
            raise unexpected_output(endpoint, transcript) from None

    async def aclose(self) -> None:  # noqa: B027
        """Do nothing: no program outlives its call."""

    async def _run(self, endpoint: ModelEndpoint, request: Request, scratch: Path, timeout_s: float) -> Transcript:
        work = scratch / "work"
        work.mkdir()
        (scratch / "system.md").write_text(request.with_schema_in_prompt().system, encoding="utf-8")
        invocation = self.prepare(endpoint, request, scratch)
        model = [] if endpoint.name == OWN_DEFAULT else ["--model", endpoint.name]
        env = {name: value for name, value in os.environ.items() if not _CALLERS_VARIABLES.fullmatch(name)}
        output = {1: bytearray(), 2: bytearray()}

        def collect(fd: int, data: bytes) -> bool:
            output[fd] += data
            return len(output[fd]) > _MAX_OUTPUT_BYTES

        exit_code, timed_out = await run_process(
            [*(command_line(endpoint) or ()), *invocation.arguments, *model],
            collect,
            timeout_s=timeout_s,
            stdin_data=invocation.stdin.encode(),
            cwd=work,
            env=env | {"PWD": str(work)} | invocation.env,
        )
        if timed_out:
            raise TimeoutError
        if max(map(len, output.values())) > _MAX_OUTPUT_BYTES:
            raise ProviderError(FailureKind.UNUSABLE, "the program printed more than 8 MiB")
        return Transcript(_events(output[1]), _COLOR.sub("", output[2].decode(errors="replace")), exit_code)


def _events(stdout: bytearray) -> list[dict[str, Any]]:
    events = []
    for line in stdout.split(b"\n"):
        with suppress(ValueError):
            events.append(json.loads(line))
    return [event for event in events if isinstance(event, dict)]


async def installed_version(path: str) -> str | None:
    """Return the version that a program reports, or None if it does not start."""
    printed = bytearray()

    def collect(fd: int, data: bytes) -> bool:
        printed.extend(data if fd == 1 else b"")
        return len(printed) > MAX_REPLY_BYTES

    with suppress(OSError), tempfile.TemporaryDirectory(prefix="lensgate-") as folder:
        await run_process([path, "--version"], collect, timeout_s=30, stdin_data=b"", cwd=folder)
    return found[0].decode() if (found := re.search(rb"\d+\.\d+\.\d+", printed)) else None


def link_existing(names: tuple[str, ...], source: Path, target: Path) -> None:
    """Link a program's sign-in files into its scratch home, so that it can read and refresh them and lensgate not."""
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        if (source / name).exists():
            (target / name).symlink_to((source / name).absolute())


def not_signed_in(endpoint: ModelEndpoint, message: str) -> ProviderError:
    program = AGENT_PROGRAMS[endpoint.vendor]
    detail = f"{program.title} is not signed in. {program.sign_in} It said: {message}"
    return ProviderError(FailureKind.PERMANENT, detail, outage=True)


def usage_limit_reached(endpoint: ModelEndpoint, message: str) -> ProviderError:
    """Return a permanent failure: asking again within seconds cannot help, and `--allow-transient` must not lift it."""
    title = AGENT_PROGRAMS[endpoint.vendor].title
    detail = f"{title} has reached its usage limit. Run `lensgate retry` once it resets. It said: {message}"
    return ProviderError(FailureKind.PERMANENT, detail, outage=True)


def request_failed(endpoint: ModelEndpoint, status: int | None, message: str) -> ProviderError:
    """Classify a failed request of the program's by its HTTP status. One without a status got no response."""
    if status == 401:
        return not_signed_in(endpoint, message)
    if status is None:
        title = AGENT_PROGRAMS[endpoint.vendor].title
        return ProviderError(FailureKind.TRANSIENT, f"{title} got no answer from its service: {message}")
    failure = http_failure(status, message, {})
    return ProviderError(failure.kind, str(failure)) if isinstance(failure, SchemaRejected) else failure


def unexpected_output(endpoint: ModelEndpoint, transcript: Transcript) -> ProviderError:
    program = AGENT_PROGRAMS[endpoint.vendor]
    detail = (
        f"{program.title} exited with status {transcript.exit_code} and no result that lensgate can use. "
        f"Version {program.tested_version} is known to work. It said: {transcript.stderr.strip() or 'nothing'}"
    )
    return ProviderError(FailureKind.PERMANENT, detail, outage=True)


def offered_tools(endpoint: ModelEndpoint) -> ProviderError:
    program = AGENT_PROGRAMS[endpoint.vendor]
    detail = (
        f"{program.title} gave its model tools although they were turned off, so the reply was discarded. "
        f"Version {program.tested_version} is known to work."
    )
    return ProviderError(FailureKind.PERMANENT, detail, outage=True)
