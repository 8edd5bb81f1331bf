"""What only the operator's token may do."""

from collections.abc import Sequence

from .agent import Agent
from .client import Client
from .transport import route


class Operator(Client):
    """A client with the operator's token."""

    def register(
        self,
        name: str,
        *,
        roles: Sequence[str] = (),
        goals: Sequence[str] = (),
        questions: Sequence[str] = (),
        operations: Sequence[str] = (),
        replace: bool = False,
    ) -> str:
        """Registers an outside agent with this grant, and gives its token.

        With `replace`, an outside agent of that name gets the grant and a new token, and keeps all else.
        """
        grant = {"roles": roles, "goals": goals, "questions": questions, "operations": operations}
        body = {"name": name, "grant": grant, "replace": replace}
        return str(self._transport.request("POST", "agents", body=body, repeatable=replace)["token"])

    def agent(self, name: str, roles: Sequence[str] = (), **grant: Sequence[str]) -> Agent:
        """Registers an agent, or takes over the one of that name, to play each `ROLE in GROUP`."""
        return Agent(self.url, self.register(name, roles=roles, replace=True, **grant), name, roles)

    def remove(self, name: str) -> None:
        """Ends an agent, with its roles and missions."""
        self._transport.request("DELETE", route("agents", name), repeatable=False)

    def pause(self) -> None:
        self._transport.request("POST", "system/pause")

    def resume(self) -> None:
        self._transport.request("POST", "system/resume")

    def step(self) -> None:
        """Pauses and runs one round, or else goes to the next timer."""
        self._transport.request("POST", "system/step", repeatable=False)
