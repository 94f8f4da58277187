"""Holds the suites of random families against all their products and inputs."""

import argparse
import shutil
from collections import Counter
from pathlib import Path
from random import Random

from harness.family import FamilyCheck
from harness.generated import Suite, generate
from harness.suite import fresh
from harness.tools import Failure
from oracle.family_subjects import ENTRY, FamilySubject
from trials.verdicts import withdrawals

# The seeds take them in turn. Fewer groups can be lifted for the last.
METRICS = [
    "decision,mcdc",
    "statement,decision,condition,term,mcdc,loop",
    "function,block,branch,conditional,empty-else",
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument(
        "--count", type=int, default=100, help="each fifth seed gives C++"
    )
    parser.add_argument("--time", type=int, default=120, metavar="SECONDS")
    parser.add_argument("--family-mode", default="complete", metavar="MODE")
    parser.add_argument(
        "--sample", type=int, help="build only so many products of each"
    )


def attempt(
    seed: int, arguments: argparse.Namespace, work: Path, totals: Counter[str]
) -> list[str]:
    subject = FamilySubject(Random(seed), is_cxx=seed % 5 == 0)
    line, model = subject.line, work / "family.uvl"
    for name, text in subject.files.items():
        (work / name).write_text(text)
    if line.model:
        model.write_text(line.model)
    source, suite = work / subject.main, Suite(work / "tests")
    options = [*line.options(str(model)), "--function", ENTRY, "-j", "1"]
    options += ["--cover", METRICS[seed % 3], "--seed", str(seed)]
    options += ["--family-mode", arguments.family_mode]
    effort = generate(source, suite, arguments.time, options)

    check = FamilyCheck(suite, source, work / "checks")
    said = [product for product, _ in check.valid]
    if len(said) != len(line.valid) or any(p not in said for p in line.valid):
        return ["the suite has other valid products than the model"]
    faults = check.faults([subject.call], arguments.sample)
    totals.update(check.tally)
    totals.update(f"with {kind}" for kind in subject.kinds)
    print(
        f"seed {seed}: {len(line.features)} features, "
        f"{len(suite.record['tests'])} tests, {describe(check.tally)}, "
        f"{effort.seconds:.1f} s",
        flush=True,
    )
    return faults + withdrawals(suite)


def describe(tally: Counter[str]) -> str:
    covered, proved = tally["covered"], tally["infeasible"]
    return (
        f"{tally['products']} products; "
        f"covered {covered} of {covered + tally['missed']} feasible pairs, "
        f"proved {proved} of {proved + tally['unproved']} others"
    )


def main(arguments: argparse.Namespace, work: Path) -> None:
    totals: Counter[str] = Counter()
    failed = []
    first = arguments.first_seed
    for seed in range(first, first + arguments.count):
        folder = fresh(work / str(seed))
        try:
            faults = attempt(seed, arguments, folder, totals)
        except Failure as failure:
            faults = [str(failure)]
        for fault in faults:
            print(f"seed {seed}: {fault}", flush=True)
        if faults:
            failed.append(seed)
        else:
            shutil.rmtree(folder / "checks")

    kinds = sorted(key for key in totals if key.startswith("with "))
    print("families", ", ".join(f"{kind}: {totals[kind]}" for kind in kinds))
    print(f"all: {describe(totals)}")
    print(
        f"{totals['broken']} products do not build; {totals['faulty']} have a "
        f"fault, and {totals['faulty, and said so']} of them a finding"
    )
    if failed:
        raise Failure(f"these seeds failed: {failed}; see {work}")
    print(f"no verdict on {arguments.count} families is wrong")
