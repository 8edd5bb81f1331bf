"""Schemathesis finds no 5xx, and no answer that breaks `/openapi.json`.

FUZZ_SEED and FUZZ_EXAMPLES, the number of requests for each route, make other and longer runs.
"""

import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from office import OFFICE, start_letter, start_scheme
from support import Serve, Server

SEED = os.environ.get("FUZZ_SEED", "1")
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "10"))
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
# What the coverage phase sends is mostly unreadable, whoever sends it.
PHASES = {"operator": "examples,coverage,fuzzing", "agent": "examples,fuzzing"}
CONFIGURATION = f"""
generation.max-examples = {EXAMPLES}

[[operations]]
include-name = ["POST /v1/agents/{{agent}}/operations", "POST /v1/agents/{{agent}}/messages"]
generation.max-examples = {20 * EXAMPLES}
"""


def furnish(server: Server) -> str:
    """Makes what `fuzz_hooks.py` names, and gives ann's token."""
    start_letter(server)
    grant = {"roles": ["clerk"], "goals": ["echo", "quiz"], "questions": ["shelf"]}
    token = server.request("POST", "/v1/agents", {"name": "ann", "grant": grant, "replace": True}).ok()[
        "token"
    ]
    for scheme, kind, mission in [("s2", "chore", "sweeping"), ("s3", "shift", "serving")]:
        start_scheme(server, scheme, kind)
        server.operate("ann", scheme, "commitMission", mission)
    server.register("spare")
    endless = {"artifact": "till", "operation": "take", "arguments": [1e300, None], "wait": 0}
    server.request("POST", "/v1/agents/ann/operations", endless, token, {"Idempotency-Key": "waiting"}).ok()
    return str(token)


@pytest.mark.parametrize("caller", PHASES)
def test_no_request_brings_a_fault_or_an_undescribed_answer(
    serve: Serve, tmp_path: Path, caller: str
) -> None:
    server = serve(OFFICE / "mirrored.jcm", "--max-rate", "0", "--data", tmp_path / "data")
    tokens = {"agent": furnish(server), "operator": server.token}
    tally = tmp_path / "tally"
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    fuzzer = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
            *(
                "--url",
                server.url,
                "--max-redirects",
                "0",
                "--header",
                f"Authorization: Bearer {tokens[caller]}",
            ),
            *("--checks", ",".join(CHECKS), "--phases", PHASES[caller]),
            *("--seed", SEED, "--generation-database", "none"),
            *("--request-timeout", "20", "--suppress-health-check", "all", "--no-shrink", "--no-color"),
        ],
        cwd=tmp_path,
        env={
            **os.environ,
            "SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("fuzz_hooks.py")),
            "FUZZ_TALLY": str(tally),
            "NO_PROXY": "*",
        },
        capture_output=True,
        text=True,
        timeout=600 + 5 * EXAMPLES,
    )
    assert fuzzer.returncode == 0, fuzzer.stdout + fuzzer.stderr
    assert server.request("GET", "/v1/system").ok()["agents"] > 0
    server.restart()  # All that it has accepted can be read back.
    assert server.request("GET", "/v1/agents/ann", token=tokens["agent"]).ok()["name"] == "ann"

    statuses: dict[str, list[int]] = defaultdict(list)
    for line in tally.read_text().splitlines():
        route, _, status = line.rpartition(" ")
        statuses[route].append(int(status))
    print(sum(map(len, statuses.values())), "requests")
    paths = server.request("GET", "/openapi.json").ok()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    served = {route for route in routes if any(status < 300 for status in statuses[route])}
    barred = {route for route in routes if caller == "agent" and 403 in statuses[route]}
    assert routes - served - barred == set(), "the requests got nowhere"
    assert {200, 400, 409} <= set(statuses["POST /v1/agents/{agent}/operations"])
