"""Runs the built binary as a server, and talks to it in plain HTTP."""

import http.client
import json as jsonlib
import os
import re
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("OBLIGO_BIN", ROOT / "target/debug/obligo")).resolve()
OPEN_CELL = ROOT / "specs/production-cell/open.jcm"

PATIENCE = 60.0
"""The seconds after which a test gives up on what should have happened."""

OPERATOR = "the operator's"
"""Stands for the operator's token."""

START_UP = re.compile(r"^listening: the inspector is at ((http://\S+)/#token=(\S+))\n", re.MULTILINE)

T = TypeVar("T")


def eventually(look: Callable[[], T | None], what: str = "the condition") -> T:
    """The first true value of `look`."""
    end = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < end, f"gave up waiting for {what}"
        time.sleep(0.01)
    return found


@dataclass(frozen=True)
class Response:
    """An answer of the server, whatever its status."""

    status: int
    headers: http.client.HTTPMessage
    text: str

    def json(self) -> Any:
        return jsonlib.loads(self.text)

    def ok(self) -> Any:
        """The JSON, if any, of an answer that has to be a success."""
        assert 200 <= self.status < 300, f"{self.status}: {self.text}"
        return self.json() if self.text else None


class Server:
    """`obligo run PATH --listen 0 ARGS`, with its output in the file `log`."""

    url: str
    """Such as `http://127.0.0.1:8080`."""
    token: str
    """The operator's."""
    link: str
    """The inspector's, with the token."""

    def __init__(self, path: Path, args: list[str], log: Path) -> None:
        self._command = [str(BINARY), "run", str(path), *args]
        self._log = log
        self._start(0, {})

    def _start(self, port: int, variables: Mapping[str, str]) -> None:
        inherited = {name: value for name, value in os.environ.items() if name != "OBLIGO_TOKEN"}
        with self._log.open("ab") as log:
            earlier = len(self.output())
            self.process = subprocess.Popen(
                [*self._command, "--listen", str(port)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**inherited, **variables},
            )

        def start_up_line() -> re.Match[str] | None:
            assert self.alive(), f"the server has ended:\n{self.output()}"
            return START_UP.search(self.output(), earlier)

        try:
            self.link, self.url, self.token = eventually(start_up_line, "the start-up line").groups()
        except BaseException:
            self.kill()
            raise

    def alive(self) -> bool:
        return self.process.poll() is None

    def output(self) -> str:
        """All that it has written to standard output and standard error, across restarts."""
        return self._log.read_text(errors="replace")

    def kill(self) -> None:
        """Ends it as `kill -9` does."""
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        """Kills it if it runs, and starts it with the same port, operator's token and arguments."""
        self.kill()
        self._start(urlsplit(self.url).port or 0, {"OBLIGO_TOKEN": self.token})

    def request(
        self,
        method: str,
        path: str,
        json: object = None,
        token: str | None = OPERATOR,
        headers: Mapping[str, str] | None = None,
    ) -> Response:
        """Sends one request. `path` is whole, such as `/v1/system`, and a `token` of None sends none."""
        sent = {} if json is None else {"Content-Type": "application/json"}
        if token is not None:
            sent["Authorization"] = f"Bearer {self.token if token == OPERATOR else token}"
        body = None if json is None else jsonlib.dumps(json).encode()
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=PATIENCE + 10)
        try:
            connection.request(method, path, body, {**sent, **(headers or {})})
            answer = connection.getresponse()
            return Response(answer.status, answer.headers, answer.read().decode())
        finally:
            connection.close()

    def register(self, name: str, **grant: list[str]) -> str:
        """Registers an outside agent, and gives its token."""
        return str(self.request("POST", "/v1/agents", {"name": name, "grant": grant}).ok()["token"])

    def operate(self, agent: str, artifact: str, operation: str, *arguments: object) -> list[Any]:
        """Has an operation succeed in an agent's name, by the operator's token, and gives its results."""
        call = {"artifact": artifact, "operation": operation, "arguments": arguments}
        return list(self.request("POST", f"/v1/agents/{agent}/operations", call).ok()["results"])


class Serve(Protocol):
    """The fixture `serve`. A relative path starts at the top of the repository."""

    def __call__(self, path: str | Path, *args: str | Path) -> Server: ...
