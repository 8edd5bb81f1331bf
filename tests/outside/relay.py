"""A relay in front of a test's server, which can lose answers."""

import contextlib
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from support import Server


class Relay(socketserver.ThreadingTCPServer):
    """Passes bytes on. Where `lose` says so of an answer, it ends the connection instead."""

    daemon_threads = True

    def __init__(self, server: Server) -> None:
        super().__init__(("127.0.0.1", 0), _Link)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.behind = ("127.0.0.1", urlsplit(server.url).port or 0)
        self.lose: Callable[[bytes], bool] = lambda answer: False
        self.connections = 0


class _Link(socketserver.BaseRequestHandler):
    server: Relay

    def handle(self) -> None:
        self.server.connections += 1
        with contextlib.suppress(OSError), socket.create_connection(self.server.behind) as behind:
            threading.Thread(target=_pump, args=[self.request, behind, lambda _: False], daemon=True).start()
            _pump(behind, self.request, lambda answer: self.server.lose(answer))


def _pump(source: socket.socket, sink: socket.socket, lose: Callable[[bytes], bool]) -> None:
    with contextlib.suppress(OSError):
        while (data := source.recv(65536)) and not lose(data):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def relay_to(server: Server) -> Iterator[Relay]:
    with Relay(server) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
