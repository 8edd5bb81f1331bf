"""The Python client when connections, the server or its own process end."""

import itertools
import signal
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from queue import Queue
from typing import Any

import pytest

from obligo import Agent, Closed, Operator, Problem, Task, Term, Unauthorized, Unreachable
from office import OFFICE, await_state, coins, items, start_scheme, state
from relay import relay_to
from script import python
from support import PATIENCE, Serve, Server, eventually


def clerk(server: Server, url: str | None = None, patience: float | None = PATIENCE) -> Agent:
    token = server.register("ann", roles=["clerk"])
    return Agent(url or server.url, token, "ann", ["clerk in staff"], patience=patience)


def test_one_connection_serves_many_requests(serve: Serve) -> None:
    server = serve(OFFICE)
    with relay_to(server) as relay, Operator(relay.url, server.token) as operator:
        for _ in range(20):
            operator.get("system")
        assert relay.connections == 1


def test_operations_and_messages_count_once_when_answers_are_lost(serve: Serve) -> None:
    server = serve(OFFICE)
    server.register("bob")
    with relay_to(server) as relay:
        ann, turns = clerk(server, relay.url), itertools.cycle([True, True, False])
        relay.lose = lambda answer: answer.startswith(b"HTTP/") and next(turns)
        for _ in range(5):
            ann.call("till", "add", 2)
            ann.send("bob", Term("hello"))
        assert ann.call("till", "take", 1, None) == [9]
        ann.close()
        assert relay.connections > 22
    assert coins(server) == 9
    assert len(items(server, "agents/bob/messages")) == 5


def test_what_has_no_key_is_not_repeated(serve: Serve) -> None:
    server = serve(OFFICE)
    with relay_to(server) as relay, Operator(relay.url, server.token) as operator:
        relay.lose = lambda answer: True
        with pytest.raises(Unreachable, match="has not said whether"):
            operator.register("ann")
        assert relay.connections == 1


def test_an_operation_counts_once_when_the_server_dies_before_its_answer(
    serve: Serve, tmp_path: Path
) -> None:
    server = serve(OFFICE, "--data", tmp_path / "data")

    def die_once(answer: bytes) -> bool:
        relay.lose = lambda answer: False
        server.restart()
        return True

    with relay_to(server) as relay:
        ann = clerk(server, relay.url)
        relay.lose = die_once
        ann.call("till", "add", 1)
        ann.close()
    assert server.output().count("listening") == 2
    assert coins(server) == 1


def test_an_agent_goes_on_through_kills_of_the_server(serve: Serve, tmp_path: Path) -> None:
    server = serve(OFFICE, "--data", tmp_path / "data")
    ann, names = clerk(server), [f"s{number}" for number in range(4)]
    started: list[str] = []
    enough = threading.Event()
    added = itertools.count()

    @ann.goal("sweep")
    def sweep(task: Task) -> None:
        started.append(task.scheme)
        while not enough.is_set():
            task.call("till", "add", 1)
            next(added)

    with ann:
        for name in names:
            start_scheme(server, name, "chore")
            await_state(server, name, "sweep", "enabled")
            target = coins(server) + 20
            eventually(lambda target=target: coins(server) > target)  # type: ignore[misc]
            server.restart()
        enough.set()
        for name in names:
            await_state(server, name, "sweep", "satisfied")
    assert started == names
    assert coins(server) == next(added)


def test_waiting_outlasts_a_kill_of_the_server(serve: Serve, tmp_path: Path) -> None:
    server = serve(OFFICE, "--data", tmp_path / "data")
    ann, seen = clerk(server), Queue[object]()

    @ann.goal("sweep")
    def sweep(task: Task) -> None:
        seen.put(task.wait_for_end(0.1))
        seen.put(task.wait_for_end())

    with ThreadPoolExecutor() as pool, ann:
        taking = pool.submit(ann.call, "till", "take", 2, None)
        start_scheme(server, "s1", "chore")
        assert seen.get(timeout=PATIENCE) is False
        events = ann.events()
        server.restart()
        server.operate("operator", "till", "add", 10)
        server.operate("operator", "s1", "goalReleased", "sweep")
        assert taking.result(PATIENCE) == [8]
        assert seen.get(timeout=PATIENCE) is True
        assert next(events).kind == "gap"
    assert coins(server) == 8


def test_it_slows_down_to_the_rate_bound(serve: Serve) -> None:
    server = serve(OFFICE, "--max-rate", "20")
    answers: list[bytes] = []
    with relay_to(server) as relay:
        ann = clerk(server, relay.url)
        relay.lose = lambda answer: bool(answers.append(answer))  # type: ignore[func-returns-value]
        while not any(answer.startswith(b"HTTP/1.1 429") for answer in answers):
            ann.call("till", "add", 1)
        ann.close()
    statuses = [answer[9:12] for answer in answers if answer.startswith(b"HTTP/")]
    assert statuses[-2:] == [b"429", b"200"]
    assert statuses.count(b"429") == 1, "it did not wait for as long as it was asked to"
    assert coins(server) == statuses.count(b"200")


def test_an_impatient_client_gives_up(serve: Serve) -> None:
    server = serve(OFFICE)
    ann = clerk(server, patience=0.1)
    with pytest.raises(Unreachable, match=server.url), ann:
        server.kill()
        ann.run()


def test_an_agent_stops_when_its_token_is_replaced(serve: Serve, caplog: pytest.LogCaptureFixture) -> None:
    server = serve(OFFICE)
    ann = clerk(server)
    ann.start()
    with Operator(server.url, server.token) as operator:
        operator.register("ann", replace=True)
    start_scheme(server, "s1", "chore")
    with pytest.raises(Unauthorized):
        ann.run()
    assert "ann stops: Unauthorized" in caplog.text
    assert items(server, "agents/ann/obligations")[0]["mission"] == "sweeping"


def test_an_agent_stops_when_the_run_is_a_new_one(serve: Serve) -> None:
    server = serve(OFFICE)
    ann = clerk(server)
    ann.start()
    server.restart()
    with pytest.raises(Problem) as caught:
        ann.run()
    assert isinstance(caught.value, Unauthorized)


def test_closing_ends_what_waits_and_leaves_no_thread(serve: Serve) -> None:
    server = serve(OFFICE)
    server.register("bob")
    ann = clerk(server)
    with ThreadPoolExecutor() as pool:
        with ann:
            waits: list[Future[Any]] = [
                pool.submit(ann.call, "till", "take", 1, None),
                pool.submit(ann.wait_until, lambda: False),
                pool.submit(ann.ask, "bob", Term("price", None)),
            ]
            eventually(lambda: items(server, "agents/bob/messages"))
        assert [type(wait.exception(PATIENCE)) for wait in waits] == [Closed] * 3
    eventually(lambda: not any(thread.name.startswith("obligo") for thread in threading.enumerate()))


STUBBORN = """
import signal, sys, time
from obligo import Operator

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
agent = Operator(*sys.argv[1:]).agent("ann", ["clerk in staff"])

@agent.goal("sweep")
def sweep(task):
    print("sweeping", flush=True)
    time.sleep(3600)

agent.run()
print("ended")
"""


def test_ctrl_c_ends_it_cleanly_even_if_a_function_never_returns(serve: Serve) -> None:
    server = serve(OFFICE)
    start_scheme(server, "s1", "chore")
    with python("-c", STUBBORN, server.url, server.token) as process:
        assert process.stdout is not None
        assert process.stdout.readline() == "sweeping\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE) == ("ended\n", "")
    assert process.returncode == 0
    assert state(server, "s1", "sweep") == "enabled"
