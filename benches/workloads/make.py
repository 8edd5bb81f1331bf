#!/usr/bin/env python3
"""Write a benchmark project that runs unchanged on obligo and on JaCaMo (see README.md)."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import agents
import normative
import organised
from project import MODULUS, Project


class Workload(NamedTuple):
    build: Callable[[int, Random], Project]
    small: int
    large: int
    platform: str  # the fastest reliable setting found for JaCaMo on two cores


THREADS = "local(threaded)"  # JaCaMo's pools stall on artifact operations and on .create_agent

WORKLOADS = {
    "orders": Workload(organised.orders, 2, 50, THREADS),
    "recovery": Workload(organised.recovery, 2, 40, THREADS),
    "wide": Workload(organised.wide, 15, 65, THREADS),
    "crowd": Workload(organised.crowd, 10, 50, THREADS),
    "norms": Workload(normative.norms, 150, 500, THREADS),
    "ring": Workload(agents.ring, 3000, 160000, "local(pool,2)"),
    "contract-net": Workload(agents.contract_net, 25, 900, "local(threaded,10)"),
    "reason": Workload(agents.reason, 1000, 5000, "local(pool,1,1000)"),
    "swarm": Workload(agents.swarm, 400, 5000, THREADS),
    "swarm-declared": Workload(partial(agents.swarm, declared=True), 400, 5000, "local(pool,2)"),
    "compute": Workload(agents.compute, 2, 8, "local(pool,2)"),
}


def write(name: str, size: int, folder: Path, seed: int, jacamo: bool) -> None:
    workload, reporter = WORKLOADS[name], name.replace("-", "_")
    project = workload.build(size, Random(f"{name}/{seed}"))
    body = f"    agent {reporter} : main.asl\n{project.declarations}"
    platform = f"    platform: {workload.platform}\n" if jacamo else ""
    files = project.files | {
        "main.jcm": f"mas {reporter} {{\n{body}{platform}}}\n",
        "expected.txt": f"{project.total % MODULUS}\n",
    }
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        (folder / file).write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", nargs="?", choices=WORKLOADS)
    parser.add_argument("size", nargs="?", type=int)
    parser.add_argument("outdir", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="varies names, shapes and data")
    parser.add_argument("--jacamo", action="store_true", help="add JaCaMo's best platform line")
    parser.add_argument("--list", action="store_true", help="print each workload, small, large")
    args = parser.parse_args()
    if args.list:
        for name, workload in WORKLOADS.items():
            print(f"{name:15}{workload.small:7}{workload.large:7}")
    elif args.outdir is None:
        parser.error("a workload, a size and an output folder are required")
    elif args.size < 1:
        parser.error("the size must be at least 1")
    else:
        write(args.workload, args.size, args.outdir, args.seed, args.jacamo)


if __name__ == "__main__":
    main()
