"""The process behind `own_server`. It prints its address when it is ready, and lives for as long as its stdin."""

import asyncio
import logging
import os
import random
import socket
import sys
import threading
import time
from contextlib import ExitStack

import uvicorn
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lensgate.adapters.garbage import tune_gc
from lensgate.adapters.store.home import locked
from lensgate.flows.prefect.server import PORT_REFUSED, START_S

RETRY_S = 30
_LOG = logging.getLogger("uvicorn.error")


def only_from(origins: list[str], app: ASGIApp) -> ASGIApp:
    """Refuse other hosts and origins. This API can run commands, and CORS stops neither forms nor DNS rebinding."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            host = f"http://{headers.get('host')}"
            if host not in origins or headers.get("origin", host) not in origins:
                return await PlainTextResponse(f"Use {origins[0]}.", 403)(scope, receive, send)
        return await app(scope, receive, send)

    return guarded


def retrying(app: ASGIApp, patience_s: float = RETRY_S) -> ASGIApp:
    """Repeat a request that gets 503, as Prefect's own client does and its UI does not. Log one that keeps failing.

    SQLite refuses at once, whatever its timeout, when a transaction that has read wants to write after another has.
    The transaction is rolled back, so repeating it is safe.
    """

    async def patient(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        try:
            body = await Request(scope, receive).body()
        except ClientDisconnect:
            return None
        deadline = time.monotonic() + patience_s
        while not await _answered(app, scope, body, receive, send):
            if time.monotonic() >= deadline:
                _LOG.error("%s %s failed: the database was busy for %g s.", scope["method"], scope["path"], patience_s)
                return await JSONResponse({"detail": "The database is busy. Try again."}, 503)(scope, receive, send)
            await asyncio.sleep(random.uniform(0.01, 0.2))
        return None

    return patient


async def _answered(app: ASGIApp, scope: Scope, body: bytes, receive: Receive, send: Send) -> bool:
    """Serve a request whose body has been read. If the answer is 503, send nothing and return False."""
    unread: list[Message] = [{"type": "http.request", "body": body}]
    busy = False

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    async def unless_busy(message: Message) -> None:
        nonlocal busy
        busy = busy or message.get("status") == 503
        if not busy:
            await send(message)

    try:
        await app(dict(scope), replay, unless_busy)
    except Exception:
        # Starlette raises the error again after it has answered.
        if not busy:
            raise
    return not busy


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, url: str, starting: ExitStack) -> None:
        super().__init__(uvicorn.Config(app, log_level="warning", lifespan="on", timeout_graceful_shutdown=3))
        self._url = url
        self._starting = starting

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        with self._starting:
            await super().startup(sockets)
        if self.started and not self.should_exit:
            print(self._url, file=sys.__stdout__, flush=True)


def main(port: int) -> None:
    tune_gc(long_lived=True)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        sys.exit(PORT_REFUSED)
    # asyncio does this only for sockets that it made, and without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    origins = [f"http://{host}:{listener.getsockname()[1]}" for host in ("127.0.0.1", "localhost")]
    os.environ.update(
        PREFECT_API_URL=f"{origins[0]}/api",
        PREFECT_SERVER_UI_API_URL=f"{origins[0]}/api",
        PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS=",".join(origins),
    )
    sys.stdout = sys.stderr
    servers: list[_Server] = []
    threading.Thread(target=_stop_with_parent, args=(servers,), daemon=True).start()
    from prefect.server.api.server import create_app

    # Servers that start together would race to migrate the database.
    starting = ExitStack()
    starting.enter_context(locked("prefect-server", START_S))
    servers.append(_Server(only_from(origins, retrying(create_app(final=True))), origins[0], starting))
    servers[0].run([listener])


def _stop_with_parent(servers: list[_Server]) -> None:
    """Stop the server when stdin closes, which it does even if the parent is killed."""
    os.read(0, 1)
    if not servers:
        os._exit(0)
    # Gently, as a migration may be under way.
    servers[0].should_exit = True


if __name__ == "__main__":
    main(int(sys.argv[1]))
