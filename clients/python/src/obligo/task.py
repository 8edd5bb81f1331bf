"""A goal that is owed, as its function sees it."""

from typing import Any

from .actor import Actor
from .model import Goal, Obligation
from .terms import Term, Value


class Task:
    """Its operations start only while the goal is owed. After that they raise `NotOwed`, which ends the
    function quietly. Use the agent's own `call` for what has to be done in any case.
    """

    def __init__(self, actor: Actor, obligation: Obligation, goal: Goal) -> None:
        self._actor = actor
        self.obligation = obligation
        self.goal = goal
        self.scheme = obligation.scheme or obligation.board

    def reported(self, argument: str) -> tuple[Any, ...]:
        """The values of an argument of the exception or the account that this goal deals with."""
        for report in self.goal.given:
            for term in report.arguments:
                if isinstance(term, Term) and term.functor == argument:
                    return term.args
        raise KeyError(f"no report for {self.goal.name} has the argument {argument}")

    def owed(self) -> bool:
        """False once the obligation is withdrawn, fulfilled or past its deadline."""
        return self._actor.owes(self.obligation.number)

    def wait_for_end(self, timeout: float | None = None) -> bool:
        """Waits until it is no longer owed. False if `timeout` seconds pass first."""
        return self._actor._watcher.wait_until(lambda: not self.owed(), timeout, self.obligation.number)

    def why(self) -> str:
        """Why it is owed."""
        return self._actor.why(self.obligation.question)

    def call(
        self, artifact: str | None, operation: str, *arguments: Value, timeout: float | None = None
    ) -> list[Any]:
        """As the agent's `call`."""
        return self._actor.call(
            artifact, operation, *arguments, timeout=timeout, if_owed=self.obligation.number
        )

    def raise_exception(self, *arguments: Term, name: str | None = None) -> None:
        """Raises the exception of this goal's policy, or the one of that name."""
        self.on_scheme("raiseException", self._report(name), arguments)

    def give_account(self, *arguments: Term, name: str | None = None) -> None:
        """Gives the account of this goal's policy, or the one of that name."""
        self.on_scheme("giveAccount", self._report(name), arguments)

    def reset(self, goal: str) -> None:
        """Has a goal done again. Resetting a policy's target ends the handler's task, so do it last."""
        self.on_scheme("resetGoal", goal)

    def release(self, goal: str) -> None:
        """Lets the scheme go on without a goal."""
        self.on_scheme("goalReleased", goal)

    def on_scheme(self, operation: str, *arguments: Value) -> None:
        """Calls any operation of its scheme."""
        self.call(self.obligation.scheme_id, operation, *arguments)

    def _report(self, name: str | None) -> str:
        name = name or self.goal.report
        if name is None:
            raise ValueError(f"{self.goal.name} is part of no policy, so the report needs a `name`")
        return name
