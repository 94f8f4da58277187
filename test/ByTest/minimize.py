"""On random suites, `gbt minimize` agrees with reports on subsets of tests.

RUN: %python %s 1
"""

import json
import random
import sys
from pathlib import Path

from harness import tools
from harness.report import Recording
from harness.tools import GBT, run

METRICS = ["statement", "branch", "term", "mcdc", "loop", "line"]


def expression(dice: random.Random, terms: int) -> str:
    if terms == 1:
        return f"{dice.choice(['', '!'])}(v[{dice.randrange(6)}] == '1')"
    left = dice.randrange(1, terms)
    sides = expression(dice, left), expression(dice, terms - left)
    return "({} {} {})".format(sides[0], dice.choice(["&&", "||"]), sides[1])


def try_suite(dice: random.Random, folder: Path, metrics: list[str]) -> None:
    folder.mkdir()
    body = "".join(
        f"if {expression(dice, dice.randint(2, 4))}\n"
        f"  for (int i = '0'; i < v[{dice.randrange(6)}]; i++)\n    n++;\n"
        for _ in range(4)
    )
    (folder / "a.c").write_text(
        f"int main(int n, char **a) {{\nchar *v = a[1];\n{body}return 0;\n}}\n"
    )
    run([*tools.back_ends()["plugin"].instrumented.c, "a.c"], folder)
    names = {f"t{number}" for number in range(9)}
    for name in sorted(names):
        bits = f"{dice.getrandbits(6):06b}"
        run(["./a.out", bits], folder, {"GBT_TEST": name})

    def met(tests: set[str]) -> int:
        if not tests:
            return 0
        chosen = [f"--test={name}" for name in tests]
        totals = Recording(folder, folder).summary(chosen)["totals"]
        return sum(totals[metric]["covered"] for metric in metrics)

    options = ["--format=json", "--metric", ",".join(metrics)]
    ranked = json.loads(run([GBT, "minimize", *options], folder).stdout)
    kept = {test["name"] for test in ranked["tests"] if test["kept"]}
    whole = met(names)
    assert met(kept) == whole == ranked["obligations"]
    assert sum(test["adds"] for test in ranked["tests"]) == whole
    for test in ranked["tests"]:
        own = {test["name"]}
        assert test["covers"] == met(own), test
        assert test["exclusive"] == whole - met(names - own), test
        assert not test["kept"] or met(kept - own) < whole, test


dice = random.Random(int(sys.argv[1]))
for number, chosen in enumerate([["mcdc"], ["branch", "mcdc"], METRICS]):
    try_suite(dice, Path(str(number)).resolve(), chosen)
