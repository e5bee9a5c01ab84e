"""A loopback SOCKS5 proxy that leads every connection to one port on this machine."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def socks_proxy(port):
    """Yield the proxy's URL, and a list that gains the port which each connection asked for."""
    asked = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            assert client.recv(64)[0] == 5
            client.sendall(b"\x05\x00")
            asked.append(int.from_bytes(client.recv(512)[-2:]))
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(ConnectionError):
                client.sendall(b"\x05\x00\x00\x01" + bytes(6))
                while data := (ready := select.select([client, server], [], [])[0][0]).recv(65536):
                    (server if ready is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"socks5://127.0.0.1:{proxy.server_address[1]}", asked
        finally:
            proxy.shutdown()
