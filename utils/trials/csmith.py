"""Requires of Csmith's programs the same checksum, and conserved counters."""

import argparse
import itertools
import subprocess
from dataclasses import replace
from pathlib import Path

from harness import tools
from harness.program import Program, measure
from harness.report import figure
from harness.tools import GBT, Command

FLAGS = ["-w", "-O0", "-isystem", "/usr/include/csmith"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500)


def ends_soon(program: Program, work: Path) -> bool:
    """Csmith's programs are free of undefined behaviour, but may never end."""
    try:
        replace(program, timeout=0.5).execute(tools.clang(), work)
    except subprocess.TimeoutExpired:
        return False
    return True


def main(arguments: argparse.Namespace, work: Path) -> None:
    tried, statements, failed = 0, 0, []
    for seed in itertools.count(arguments.first_seed):
        source = work / "program.c"
        options = ["--seed", str(seed), "--max-funcs", "4"]
        # The equations do not apply to a function with a goto.
        options += ["--no-jumps"] if seed % 2 else []
        tools.run(["csmith", *options, "--output", source], work)
        program = Program([source], FLAGS)
        if not ends_soon(program, work):
            continue
        try:
            recording, _ = measure(program, work)
            # These programs never end abruptly.
            strict: Command = [GBT, "check", "--conservation=strict"]
            tools.run([*strict, recording.folder], work)
            statements += figure(recording.summary(), "statement")[1]
        except (tools.Failure, subprocess.TimeoutExpired) as failure:
            print(f"seed {seed}: {failure}", flush=True)
            failed.append(seed)
        if (tried := tried + 1) == arguments.count:
            break
    if failed:
        raise tools.Failure(f"these seeds failed: {failed}")
    print(
        f"{tried} programs with {statements} statements, "
        f"from the seeds {arguments.first_seed} to {seed}, pass"
    )
