"""lit's %family, which holds the suite of a family against its products.

docs/development.md describes it.
"""

import argparse
import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from harness import tools
from harness.generated import Goal, Suite
from harness.products import (
    ALL_INPUTS,
    CLEAN_INPUTS,
    Measurement,
    Product,
    driver_text,
    flags_of,
    holding,
    measure,
)
from harness.report import Json
from harness.suite import fresh, reproduces
from harness.tools import Failure

VERDICTS = ("covered", "infeasible", "unknown")
# Beyond this many settings of the features, some random ones stand for all.
MOST_SETTINGS, SOME_SETTINGS = 2048, 200
MOST_FAULTS = 12


def label(product: Product) -> str:
    return " ".join(flags_of(product)) or "no flags"


class FamilyCheck:
    """`tally` counts the products, and the pairs of a goal and a product."""

    def __init__(self, suite: Suite, source: Path, work: Path) -> None:
        self.suite, self.source, self.work = suite, source, fresh(work)
        self.record, self.family = suite.record, suite.record["family"]
        self.tally: Counter[str] = Counter()
        self.verdicts: dict[Goal, list[Json]] = defaultdict(list)
        for each in self.record["verdicts"]:
            self.verdicts[suite.goal_of(each)].append(each)
        self.metrics = {goal.metric for goal in self.verdicts}

        self.values = {f["macro"]: f["values"] for f in self.family["features"]}
        settings = self.settings()
        holds = holding(self.conditions(), settings, work)
        # Each valid product, with the conditions that hold on it.
        self.valid = [
            (product, true)
            for product, true in zip(settings, holds)
            if self.family["valid"] in true
        ]

    @property
    def is_exhaustive(self) -> bool:
        return math.prod(map(len, self.values.values())) <= MOST_SETTINGS

    def settings(self) -> list[Product]:
        if self.is_exhaustive:
            every = itertools.product(*self.values.values())
            return [dict(zip(self.values, values)) for values in every]
        random = Random(0)
        return [
            {macro: random.choice(v) for macro, v in self.values.items()}
            for _ in range(SOME_SETTINGS)
        ]

    def stated(self) -> dict[int, str]:
        """By line, the condition in a comment such as `REACHED: A && !B`."""
        lines = enumerate(self.source.read_text().splitlines(), 1)
        found = ((n, re.search(r"// REACHED: (.*)", s)) for n, s in lines)
        return {number: match[1] for number, match in found if match}

    def conditions(self) -> Iterator[str]:
        yield self.family["valid"]
        yield from self.stated().values()
        for each in self.record["tests"] + self.record["findings"]:
            yield each["condition"]
        for each in self.record["verdicts"]:
            yield from each["on"].values()
            yield from (by["on"] for by in each.get("by", []))

    def tests_on(self, true: set[str]) -> set[str]:
        tests = self.record["tests"]
        return {test["name"] for test in tests if test["condition"] in true}

    def check_partition(self) -> Iterator[str]:
        if self.is_exhaustive and self.family["count"] != len(self.valid):
            yield f"{len(self.valid)} products are valid, which is not `count`"
        for each in self.record["verdicts"]:
            goal, seen = self.suite.goal_of(each), set()
            for product, true in self.valid:
                here = [v for v in VERDICTS if each["on"][v] in true]
                seen.update(here)
                if len(here) != 1:
                    yield f"{goal} is {here} with {label(product)}"
            if self.is_exhaustive and each["verdict"] not in seen:
                yield f"{goal} is {each['verdict']}, but on no product"
            if each["verdict"] == "infeasible" and seen != {"infeasible"}:
                yield f"{goal} is infeasible, but not on every product"

    def check_stated(self) -> Iterator[str]:
        for line, condition in self.stated().items():
            here = [g for g in self.verdicts if g.line == line]
            if not here:
                yield f"line {line} has no goal"
            for goal, (product, true) in itertools.product(here, self.valid):
                wanted = "covered" if condition in true else "infeasible"
                if not {v["on"][wanted] for v in self.verdicts[goal]} <= true:
                    yield f"{goal} is not {wanted} with {label(product)}"

    def check_listed_products(self) -> Iterator[str]:
        listed, settings = self.family["products"], []
        for each in listed:
            product: Product = dict.fromkeys(self.values)
            for flag in each["flags"]:
                if match := re.fullmatch(r"-D(\w+)(?:=(-?\d+))?", flag):
                    product[match[1]] = int(match[2] or 1)
            settings.append(product)
        found = holding(self.conditions(), settings, self.work)
        holds = {each["name"]: true for each, true in zip(listed, found)}
        for each in listed:
            true = holds[each["name"]]
            if self.family["valid"] not in true:
                yield f"{each['name']} is no valid product"
            if set(each["tests"]) != self.tests_on(true):
                yield f"{each['name']} does not list the tests that apply to it"
        run = {name for each in listed for name in each["tests"]}
        for test in self.record["tests"]:
            if test["name"] not in run:
                yield f"{test['name']} runs on no listed product"
        for each in self.record["verdicts"]:
            for name in each.get("confirmed", []):
                if each["on"]["covered"] not in holds[name]:
                    goal = self.suite.goal_of(each)
                    yield f"{goal} is confirmed on {name}, but not covered"

    def check_goal(
        self, goal: Goal, true: set[str], seen: Measurement
    ) -> Iterator[str]:
        verdicts = self.verdicts.get(goal, [])
        covered, unknown = (
            [each for each in verdicts if each["on"][verdict] in true]
            for verdict in ("covered", "unknown")
        )
        if len(covered) > seen.met(goal, seen.tests):
            yield f"{goal} is called covered, but the tests miss it"
            return
        for each in covered:
            named = {by["test"] for by in each["by"] if by["on"] in true}
            if not named <= seen.tests or not seen.met(goal, named):
                yield f"{goal} is not covered by {sorted(named)}"
        left_open = len(covered) + len(unknown)
        if seen.met(goal, {ALL_INPUTS, *seen.tests}) > left_open:
            why = "no verdict"
            if len(verdicts) > left_open:
                why = "the verdict infeasible"
            yield f"{goal} has {why}, but a run covers it"
        feasible = seen.met(goal, {CLEAN_INPUTS, *seen.tests})
        missed = max(0, min(len(unknown), feasible - len(covered)))
        self.tally["covered"] += len(covered)
        self.tally["missed"] += missed
        if seen.builds:
            self.tally["infeasible"] += len(verdicts) - left_open
            self.tally["unproved"] += len(unknown) - missed
        if missed and self.family["mode"] == "complete":
            yield f"{goal} is unknown, but a run covers it"

    def check_product(
        self, true: set[str], seen: Measurement, has_calls: bool
    ) -> Iterator[str]:
        findings = self.record["findings"]
        kinds = {each["kind"] for each in findings if each["condition"] in true}
        faults = kinds - {"build-error"}
        self.tally["products"] += 1
        self.tally["broken"] += not seen.builds
        self.tally["faulty"] += seen.has_fault
        self.tally["faulty, and said so"] += seen.has_fault and bool(faults)
        if seen.builds == ("build-error" in kinds):
            does = "builds" if seen.builds else "does not build"
            yield f"it {does}, against the findings"
        if seen.tests != self.tests_on(true):
            differing = sorted(seen.tests ^ self.tests_on(true))
            yield f"{differing} run or not, against their conditions"
        if faults and has_calls and not seen.has_fault:
            yield f"no input meets the {sorted(faults)}"
        measured = (
            goal
            for goal in seen.obligations
            if goal.file == self.source and goal.metric in self.metrics
        )
        for goal in sorted({*self.verdicts, *measured}):
            yield from self.check_goal(goal, true, seen)

    def check_products(
        self, calls: Sequence[str], sample: int | None
    ) -> Iterator[str]:
        variables = "".join(
            f"{feature['name']} = {feature['macro']};\n"
            for feature in self.family["features"]
            if feature["macro"] == f"GBT_{feature['name']}"
        )
        driver = None
        if calls:
            driver = self.work / f"driver{self.source.suffix}"
            driver.write_text(driver_text(self.source, calls, variables))
        [tests], chosen = self.suite.test_files, self.valid
        if sample is not None and sample < len(chosen):
            chosen = Random(0).sample(chosen, sample)
        folder = self.work / "product"
        for product, true in chosen:
            flags = [*self.suite.flags, *flags_of(product)]
            try:
                seen = measure(self.source, driver, tests, flags, folder)
            except Failure as failure:
                raise Failure(f"with {label(product)}: {failure}") from None
            for fault in self.check_product(true, seen, bool(calls)):
                yield f"with {label(product)}: {fault}"

    def check_findings(self) -> Iterator[str]:
        for each in self.record["findings"]:
            on = [p for p, true in self.valid if each["condition"] in true]
            # The products of an #error are not valid.
            if each["kind"] == "build-error" or not (on or self.is_exhaustive):
                continue
            if not on:
                yield f"'{each['message']}' is found on no product"
                continue
            flags = [*self.suite.flags, *flags_of(on[-1])]
            suite = Suite(self.suite.folder, flags)
            file = suite.locate(each["reproducer"])
            if not reproduces(suite, file, each["kind"], self.work):
                yield f"{file} does not fail with {label(on[-1])}"

    def faults(self, calls: Sequence[str], sample: int | None) -> list[str]:
        every = itertools.chain(
            self.check_partition(),
            self.check_stated(),
            self.check_listed_products(),
            self.check_products(calls, sample),
            self.check_findings(),
        )
        return list(itertools.islice(every, MOST_FAULTS))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="%family",
        usage="%%family DIR SOURCE [OPTION...] [COMPILER-FLAG...]",
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("source", type=Path)
    parser.add_argument("--call", action="append", default=[])
    parser.add_argument("--products", type=int, required=True)
    parser.add_argument("--most-tests", type=int, default=math.inf)
    parser.add_argument("--sample", type=int)
    arguments, flags = parser.parse_known_args()

    suite = Suite(arguments.folder.resolve(), flags)
    work = Path.cwd() / f"{suite.folder.name}.checks"
    check = FamilyCheck(suite, arguments.source.resolve(), work)
    faults = check.faults(arguments.call, arguments.sample)
    if (count := check.family["count"]) != arguments.products:
        faults.append(f"the family has {count} products")
    if (count := len(suite.record["tests"])) > arguments.most_tests:
        faults.append(f"the suite has {count} tests")
    if faults:
        raise Failure("\n".join(faults))


if __name__ == "__main__":
    tools.main(main)
