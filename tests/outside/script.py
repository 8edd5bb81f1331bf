"""Runs programs that use the Python client."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from support import ROOT

CLIENT = ROOT / "clients/python"


@contextlib.contextmanager
def python(*args: str | Path, **variables: str) -> Iterator["subprocess.Popen[str]"]:
    environment = {**os.environ, "PYTHONPATH": str(CLIENT / "src"), **variables}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, *args], env=environment, stdout=pipe, stderr=pipe, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()
