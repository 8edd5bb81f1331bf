"""Play a role in an obligo organisation."""

from .admin import Operator
from .agent import Agent
from .client import Client
from .errors import (
    Closed,
    Failed,
    Forbidden,
    NotFound,
    NotOwed,
    ObligoError,
    Problem,
    Refused,
    Unauthorized,
    Unreachable,
)
from .model import Event, Goal, Message, Obligation, Report
from .task import Task
from .terms import Source, Term, Value

__all__ = [
    "Agent",
    "Client",
    "Closed",
    "Event",
    "Failed",
    "Forbidden",
    "Goal",
    "Message",
    "NotFound",
    "NotOwed",
    "Obligation",
    "ObligoError",
    "Operator",
    "Problem",
    "Refused",
    "Report",
    "Source",
    "Task",
    "Term",
    "Unauthorized",
    "Unreachable",
    "Value",
]
