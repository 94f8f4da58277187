"""Shows how time and memory grow when a job is ten times as large."""

import argparse
from collections.abc import Callable
from pathlib import Path

from harness import tools
from harness.suite import fresh
from harness.tools import GBT, Command, run
from oracle import optional_branches
from trials.speed import cost

GENERATE: Command = [GBT, "generate", "a.c", "-o", "tests", "-j", "1"]


def functions(first: int, count: int) -> str:
    return "".join(
        f"int f{n}(int a, int b) {{ return a > {n} && b ? a : b; }}\n"
        for n in range(first, first + count)
    )


def build_and_run(folder: Path, num_units: int, num_tests: int) -> None:
    for unit in range(num_units):
        (folder / f"{unit}.c").write_text(functions(50 * unit, 50))
    (folder / "main.c").write_text(
        "int f0(int, int); int main(int n, char **v) { return f0(n, 0); }\n"
    )
    compiler = tools.back_ends()["plugin"].instrumented
    run([*compiler.c, *folder.glob("*.c")], folder)
    for test in range(num_tests):
        run(["./a.out"], folder, {"GBT_TEST": f"test {test}"})


def units(folder: Path, size: int) -> Command:
    build_and_run(folder, size, 1)
    return [GBT, "report", "gbt-data", "--format", "json"]


def tests(folder: Path, size: int) -> Command:
    build_and_run(folder, 10, size)
    return [GBT, "merge", "gbt-data", "-o", "all.gbt"]


def features(folder: Path, size: int) -> Command:
    (folder / "a.c").write_text(optional_branches.source(size))
    return [*GENERATE, "--time", "300", "--features", "OPTION_*"]


def goals(folder: Path, size: int) -> Command:
    (folder / "a.c").write_text(functions(0, size // 4))
    return [*GENERATE, "--time", "300"]


# Each prepares a folder, and returns the command to measure.
JOBS: dict[Callable[[Path, int], Command], int] = {
    units: 50,
    tests: 500,
    features: 20,
    goals: 200,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--factor", type=int, default=10)


def main(arguments: argparse.Namespace, work: Path) -> None:
    for prepare, small in JOBS.items():
        for size in (small, arguments.factor * small):
            folder = fresh(work / "job")
            spent = cost(folder, prepare(folder, size))
            print(f"{size} {prepare.__name__}: {spent}", flush=True)
