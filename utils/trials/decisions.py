"""Compares random decisions with llvm-cov and gcov, term by term."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from harness import profiles, tools
from harness.program import Program, measure
from harness.report import Json, functions
from oracle.decisions import (
    driver,
    random_expression,
    random_inputs,
    spell,
    subscripts,
)

# By metric and function, whether each obligation is met: from left to right,
# and false before true, as the decision sees the term.
Verdicts = dict[str, dict[str, list[bool]]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument(
        "--gcc", help="gcc 14 or later, with its gcov beside it"
    )


def source(random: Random, count: int, negation: float) -> Iterator[str]:
    yield "#include <stdbool.h>\n#include <stdio.h>"
    calls = []
    for number in range(count):
        size = random.randint(2, 9)
        root = random_expression(random, size, negation=negation)
        yield (
            f"static int d{number}(const bool *v) {{\n"
            f"  if ({spell(root, subscripts(root))})\n"
            "    return 1;\n  return 0;\n}"
        )
        inputs = random_inputs(random, root, random.randint(1, 10))
        calls.append((f"d{number}", inputs))
    yield driver(calls)


def of_gbt(report: Json) -> Verdicts:
    verdicts: Verdicts = defaultdict(lambda: defaultdict(list))
    for _, function in functions(report):

        def order(obligation: Json) -> tuple[int, bool]:
            negated = function["items"][obligation["item"]].get("negated")
            is_true = obligation["wants"].endswith("true")
            return obligation["item"], is_true != bool(negated)

        for each in sorted(function["obligations"], key=order):
            is_met = each["status"] == "covered"
            verdicts[each["metric"]][function["name"]].append(is_met)
    return verdicts


def of_llvm_cov(program: Program, work: Path) -> Verdicts:
    compiler = profiles.compiler("-fcoverage-mcdc")
    program.execute(compiler, work)
    folder = work / compiler.name
    verdicts: Verdicts = defaultdict(lambda: defaultdict(list))
    for function in profiles.export(folder):
        name = function["name"].rpartition(":")[2]
        for branch in sorted(function["branches"]):
            verdicts["condition"][name] += [branch[5] > 0, branch[4] > 0]
        for record in function["mcdc_records"]:
            # Releases differ in the numbers before it and the lists after it.
            has_pair = next(each for each in record if isinstance(each, list))
            verdicts["mcdc"][name] += has_pair
    return verdicts


def of_gcov(program: Program, work: Path, gcc: str) -> Verdicts:
    command = [gcc, "--coverage", "-fcondition-coverage"]
    program.execute(tools.Compiler("gcov", command, command), work)
    gcov = "gcov".join(gcc.rsplit("gcc", 1))
    data = list((work / "gcov").glob("*.gcda"))
    output = tools.run([gcov, "--conditions", "--json-format", "-t", *data])
    verdicts: Verdicts = defaultdict(lambda: defaultdict(list))
    for line in json.loads(output.stdout)["files"][0]["lines"]:
        for decision in line["conditions"]:
            verdicts["term"][line["function_name"]] += [
                term not in decision[f"not_covered_{value}"]
                for term in range(decision["count"] // 2)
                for value in ("false", "true")
            ]
    return verdicts


def without_polarity(verdicts: Verdicts) -> None:
    """gcc moves negations about, and with them a term's true and false."""
    for outcomes in verdicts["term"].values():
        for first in range(0, len(outcomes), 2):
            outcomes[first:first + 2] = sorted(outcomes[first:first + 2])


def compare(ours: Verdicts, theirs: Verdicts, peer: str, metric: str) -> None:
    for name in {*ours[metric], *theirs[metric]}:
        if ours[metric][name] != theirs[metric][name]:
            raise tools.Failure(
                f"{metric} of {name} is {ours[metric][name]}, "
                f"but {theirs[metric][name]} by {peer}"
            )
    met = [each for function in ours[metric].values() for each in function]
    print(f"  {metric} {sum(met)}/{len(met)}, each as by {peer}")


def main(arguments: argparse.Namespace, work: Path) -> None:
    random = Random(arguments.seed)
    # llvm-cov 19 has no MC/DC for most decisions with a negation inside.
    for negation in [0, 0.25] if arguments.gcc else [0]:
        print(f"{arguments.count} decisions, {negation:.0%} of nodes negated")
        path = work / "decisions.c"
        path.write_text("\n".join(source(random, arguments.count, negation)))
        program = Program([path])
        ours = of_gbt(measure(program, work)[0].report())
        if not negation:
            theirs = of_llvm_cov(program, work)
            compare(ours, theirs, "llvm-cov", "condition")
            compare(ours, theirs, "llvm-cov", "mcdc")
        if arguments.gcc:
            theirs = of_gcov(program, work, arguments.gcc)
            if negation:
                without_polarity(ours)
                without_polarity(theirs)
            compare(ours, theirs, "gcov", "term")
