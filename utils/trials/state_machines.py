"""Holds the verdicts on random state machines against breadth-first search."""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

from harness import suite as checks
from harness import tools
from harness.generated import Suite, Tally, contradictions, generate, statuses
from harness.report import Recording
from harness.tools import Failure, run
from oracle.reactive import INIT, Machine, random_machine
from trials.verdicts import Table, describe, omissions, tabulate, withdrawals

METRICS = ["statement", "decision", "condition", "mcdc"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--time", type=int, default=60, metavar="SECONDS")
    checks.add_check_arguments(parser)


def explore(machine: Machine, source: Path) -> Tally:
    folder = checks.fresh(source.parent / "explorer")
    driver = folder / "explorer.c"
    driver.write_text(machine.explorer(f"../{source.name}"))
    compiler = tools.back_ends(["exclude=explorer\\.c"])["plugin"].instrumented
    run([*compiler.command([driver]), "-O1", "-w", driver, "-o", "all"], folder)
    run([folder / "all"], folder, {"GBT_DIR": "gbt-data"})
    return statuses(Recording(folder, source.parent))


def attempt(
    seed: int, arguments: argparse.Namespace, work: Path
) -> tuple[Table, list[str]]:
    machine, source = random_machine(Random(seed)), work / "machine.c"
    source.write_text(machine.source)
    truth, suite = explore(machine, source), Suite(work / "tests", ["-w"])
    options = ["--init", INIT, "--step", ",".join(machine.steps), "-j", "1"]
    options += ["--cover", ",".join(METRICS), "--seed", str(seed)]
    effort = generate(source, suite, arguments.time, options)
    table = tabulate(suite.verdicts, truth)
    print(f"seed {seed}: {describe(table)}, {effort.seconds:.1f} s", flush=True)
    return table, [
        *contradictions(suite.verdicts, truth),
        *omissions(suite.verdicts, truth, METRICS),
        *withdrawals(suite),
        *(f"{g} is unknown" for g, v in suite.verdicts.items() if v["unknown"]),
        *checks.faults_of(suite, work, arguments.checks),
    ]


def main(arguments: argparse.Namespace, work: Path) -> None:
    whole: Table = Counter()
    failed = []
    first = arguments.first_seed
    for seed in range(first, first + arguments.count):
        table, faults = attempt(seed, arguments, checks.fresh(work / str(seed)))
        whole.update(table)
        for fault in faults:
            print(f"seed {seed}: {fault}", flush=True)
        failed += [seed] if faults else []
    print(f"all: {describe(whole)}")
    if failed:
        raise Failure(f"these seeds failed: {failed}; see {work}")
    print(f"the verdicts on {arguments.count} machines are those of the search")
