"""The Python client's operations, messages, terms and reading."""

import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import pytest

import obligo.actor
from obligo import (
    Agent,
    Failed,
    Forbidden,
    Message,
    NotFound,
    Operator,
    Problem,
    Refused,
    Source,
    Term,
    Value,
)
from office import OFFICE, coins, items, start_scheme
from support import PATIENCE, Serve, Server, eventually


@pytest.fixture
def server(serve: Serve) -> Server:
    return serve(OFFICE)


@pytest.fixture
def operator(server: Server) -> Iterator[Operator]:
    with Operator(server.url, server.token) as operator:
        yield operator


@pytest.fixture
def ann(operator: Operator) -> Iterator[Agent]:
    with operator.agent("ann", ["chief in staff"], goals=["echo", "quiz"], questions=["shelf"]) as agent:
        yield agent


def test_an_operation_gives_its_results(ann: Agent) -> None:
    assert ann.call("till", "add", 5) == []
    assert ann.call("till", "take", 2, None) == [3]
    assert ann.properties("till") == [Term("coins", 3)]


def test_an_operation_waits_through_many_answers_of_202(
    server: Server, ann: Agent, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(obligo.actor, "LONG_POLL", 0.01)
    with ThreadPoolExecutor() as pool:
        taking = pool.submit(ann.call, "till", "take", 2, None)
        with pytest.raises(TimeoutError):
            taking.result(0.3)
        server.operate("operator", "till", "add", 10)
        assert taking.result(PATIENCE) == [8]
    assert coins(server) == 8


def test_an_operation_that_waits_too_long_is_withdrawn(server: Server, ann: Agent) -> None:
    with pytest.raises(TimeoutError, match="withdrawn"):
        ann.call("till", "take", 2, None, timeout=0.05)
    ann.call("till", "add", 10)
    assert ann.call("till", "take", 1, None, timeout=PATIENCE) == [9]
    assert coins(server) == 9


def test_a_refusal_has_its_reason_and_its_explanation(operator: Operator, ann: Agent) -> None:
    with pytest.raises(Refused) as caught:
        operator.agent("bob", ["chief in staff"]).run()
    refusal = caught.value
    assert (refusal.status, refusal.code) == (409, "refused")
    assert refusal.reason == "role_cardinality(chief,staff,2,1)"
    assert refusal.explanation is not None
    assert refusal.explanation["text"] in str(refusal)
    assert "ann plays `chief`" in str(refusal)


def test_other_problems_have_their_own_exceptions(operator: Operator, ann: Agent) -> None:
    with pytest.raises(Failed, match="only positive amounts") as failure:
        ann.call("till", "add", -1)
    assert failure.value.reason == "negative(-1)"
    with pytest.raises(Forbidden):
        ann.call("staff", "adoptRole", "clerk")
    with pytest.raises(NotFound):
        ann.call("safe", "open")
    with pytest.raises(NotFound):
        ann.properties("till/properties?")
    with pytest.raises(Problem) as taken:
        operator.register("ann")
    assert taken.value.code == "conflict"
    deep: Value = []
    for _ in range(40):
        deep = [deep]
    with pytest.raises(Problem) as beyond:
        ann.call("till", "add", deep)
    assert beyond.value.bound == "term_depth"


def test_terms_come_back_from_an_inner_agent_as_they_went(ann: Agent) -> None:
    echoes: Queue[Value] = Queue()
    ann.message("echoed")(lambda message: echoes.put(message.content.args[0]))
    texts = ["halted", "f(X)", '"); .stopMAS; ("', "a\nb\\\u2028 é 🙂", ""]
    values: list[Value] = [
        0,
        -7,
        2.5,
        True,
        False,
        [],
        Term("halted"),
        Term("at", 1, [Term("b"), "c"]),
        *texts,
    ]
    for value in values:
        ann.send("archivist", Term("echo", value), "achieve")
        echo = echoes.get(timeout=PATIENCE)
        assert (echo, type(echo)) == (value, type(value))
    ann.send("archivist", Source("echo(at(1, b))"), "achieve")
    assert echoes.get(timeout=PATIENCE) == Term("at", 1, Term("b"))


def test_what_is_no_term_is_not_sent(ann: Agent) -> None:
    for value in ({"term": "f(X)"}, b"bytes", object()):
        with pytest.raises(TypeError, match="is no term"):
            ann.call("till", "add", value)  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="JSON"):
        ann.call("till", "add", float("nan"))


