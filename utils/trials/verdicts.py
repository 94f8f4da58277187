"""Holds the verdicts on random programs against runs on all their inputs."""

import argparse
import shutil
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from random import Random

from harness import suite as checks
from harness import tools
from harness.claims import claim_everything
from harness.generated import Suite, Tally, contradictions, generate, statuses
from harness.report import Recording
from harness.tools import CHECKOUT, Compiler, Failure, run
from oracle.subjects import ENTRY, Subject, aim, random_subject

METRICS = "statement,block,decision,condition,term,mcdc,loop"
# So that an uninitialised read has one result.
DRIVER_FLAGS = ["-w", "-ftrivial-auto-var-init=pattern", "-ffp-contract=off"]
ROUNDS = 4

# How many goals have each truth and verdict.
Table = Counter[tuple[str, str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument(
        "--count", type=int, default=200, help="each fourth seed gives C++"
    )
    parser.add_argument("--time", type=int, default=10, metavar="SECONDS")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--cover", default=METRICS, metavar="METRIC,...")
    parser.add_argument(
        "--only-proofs",
        action="store_true",
        help="run no search, so that the prover is asked about every goal",
    )
    parser.add_argument(
        "--min-decided",
        type=float,
        default=0,
        metavar="PERCENT",
        help="of the goals that some input covers, and of the others",
    )
    checks.add_check_arguments(parser)


def build_driver(subject: Subject, source: Path, compiler: Compiler) -> Path:
    folder = checks.fresh(source.parent / f"{source.stem}-driver")
    driver = folder / f"driver{source.suffix}"
    driver.write_text(subject.driver(f"../{source.name}"))
    flags = [*DRIVER_FLAGS, f"-I{CHECKOUT}/utils/oracle"]
    run([*compiler.command([driver]), *flags, driver, "-o", "driver"], folder)
    return folder / "driver"


def choose_constants(subject: Subject, random: Random, source: Path) -> None:
    """A constant changes what later comparisons see, so this takes rounds."""
    source.write_text(subject.observed_source())
    driver, sites = build_driver(subject, source, tools.clang()), subject.sites
    for done in range(ROUNDS):
        output = run([driver, *(str(site.limit) for site in sites)]).stdout
        pairs = list(zip(sites, output.splitlines()))
        for site, line in pairs[done * len(sites) // ROUNDS:]:
            count, *values = map(Decimal, line.split())
            convert = float if site.is_real else int
            least, most, some = (convert(value) for value in values)
            if count:
                aim(random, site, (least, most, some))


def write_subject(seed: int, work: Path) -> tuple[Subject, Path]:
    random = Random(seed)
    subject = random_subject(random, is_cxx=seed % 4 == 0)
    source = work / ("subject.cpp" if subject.is_cxx else "subject.c")
    choose_constants(subject, random, source.with_stem("observed"))
    source.write_text(subject.source())
    return subject, source


def exhaust(subject: Subject, source: Path) -> Tally:
    compiler = tools.back_ends(["exclude=driver\\.c|exhaust\\.h"])["plugin"]
    driver = build_driver(subject, source, compiler.instrumented)
    run([driver], driver.parent, {"GBT_DIR": "gbt-data"})
    return statuses(Recording(driver.parent, source.parent))


def omissions(said: Tally, truth: Tally, metrics: list[str]) -> Iterator[str]:
    for goal, seen in truth.items():
        listed = said.get(goal, Counter()).total()
        if goal.metric in metrics and listed < seen["covered"]:
            yield f"{goal} has no verdict, but a run covers it"


def withdrawals(suite: Suite) -> list[str]:
    """gbt warns when one of its own runs contradicts a proof."""
    log = suite.folder.with_suffix(".log").read_text(errors="replace")
    return [line for line in log.splitlines() if "please report" in line]


def tabulate(said: Tally, truth: Tally) -> Table:
    table: Table = Counter()
    for goal, verdicts in said.items():
        spare = truth.get(goal, Counter())["covered"] - verdicts["covered"]
        missed = max(0, min(spare, verdicts["unknown"]))
        table["feasible", "decided"] += verdicts["covered"]
        table["feasible", "unknown"] += missed
        table["infeasible", "decided"] += verdicts["infeasible"]
        table["infeasible", "unknown"] += verdicts["unknown"] - missed
    return table


def figures(table: Table, truth: str) -> tuple[int, int]:
    decided = table[truth, "decided"]
    return decided, decided + table[truth, "unknown"]


def describe(table: Table) -> str:
    return (
        "covered {} of {} feasible goals, ".format(*figures(table, "feasible"))
        + "proved {} of {} others".format(*figures(table, "infeasible"))
    )


def attempt(
    seed: int,
    arguments: argparse.Namespace,
    work: Path,
    totals: dict[str, Table],
) -> list[str]:
    subject, source = write_subject(seed, work)
    truth, suite = exhaust(subject, source), Suite(work / "tests")
    options = ["--function", ENTRY, "--cover", arguments.cover]
    options += ["--seed", str(seed), "-j", str(arguments.jobs)]
    if arguments.only_proofs:
        claims = claim_everything(source, [], work / "claims.json")
        options += map(str, claims)
    effort = generate(source, suite, arguments.time, options)

    group = "C++" if subject.is_cxx else "C"
    group += " that may be undefined" if subject.is_risky else ""
    table = tabulate(suite.verdicts, truth)
    totals.setdefault(group, Counter()).update(table)
    print(
        f"seed {seed}, {group}: {describe(table)}, "
        f"{len(suite.record['findings'])} findings, {effort.seconds:.1f} s",
        flush=True,
    )
    return [
        *contradictions(suite.verdicts, truth),
        *omissions(suite.verdicts, truth, arguments.cover.split(",")),
        *withdrawals(suite),
        *(
            []
            if arguments.only_proofs
            else checks.faults_of(suite, work, arguments.checks)
        ),
    ]


def main(arguments: argparse.Namespace, work: Path) -> None:
    totals: dict[str, Table] = {}
    failed = []
    first = arguments.first_seed
    for seed in range(first, first + arguments.count):
        folder = checks.fresh(work / str(seed))
        try:
            faults = attempt(seed, arguments, folder, totals)
        except Failure as failure:
            faults = [str(failure)]
        for fault in faults:
            print(f"seed {seed}: {fault}", flush=True)
        failed += [seed] if faults else []
        # The builds of many programs would fill the disk.
        for built in [] if faults else list(folder.glob("*/")):
            if built.name != "tests":
                shutil.rmtree(built)

    whole: Table = sum(totals.values(), Counter())
    for group, table in [*sorted(totals.items()), ("all", whole)]:
        print(f"{group}: {describe(table)}")
    if failed:
        raise Failure(f"these seeds failed: {failed}; see {work}")
    for truth in ("feasible", "infeasible"):
        decided, total = figures(whole, truth)
        if 100 * decided < arguments.min_decided * total:
            raise Failure(f"too many {truth} goals are unknown")
    print(f"no verdict on {arguments.count} programs is wrong")
