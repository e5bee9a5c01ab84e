"""The process behind `own_server`. It prints its address when it is ready, and lives for as long as its stdin."""

import os
import socket
import sys
import threading
from contextlib import ExitStack

import uvicorn
from starlette.types import ASGIApp

from lensgate.adapters.garbage import tune_gc
from lensgate.adapters.store.home import locked
from lensgate.flows.prefect.middleware import only_from, retrying, without_poll_time
from lensgate.flows.prefect.server import PORT_REFUSED, START_S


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
    app = only_from(origins, without_poll_time(retrying(create_app(final=True))))
    servers.append(_Server(app, origins[0], starting))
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
