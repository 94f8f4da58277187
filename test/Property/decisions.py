"""Random decisions, against the definitions of their metrics.

This writes the source.

RUN: %python %s 1 > one.c
RUN: %measure one.c
RUN: %gbt report plugin 2>&1 | FileCheck %s
RUN: %python %s 2 > two.cpp
RUN: %measure two.cpp
RUN: %python %s 3 > three.c
RUN: %measure three.c --option mode=hit --only-totals

The report owns up to the decisions whose vectors outgrow the table.

CHECK-COUNT-2: one.c:{{.*}}: MC/DC is not measured
CHECK-COUNT-2: one.c:{{.*}}: MC/DC and term coverage are not measured
CHECK-NOT: MC/DC
"""

import sys
from collections.abc import Iterator
from random import Random

from oracle.decisions import (
    OPERATORS,
    Compound,
    Decision,
    Expression,
    Term,
    chain,
    driver,
    figures,
    random_expression,
    random_inputs,
    spell,
    subscripts,
)

METRICS = ["branch", "decision", "conditional", "condition", "term", "mcdc"]
# A statement, and the metrics that count the decision's two outcomes there.
USES: list[tuple[str, list[str]]] = [
    ("if ({}) return 1; else return 0;", ["branch", "decision"]),
    ("return ({}) ? 2 : 3;", ["conditional", "decision"]),
    ("return {};", []),
]


def expressions(random: Random) -> Iterator[tuple[Expression, list[str]]]:
    """Each with the metrics that stay uncovered, for want of its vectors."""
    for _ in range(60):
        yield random_expression(random, random.randint(1, 12)), []
        yield random_expression(random, random.randint(1, 9), OPERATORS), []

    def terms(count: int) -> list[Term]:
        return [Term(random.random() < 0.25) for _ in range(count)]

    yield chain("&&", terms(256)), []
    yield chain("||", terms(256)), []
    yield random_expression(random, 256), ["mcdc"]
    yield chain("&&", [chain("||", terms(2)) for _ in range(128)]), ["mcdc"]
    yield chain("&", terms(40)), ["mcdc", "term"]
    yield random_expression(random, 256, OPERATORS), ["mcdc", "term"]


random = Random(int(sys.argv[1]))
print("#include <stdbool.h>\n#include <stdio.h>\n")
calls = []
for number, (root, unmeasured) in enumerate(expressions(random)):
    decision = Decision(root)
    inputs = random_inputs(random, root, random.randint(1, 10))
    for values in inputs:
        decision.evaluate(values.__getitem__)
    calls.append((f"d{number}", inputs))

    # A lone term is a decision only where it controls something.
    use, controls = random.choice(USES[: 2 + isinstance(root, Compound)])
    obligations = [
        (metric, is_met and metric not in unmeasured)
        for metric, is_met in decision.obligations(controls)
    ]
    if "term" in unmeasured:
        decision.effective.clear()
    print(f"static int d{number}(const bool *v) {{")
    print(f"  // FUNCTION: {figures(obligations, METRICS)}")
    print(f"  {use.format(spell(root, subscripts(root)))}")
    print(f"  // COUNTS: {'; '.join(decision.counts())}\n}}")
print(driver(calls))
