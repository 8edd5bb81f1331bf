"""Whether an obligation that has waited for a thread is still owed."""

import threading
import time

from .actor import Actor

_FRESH = 0.25  # seconds for which an answer is believed
_AHEAD = 100


class Recheck:
    """Obligations are taken up in the order of their numbers, so one request answers for the next ones."""

    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self._lock = threading.Lock()
        self._known = range(0)
        self._owed: list[int] = []
        self._time = 0.0

    def still_owed(self, number: int, received: float) -> bool:
        """`received` is when the server last listed it, by `time.monotonic`."""
        if time.monotonic() - received <= _FRESH:
            return True
        with self._lock:
            if number not in self._known or time.monotonic() - self._time > _FRESH:
                self._owed = self._actor._owed_from(number, _AHEAD)
                self._known = range(number, max(self._owed, default=number) + 1)
                self._time = time.monotonic()
            return number in self._owed
