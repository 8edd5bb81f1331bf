#!/usr/bin/env python3
"""Times obligo on the workloads and compares its rate of work with JaCaMo's, against targets.tsv."""

import argparse
import csv
import random
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import make
from timing import print_table, rounded, written


class Target(NamedTuple):
    workload: str
    unit: str
    jacamo_rate: float  # as recorded, at the workload's large size
    size: int  # at which obligo is timed
    ratio: int


def read_targets() -> list[Target]:
    lines = Path(__file__).with_name("targets.tsv").read_text().splitlines()
    return [
        Target(
            row["workload"],
            row["unit"],
            float(row["jacamo_per_second"]),
            int(row["obligo_size"]),
            int(row["target"]),
        )
        for row in csv.DictReader(lines, delimiter="\t")
    ]


class Setup(NamedTuple):
    """What is timed, and how."""

    binary: str
    jacamo: list[str]  # empty if there is no JaCaMo to run
    seed: int
    runs: int

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--jacamo",
            default="",
            help="a command that runs a .jcm file; without it, recorded rates are used",
        )
        parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="random by default")
        parser.add_argument("--runs", type=int, default=3, help="how many runs each median is taken over")

    @staticmethod
    def of(binary: Path, args: argparse.Namespace) -> "Setup":
        if args.runs < 1:
            sys.exit("--runs must be at least 1")
        if not binary.is_file():
            sys.exit(f"there is no file {binary}")
        return Setup(str(binary.resolve()), shlex.split(args.jacamo), args.seed, args.runs)


def jacamo_rate(setup: Setup, target: Target) -> float:
    if not setup.jacamo:
        return target.jacamo_rate
    size = make.WORKLOADS[target.workload].large
    with written(target.workload, size, setup.seed, jacamo=True) as instance:
        return instance.rate(setup.jacamo, 1)


def compare(setup: Setup, targets: Sequence[Target]) -> bool:
    """Print the table of ratios. Say whether each has reached its target."""
    short = []

    def rows() -> Iterator[list[str]]:
        for target in targets:
            with written(target.workload, target.size, setup.seed) as instance:
                ours = instance.rate([setup.binary, "run"], setup.runs)
            theirs = jacamo_rate(setup, target)
            if ours / theirs < target.ratio:
                short.append(target.workload)
            figures = map(rounded, [ours, theirs, ours / theirs, target.ratio])
            yield [f"`{target.workload}`", f"{target.size:,} {target.unit}", *figures]

    origin = "same run" if setup.jacamo else "recorded"
    head = ["Workload", "Size", "obligo, a second", f"JaCaMo ({origin}), a second", "Ratio", "Target"]
    print_table(head, rows())
    print(f"Seed {setup.seed}. Below target: {', '.join(short) or 'none'}.\n")
    return not short


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("workload", nargs="*", help="all by default")
    Setup.add_options(parser)
    args = parser.parse_intermixed_args()
    known = {target.workload: target for target in read_targets()}
    if unknown := [name for name in args.workload if name not in known]:
        parser.error(f"no target for {', '.join(unknown)}; choose from {', '.join(known)}")
    chosen = [known[name] for name in args.workload or known]
    return 0 if compare(Setup.of(args.binary, args), chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