def test_a_term_prints_as_agentspeak() -> None:
    assert str(Term("at", 1, [Term("b"), 'c"'], True, None)) == r'at(1,[b,"c\""],true,_)'


def test_it_asks_an_inner_agent(ann: Agent) -> None:
    assert ann.ask("archivist", Term("shelf", Term("tax"), None), timeout=PATIENCE) == Term(
        "shelf", Term("tax"), 3
    )
    assert ann.ask("archivist", Term("shelf", Term("art"), None), timeout=PATIENCE) is False
    with pytest.raises(Forbidden):
        ann.ask("archivist", Term("secret", None))


def test_a_handler_answers_and_may_ask_first(ann: Agent) -> None:
    heard: Queue[Value] = Queue()
    ann.message("heard")(lambda message: heard.put(message.content.args[0]))
    ann.message("broken")(lambda message: 1 / 0)

    @ann.message("price")
    def price(message: Message) -> Value:
        assert (message.sender, message.performative, message.asks) == ("archivist", "askOne", True)
        return int(ann.ask("archivist", Term("shelf", Term("tax"), None)).args[1])

    for question, answer in [("price", 3), ("broken", False), ("unknown", False)]:
        ann.send("archivist", Term("quiz", Term(question, 0)), "achieve")
        assert heard.get(timeout=PATIENCE) == answer


def test_a_question_that_is_not_answered_times_out(server: Server, ann: Agent) -> None:
    server.register("bob")
    with pytest.raises(TimeoutError, match="bob has not answered"):
        ann.ask("bob", Term("price", None), timeout=0.05)


def test_messages_come_once_in_order_and_leave_the_mailbox(
    server: Server, operator: Operator, ann: Agent, caplog: pytest.LogCaptureFixture
) -> None:
    bob = operator.agent("bob")
    got: list[Value] = []
    bob.message("count")(lambda message: got.append(message.content.args[0]))
    ann.send("bob", "line one\nline two")
    for number in range(150):
        ann.send("bob", Term("count", number))
    with bob:
        for number in range(150, 300):
            ann.send("bob", Term("count", number))
        eventually(lambda: not items(server, "agents/bob/messages"))
    assert got == list(range(300))
    assert caplog.messages == ["bob has no function for the message 'line one\\nline two' of ann"]


def test_lists_are_read_through_all_pages(operator: Operator) -> None:
    names = [f"temp{number}" for number in range(7)]
    for name in names:
        operator.register(name)
    assert [agent["name"] for agent in operator.items("agents", search="temp", limit=2)] == names
    joined = operator.items("timeline", kind="agent_joined", search="temp", limit=2)
    assert [event["agent"] for event in joined] == names[::-1]
    operator.remove("temp0")
    assert len(list(operator.items("agents", search="temp"))) == 6


def test_events_obligations_and_why(server: Server, operator: Operator, ann: Agent) -> None:
    events = operator.events()
    start_scheme(server, "s1", "letter")
    committed = next(event for event in itertools.islice(events, 50) if event.kind == "mission_committed")
    assert (committed.agent, committed.board, committed.name) == ("ann", "s1", "leading")
    assert next(operator.events(after=committed.number - 1)) == committed

    server.register("bob")
    server.operate("bob", "staff", "adoptRole", "clerk")
    (owed,) = operator.obligations()
    assert (owed.agent, owed.mission, owed.scheme) == ("bob", "writing", "s1")
    assert operator.obligations("ann") == []
    assert "`writing`" in operator.why(owed.question)
    assert operator.goal_states("s1")["draft"] == "waiting"


def test_the_operator_pauses_steps_and_resumes(operator: Operator) -> None:
    assert not operator.wait_until(lambda: operator.get("system")["paused"], timeout=0.01)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(operator.wait_until, lambda: operator.get("system")["paused"], PATIENCE)
        operator.pause()
        assert waiting.result()
    operator.resume()
    assert not operator.get("system")["paused"]
    operator.step()
    assert operator.get("system")["paused"]
