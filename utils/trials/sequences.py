"""Generates call sequences for the benchmarks, a smart card, and classes."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import median

from harness import suite as checks
from harness.generated import Suite, generate
from harness.tools import CHECKOUT, Failure
from oracle.reactive import INIT, access_card, traffic_light
from trials import debian
from trials.generation import listing

EXAMPLES = CHECKOUT / "examples/sequences"

CARD = ["--init", INIT, "--reach"]
# The source, the options, and the length of the shortest test.
DEEP_GOALS: dict[str, tuple[Callable[[Random], str], list[str], int]] = {
    "traffic light": (traffic_light, ["--reach", "s->blink"], 600),
    "counter 4": (access_card, [*CARD, "c->cnt[4] == 0"], 42),
    "counter 6": (access_card, [*CARD, "c->cnt[6] == 0"], 48),
}
XML_CLASSES = [
    f"XML{name}"
    for name in "Document Node Element Attribute Text Comment Declaration "
    "Unknown Handle ConstHandle Printer Util".split()
]


def length_of(suite: Suite) -> int:
    if not suite.record["goals"]["covered"]:
        raise Failure(f"{suite.folder}: the goal is not covered")
    (test,) = suite.record["tests"]
    return sum(s["call"].startswith("step") for s in test["calls"]["steps"])


def deep(arguments: argparse.Namespace, work: Path) -> Iterator[str]:
    """The search is what a run takes more than one that is given its test."""
    for name, (write, goal, shortest) in DEEP_GOALS.items():
        lengths, searches, wholes = [], [], []
        for seed in range(arguments.shuffles):
            source = work / f"{name.replace(' ', '_')}_{seed}.c"
            source.write_text(write(Random(seed)))
            options = ["--step", "step", *goal, "-j", "1", "--seed", str(seed)]
            suite, again = Suite(work / "tests"), Suite(work / "again")
            whole = generate(source, suite, 60, options)
            wholes.append(whole.processor_seconds)
            lengths.append(length_of(suite))
            options += ["--merge", str(suite.folder)]
            rest = generate(source, again, 60, options).processor_seconds
            searches.append(wholes[-1] - rest)
        print(
            f"  {name}: {min(lengths)} to {max(lengths)} steps, and the "
            f"shortest has {shortest}; processor time of the search "
            f"{median(searches):.2f} s, at most {max(searches):.2f} s; "
            f"of the whole run at most {max(wholes):.2f} s",
            flush=True,
        )
        if max(searches) > 1:
            yield f"{name}: the search takes more than a second"
        if min(lengths) < shortest:
            yield f"{name}: a test is shorter than any can be"


def attempt(
    source: Path, suite: Suite, seconds: int, options: Sequence[str], jobs: int
) -> None:
    effort = generate(source, suite, seconds, [*options, "-j", str(jobs)])
    record = suite.record
    print(
        f"  {suite.folder.name}: {effort.seconds:.0f} s, "
        f"{effort.processor_seconds:.0f} s of processor time, "
        f"{len(record['tests'])} tests, goals: {listing(record['goals'])}",
        flush=True,
    )


def smart_card(arguments: argparse.Namespace, work: Path) -> Iterator[str]:
    suite = Suite(work / "tests")
    options = ["--init", "card_init", "--step", "card_command"]
    attempt(EXAMPLES / "smart_card.c", suite, 120, options, arguments.jobs)
    yield from checks.faults_of(suite, work, arguments.checks)
    if suite.record["goals"]["unknown"]:
        yield "goals are unknown"


def against_random(
    source: Path,
    classes: Sequence[str],
    percent: float,
    arguments: argparse.Namespace,
    work: Path,
) -> Iterator[str]:
    options = ["--class", ",".join(classes), "--emit", "gtest"]
    for name in ("gbt", "random"):
        more = ["--search", name] if name == "random" else []
        suite = Suite(work / name)
        attempt(source, suite, arguments.time, options + more, arguments.jobs)
        taken = checks.branches(suite, [source], work)
        print(f"    llvm-cov's branches: {taken}", flush=True)
        if not more:
            yield from checks.faults_of(suite, work, arguments.checks)
            if taken.percent < percent:
                yield f"the tests take less than {percent:g} %"


def library(arguments: argparse.Namespace, work: Path) -> Iterator[str]:
    source = EXAMPLES / "library.cpp"
    return against_random(source, ["Library"], 100, arguments, work)


def tinyxml2(arguments: argparse.Namespace, work: Path) -> Iterator[str]:
    source = debian.source("tinyxml2") / "tinyxml2.cpp"
    return against_random(source, XML_CLASSES, 70, arguments, work)


TRIALS = {
    "deep": deep,
    "smart-card": smart_card,
    "library": library,
    "tinyxml2": tinyxml2,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "trials",
        nargs="*",
        default=list(TRIALS),
        metavar="TRIAL",
        help=f"some of {', '.join(TRIALS)}; by default all",
    )
    parser.add_argument("--shuffles", type=int, default=10)
    parser.add_argument(
        "--time", type=int, default=600, metavar="SECONDS", help="for a class"
    )
    parser.add_argument("-j", "--jobs", type=int, default=1)
    checks.add_check_arguments(parser)


def main(arguments: argparse.Namespace, work: Path) -> None:
    failed = []
    for name in arguments.trials:
        if name not in TRIALS:
            raise Failure(f"'{name}' is none of {', '.join(TRIALS)}")
        print(f"{name}:", flush=True)
        for fault in TRIALS[name](arguments, checks.fresh(work / name)):
            print(f"  failed: {fault}", flush=True)
            failed.append(name)
    if failed:
        raise Failure(f"these fall short: {', '.join(dict.fromkeys(failed))}")
