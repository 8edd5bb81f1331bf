#!/usr/bin/env python3
"""Plays the press and the supervisor of the production cell.

export OBLIGO_TOKEN=$(openssl rand -hex 24)
obligo run specs/production-cell/open.jcm --listen 8080 &
python clients/python/examples/production_cell.py http://127.0.0.1:8080
"""

import argparse
import contextlib
import os

from obligo import Agent, Operator, Task, Term

SCHEME = "line"
MOTOR_FAULTS = [[2, 1]]  # Motor 1 of the table stops under plate 2.
STOCK_CHECKS = [3]  # The supervisor asks for the stock during plate 3.
PERSON = [1, 1]  # Somebody stands here, in metres from the robot, to free a jammed press.


def say(agent: Agent, text: str) -> None:
    print(f"[{agent.name}] {text}\n", end="", flush=True)


def make_press(operator: Operator) -> Agent:
    press = operator.agent("press", ["press in crew"])

    @press.goal("forgePlate")
    def forge(task: Task) -> None:
        task.call("cell", "forge")
        say(press, "the plate is forged")
        # A jam outlasts the deadline, which ends the obligation. The goal may still be achieved.
        press.call(task.scheme, "goalAchieved", "forgePlate")

    @press.goal("notifyPersonPosition")
    def notify(task: Task) -> None:
        x, y = task.call("cell", "locatePerson", None, None)
        say(press, f"I have missed my deadline: a person is at ({x}, {y})")
        task.raise_exception(Term("personPosition", x, y))

    return press


def make_supervisor(operator: Operator) -> Agent:
    supervisor = operator.agent("supervisor", ["supervisor in crew"])

    @supervisor.goal("scheduleTableMotorFix")
    def repair(task: Task) -> None:
        (motor,) = task.reported("motorNumber")
        task.call("cell", "haltCell")
        task.call("cell", "repairMotor", motor)
        task.call("cell", "runCell")
        say(supervisor, f"motor {motor} is repaired; the table must try again")
        task.reset("turnTableMoveUp")

    @supervisor.goal("slowDownProduction")
    def slow_down(task: Task) -> None:
        (blanks,) = task.reported("availablePlates")
        task.call("cell", "slowCell")
        say(supervisor, f"{blanks} blanks are left: slowing down")

    @supervisor.goal("stopProduction")
    def stop(task: Task) -> None:
        task.call("cell", "closeFeed")
        say(supervisor, "the stock is empty: stopping production")

    return supervisor


def await_state(agent: Agent, goal: str, *states: str) -> None:
    agent.wait_until(lambda: agent.goal_states(SCHEME)[goal] in states)


def check_stock(supervisor: Agent) -> None:
    """Achieving the requesting goal obliges the feed belt to answer. Resetting it allows the next request."""

    def dealt_with() -> bool:
        state = supervisor.goal_states(SCHEME)
        treatments = (state["slowDownProduction"], state["stopProduction"])
        return state["notifyRemainingStock"] == "satisfied" and "enabled" not in treatments

    supervisor.call(SCHEME, "goalAchieved", "requestRemainingStock")
    supervisor.wait_until(dealt_with)
    supervisor.call(SCHEME, "resetGoal", "requestRemainingStock")


def supervise(supervisor: Agent, plates: int, spare: int, jams: list[int]) -> None:
    """The scheme makes one plate, and is reset for the next."""
    supervisor.call("cell", "setUp", plates + spare, MOTOR_FAULTS, jams, PERSON)
    supervisor.call("cell", "runCell")
    for plate in range(1, plates + 1):
        if plate > 1:
            supervisor.call(SCHEME, "resetGoal", "producePlate")
        await_state(supervisor, "conveyPlateToTable", "satisfied", "failed")
        fed = supervisor.goal_states(SCHEME)["conveyPlateToTable"] == "satisfied"
        if plate in STOCK_CHECKS or not fed:
            check_stock(supervisor)
        if fed:
            await_state(supervisor, "producePlate", "satisfied")
        if Term("feed", Term("closed")) in supervisor.properties("cell"):
            break
    supervisor.call("cell", "haltCell")
    (made,) = next(fact.args for fact in supervisor.properties("cell") if fact.functor == "platesMade")
    say(supervisor, f"made {made} of {plates} plates")


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays the press and the supervisor of the production cell.")
    parser.add_argument("url", help="such as http://127.0.0.1:8080")
    parser.add_argument("--plates", type=int, default=3, help="the batch")
    parser.add_argument("--spare", type=int, default=6, help="the blanks in stock beyond the batch")
    parser.add_argument(
        "--jam", type=int, action="append", default=[], help="a plate on which the press jams"
    )
    options = parser.parse_args()
    token = os.environ.get("OBLIGO_TOKEN") or parser.error("set OBLIGO_TOKEN to the operator's token")

    with Operator(options.url, token) as operator, make_press(operator), make_supervisor(operator) as boss:
        supervise(boss, options.plates, options.spare, options.jam)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
