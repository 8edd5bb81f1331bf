"""The example in which Python agents play the production cell's press and supervisor, and the package."""

import subprocess
import sys
import venv
from pathlib import Path

from office import items, state
from script import CLIENT, python
from support import OPEN_CELL, PATIENCE, Serve, Server

EXAMPLE = CLIENT / "examples/production_cell.py"


def run_example(server: Server, *args: str) -> list[str]:
    with python(EXAMPLE, server.url, *args, OBLIGO_TOKEN=server.token) as process:
        output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, errors) == (0, "")
    return output.splitlines()


def reports(server: Server) -> list[tuple[str, str]]:
    return [(event["agent"], event["name"]) for event in items(server, "timeline?kind=raised,account")][::-1]


def test_three_plates_are_made_through_the_motor_fault_and_the_account(serve: Serve) -> None:
    server = serve(OPEN_CELL)
    said = run_example(server)
    assert said.count("[press] the plate is forged") == 3
    assert [line for line in said if line.startswith("[supervisor]")] == [
        "[supervisor] motor 1 is repaired; the table must try again",
        "[supervisor] 6 blanks are left: slowing down",
        "[supervisor] made 3 of 3 plates",
    ]
    assert reports(server) == [("table", "exMotor"), ("feed_belt", "stock")]
    assert state(server, "line", "producePlate") == "satisfied"


def test_a_jam_of_the_press_brings_an_emergency_stop(serve: Serve) -> None:
    server = serve(OPEN_CELL)
    assert run_example(server, "--plates", "1", "--jam", "1") == [
        "[press] I have missed my deadline: a person is at (1, 1)",
        "[press] the plate is forged",
        "[supervisor] made 1 of 1 plates",
    ]
    assert reports(server) == [("press", "exPressDelay")]
    assert state(server, "line", "makeEmergencyStop") == "satisfied"


def test_production_stops_when_the_stock_runs_out(serve: Serve) -> None:
    assert run_example(serve(OPEN_CELL), "--plates", "2", "--spare", "-1")[-2:] == [
        "[supervisor] the stock is empty: stopping production",
        "[supervisor] made 1 of 2 plates",
    ]


def test_the_wheel_is_typed_and_works_alone_in_a_new_environment(serve: Serve, tmp_path: Path) -> None:
    def run(*command: str | Path, **variables: str) -> str:
        environment = variables or None
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True, timeout=PATIENCE)

    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-build-isolation", "--no-index", CLIENT)
    (wheel,) = tmp_path.glob("obligo-*-py3-none-any.whl")
    venv.create(tmp_path / "env", symlinks=True)
    interpreter = tmp_path / "env/bin/python"
    run(*pip, "--python", interpreter, "install", "--no-index", wheel)
    assert list(tmp_path.glob("env/lib/*/site-packages/obligo/py.typed"))

    server = serve(OPEN_CELL)
    output = run(interpreter, EXAMPLE, server.url, "--plates", "1", OBLIGO_TOKEN=server.token)
    assert output.endswith("[supervisor] made 1 of 1 plates\n")
