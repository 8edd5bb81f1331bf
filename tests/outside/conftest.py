"""The fixtures of all tests that use the binary from outside."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from support import BINARY, ROOT, Serve, Server


@pytest.fixture
def serve(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Serve]:
    """Starts servers that end with the test. Their output is shown if it fails."""
    if not BINARY.is_file():
        pytest.fail(f"there is no {BINARY}: run `cargo build`, or set OBLIGO_BIN", pytrace=False)
    servers: list[Server] = []

    def start(path: str | Path, *args: str | Path) -> Server:
        log = tmp_path_factory.mktemp("server") / "output"
        servers.append(Server(ROOT / path, [str(arg) for arg in args], log))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
    for server in servers:
        print(server.output()[-10_000:])
        assert "panicked at" not in server.output()
