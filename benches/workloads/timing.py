"""Runs commands on generated projects, and prints tables of what they took."""

import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import make

TIME_LIMIT = 600  # seconds


class Run(NamedTuple):
    output: str
    seconds: float  # from launch to exit
    peak_kibibytes: float


def launch(command: Sequence[str], folder: Path) -> Run:
    """Run a command to its end, which must be a success."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        limit = threading.Timer(TIME_LIMIT, process.kill)
        limit.daemon = True
        limit.start()
        output = "".join(process.stdout or ())
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        limit.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"`{shlex.join(command)}` ended with status {process.returncode}:\n{output[-2000:]}")
    return Run(output, seconds, usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1))


class Instance(NamedTuple):
    """A workload of one size and seed, written to a folder."""

    name: str
    size: int
    seed: int
    folder: Path

    def run(self, command: Sequence[str]) -> tuple[float, Run]:
        """The seconds that the program itself measured, and the whole run. Its result must be right."""
        run = launch([*command, "main.jcm"], self.folder)
        expected = (self.folder / "expected.txt").read_text().strip()
        found = re.search(r"result (\S+) elapsed (\d+)", run.output)
        if not found or found[1] != expected:
            sys.exit(
                f"{self.name} {self.size}, seed {self.seed}: "
                f"wanted result {expected}, got {found[1] if found else 'none'}"
            )
        return max(int(found[2]), 1) / 1000, run

    def rate(self, command: Sequence[str], runs: int) -> float:
        """Units of work a second, at the median of the runs."""
        return self.size / statistics.median(self.run(command)[0] for _ in range(runs))


@contextmanager
def written(name: str, size: int, seed: int, jacamo: bool = False) -> Iterator[Instance]:
    with tempfile.TemporaryDirectory() as folder:
        make.write(name, size, Path(folder), seed, jacamo)
        yield Instance(name, size, seed, Path(folder))


def print_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, each row as soon as it is measured. All columns but the first hold figures."""
    print(f"| {' | '.join(head)} |\n| --- |{' --: |' * (len(head) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print(flush=True)


def rounded(figure: float) -> str:
    """Three significant digits, without an exponent."""
    short = float(f"{figure:.3g}")
    return f"{short:,.0f}" if short >= 100 else f"{short:g}"
