"""Starting a program so that it and its children can always be ended."""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

P = TypeVar("P", bound=asyncio.SubprocessProtocol)


async def spawn(protocol: Callable[[], P], *command: str, **options: Any) -> tuple[asyncio.SubprocessTransport, P]:
    """In a process group of its own. Cancelled while connecting the pipes, asyncio would end only the leader."""
    loop = asyncio.get_running_loop()
    starting = asyncio.ensure_future(loop.subprocess_exec(protocol, *command, start_new_session=True, **options))
    try:
        return await asyncio.shield(starting)
    except asyncio.CancelledError:
        with suppress(OSError, ValueError):  # It could not start, or has already gone.
            transport, _ = await starting
            try:
                if hasattr(os, "killpg"):
                    os.killpg(transport.get_pid(), signal.SIGKILL)
            finally:
                transport.close()
        raise
