"""Builds one product of a family, and runs its tests and all its inputs."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from harness import tools
from harness.generated import Goal, obligations
from harness.report import Json, Recording
from harness.suite import execute, fresh
from harness.tools import CHECKOUT, Command, Failure, run

# By macro. None leaves it undefined.
Product = dict[str, int | None]
# Whether the runs with these names together meet an obligation.
Obligation = Callable[[set[str]], bool]

# The runs on all inputs, and on those that meet no fault.
ALL_INPUTS, CLEAN_INPUTS = "all-inputs", "clean-inputs"
TRAPS = ["-fsanitize=undefined", "-fsanitize-trap=undefined"]
RANGE = re.compile(r"(-?\d+)\.\.(-?\d+)")


def flags_of(product: Product) -> list[str]:
    return [f"-D{m}={v}" for m, v in product.items() if v is not None]


def holding(
    conditions: Iterable[str], products: Sequence[Product], work: Path
) -> list[set[str]]:
    """For each product, the conditions that hold, by Clang's preprocessor."""
    texts = sorted(set(conditions))
    tests = [f"#if {text}\n{n}\n#endif" for n, text in enumerate(texts)]
    lines = []
    for product in products:
        for macro, value in product.items():
            lines.append(f"#undef {macro}")
            lines += [] if value is None else [f"#define {macro} {value}"]
        lines += [*tests, ";"]
    file = work / "conditions.c"
    file.write_text("\n".join(lines))
    output = run([*tools.clang().c, "-E", "-P", file]).stdout
    return [
        {texts[int(n)] for n in part.split()} for part in output.split(";")[:-1]
    ]


def driver_text(source: Path, calls: Sequence[str], set_up: str) -> str:
    """In each of `calls`, a range such as 0..7 stands for all its values."""
    loops = []
    for call in calls:
        ranges, names = RANGE.findall(call), itertools.count()
        loops += [
            f"for (int input{n} = {low}; input{n} <= {high}; ++input{n})"
            for n, (low, high) in enumerate(ranges)
        ]
        statement = RANGE.sub(lambda _: f"input{next(names)}", call)
        loops.append("if (!isSkipped()) if (!sigsetjmp(NextInput, 1)) {")
        loops.append(f"{set_up}{statement};\n}}")
    return "\n".join(
        [
            "#define main program_main",
            f'#include "{source}"',
            "#undef main",
            f'#include "{CHECKOUT}/utils/harness/all_inputs.h"',
            "static void tryAll(void) {",
            *loops,
            "}\n",
        ]
    )


def is_pair(term: int, a: Json, b: Json) -> bool:
    """The definition of unique-cause MC/DC."""
    differing = [
        n
        for n, values in enumerate(zip(a["values"], b["values"]))
        if None not in values and values[0] != values[1]
    ]
    return differing == [term] and a["result"] != b["result"]


def is_independent(decisions: list[Json], item: int, runs: set[str]) -> bool:
    for decision in (d for d in decisions if item in d["terms"]):
        term = decision["terms"].index(item)
        seen = [v for v in decision["vectors"] if runs & set(v["tests"])]
        if any(is_pair(term, *two) for two in itertools.combinations(seen, 2)):
            return True
    return False


def is_among(meeting: list[str], runs: set[str]) -> bool:
    return not runs.isdisjoint(meeting)


def obligations_of(recording: Recording) -> dict[Goal, list[Obligation]]:
    found: dict[Goal, list[Obligation]] = defaultdict(list)
    for goal, each, function in obligations(recording, ["--by-test"]):
        found[goal].append(
            partial(is_independent, function["decisions"], each["item"])
            if each["metric"] == "mcdc"
            else partial(is_among, each["tests"])
        )
    return dict(found)


@dataclass
class Measurement:
    builds: bool = False
    has_fault: bool = False
    # The tests that ran, which all passed.
    tests: set[str] = field(default_factory=set)
    obligations: dict[Goal, list[Obligation]] = field(default_factory=dict)

    def met(self, goal: Goal, runs: set[str]) -> int:
        return sum(is_met(runs) for is_met in self.obligations.get(goal, []))


def measure(
    source: Path, driver: Path | None, tests: Path, flags: Command, folder: Path
) -> Measurement:
    """The driver includes the source itself, and so owes nothing to gbt."""
    options = ["exclude=_test\\.c|driver\\.c|all_inputs\\.h"]
    back_end = tools.back_ends(options)["plugin"]
    compiler = [*back_end.instrumented.command([source]), *TRAPS, *flags]

    def ran(name: str, *command: str) -> str:
        env = {"GBT_DIR": "gbt-data", "GBT_TEST": name}
        return execute(command, folder, env, check=True).stdout

    fresh(folder)
    plain = [*back_end.plain.command([source]), *flags, "-fsyntax-only"]
    if run([*plain, source], check=False).returncode != 0:
        return Measurement()
    faulting = []
    if driver:
        run([*compiler, driver, "-o", "driver"], folder)
        faulting = ran(ALL_INPUTS, "./driver").split()
        ran(CLEAN_INPUTS, "./driver", *faulting)

    command = [*compiler, "-Wall", "-Wextra", tests, "-o", "tests"]
    warning = rf"^{re.escape(str(tests))}:.* warning: .*"
    if own := re.search(warning, run(command, folder).stderr, re.MULTILINE):
        raise Failure(own[0])
    names = re.findall(r"^ok (\w+)$", ran("together", "./tests"), re.MULTILINE)
    for name in names:
        ran(name, "./tests", name)
    recording = Recording(folder, source.parent)
    found = obligations_of(recording) if driver or names else {}
    return Measurement(True, bool(faulting), set(names), found)
