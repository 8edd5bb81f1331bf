"""The threads of an agent."""

import threading
import time
from collections import deque
from collections.abc import Callable

Job = Callable[[], None]


class Workers:
    """Runs jobs in daemon threads, so that one that never returns cannot keep the process from ending."""

    def __init__(self, name: str, most: int, on_error: Callable[[BaseException], None]) -> None:
        self._name = name
        self._most = most
        self._on_error = on_error
        self._lock = threading.Lock()
        self._queue: deque[Job] = deque()
        self._changed = threading.Condition(self._lock)
        self._serving = self._idle = 0
        self._stopped = False
        self._threads: set[threading.Thread] = set()

    def spawn(self, job: Job) -> None:
        """Runs a job at once, whatever else runs."""
        thread = threading.Thread(target=self._run, args=[job], name=f"obligo {self._name}", daemon=True)
        with self._lock:
            self._threads.add(thread)
            thread.start()

    def submit(self, job: Job) -> None:
        """Runs a job when fewer than `most` of those that were submitted do."""
        with self._lock:
            self._queue.append(job)
            self._changed.notify()
            if len(self._queue) <= self._idle or self._serving == self._most:
                return
            self._serving += 1
        self.spawn(self._serve)

    def stop(self) -> None:
        """No job that was submitted starts after this."""
        with self._lock:
            self._stopped = True
            self._changed.notify_all()

    def join(self, timeout: float) -> None:
        """Gives the running jobs that long to end."""
        end = time.monotonic() + timeout
        with self._lock:
            others = self._threads - {threading.current_thread()}
        for thread in others:
            thread.join(max(0, end - time.monotonic()))

    def _serve(self) -> None:
        while True:
            with self._lock:
                self._idle += 1
                self._changed.wait_for(lambda: self._queue or self._stopped)
                self._idle -= 1
                if self._stopped:
                    return
                job = self._queue.popleft()
            job()

    def _run(self, job: Job) -> None:
        try:
            job()
        except BaseException as error:
            self._on_error(error)
        finally:
            with self._lock:
                self._threads.remove(threading.current_thread())
