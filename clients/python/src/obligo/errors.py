"""What can go wrong."""

from collections.abc import Mapping
from typing import Any


class ObligoError(Exception):
    """The base of this package's exceptions."""


class Unreachable(ObligoError):
    """The server has not answered, and the client has stopped trying."""


class Closed(ObligoError):
    """The client has been closed."""


class Problem(ObligoError):
    """The server has said no."""

    def __init__(self, status: int, document: Mapping[str, Any]) -> None:
        super().__init__(status, document)
        self.status = status
        self.code: str = document.get("code", "")
        self.detail: str = document.get("detail", f"the answer has the status {status}")
        self.reason: str | None = document.get("reason")
        """The norm's or the artifact's, such as `role_cardinality(press,crew,2,1)`."""
        self.explanation: Mapping[str, Any] | None = document.get("explanation")
        """A statement in `text`, with its causes in `because`."""
        self.why: str | None = document.get("why")
        """The explanation as an indented text."""
        self.bound: str | None = document.get("bound")

    def __str__(self) -> str:
        return f"{self.detail}\n{self.why.rstrip()}" if self.why else self.detail


class Unauthorized(Problem):
    """The token is unknown: it was replaced, its agent was removed, or the run is a new one."""


class Forbidden(Problem):
    """The token does not allow it."""


class NotFound(Problem):
    """There is no such agent, artifact or route."""


class Refused(Problem):
    """A norm has refused the operation."""


class Failed(Problem):
    """The operation has failed."""


class NotOwed(Problem):
    """The obligation has ended, so nothing was done."""


FATAL = (Closed, Unauthorized, Unreachable)
"""These end an agent, and are the fault of no goal or message."""

_BY_CODE = {
    "unauthorized": Unauthorized,
    "forbidden": Forbidden,
    "not_found": NotFound,
    "refused": Refused,
    "failed": Failed,
    "not_owed": NotOwed,
}


def problem(status: int, document: Mapping[str, Any]) -> Problem:
    return _BY_CODE.get(document.get("code", ""), Problem)(status, document)
