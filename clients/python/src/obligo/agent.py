"""An agent that does what its organisation obliges it to."""

import contextlib
import inspect
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from .actor import Actor
from .errors import FATAL, Closed, NotFound, NotOwed, Problem
from .mail import Handler, Mail
from .model import Obligation
from .recheck import Recheck
from .task import Task
from .terms import Value
from .transport import log
from .workers import Workers

GoalFunction = TypeVar("GoalFunction", bound=Callable[[Task], object])
MessageFunction = TypeVar("MessageFunction", bound=Handler)

_GRACE = 2.0  # seconds that running functions get at the end


class Agent(Actor):
    """Adopts each `ROLE in GROUP`, commits when obliged, and runs a function for each goal that it owes.

    `run()` does so until Ctrl-C, and `with agent:` does so in the background. Up to `concurrency`
    functions run at once, each in a thread, besides those of maintenance goals.
    """

    def __init__(
        self,
        url: str,
        token: str,
        name: str,
        roles: Sequence[str] = (),
        *,
        concurrency: int = 64,
        patience: float | None = None,
    ) -> None:
        super().__init__(url, token, name, patience=patience)
        if concurrency < 1:
            raise ValueError("`concurrency` is at least 1")
        self._roles = [_role_and_group(role) for role in ([roles] if isinstance(roles, str) else roles)]
        self._functions: dict[str | None, Callable[[Task], object]] = {}
        self._mail = Mail(self)
        self._recheck = Recheck(self)
        self._workers = Workers(name, concurrency, self._give_up)
        self._started = False
        self._error: BaseException | None = None

    def goal(self, name: str | None = None) -> Callable[[GoalFunction], GoalFunction]:
        """Decorates the function for a goal, or with no name for all others.

        The goal is achieved when the function returns, and fails when it raises an exception.
        """
        return _decorator(self._functions, name)

    def message(self, functor: str | None = None) -> Callable[[MessageFunction], MessageFunction]:
        """Decorates the function for messages with this functor, or with none for all others.

        Messages are dealt with one at a time, in order. What the function returns answers a question.
        """
        return _decorator(self._mail.handlers, functor)

    def ask(self, to: str, content: Value, performative: str = "askOne", timeout: float | None = None) -> Any:
        """Sends a question and gives the answer, or False if it has none, or raises `TimeoutError`."""
        if not self._started:
            raise RuntimeError("an agent gets answers only after it has started")
        return self._mail.ask(to, content, performative, timeout)

    def start(self) -> None:
        """Adopts its roles, and goes on in the background until it is closed."""
        if self._started:
            return
        for role, group in self._roles:
            self.call(group, "adoptRole", role)
        self._started = True
        for job in (self._obey, self._mail.collect, self._mail.deliver):
            self._workers.spawn(job)

    def run(self) -> None:
        """Works until Ctrl-C or `close`. It raises what else has ended it, such as `Unauthorized`."""
        with contextlib.suppress(KeyboardInterrupt, Closed), self:
            while not self._transport.closed.wait(1):  # On Windows, Ctrl-C ends no endless wait.
                pass

    def close(self) -> None:
        """Stops working. It keeps its roles, and what it has not finished stays owed."""
        self._stop()
        self._workers.join(_GRACE)

    def __enter__(self) -> "Agent":
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
        if self._error is not None and (exception[0] is None or exception[0] is Closed):
            raise self._error

    def _stop(self) -> None:
        super().close()
        self._mail.wake()
        self._workers.stop()

    def _give_up(self, error: BaseException) -> None:
        if not self._transport.closed.is_set():
            self._error = error
            log.error("%s stops: %s: %s", self.name, type(error).__name__, error)
            self._stop()

    def _obey(self) -> None:
        for obligation in map(Obligation.read, self._incoming("obligations")):
            if goal := obligation.goal:
                start = self._workers.spawn if goal.type == "maintenance" else self._workers.submit
                start(partial(self._pursue, Task(self, obligation, goal), time.monotonic()))
            elif obligation.mission:
                self._commit(obligation)
            else:
                log.warning("%s owes %s, which is neither a goal nor a mission", self.name, obligation.aim)

    def _commit(self, obligation: Obligation) -> None:
        try:
            self.call(obligation.scheme_id, "commitMission", obligation.mission, if_owed=obligation.number)
        except FATAL:
            raise
        except (NotOwed, NotFound):
            pass  # The scheme is well formed without it, or has ended.
        except Problem as error:
            others_were_quicker = (error.reason or "").startswith("mission_cardinality(")
            if not others_were_quicker:
                log.error("%s cannot bring about %s: %s", self.name, obligation.aim, error)

    def _pursue(self, task: Task, received: float) -> None:
        goal = task.goal.name
        if not self._recheck.still_owed(task.obligation.number, received):
            return
        function = self._functions.get(goal) or self._functions.get(None)
        if function is None:
            log.error(
                "%s fails %s in %s: no function has @agent.goal(%r)", self.name, goal, task.scheme, goal
            )
            self._report(task, "goalFailed")
            return
        try:
            function(task)
        except NotOwed:
            log.info("%s no longer owes %s in %s", self.name, goal, task.scheme)
        except Exception:
            self._transport.check_open()
            log.exception("%s fails %s in %s", self.name, goal, task.scheme)
            self._report(task, "goalFailed")
        else:
            if task.goal.type != "maintenance" and not self._report(task, "goalAchieved"):
                self._report(task, "goalFailed")

    def _report(self, task: Task, operation: str) -> bool:
        """False if the report was due, but not accepted."""
        try:
            task.on_scheme(operation, task.goal.name)
        except FATAL:
            raise
        except (NotOwed, NotFound):
            log.info("%s no longer owes %s in %s", self.name, task.goal.name, task.scheme)
        except Problem as error:
            log.error(
                "%s cannot call %s(%s) in %s: %s", self.name, operation, task.goal.name, task.scheme, error
            )
            return False
        return True


def _role_and_group(text: str) -> tuple[str, str]:
    role, _, group = text.partition(" in ")
    if not (role and group):
        raise ValueError(f"a role is given as 'ROLE in GROUP', not as {text!r}")
    return role, group


def _decorator(table: dict[str | None, Any], name: str | None) -> Callable[[Any], Any]:
    if callable(name):
        raise TypeError("this decorator needs parentheses, with a name in them or none")

    def enter(function: Any) -> Any:
        if name in table:
            raise ValueError(f"there is a function for {name or 'all others'} already")
        if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
            raise TypeError(f"calling {function.__name__} would not run it: use a plain function")
        table[name] = function
        return function

    return enter
