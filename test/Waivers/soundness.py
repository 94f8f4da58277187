"""What `gbt justify` drafts closes every gap, and claims no more than follows.

Random programs run a little, and all their gaps are justified. Then they run
much more. That refutes many claims. But if a claim still stands, nothing that
was said to follow from it can have happened.

DEFINE: %{seed} = 0
DEFINE: %{language} = c
DEFINE: %{try} = rm -rf gbt-data .gbt.yaml && \
DEFINE:   %python %s write %{seed} %{language} > a.txt && \
DEFINE:   %clangxx -x %{language} -fplugin=%plugin -w \
DEFINE:     -I%S/../Property/Inputs a.txt && \
DEFINE:   ./a.out 1 1 > log && %gbt justify a.txt --reason why > drafts && \
DEFINE:   mv drafts .gbt.yaml && %items > few.json && \
DEFINE:   ./a.out 2 3 > log && %items > more.json && \
DEFINE:   %python %s compare few.json more.json

RUN: %{try}
REDEFINE: %{seed} = 1
REDEFINE: %{language} = c++
RUN: %{try}
"""

import itertools
import json
import re
import sys
from pathlib import Path
from typing import Any

from oracle.interpreter import Interpreter
from oracle.printer import source
from oracle.programs import Generator


def write(seed: str, language: str) -> None:
    """Numbers the calls, since an entry must tell each from the others."""
    functions = Generator(int(seed), language == "c++").program(30)
    Interpreter(seed=1).drive(functions, calls=1)
    numbers = itertools.count()
    calls = re.compile(r"\b(flip|pick)\(\d*\)")
    text = source(functions)
    print(calls.sub(lambda m: f"((void){next(numbers)}, {m[0]})", text))


def obligations(report: Any) -> list[Any]:
    functions = [f for file in report["files"] for f in file["functions"]]
    return [
        {**each, "line": function["items"][each["item"]]["line"]}
        for function in functions
        for each in function["obligations"]
        if each["metric"] != "line"
    ]


def compare(*paths: str) -> None:
    few, more = (json.loads(Path(path).read_text()) for path in paths)
    assert all(waiver["status"] == "valid" for waiver in few["waivers"])
    stands = [waiver["status"] == "valid" for waiver in more["waivers"]]
    checked = 0
    for before, after in zip(obligations(few), obligations(more), strict=True):
        assert before["status"] != "uncovered", before
        if "waiver" in before and stands[before["waiver"]]:
            assert after["status"] == "justified", (before, after)
            checked += 1
    assert checked > 100 and not all(stands)


if sys.argv[1] == "write":
    write(*sys.argv[2:])
else:
    compare(*sys.argv[2:])
