"""What is done in one agent's name."""

import contextlib
import secrets
import time
from collections.abc import Iterator
from typing import Any

from .client import PAGE, Client
from .errors import NotFound
from .terms import Value, decode, encode
from .transport import LONG_POLL, route


class Actor(Client):
    """Calls operations and sends messages. Each counts once, however often it has to be retried."""

    def __init__(self, url: str, token: str, name: str, *, patience: float | None) -> None:
        super().__init__(url, token, patience=patience)
        self.name = name
        self._home = route("agents", name)

    def call(
        self,
        artifact: str | None,
        operation: str,
        *arguments: Value,
        timeout: float | None = None,
        if_owed: int | None = None,
    ) -> list[Any]:
        """Carries out an operation, and gives a result for each argument that is None.

        One that still waits after `timeout` seconds is withdrawn, with a `TimeoutError`. With `if_owed`,
        it raises `NotOwed` instead of starting if the obligation of that number has ended.
        """
        path, key, start = f"{self._home}/operations", _new_key(), time.monotonic()
        call = {
            "artifact": artifact,
            "operation": operation,
            "arguments": encode(arguments),
            "if_owed": if_owed,
        }
        while True:
            left = LONG_POLL if timeout is None else max(0, start + timeout - time.monotonic())
            answer = self._transport.request(
                "POST", path, body=call | {"wait": min(left, LONG_POLL)}, key=key
            )
            if answer["state"] == "done":
                return list(decode(answer["results"]))
            if left == 0:
                with contextlib.suppress(NotFound):  # It has just ended, and the next answer says how.
                    self._transport.request("DELETE", f"{path}/{key}")
                    raise TimeoutError(f"{operation} still waited after {timeout} s, and is withdrawn")

    def send(self, to: str, content: Value, performative: str = "tell") -> None:
        self._send(to, content, performative)

    def owes(self, number: int) -> bool:
        """Whether its obligation of that number is still active."""
        return number in self._owed_from(number, 1)

    def _owed_from(self, number: int, limit: int) -> list[int]:
        page = self.get(f"{self._home}/obligations", after=number - 1 if number else None, limit=limit)
        return [item["number"] for item in page["items"]]

    def _send(self, to: str, content: Value, performative: str, answers: int | None = None) -> int | None:
        """Gives the number of the question, if it is one."""
        letter = {"to": to, "performative": performative, "content": encode(content), "answers": answers}
        sent = self._transport.request("POST", f"{self._home}/messages", body=letter, key=_new_key())
        question: int | None = sent["question"]
        return question

    def _incoming(self, what: str) -> Iterator[Any]:
        """Each of its `obligations` or `messages` once, as they come."""
        after = None
        while True:
            for item in self.get(f"{self._home}/{what}", after=after, wait=LONG_POLL, limit=PAGE)["items"]:
                after = item["number"]
                yield item


def _new_key() -> str:
    return secrets.token_hex(16)
