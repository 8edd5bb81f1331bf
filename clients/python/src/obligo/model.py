"""What the server tells. Times are on the system's clock, in milliseconds since 1970."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from .terms import decode

T = TypeVar("T")


def _build(kind: type[T], data: Mapping[str, Any], /, **converted: object) -> T:
    names = (field.name for field in fields(kind))  # type: ignore[arg-type]
    return kind(**{name: data.get(name) for name in names} | converted)


@dataclass(frozen=True)
class Report:
    """An exception that is raised, or an account that is given."""

    kind: str
    name: str
    agent: str
    arguments: list[Any]


@dataclass(frozen=True)
class Goal:
    """A goal of a running scheme."""

    name: str
    description: str
    type: str
    """`performance`, `achievement` or `maintenance`."""
    arguments: dict[str, Any]
    duty: str | None
    """Its part in a policy, such as `raising` or `treatment`."""
    report: str | None
    """The name of that policy's exception or account."""
    given: list[Report]
    """What has been raised or given under that name."""

    @staticmethod
    def read(data: Mapping[str, Any]) -> "Goal":
        return _build(
            Goal,
            data,
            arguments={name: decode(value) for name, value in data["arguments"].items()},
            report=data["report"] and data["report"]["name"],
            given=[_build(Report, given, arguments=decode(given["arguments"])) for given in data["given"]],
        )


@dataclass(frozen=True)
class Obligation:
    """An active obligation, permission or prohibition."""

    number: int
    modality: str
    agent: str | None
    aim: str
    norm: str
    board: str
    scheme: str | None
    scheme_id: str | None
    mission: str | None
    """Set if the aim is to commit."""
    goal: Goal | None
    """Set if the aim is to do a goal."""
    deadline: int | None
    remaining: int | None
    """The milliseconds that were left when it was read."""
    question: str
    """What to ask `why`."""

    @staticmethod
    def read(data: Mapping[str, Any]) -> "Obligation":
        return _build(Obligation, data, goal=data["goal"] and Goal.read(data["goal"]))


@dataclass(frozen=True)
class Message:
    """A message from another agent."""

    number: int
    time: int
    sender: str
    performative: str
    content: Any
    asks: bool
    """Whether its sender waits for an answer."""
    in_reply_to: int | None

    @staticmethod
    def read(data: Mapping[str, Any]) -> "Message":
        return _build(Message, data, sender=data["from"], content=decode(data["content"]))


@dataclass(frozen=True)
class Event:
    """Something that has happened. After the kind `gap`, events are missing: read the state anew."""

    number: int
    kind: str
    text: str
    time: int | None
    agent: str | None
    board: str | None
    name: str | None
    state: str | None
    previous: str | None
    term: str | None
    obligation: int | None
    deadline: int | None

    @staticmethod
    def read(number: int, kind: str, data: Mapping[str, Any]) -> "Event":
        return _build(Event, data, number=number, kind=kind, text=data.get("text", ""))
