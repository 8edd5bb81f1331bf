"""The pauses between the tries of one request."""

import random
import threading
import time

_SHORTEST, _LONGEST = 0.02, 2.0


class BackOff:
    """The first retry is at once. Then the pauses double, until `patience` seconds have passed."""

    def __init__(self, patience: float | None, interrupt: threading.Event) -> None:
        self._patience = patience
        self._interrupt = interrupt
        self.reset()

    def reset(self) -> None:
        self.begun = False
        self._since = self._next = 0.0

    def pause(self, at_least: float = 0) -> bool:
        """False, at once, if patience has run out."""
        now = time.monotonic()
        if not self.begun:
            self.begun, self._since = True, now
        elif self._patience is not None and now - self._since >= self._patience:
            return False
        self._interrupt.wait(at_least + self._next * random.uniform(0.5, 1))
        self._next = min(max(2 * self._next, _SHORTEST), _LONGEST)
        return True
