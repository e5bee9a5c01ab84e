"""What our own Prefect server does to requests before Prefect sees them."""

import asyncio
import json
import logging
import random
import re
import time

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RETRY_S = 30
_LOG = logging.getLogger("uvicorn.error")
_DEPLOYMENT = re.compile(r"/api/deployments/[0-9a-f-]{36}")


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


def without_poll_time(app: ASGIApp) -> ASGIApp:
    """Hide a deployment's `last_polled` from browsers, which never show it.

    The Edit form reads its deployment again every 30 s. If anything has changed, it forgets the parameters typed so
    far but goes on showing them, so Save would drop a budget without a word. A runner changes this field constantly.
    """

    async def steady(scope: Scope, receive: Receive, send: Send) -> None:
        wanted = scope.get("method") == "GET" and _DEPLOYMENT.fullmatch(scope["path"])
        if not (wanted and "sec-fetch-mode" in Headers(scope=scope)):
            return await app(scope, receive, send)
        sent: list[Message] = []

        async def hold(message: Message) -> None:
            sent.append(message)

        uncompressed = [(name, value) for name, value in scope["headers"] if name != b"accept-encoding"]
        await app({**scope, "headers": uncompressed}, receive, hold)
        start, *chunks = sent
        reply = json.loads(b"".join(chunk["body"] for chunk in chunks))
        reply.pop("last_polled", None)
        headers = {name: value for name, value in Headers(raw=start["headers"]).items() if name != "content-length"}
        return await JSONResponse(reply, start["status"], headers)(scope, receive, send)

    return steady
