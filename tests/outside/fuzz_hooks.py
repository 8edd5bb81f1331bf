"""Schemathesis loads these. They put real names into its requests, and keep every wait short."""

import contextlib
import os
import random
from pathlib import Path
from typing import Any

import requests
import schemathesis
from schemathesis import Case, HookContext, Response

SHORT_WAIT = 0.01

AGENTS = [*["ann"] * 8, "bob", "archivist", "porter", "operator"]
ARTIFACTS = ["staff", "s1", "s1", "s2", "s3", "till", "firm", "staff.s1", "blackboard", "console", None]
GOALS = [
    "write",
    "draft",
    "post",
    "explain",
    "decide",
    "askProgress",
    "tellProgress",
    "sweep",
    "guard",
    "sell",
]
NAMES = [
    *GOALS,
    "clerk",
    "chief",
    "writing",
    "leading",
    "sweeping",
    "stuck",
    "progress",
    "letter",
    "s1",
    "s4",
]
TERMS: list[Any] = [
    *(None, 0, 1, -1, 2**63, 1e308, True, []),
    [{"functor": "percent", "args": [20]}],
    [{"functor": "cause", "args": ["ink"]}, {"functor": "place", "args": [1, 2]}],
    *(
        {"term": text}
        for text in ("echo(1)", "shelf(X,Y)", "quiz(a)", "a[b]", "a :- b", "[H|T]", "1/0", "n::a")
    ),
]
SENSIBLE: list[Any] = [
    *(
        (scheme, operation, [goal])
        for scheme, goals in [("s1", GOALS[:7]), ("s2", GOALS[7:8]), ("s3", GOALS[8:])]
        for goal in goals
        for operation in ("goalAchieved", "goalFailed", "goalReleased", "resetGoal")
    ),
    *[("s1", "raiseException", ["stuck", TERMS[9]]), ("s1", "giveAccount", ["progress", TERMS[8]])] * 4,
    *[("till", "add", [1]), ("till", "take", [2, None]), ("s1", "setArgumentValue", ["draft", "Topic", 1])]
    * 4,
]
OPERATIONS = [
    *{operation: None for _, operation, _ in SENSIBLE},
    *(
        "adoptRole",
        "leaveRole",
        "commitMission",
        "leaveMission",
        "addScheme",
        "removeScheme",
        "setParentGroup",
    ),
    *("createGroup", "createScheme", "destroyScheme", "setCardinality", "setOwner", "admCommand", "addFact"),
    *("out", "in", "rdp", "println", "focus", "makeArtifact", "lookupArtifact", "joinWorkspace"),
]
REAL: dict[str, list[Any]] = {
    "agent": AGENTS,
    "to": AGENTS,
    "board": ARTIFACTS[:-1],
    "artifact": ARTIFACTS,
    "operation": OPERATIONS,
    "performative": [
        "tell",
        "untell",
        "signal",
        "achieve",
        "unachieve",
        "askOne",
        "askAll",
        "askHow",
        "tellHow",
    ],
    "content": TERMS,
    "question": [
        *AGENTS,
        *NAMES,
        "staff",
        "obligation(A,B)",
        "enabled(s1,post)",
        "play(A,R,G)",
        "well_formed(s1)",
    ],
    "search": ["", "a", "s1"],
    "kind": ["goal", "obligation,raised", "message"],
    "modality": ["obligation", "permission", "prohibition", "all"],
    "key": ["waiting"],
}
NAMES_BY_ROUTE: dict[str, list[Any]] = {
    "groups": ["staff"],
    "schemes": ["s1", "s2", "s3"],
    "artifacts": ARTIFACTS[:-1],
}


@schemathesis.hook
def before_call(context: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    parts = (case.path, case.path_parameters, case.query, case.body, dict(case.headers))
    dice = random.Random(ascii(parts))  # A request that is repeated is changed in the same way.
    real = dict(REAL)
    real["name"] = next((names for route, names in NAMES_BY_ROUTE.items() if f"/{route}/" in case.path), [])
    if case.path.endswith("/events"):
        kwargs["hooks"] = {"response": _cut_stream}
    if case.method == "DELETE" and case.path.endswith("{agent}"):
        real["agent"] = ["spare"]
    if case.path.endswith("/crash"):
        real["agent"] = ["porter", "porter_clone", "local_monitor", "remote_monitor", "archivist", "ann"]
    if "Idempotency-Key" in case.headers and dice.random() < 0.8:  # Few keys are made up, so most are taken.
        case.headers["Idempotency-Key"] = str(dice.random())
    for fields in (case.path_parameters, case.query, case.body):
        if isinstance(fields, dict):
            _mix(fields, real, dice)
            _shorten_wait(fields)
    _keep_agents(case)
    if isinstance(case.body, dict) and "operation" in case.body:
        _mix_call(case.body, dice)


def _keep_agents(case: Case[Any]) -> None:
    """Schemathesis also takes names from answers, and these agents and their tokens have to last."""
    if case.method == "DELETE" and case.path.endswith("{agent}"):
        fields, name = case.path_parameters, "agent"
    elif case.method == "POST" and case.path.endswith("/agents"):
        fields, name = case.body, "name"
    else:
        return
    if isinstance(fields, dict) and fields.get(name) in AGENTS:
        fields[name] = "spare"


def _mix(fields: dict[str, Any], real: dict[str, list[Any]], dice: random.Random) -> None:
    for name in fields:
        if real.get(name) and dice.random() < 0.85:
            fields[name] = dice.choice(real[name])
    for name in ("if_owed", "answers"):  # A made-up number would end the request early.
        if dice.random() < 0.8:
            fields.pop(name, None)


def _mix_call(call: dict[str, Any], dice: random.Random) -> None:
    call.setdefault("wait", SHORT_WAIT)
    luck, made_up = dice.random(), call.get("arguments")
    pool = [*NAMES, *TERMS, *(made_up * 10 if isinstance(made_up, list) else [])]
    if luck < 0.5:
        call["artifact"], call["operation"], arguments = dice.choice(SENSIBLE)
        call["arguments"] = [dice.choice(pool) if dice.random() < 0.2 else each for each in arguments]
    elif luck < 0.8:
        call["arguments"] = dice.choices(pool, k=dice.randint(0, 3))


def _shorten_wait(fields: dict[str, Any]) -> None:
    """Values that are out of range, or no numbers, stay."""
    if "wait" not in fields:
        return
    try:
        long = fields["wait"] is None or SHORT_WAIT < float(fields["wait"]) <= 60
    except (TypeError, ValueError, OverflowError):
        long = isinstance(fields["wait"], list)
    if long:
        fields["wait"] = SHORT_WAIT


def _cut_stream(response: Any, **options: object) -> None:
    """Takes the whole events that come until the stream is quiet for the response's body."""
    if response.headers.get("Content-Type", "").startswith("text/event-stream"):
        response.raw.connection.sock.settimeout(2 * SHORT_WAIT)
        body = b""
        with contextlib.suppress(requests.ConnectionError):
            for chunk in response.iter_content(None):
                body += chunk
                if len(body) > 100_000:
                    break
        response.close()
        response._content = b"".join(body.rpartition(b"\n\n")[:2])


@schemathesis.hook
def after_call(context: HookContext, case: Case[Any], response: Response) -> None:
    with Path(os.environ["FUZZ_TALLY"]).open("a") as tally:
        print(case.method, case.path, response.status_code, file=tally)
