"""Requires of the symbolic engine the checksums of Csmith's programs."""

import argparse
import itertools
import subprocess
from pathlib import Path

from harness import tools

INTERPRETER = tools.BUILD / "bin/gbt-interpret"
FLAGS = ["-w", "-isystem", "/usr/include/csmith"]
# Csmith's programs are free of undefined behaviour, but may never end.
OUT_OF_EFFORT = "cut: the end of the budget"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)


def interpret(source: Path) -> str:
    command = [INTERPRETER, "--effort=1000", source, "--", *FLAGS]
    return subprocess.run(
        list(map(str, command)), stdout=subprocess.PIPE, text=True
    ).stdout


def main(arguments: argparse.Namespace, work: Path) -> None:
    tried, lines, failed = 0, 0, []
    source = work / "program.c"
    for seed in itertools.count(arguments.first_seed):
        options = ["--seed", str(seed), "--max-funcs", "4"]
        tools.run(["csmith", *options, "--output", source], work)
        printed = interpret(source)
        if printed.startswith(OUT_OF_EFFORT):
            continue
        compiler = tools.clang().command([source])
        tools.run([*compiler, *FLAGS, source, "-o", "native"], work)
        expected = tools.run([work / "native"], work).stdout
        lines += source.read_text().count("\n")
        if printed != expected:
            print(f"seed {seed}: {printed!r}, not {expected!r}", flush=True)
            failed.append(seed)
        if (tried := tried + 1) == arguments.count:
            break
    if failed:
        raise tools.Failure(f"these seeds failed: {failed}")
    print(
        f"{tried} programs with {lines} lines, "
        f"from the seeds {arguments.first_seed} to {seed}, pass"
    )
