"""Times the reports on sqlite3 against llvm-cov's, and merging many runs."""

import argparse
import os
import pty
import re
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from harness import profiles, tools
from harness.report import Recording, functions
from harness.tools import GBT, Command, llvm_tool
from trials import recipes


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return (
            f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} s of CPU, "
            f"{self.megabytes:.0f} MB"
        )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument(
        "--reuse", action="store_true", help="keep the last builds of sqlite3"
    )


def cost(folder: Path, *commands: Command) -> Cost:
    start, cpu, peak = time.perf_counter(), 0.0, 0
    for command in commands:
        with open(folder.parent / "output", "wb") as output:
            child = subprocess.Popen(command, cwd=folder, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
        if status:
            raise tools.Failure(f"in {folder}: {command} failed")
        cpu += usage.ru_utime + usage.ru_stime
        peak = max(peak, usage.ru_maxrss)
    return Cost(time.perf_counter() - start, cpu, peak * 1024 / 1e6)


def median(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(each.seconds for each in costs),
        statistics.median(each.cpu_seconds for each in costs),
        max(each.megabytes for each in costs),
    )


def compare_reports(ours: Path, peer: Path, repeat: int) -> None:
    index: Command = [llvm_tool("llvm-profdata"), "merge", "-o", "all.profdata"]
    index = [*index, *peer.rglob("*.profraw")]
    for name, words in [
        ("lcov", ["export", "--format=lcov"]),
        ("html", ["show", "--format=html", "--show-branches=count",
                  "--show-mcdc", "--output-dir=../llvm-cov-html"]),
    ]:
        report: Command = [GBT, "report", "--format", name, "-o", f"../{name}"]
        rival: Command = [llvm_tool("llvm-cov"), *words, "sqlite3"]
        rival = [*rival, "--instr-profile=all.profdata"]
        # In turns, so that other load on the machine falls on both.
        pairs = [
            (cost(ours, report), cost(peer, index, rival))
            for _ in range(repeat)
        ]
        own, other = (median(list(costs)) for costs in zip(*pairs))
        print(
            f"{name}: gbt {own}; llvm-cov {other}; ratio "
            f"{own.seconds / other.seconds:.2f}, of CPU "
            f"{own.cpu_seconds / other.cpu_seconds:.2f}",
            flush=True,
        )


def require_progress(folder: Path, command: Command) -> None:
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run(command, cwd=folder, stderr=theirs, env=environment)
    os.write(theirs, b"\n")  # So that there is something to read.
    shown = re.search(rb"gbt: [a-z ]+: \d+/\d+", os.read(ours, 4096))
    os.close(ours)
    os.close(theirs)
    if not shown:
        raise tools.Failure(f"{command} shows no progress on a terminal")
    print(f"on a terminal: {shown.group().decode()}", flush=True)


def time_merging(ours: Path, repeat: int) -> None:
    """Each run has a test name, and so a data file, of its own."""
    data, session = ours.with_name("runs"), ours.with_name("runs.gbt")
    shutil.rmtree(data, ignore_errors=True)
    done = 0
    for runs in (125, 250, 500, 1000):
        for number in range(done, runs):
            environment = {"GBT_DIR": str(data), "GBT_TEST": f"test{number}"}
            query = f"select {number} + 1"
            tools.run(["./sqlite3", ":memory:", query], ours, environment)
        done = runs
        merge: Command = [GBT, "merge", data, "-o", session]
        costs = [cost(ours, merge) for _ in range(repeat)]
        print(f"merging {runs} runs: {median(costs)}", flush=True)
    require_progress(ours, merge)
    report = Recording(session, ours).summary()
    if len(report["tests"]) != done or not any(functions(report)):
        raise tools.Failure(f"{session} lacks some of the runs")
    shutil.rmtree(data)


def main(arguments: argparse.Namespace, work: Path) -> None:
    compilers = [
        tools.back_ends()["plugin"].instrumented,
        profiles.compiler("-fcoverage-mcdc"),
    ]
    ours, peer = (work / "sqlite3" / each.name for each in compilers)
    if not arguments.reuse:
        source = recipes.prepare("sqlite3", work)
        for compiler in compilers:
            recipes.build_and_test("sqlite3", source, compiler, 1)
    compare_reports(ours, peer, arguments.repeat)
    time_merging(ours, arguments.repeat)
