"""The stream of events, and waiting for what it may bring."""

import json
import threading
import time
from collections.abc import Callable, Iterator

from .model import Event
from .transport import Transport


def latest(transport: Transport) -> int:
    return int(transport.request("GET", "system")["last_event"])


def follow(transport: Transport, after: int) -> Iterator[Event]:
    """The events after that number, across lost connections."""
    back_off = transport.back_off()
    while True:
        fields: dict[str, str] = {}
        for line in transport.lines("events", {"after": after}, back_off):
            if line:
                name, _, value = line.partition(":")
                fields[name] = value.removeprefix(" ")
                continue
            if "data" in fields:
                after = int(fields.get("id", after))
                yield Event.read(after, fields["event"], json.loads(fields["data"]))
            fields = {}


class _Waiter(threading.Event):
    error: Exception | None = None


class Watcher:
    """Lets any number of threads wait on one stream, which is open only while some do."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._lock = threading.Lock()
        self._waiters: dict[int | None, set[_Waiter]] = {}
        self._watching = False

    def wait_until(
        self, condition: Callable[[], object], timeout: float | None, obligation: int | None = None
    ) -> bool:
        """Tests the condition again after events: those about that obligation, or else all."""
        waiter, start = _Waiter(), time.monotonic()
        with self._lock:
            self._waiters.setdefault(obligation, set()).add(waiter)
            if not self._watching:
                self._watching = True
                threading.Thread(target=self._watch, name="obligo events", daemon=True).start()
        try:
            while not condition():
                left = None if timeout is None else start + timeout - time.monotonic()
                if (left is not None and left <= 0) or not waiter.wait(left):
                    return False
                waiter.clear()
                if waiter.error:
                    raise waiter.error
            return True
        finally:
            with self._lock:
                self._waiters[obligation].remove(waiter)
                if not self._waiters[obligation]:
                    del self._waiters[obligation]

    def _watch(self) -> None:
        try:
            after = latest(self._transport)
            with self._lock:
                self._wake(*self._waiters)  # They may have looked before that event.
            for event in follow(self._transport, after):
                with self._lock:
                    if not self._waiters:
                        self._watching = False
                        return
                    self._wake(*(self._waiters if event.kind == "gap" else {None, event.obligation}))
        except Exception as error:
            with self._lock:
                self._watching = False
                self._wake(*self._waiters, error=error)

    def _wake(self, *obligations: int | None, error: Exception | None = None) -> None:
        for obligation in obligations:
            for waiter in self._waiters.get(obligation, ()):
                waiter.error = waiter.error or error
                waiter.set()
