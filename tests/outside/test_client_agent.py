"""An agent of the Python client obeys its organisation."""

import logging
import threading
from collections.abc import Iterator
from queue import Queue

import pytest

import obligo.recheck
from obligo import Agent, NotOwed, Operator, Report, Task, Term
from office import OFFICE, await_state, coins, start_scheme, state
from support import PATIENCE, Serve, Server, eventually


@pytest.fixture
def server(serve: Serve) -> Server:
    return serve(OFFICE)


@pytest.fixture
def clerk(server: Server) -> Iterator[Agent]:
    yield from hire(server, "ann", "clerk")


@pytest.fixture
def chief(server: Server) -> Iterator[Agent]:
    yield from hire(server, "bob", "chief")


def hire(server: Server, name: str, role: str) -> Iterator[Agent]:
    with Operator(server.url, server.token) as operator:
        agent = operator.agent(name, [f"{role} in staff"])
    yield agent
    agent.close()


def complaints(caplog: pytest.LogCaptureFixture) -> list[str]:
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


def test_it_commits_and_does_its_goals_in_the_order_of_the_scheme(
    server: Server, clerk: Agent, chief: Agent, caplog: pytest.LogCaptureFixture
) -> None:
    tasks: list[Task] = []
    reasons: list[str] = []

    @clerk.goal("draft")
    def draft(task: Task) -> None:
        tasks.append(task)
        reasons.append(task.why())

    clerk.goal("post")(tasks.append)
    with clerk, chief:
        start_scheme(server, "s1", "letter")
        await_state(server, "s1", "write", "satisfied")

    first, second = tasks
    assert (first.scheme, first.goal.name, first.goal.description) == ("s1", "draft", "Draft the letter")
    assert first.goal.arguments == {"Topic": Term("tax")}
    assert first.obligation.deadline is not None
    assert 0 < (first.obligation.remaining or 0) <= 3_600_000
    assert "ann is obliged to do `draft`" in reasons[0]
    assert (second.goal.name, second.obligation.deadline) == ("post", None)
    assert complaints(caplog) == []


@pytest.mark.parametrize("remedy", ["reset", "release"])
def test_an_exception_fails_the_goal_and_the_policy_takes_over(
    server: Server, clerk: Agent, chief: Agent, caplog: pytest.LogCaptureFixture, remedy: str
) -> None:
    drafts: list[int] = []
    handled: list[Task] = []

    @clerk.goal("draft")
    def draft(task: Task) -> None:
        drafts.append(task.obligation.number)
        if len(drafts) == 1:
            raise OSError("out of ink")

    @clerk.goal("explain")
    def explain(task: Task) -> None:
        task.raise_exception(Term("cause", "no ink), f(X"), Term("place", 2, 3.5))

    @chief.goal("decide")
    def decide(task: Task) -> None:
        handled.append(task)
        getattr(task, remedy)("draft")

    clerk.goal("post")(lambda task: None)
    with clerk, chief:
        start_scheme(server, "s1", "letter")
        await_state(server, "s1", "write", "satisfied")

    assert len(set(drafts)) == len(drafts) == (2 if remedy == "reset" else 1)
    (task,) = handled
    arguments = [Term("cause", "no ink), f(X"), Term("place", 2, 3.5)]
    assert task.goal.given == [Report("exception", "stuck", "ann", arguments)]
    assert task.reported("place") == (2, 3.5)
    with pytest.raises(KeyError, match="colour"):
        task.reported("colour")
    assert complaints(caplog) == ["ann fails draft in s1"]
    assert 'raise OSError("out of ink")' in caplog.text


def test_an_account_reaches_the_function_that_treats_it(server: Server, clerk: Agent, chief: Agent) -> None:
    told: Queue[tuple[int, ...]] = Queue()
    clerk.goal("draft")(lambda task: task.wait_for_end())
    clerk.goal("tellProgress")(lambda task: task.give_account(Term("percent", 20)))
    chief.goal("hurry")(lambda task: told.put(task.reported("percent")))
    with clerk, chief:
        start_scheme(server, "s1", "letter")
        await_state(server, "s1", "askProgress", "enabled")
        chief.call("s1", "goalAchieved", "askProgress")
        assert told.get(timeout=PATIENCE) == (20,)


