"""Generates call sequences for the benchmarks, a smart card, and classes."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

from harness import suite as checks
from harness.generated import Suite, generate
from harness.tools import CHECKOUT, Failure
from oracle.reactive import INIT, access_card, traffic_light
from trials import debian
from trials.generation import listing

EXAMPLES = CHECKOUT / "examples/sequences"

# The source, the options, and the length of the shortest test.
DEEP_GOALS: dict[str, tuple[Callable[[Random], str], list[str], int]] = {
    "traffic light": (traffic_light, ["--reach", "s->blink"], 600),
    "counter 4": (access_card, ["--init", INIT, "--reach", "c->cnt[4] == 0"], 42),
    "counter 6": (access_card, ["--init", INIT, "--reach", "c->cnt[6] == 0"], 48),
}
XML_CLASSES = [
    f"XML{name}"
    for name in "Document Node Element Attribute Text Comment Declaration "
    "Unknown Handle ConstHandle Printer Util".split()
]


def length_of(suite: Suite) -> int:
    (test,) = suite.record["tests"]
    return sum(s["call"].startswith("step") for s in test["calls"]["steps"])


def deep(arguments: argparse.Namespace, work: Path) -> Iterator[str]:
    """One second is the limit for all that comes before the tests are built."""
    for name, (write, goal, shortest) in DEEP_GOALS.items():
        found, lengths, seconds = 0, [], []
        for seed in range(arguments.shuffles):
            source = work / f"{name.replace(' ', '_')}_{seed}.c"
            source.write_text(write(Random(seed)))
            options = ["--step", "step", *goal, "-j", "1", "--seed", str(seed)]
            hurried, calm = Suite(work / "hurried"), Suite(work / "calm")
            generate(source, hurried, 1, options)
            found += hurried.record["goals"]["covered"]
            seconds.append(generate(source, calm, 60, options).seconds)
            lengths.append(length_of(calm))
        print(
            f"  {name}: {found} of {arguments.shuffles} with --time 1; "
            f"{min(lengths)} to {max(lengths)} steps, the shortest has {shortest}; "
            f"a whole run without that limit takes up to {max(seconds):.1f} s",
            flush=True,
        )
        if found < arguments.shuffles:
            yield f"the test of the {name} is not always found within a second"
        if min(lengths) < shortest:
            yield f"a test of the {name} is shorter than any can be"


def attempt(
    source: Path, suite: Suite, seconds: int, options: Sequence[str], jobs: int
) -> None:
    effort = generate(source, suite, seconds, [*options, "-j", str(jobs)])
    record = suite.record
    print(
        f"  {suite.folder.name}: {effort.seconds:.0f} s, "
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
    for name, more in [("gbt", []), ("random", ["--search", "random"])]:
        suite = Suite(work / name)
        attempt(source, suite, arguments.time, [*options, *more], arguments.jobs)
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
