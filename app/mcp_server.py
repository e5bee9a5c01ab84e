"""The MCP server. Its tools take no argument that could change what is reviewed, or by which rules."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import anyio
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from lensgate.adapters.version import version
from lensgate.commands.agent_session import AgentSession
from lensgate.domain.calls import Failure
from lensgate.domain.errors import LensgateError
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job
from lensgate.domain.outcome import Exit
from lensgate.reports.agent import AgentReport, Explanation

_INSTRUCTIONS = (
    "lensgate is an independent review of the working tree against the base branch. Call review when a change is "
    "ready, and do what `next_action` says. Only `done` means that nothing blocks. You cannot dismiss a finding."
)
_ASKS_MODELS = ToolAnnotations(read_only_hint=True, open_world_hint=True)
_READS_STORE = ToolAnnotations(read_only_hint=True, open_world_hint=False)

RunId = Annotated[str | None, Field(description="By default, the latest.")]


async def serve(session: AgentSession) -> None:
    """Serve until stdin ends. If cancelled, stop any review and end the process, since a read of stdin cannot be."""
    serving = asyncio.ensure_future(build_server(session).run_stdio_async())
    try:
        await asyncio.shield(serving)
    except asyncio.CancelledError:
        serving.cancel()
        await session.wait_until_idle()
        os._exit(Exit.INTERRUPTED)


def build_server(session: AgentSession) -> MCPServer:
    server = MCPServer("lensgate", instructions=_INSTRUCTIONS, version=version(), log_level="WARNING")

    @server.tool(annotations=_ASKS_MODELS)
    async def review(context: Context) -> AgentReport:
        """Review everything since the base branch, uncommitted and untracked files included. It can take minutes."""
        return await _with_progress(session.review, context)

    @server.tool(annotations=_ASKS_MODELS)
    async def retry(context: Context, run_id: RunId = None) -> AgentReport:
        """Finish a review that was cancelled or has gaps, on the code as it was then. After an edit, call review."""
        return await _with_progress(lambda progress: session.retry(run_id, progress), context)

    @server.tool(annotations=_READS_STORE)
    def report(run_id: RunId = None) -> AgentReport:
        """Show an earlier review's result again. It says nothing about edits made since."""
        with _as_tool_error():
            return session.report(run_id)

    @server.tool(annotations=_READS_STORE)
    def explain(finding_id: str, run_id: RunId = None) -> Explanation:
        """Show a finding's code and each voter's reasoning."""
        with _as_tool_error():
            return session.explain(finding_id, run_id)

    return server


class _QueuedProgress(Progress):
    """Queues `(calls done, calls known so far, message)` for each event. None ends the queue."""

    def __init__(self) -> None:
        self.updates: asyncio.Queue[tuple[int, int | None, str] | None] = asyncio.Queue()
        self._done = self._known = 0

    def announce(self, job: Job) -> None:
        self.updates.put_nowait((0, None, f"Run {job.run_id}"))

    def started(self, name: str) -> None:
        self._known += 1

    def finished(self, name: str, failure: Failure | None) -> None:
        self._done += 1
        self.updates.put_nowait((self._done, self._known, f"{name} {'failed' if failure else 'done'}"))


async def _with_progress(work: Callable[[Progress], Awaitable[AgentReport]], context: Context) -> AgentReport:
    """Run the work in its own task: the server's cancellation repeats at every await, and would cut its clean-up."""
    progress = _QueuedProgress()
    task = asyncio.ensure_future(work(progress))
    task.add_done_callback(lambda _: progress.updates.put_nowait(None))
    try:
        while update := await progress.updates.get():
            await context.report_progress(*update)
    finally:
        task.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.wait([task])
    with _as_tool_error():
        return task.result()


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except LensgateError as error:
        raise ToolError(f"{error.message} {error.remedy}".strip()) from None
