"""Schmidberger's plausibility rules, on every subset of a random suite.

satisfiable.cpp has the fourth rule, and MC/DC's breach of the fifth.

RUN: %python %s
"""

import itertools
from pathlib import Path

from harness.program import Program, Run, measure
from harness.report import figure
from oracle.printer import METRICS, source
from oracle.programs import Generator

TESTS = "abcde"

path = Path("program.cpp").absolute()
path.write_text(source(Generator(seed=5, has_exceptions=True).program(8)))
# The test 0 calls nothing, and stands for the empty suite.
runs = [Run("0", ["0", "0"]), *(Run(t, [str(ord(t)), "3"]) for t in TESTS)]
program = Program([path], [f"-I{Path(__file__).parent}/Inputs"], runs)
suites = [
    frozenset(suite)
    for size in range(len(TESTS) + 1)
    for suite in itertools.combinations(TESTS, size)
]


def check_rules(metric: str, covered: dict[frozenset[str], int]) -> None:
    def is_free_of_redundancy(suite: frozenset[str]) -> bool:
        return all(covered[suite - {test}] < covered[suite] for test in suite)

    assert covered[frozenset()] == 0, f"{metric} breaks rule 1"
    assert covered[frozenset(TESTS)] > 0, f"the suite never touches {metric}"
    for part, whole in itertools.product(suites, suites):
        if part <= whole:
            assert covered[part] <= covered[whole], f"{metric} breaks rule 3"
            if metric != "mcdc" and is_free_of_redundancy(whole):
                assert is_free_of_redundancy(part), f"{metric} breaks rule 5"


for recording in measure(program, Path.cwd(), ["exclude=driver.h"]):
    reports = {
        suite: recording.report(["--test", f"[0{''.join(suite)}]"])
        for suite in suites
    }
    for metric in METRICS:
        figures = {s: figure(report, metric) for s, report in reports.items()}
        [total] = {total for _, total in figures.values()}
        covered = {suite: count for suite, (count, _) in figures.items()}
        assert max(covered.values()) <= total, f"{metric} breaks rule 2"
        check_rules(metric, covered)