def test_a_raising_goal_whose_function_raises_nothing_fails(
    server: Server, clerk: Agent, chief: Agent, caplog: pytest.LogCaptureFixture
) -> None:
    clerk.goal("draft")(lambda task: 1 / 0)
    clerk.goal("explain")(lambda task: None)
    with clerk, chief:
        start_scheme(server, "s1", "letter")
        await_state(server, "s1", "explain", "failed")
    assert "ann cannot call goalAchieved(explain) in s1" in caplog.text


def test_a_goal_with_no_function_is_reported_and_fails(
    server: Server, clerk: Agent, caplog: pytest.LogCaptureFixture
) -> None:
    with clerk:
        start_scheme(server, "s1", "chore")
        await_state(server, "s1", "sweep", "failed")
    assert complaints(caplog) == ["ann fails sweep in s1: no function has @agent.goal('sweep')"]


def test_functions_run_at_once_up_to_the_limit_and_each_obligation_once(server: Server) -> None:
    agent = Agent(
        server.url, server.register("ann", roles=["clerk"]), "ann", ["clerk in staff"], concurrency=4
    )
    together = threading.Barrier(4, timeout=PATIENCE)
    schemes: list[str] = []

    @agent.goal()
    def any_goal(task: Task) -> None:
        schemes.append(task.scheme)
        all_are_owed.wait(PATIENCE)
        together.wait()

    all_are_owed = threading.Event()
    names = [f"s{number}" for number in range(12)]
    with agent:
        for name in names:
            start_scheme(server, name, "chore")
            await_state(server, name, "sweep", "enabled")
        eventually(lambda: len(schemes) >= 4)
        assert len(schemes) == 4
        all_are_owed.set()
        for name in names:
            await_state(server, name, "sweep", "satisfied")
    assert sorted(schemes) == sorted(names)


