"""Terms, and their JSON forms."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

Value: TypeAlias = "bool | int | float | str | Term | Source | Sequence[Value] | None"
"""A string is text, and is never parsed. None is a variable."""


@dataclass(frozen=True, init=False, repr=False)
class Term:
    """`Term("at", 1, 2)` is `at(1,2)`, and `Term("halted")` is an atom."""

    functor: str
    args: tuple[Value, ...]

    def __init__(self, functor: str, *args: Value) -> None:
        object.__setattr__(self, "functor", functor)
        object.__setattr__(self, "args", args)

    def __repr__(self) -> str:
        return f"Term({', '.join(map(repr, (self.functor, *self.args)))})"

    def __str__(self) -> str:
        return f"{self.functor}({','.join(map(_show, self.args))})" if self.args else self.functor


@dataclass(frozen=True)
class Source:
    """The term that a text spells, such as `Source("at(X, 2)")`. Never make one of a user's text."""

    text: str

    def __str__(self) -> str:
        return self.text


def _show(value: Value) -> str:
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_show, value))}]"
    if isinstance(value, Term | Source):
        return str(value)
    return "_" if value is None else json.dumps(value, ensure_ascii=False)


def encode(value: Value) -> Any:
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Term):
        return {"functor": value.functor, "args": encode(value.args)}
    if isinstance(value, Source):
        return {"term": value.text}
    # A dict is refused, or data from elsewhere could pass for `{"term": ...}`.
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return [encode(item) for item in value]
    raise TypeError(f"a {type(value).__name__} is no term: use a number, a string, a bool, a list or a Term")


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if isinstance(data, dict):
        return (
            Source(data["term"]) if "term" in data else Term(data["functor"], *decode(data.get("args", [])))
        )
    return data
