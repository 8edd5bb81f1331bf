"""HTTP over connections that are kept alive, with retries."""

import contextlib
import json
import logging
import socket
import threading
from collections.abc import Iterator, Mapping
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from .back_off import BackOff
from .errors import Closed, Problem, Unreachable, problem

log = logging.getLogger("obligo")

LONG_POLL = 25
"""The seconds for which the server is asked to hold back an answer."""

_SILENCE = LONG_POLL + 15  # after which a connection is taken for dead
_MOST_IDLE = 32
_TOO_MANY = 429
_UNAVAILABLE = (502, 503, 504)


def route(*segments: str) -> str:
    """A path in which no name can be taken for anything else."""
    return "/".join(quote(segment, safe="") for segment in segments)


class Transport:
    """Any number of threads may share one."""

    def __init__(self, url: str, token: str, patience: float | None) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("the URL should look like http://127.0.0.1:8080")
        if not (token and token.isascii() and token.isprintable()):
            raise ValueError("the token is empty, or has characters that no token has")
        self.url = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
        self.closed = threading.Event()
        self._kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        self._host = parts.netloc
        self._prefix = f"{parts.path.rstrip('/')}/v1/"
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._patience = patience
        self._lock = threading.Lock()
        self._idle: list[HTTPConnection] = []
        self._busy: set[socket.socket] = set()
        self._lost = False

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, object] | None = None,
        body: object = None,
        *,
        key: str | None = None,
        repeatable: bool = True,
    ) -> Any:
        """The JSON of the answer. What is not `repeatable` is not sent again if it may have arrived."""
        payload = None if body is None else json.dumps(body, allow_nan=False).encode()
        headers = self._headers if key is None else {**self._headers, "Idempotency-Key": key}
        target, back_off = self._target(path, query), self.back_off()
        while True:
            sent = False
            try:
                # The server may have closed an idle connection, which shows only after sending.
                with self._connection(reuse=repeatable) as connection:
                    sent = True
                    connection.request(method, target, payload, headers)
                    answer = connection.getresponse()
                    content = answer.read()
            except (OSError, HTTPException) as error:
                if sent and not repeatable:
                    raise Unreachable(f"{self.url} has not said whether it did {method} {path}") from error
                self._recover(error, back_off)
                continue
            if self._accepted(answer, content, back_off):
                return json.loads(content) if content else None

    def lines(self, path: str, query: Mapping[str, object], back_off: BackOff) -> Iterator[str]:
        """The lines of a stream. When they end, it is time to ask again."""
        try:
            with self._connection(reuse=False) as connection, contextlib.closing(connection):
                connection.request("GET", self._target(path, query), headers=self._headers)
                with connection.getresponse() as answer:
                    if self._accepted(answer, b"" if answer.status == 200 else answer.read(), back_off):
                        while (line := answer.readline()).endswith(b"\n"):
                            back_off.reset()
                            yield line.decode().rstrip("\r\n")
                        raise ConnectionError("the stream has ended")
        except (OSError, HTTPException) as error:
            self._recover(error, back_off)

    def close(self) -> None:
        """Makes every request raise `Closed`, even one that waits."""
        with self._lock:
            self.closed.set()
            for sock in self._busy:
                with contextlib.suppress(OSError):
                    sock.shutdown(socket.SHUT_RDWR)
        self._drop_idle()

    def check_open(self) -> None:
        if self.closed.is_set():
            raise Closed("the client is closed")

    def back_off(self) -> BackOff:
        return BackOff(self._patience, self.closed)

    def _recover(self, error: Exception, back_off: BackOff) -> None:
        self.check_open()
        self._drop_idle()
        if back_off.begun and not self._lost:
            self._lost = True
            log.warning("cannot reach %s, and will try again: %s", self.url, error)
        if not back_off.pause():
            raise Unreachable(f"cannot reach {self.url}: {error}") from error

    def _target(self, path: str, query: Mapping[str, object] | None) -> str:
        given = {name: value for name, value in (query or {}).items() if value is not None}
        return f"{self._prefix}{path}?{urlencode(given)}" if given else self._prefix + path

    def _accepted(self, answer: HTTPResponse, content: bytes, back_off: BackOff) -> bool:
        """False if it is worth asking again, after the pause for that."""
        if answer.status not in _UNAVAILABLE and self._lost:
            self._lost = False
            log.info("reached %s again", self.url)
        if answer.status < 300:
            return True
        refusal = _read_problem(answer.status, content)
        if answer.status in _UNAVAILABLE:
            self._recover(refusal, back_off)
        elif answer.status == _TOO_MANY:
            asked = answer.headers.get("Retry-After", "")
            if not back_off.pause(at_least=int(asked) if asked.isdecimal() else 0):
                raise refusal
        else:
            raise refusal
        return False

    @contextlib.contextmanager
    def _connection(self, reuse: bool) -> Iterator[HTTPConnection]:
        self.check_open()
        with self._lock:
            connection = self._idle.pop() if reuse and self._idle else None
        if connection is None:
            connection = self._kind(self._host, timeout=_SILENCE)
            connection.connect()  # which sets TCP_NODELAY
        sock, keep = connection.sock, False
        try:
            with self._lock:
                self.check_open()
                self._busy.add(sock)
            yield connection
            keep = connection.sock is not None
        finally:
            with self._lock:
                self._busy.discard(sock)
                if keep and len(self._idle) < _MOST_IDLE and not self.closed.is_set():
                    self._idle.append(connection)
                else:
                    connection.close()

    def _drop_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()


def _read_problem(status: int, content: bytes) -> Problem:
    try:
        document = json.loads(content)
    except ValueError:  # from a proxy, say
        document = None
    return problem(status, document if isinstance(document, dict) else {})
