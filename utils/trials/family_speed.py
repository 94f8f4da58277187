"""Times generation for whole families, and against product by product."""

import argparse
from pathlib import Path

from harness.generated import Suite, generate
from harness.tools import CHECKOUT, Command, Failure
from oracle import optional_branches

PUMP, MAIL = CHECKOUT / "examples/mine-pump", CHECKOUT / "examples/email"
BASELINES = ["products", "products-no-reuse"]
# Over product by product with reuse, in both time and tests.
LEAST_GAIN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", type=int, default=1)


class Benchmark:
    def __init__(self, work: Path, jobs: int) -> None:
        self.work, self.jobs = work, jobs
        self.faults: list[str] = []

    def require(self, holds: bool, fault: str) -> None:
        self.faults += [] if holds else [fault]

    def run(
        self, source: Path, options: Command, mode: str, budget: int
    ) -> tuple[float, int]:
        """Prints a row, and returns the seconds and the number of tests."""
        suite = Suite(self.work / f"{source.stem}-{mode}")
        options = [*options, "--family-mode", mode, "-j", str(self.jobs)]
        seconds = generate(source, suite, budget, options).seconds
        goals, tests = suite.record["goals"], len(suite.record["tests"])
        print(
            f"| `{source.name}` | {suite.record['family']['count']:,.0f} "
            f"| `{mode}` | {seconds:.1f} | {tests:,} "
            "| {covered}, {infeasible}, {unknown} |".format(**goals),
            flush=True,
        )
        self.require(seconds <= budget, f"{suite.folder.name} took too long")
        self.require(not goals["unknown"], f"{suite.folder.name} is incomplete")
        return seconds, tests


def main(arguments: argparse.Namespace, work: Path) -> None:
    bench = Benchmark(work, arguments.jobs)
    print("| Source | Products | Mode | Seconds | Tests | Goals |")
    branches = work / "branches.c"
    branches.write_text(optional_branches.source(40))
    _, tests = bench.run(branches, ["--features", "OPTION_*"], "complete", 30)
    bench.require(tests <= 100, "the branches have more than 100 tests")
    mail: Command = ["--feature-model", MAIL / "mail.uvl"]
    bench.run(MAIL / "mail.c", [*mail, "--function", "mail_*"], "complete", 60)

    pump: Command = ["--feature-model", PUMP / "pump.uvl"]
    family = bench.run(PUMP / "pump.c", pump, "complete", 60)
    others = [bench.run(PUMP / "pump.c", pump, m, 3600) for m in BASELINES]
    for mode, figures in zip(BASELINES, others):
        time, size = (theirs / ours for theirs, ours in zip(figures, family))
        print(f"{mode}: {time:.1f} times the time, {size:.1f} times the tests")
        if mode == "products":
            bench.require(min(time, size) >= LEAST_GAIN, "the gain is too low")
    if bench.faults:
        raise Failure("; ".join(bench.faults))
