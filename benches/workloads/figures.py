#!/usr/bin/env python3
"""Builds obligo, measures every figure of docs/performance.md, and prints them as Markdown tables."""

import argparse
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from measure import Setup, compare, read_targets
from timing import launch, print_table, rounded, written

ROOT = Path(__file__).resolve().parents[2]
SWARMS = (100_000, 1_000_000)
JACAMO_SWARMS = (400, 5000)
CHECKED_GOALS = 20_000
OWN_NORM = "<npl-norms>norm steady: failed(S, Goal) -> fail(failed(S, Goal)).</npl-norms>"
STARTS = 25  # for each of the runs
COMPUTING_AGENTS = 64
BENCHES = ("library", "clones", "journal", "http")


def build(profile: str) -> dict[str, Path]:
    """The command and the Rust benchmarks, by the names of their targets."""
    command = ["cargo", "build", "--profile", profile, "--bin=obligo"]
    command += [f"--bench={bench}" for bench in BENCHES]
    command.append("--message-format=json-render-diagnostics")
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit("the build failed")
    messages = map(json.loads, done.stdout.splitlines())
    return {own["target"]["name"]: Path(own["executable"]) for own in messages if own.get("executable")}


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    compiler = launch(["rustc", "--version"], ROOT).output.split()[1]
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}, Rust {compiler}"
    )


def swarm_memory(
    command: Sequence[str], sizes: Sequence[int], seed: int, jacamo: bool
) -> tuple[float, float]:
    """The KiB that one more agent takes, and the peak at the larger size."""
    peaks = []
    for size in sizes:
        with written("swarm", size, seed, jacamo) as instance:
            peaks.append(instance.run(command)[1].peak_kibibytes)
    return (peaks[1] - peaks[0]) / (sizes[1] - sizes[0]), peaks[1]


def start_up(command: Sequence[str], runs: int) -> float:
    """The milliseconds from launch to exit of a project whose one agent prints a line and stops."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.jcm").write_text("mas hello {\n    agent greeter : greeter.asl\n}\n")
        (folder / "greeter.asl").write_text('!greet.\n+!greet <- .print("hello"); .stopMAS.\n')
        return 1000 * statistics.median(launch([*command, "main.jcm"], folder).seconds for _ in range(runs))


def checking(setup: Setup, own_norms: str) -> float:
    """The seconds from launch to exit of `obligo check`."""
    with written("wide", CHECKED_GOALS, setup.seed) as instance:
        spec, end = instance.folder / "firm.xml", "</normative-specification>"
        spec.write_text(spec.read_text().replace(end, own_norms + end))
        command = [setup.binary, "check", "firm.xml"]
        return statistics.median(launch(command, instance.folder).seconds for _ in range(setup.runs))


def footprint(setup: Setup) -> None:
    ours = [setup.binary, "run"]
    each, peak = swarm_memory(ours, SWARMS, setup.seed, jacamo=False)
    rows = [
        ["An idle agent of `swarm`", f"{rounded(each)} KiB", "3 KiB"],
        [f"`swarm` with {SWARMS[1]:,} agents, at its peak", f"{rounded(peak / 2**20)} GiB", ""],
        [
            "A one-agent project, launch to exit",
            f"{rounded(start_up(ours, STARTS * setup.runs))} ms",
            "10 ms",
        ],
        [f"`obligo check`, {CHECKED_GOALS:,} goals", f"{rounded(checking(setup, ''))} s", "0.2 s"],
        ["The same, with a norm in NOPL", f"{rounded(checking(setup, OWN_NORM))} s", "0.2 s"],
    ]
    if setup.jacamo:
        each, _ = swarm_memory(setup.jacamo, JACAMO_SWARMS, setup.seed, jacamo=True)
        rows.append(["JaCaMo: an idle agent of `swarm`", f"{rounded(each)} KiB", ""])
        rows.append(["JaCaMo: a one-agent project", f"{rounded(start_up(setup.jacamo, setup.runs))} ms", ""])
    print_table(["Memory and start-up", "Measured", "At most"], rows)


def threads(setup: Setup) -> None:
    def rows() -> Iterator[list[str]]:
        workloads = [(target.workload, target.size, "1") for target in read_targets()]
        for name, size, least in [("compute", COMPUTING_AGENTS, "1.7"), *workloads]:
            with written(name, size, setup.seed) as instance:
                # The two settings take turns, so that a busy spell of the machine hits both.
                pairs = [
                    [instance.run([setup.binary, "run", "--threads", count])[0] for count in "12"]
                    for _ in range(setup.runs)
                ]
            one, two = (statistics.median(times) for times in zip(*pairs, strict=True))
            yield [f"`{name}`", f"{one * 1000:,.0f} ms", f"{two * 1000:,.0f} ms", f"{one / two:.2f}", least]

    print_table(["Workload", "1 thread", "2 threads", "Gain", "At least"], rows())


def main() -> None:
    parts = ["workloads", "footprint", "threads", *BENCHES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--profile", default="release", help="the Cargo profile to build with")
    Setup.add_options(parser)
    args = parser.parse_intermixed_args()
    if unknown := [part for part in args.part if part not in parts]:
        parser.error(f"no part {', '.join(unknown)}; choose from {', '.join(parts)}")
    built = build(args.profile)
    chosen, setup = args.part or parts, Setup.of(built["obligo"], args)
    print(f"Measured on {hardware()}, with the profile `{args.profile}`.\n", flush=True)
    if "workloads" in chosen:
        compare(setup, read_targets())
    if "footprint" in chosen:
        footprint(setup)
    if "threads" in chosen:
        threads(setup)
    for bench in BENCHES:
        if bench in chosen:
            subprocess.run([built[bench]], check=True)


if __name__ == "__main__":
    main()
