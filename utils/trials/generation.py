"""Generates tests for real sources with no harness, and checks them."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import suite as checks
from harness.generated import Suite, generate, keeps_budget
from harness.tools import Failure
from trials import debian


@dataclass(frozen=True)
class Target:
    package: str
    file: str
    # Of llvm-cov's branches.
    percent: float
    flags: Sequence[str] = ()


# Clang warns of zlib's own definitions, which are older than prototypes.
ZLIB_FLAGS = ["-Wno-deprecated-non-prototype"]

TARGETS = {
    "cjson": Target("cjson", "cJSON.c", 85),
    "adler32": Target("zlib", "adler32.c", 95, ZLIB_FLAGS),
    "inftrees": Target("zlib", "inftrees.c", 80, ZLIB_FLAGS),
    "tinyxml2": Target("tinyxml2", "tinyxml2.cpp", 45),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        nargs="*",
        default=list(TARGETS),
        metavar="SOURCE",
        help=f"some of {', '.join(TARGETS)}; by default all",
    )
    parser.add_argument("--time", type=int, default=300, metavar="SECONDS")
    parser.add_argument("--memory", type=int, default=2048, metavar="MB")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-j", "--jobs", type=int, default=2)
    checks.add_check_arguments(parser)


def listing(counts: dict[str, int]) -> str:
    return ", ".join(f"{n} {name}" for name, n in counts.items()) or "none"


def attempt(
    target: Target, arguments: argparse.Namespace, work: Path
) -> list[str]:
    """Prints the figures, and returns what falls short."""
    source = debian.source(target.package) / target.file
    suite = Suite(work / "tests", target.flags)
    options = ["-j", str(arguments.jobs), "--seed", str(arguments.seed)]
    options += ["--memory", str(arguments.memory)]
    effort = generate(source, suite, arguments.time, options)
    kinds = Counter(each["kind"] for each in suite.record["findings"])
    print(f"  {effort.seconds:.1f} s, {effort.megabytes:.0f} MB in one process")
    print(f"  tests: {len(suite.record['tests'])}")
    print(f"  goals: {listing(suite.record['goals'])}")
    print(f"  findings: {listing(kinds)}", flush=True)

    faults = checks.faults_of(suite, work, arguments.checks)
    if not keeps_budget(effort, arguments.time):
        faults.append("it took too long")
    if effort.megabytes > arguments.memory:
        faults.append("it took too much memory")
    try:
        taken = checks.branches(suite, [source], work)
    except Failure as failure:
        return [*faults, f"llvm-cov: {failure}"]
    print(f"  llvm-cov's branches: {taken}")
    if taken.percent < target.percent:
        faults.append(f"the tests take less than {target.percent:g} %")
    return faults


def main(arguments: argparse.Namespace, work: Path) -> None:
    for name in arguments.targets:
        if name not in TARGETS:
            raise Failure(f"'{name}' is none of {', '.join(TARGETS)}")
    failed = []
    for name in arguments.targets:
        print(f"{TARGETS[name].file}:", flush=True)
        try:
            faults = attempt(TARGETS[name], arguments, work / name)
        except Failure as failure:
            faults = [str(failure)]
        for fault in faults:
            print(f"  failed: {fault}", flush=True)
        failed += [name] if faults else []
    if failed:
        raise Failure(f"these fall short: {', '.join(failed)}")
