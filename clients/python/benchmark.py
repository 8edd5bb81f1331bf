#!/usr/bin/env python3
"""Times the client against a server that it starts: `benchmark.py OBLIGO`."""

import contextlib
import itertools
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from queue import SimpleQueue

from obligo import Agent, Operator, Term

OFFICE = Path(__file__).resolve().parents[2] / "tests/outside/office"


@contextlib.contextmanager
def office() -> Iterator[tuple[Agent, Agent]]:
    """A clerk that has not started, and the operator's means to call operations."""
    token = secrets.token_hex(24)
    command = [sys.argv[1], "run", str(OFFICE), "--listen", "0", "--max-rate", "0"]
    environment = {**os.environ, "OBLIGO_TOKEN": token}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            url = server.stderr.readline().split()[-1].partition("/#")[0]
            yield Operator(url, token).agent("ann", ["clerk in staff"]), Agent(url, token, "operator")
        finally:
            server.kill()


def start_chore(operator: Agent, name: str) -> None:
    operator.call("firm", "createScheme", name, "chore", None)
    operator.call("staff", "addScheme", name)


def show_times(what: str, times: list[float]) -> None:
    times.sort()
    median, worst = (1000 * times[int(share * len(times))] for share in (0.5, 0.99))
    print(f"{what}: median {median:.2f} ms, 99th percentile {worst:.2f} ms")


def calls() -> None:
    with office() as (clerk, _):
        times = []
        for _round in range(5000):
            start = time.perf_counter()
            clerk.call("till", "add", 1)
            times.append(time.perf_counter() - start)
        show_times("an operation", times)


def latency() -> None:
    with office() as (clerk, operator):
        started: SimpleQueue[float] = SimpleQueue()
        clerk.goal("sweep")(lambda task: started.put(time.perf_counter()))
        with clerk:
            start_chore(operator, "s")
            started.get()
            times = []
            for _ in range(1000):
                while clerk.obligations("ann"):
                    pass
                start = time.perf_counter()
                operator.call("s", "resetGoal", "sweep")
                times.append(started.get() - start)
        show_times("from another's operation to the goal's function", times)


def backlog(size: int) -> None:
    with office() as (clerk, operator):
        clerk.call("staff", "adoptRole", "clerk")
        for number in range(size):
            start_chore(operator, f"s{number}")
            clerk.call(f"s{number}", "commitMission", "sweeping")
        count, done = itertools.count(1), threading.Event()
        clerk.goal("sweep")(lambda task: done.set() if next(count) == size else None)
        start = time.perf_counter()
        with clerk:
            done.wait()
            while clerk.obligations("ann"):
                pass
            print(f"{size} obligations at once: {size / (time.perf_counter() - start):.0f} a second")


def mail(size: int) -> None:
    with office() as (clerk, _):
        for number in range(size):
            clerk.send("ann", Term("count", number))
        done = threading.Event()
        clerk.message()(lambda message: done.set() if message.content.args[0] == size - 1 else None)
        start = time.perf_counter()
        with clerk:
            done.wait()
            print(f"{size} messages at once: {size / (time.perf_counter() - start):.0f} a second")


if __name__ == "__main__":
    calls()
    latency()
    for size in (100, 5000):
        backlog(size)
        mail(size)
