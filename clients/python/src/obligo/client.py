"""What any token may read."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from . import events
from .model import Event, Obligation
from .terms import decode
from .transport import Transport, route

Self = TypeVar("Self", bound="Client")

PAGE = 1000
_NEWEST_FIRST = ("timeline", "messages")


class Client:
    """Reads a running system. Threads may share one.

    It keeps trying for `patience` seconds while the server is away or busy, or for ever with None.
    """

    def __init__(self, url: str, token: str, *, patience: float | None = 10) -> None:
        self._transport = Transport(url, token, patience)
        self._watcher = events.Watcher(self._transport)

    @property
    def url(self) -> str:
        return self._transport.url

    def get(self, path: str, **query: object) -> Any:
        """The JSON of any route under `/v1`, such as `get("groups/crew")`."""
        return self._transport.request("GET", path, query)

    def items(self, path: str, **query: object) -> Iterator[Any]:
        """The items of all pages of a list, such as `items("agents", search="belt")`."""
        cursor, query = "before" if path in _NEWEST_FIRST else "after", {"limit": PAGE, **query}
        while True:
            page = self.get(path, **query)
            yield from page["items"]
            if page["next"] is None:
                return
            query[cursor] = page["next"]

    def obligations(self, agent: str | None = None, modality: str = "obligation") -> list[Obligation]:
        """Those of one agent, or of all. `modality` may also be `permission`, `prohibition` or `all`."""
        return [Obligation.read(item) for item in self.items("obligations", agent=agent, modality=modality)]

    def goal_states(self, scheme: str) -> dict[str, str]:
        """For each goal: `waiting`, `enabled`, `satisfied`, `failed` or `released`."""
        return {goal["name"]: goal["state"] for goal in self.items(route("schemes", scheme, "goals"))}

    def properties(self, artifact: str) -> list[Any]:
        """The observable properties of an artifact or a board, as terms."""
        return [decode(fact["value"]) for fact in self.items(route("artifacts", artifact, "properties"))]

    def why(self, question: str) -> str:
        """The explanation, as `obligo why` prints it."""
        return str(self.get("why", question=question)["text"])

    def events(self, after: int | None = None) -> Iterator[Event]:
        """The events from now on, or after that number, without end."""
        return events.follow(self._transport, events.latest(self._transport) if after is None else after)

    def wait_until(self, condition: Callable[[], object], timeout: float | None = None) -> bool:
        """Tests the condition now and after events. False if `timeout` seconds pass before it holds."""
        return self._watcher.wait_until(condition, timeout)

    def close(self) -> None:
        """Ends its connections. Whatever waits on one raises `Closed`."""
        self._transport.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
