"""An agent's mailbox."""

import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from .actor import Actor
from .errors import FATAL, Problem
from .model import Message
from .terms import Term, Value, encode
from .transport import log

Handler = Callable[[Message], Value]

_REMOVE_EVERY = 100


class Mail:
    """One thread collects messages and another deals with them, so a handler can wait for an answer."""

    def __init__(self, actor: Actor) -> None:
        self.handlers: dict[str | None, Handler] = {}
        self._actor = actor
        self._queue: SimpleQueue[Message | None] = SimpleQueue()
        self._changed = threading.Condition()
        self._answers: dict[int | None, Message] = {}
        self._asking = 0

    def ask(self, to: str, content: Value, performative: str, timeout: float | None) -> Any:
        transport = self._actor._transport
        with self._changed:
            self._asking += 1  # The answer may come before the question's number does.
        try:
            question = self._actor._send(to, content, performative)
            if question is None:
                raise ValueError(f"{performative} asks nothing, so no answer will come")
            with self._changed:
                self._changed.wait_for(
                    lambda: question in self._answers or transport.closed.is_set(), timeout
                )
                transport.check_open()
                if question not in self._answers:
                    raise TimeoutError(f"{to} has not answered within {timeout} s")
                answer = self._answers.pop(question)
                return False if answer.performative == "untell" else answer.content
        finally:
            with self._changed:
                self._asking -= 1
                if not self._asking:
                    self._answers.clear()

    def collect(self) -> None:
        try:
            for message in map(Message.read, self._actor._incoming("messages")):
                with self._changed:
                    if message.in_reply_to is not None and self._asking:
                        self._answers[message.in_reply_to] = message
                        self._changed.notify_all()
                self._queue.put(message)
        finally:
            self._queue.put(None)

    def deliver(self) -> None:
        """A message is removed only after its handler has returned."""
        transport, path = self._actor._transport, f"{self._actor._home}/messages"
        for count, message in enumerate(iter(self._queue.get, None), 1):
            transport.check_open()
            if message.in_reply_to is None:
                self._deal_with(message)
            if self._queue.empty() or count % _REMOVE_EVERY == 0:
                transport.request("DELETE", path, {"through": message.number})

    def wake(self) -> None:
        """Lets those who wait for an answer see that the agent is closed."""
        with self._changed:
            self._changed.notify_all()

    def _deal_with(self, message: Message) -> None:
        name, content, answer = self._actor.name, message.content, None
        functor = content.functor if isinstance(content, Term) else None
        handler = self.handlers.get(functor) or self.handlers.get(None)
        try:
            if handler is None:
                log.warning("%s has no function for the message %r of %s", name, content, message.sender)
            elif (result := handler(message)) is not None and message.asks:
                encode(result)  # What is no term is the handler's fault.
                answer = result
        except FATAL:
            raise
        except Exception:
            log.exception("%s has failed on the message %r of %s", name, content, message.sender)
        if message.asks:
            self._answer(message, answer)

    def _answer(self, question: Message, answer: Value) -> None:
        if answer is None:
            answer = [] if question.performative == "askAll" else False
        performative = "untell" if answer is False and question.performative == "askOne" else "tell"
        try:
            self._actor._send(question.sender, answer, performative, answers=question.number)
        except FATAL:
            raise
        except (Problem, ValueError) as error:
            log.error("%s cannot answer %s: %s", self._actor.name, question.sender, error)