def test_what_is_withdrawn_while_it_waits_for_a_thread_does_not_start(
    server: Server, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(obligo.recheck, "_FRESH", 0)
    token = server.register("ann", roles=["clerk"])
    server.operate("ann", "staff", "adoptRole", "clerk")
    for name in ("s1", "s2", "s3"):
        start_scheme(server, name, "chore")
        server.operate("ann", name, "commitMission", "sweeping")
    agent, started = Agent(server.url, token, "ann", concurrency=1), []

    @agent.goal("sweep")
    def sweep(task: Task) -> None:
        started.append(task.scheme)
        server.operate("operator", "s2", "goalReleased", "sweep")

    with agent:
        await_state(server, "s3", "sweep", "satisfied")
    assert started == ["s1", "s3"]


@pytest.mark.parametrize("ending", [("s1", "goalReleased", "sweep"), ("firm", "destroyScheme", "s1")])
def test_a_function_sees_that_its_obligation_is_withdrawn(
    server: Server, clerk: Agent, caplog: pytest.LogCaptureFixture, ending: tuple[str, str, str]
) -> None:
    seen: Queue[object] = Queue()

    @clerk.goal("sweep")
    def sweep(task: Task) -> None:
        seen.put((task.owed(), task.wait_for_end(0.01)))
        seen.put((task.wait_for_end(), task.owed()))
        try:
            task.call("till", "add", 1)
        except NotOwed as error:
            seen.put(error)
            raise

    with clerk:
        start_scheme(server, "s1", "chore")
        assert seen.get(timeout=PATIENCE) == (True, False)
        server.operate("operator", *ending)
        assert seen.get(timeout=PATIENCE) == (True, False)
        assert isinstance(seen.get(timeout=PATIENCE), NotOwed)
    assert coins(server) == 0
    assert complaints(caplog) == []


def test_a_stale_function_does_not_achieve_the_goal_that_is_owed_anew(
    server: Server, clerk: Agent, caplog: pytest.LogCaptureFixture
) -> None:
    caplog.set_level(logging.INFO, "obligo")
    running: Queue[threading.Event] = Queue()

    @clerk.goal("sweep")
    def sweep(task: Task) -> None:
        running.put(may_return := threading.Event())
        may_return.wait(PATIENCE)

    with clerk:
        start_scheme(server, "s1", "chore")
        stale = running.get(timeout=PATIENCE)
        server.operate("operator", "s1", "goalReleased", "sweep")
        server.operate("operator", "s1", "resetGoal", "sweep")
        fresh = running.get(timeout=PATIENCE)
        stale.set()
        eventually(lambda: "ann no longer owes sweep in s1" in caplog.text)
        assert state(server, "s1", "sweep") == "enabled"
        fresh.set()
        await_state(server, "s1", "sweep", "satisfied")


def test_a_maintenance_goal_is_not_achieved_by_returning(server: Server, clerk: Agent) -> None:
    guards: Queue[threading.Thread] = Queue()
    clerk.goal("guard")(lambda task: guards.put(threading.current_thread()))
    clerk.goal("sell")(lambda task: task.wait_for_end())
    with clerk:
        start_scheme(server, "s1", "shift")
        guards.get(timeout=PATIENCE).join(PATIENCE)
        assert state(server, "s1", "guard") == "enabled"
        assert "guard" in [owed.goal.name for owed in clerk.obligations("ann") if owed.goal]


def test_a_maintenance_goal_lasts_until_its_parent_is_satisfied_and_takes_no_place(server: Server) -> None:
    agent = Agent(
        server.url, server.register("ann", roles=["clerk"]), "ann", ["clerk in staff"], concurrency=1
    )
    guarding, ended = threading.Event(), threading.Event()

    @agent.goal("guard")
    def guard(task: Task) -> None:
        guarding.set()
        task.wait_for_end()
        ended.set()

    agent.goal("sell")(lambda task: guarding.wait(2 * PATIENCE))
    with agent:
        start_scheme(server, "s1", "shift")
        assert ended.wait(PATIENCE)
        assert state(server, "s1", "open") == "satisfied"


def test_losing_the_race_for_a_mission_is_no_error(server: Server, caplog: pytest.LogCaptureFixture) -> None:
    swept: list[str] = []
    with Operator(server.url, server.token) as operator:
        rivals = [operator.agent(name, ["clerk in staff"]) for name in ("ann", "bob", "cy")]
    for rival in rivals:
        rival.goal("sweep")(lambda task: swept.append(task.scheme))
    names = [f"s{number}" for number in range(10)]
    with rivals[0], rivals[1], rivals[2]:
        for name in names:
            start_scheme(server, name, "chore")
            await_state(server, name, "sweep", "satisfied")
    assert swept == names
    assert complaints(caplog) == []


def test_what_is_unfinished_at_the_end_stays_owed_for_the_next_process(server: Server, clerk: Agent) -> None:
    started = threading.Event()

    @clerk.goal("sweep")
    def sweep(task: Task) -> None:
        started.set()
        task.wait_for_end()

    with clerk:
        start_scheme(server, "s1", "chore")
        assert started.wait(PATIENCE)
    assert state(server, "s1", "sweep") == "enabled"

    for successor in hire(server, "ann", "clerk"):
        successor.goal("sweep")(lambda task: None)
        with successor:
            await_state(server, "s1", "sweep", "satisfied")


def test_mistakes_in_setting_an_agent_up_show_at_once(clerk: Agent) -> None:
    async def later(task: Task) -> None: ...

    clerk.goal("sweep")(print)
    with pytest.raises(ValueError, match="a function for sweep already"):
        clerk.goal("sweep")(print)
    with pytest.raises(TypeError, match="would not run"):
        clerk.goal("draft")(later)
    with pytest.raises(TypeError, match="parentheses"):
        clerk.goal(print)  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="ROLE in GROUP"):
        Agent(clerk.url, "token", "ann", ["clerk"])
    with pytest.raises(ValueError, match="http://"):
        Agent("localhost:8080", "token", "ann")
