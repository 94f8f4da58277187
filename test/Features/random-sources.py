# Dead arms and samples of random sources, against the real preprocessor.
# RUN: %python %s 1 12

import itertools
import json
import random
import re
import sys
from pathlib import Path
from typing import Any

from harness.tools import GBT, run
from oracle import feature_models as fm

rng = random.Random(int(sys.argv[1]))
# One of each range that the conditions can tell apart.
LEVELS = [None, -1, 0, 1, 2, 3, 4]


def condition(names: list[str], depth: int = 1) -> str:
    if depth and rng.random() < 0.5:
        sides = condition(names, depth - 1), condition(names, depth - 1)
        return f"({sides[0]} {rng.choice(['&&', '||'])} {sides[1]})"
    if rng.random() < 0.3:
        return f"LEVEL {rng.choice(['==', '<', '>='])} {rng.randint(0, 3)}"
    name = rng.choice(names)
    return rng.choice(["", "!"]) + rng.choice([name, f"defined({name})"])


def add_group(lines: list[str], names: list[str], depth: int) -> None:
    for directive in ["#if", "#elif", "#else"][: rng.randint(1, 3)]:
        test = "" if directive == "#else" else condition(names)
        lines += [f"{directive} {test}", f"int arm{len(lines) + 1};"]
        if depth and rng.random() < 0.5:
            add_group(lines, names, depth - 1)
    lines.append("#endif")


def preprocess(text: str, configurations: list[dict[str, Any]]) -> list[Any]:
    """For each, the lines of the arms that it compiles; None for an #error."""
    whole = ""
    for macros in configurations:
        whole += "".join(
            f"#define {m} {value}\n" for m, value in macros.items()
        )
        whole += text.replace("#error", "STOP") + "NEXT\n"
        whole += "".join(f"#undef {macro}\n" for macro in macros)
    Path("all.c").write_text(whole)
    return [
        None if "STOP" in part else set(map(int, re.findall(r"arm(\d+)", part)))
        for part in run(["gcc", "-E", "-P", "all.c"]).stdout.split("NEXT")[:-1]
    ]


def features(*arguments: str) -> Any:
    common = ["m.uvl", "a.c", "--features=LEVEL", "--format=json"]
    return json.loads(
        run([GBT, "features", *arguments, *common], check=False).stdout
    )


def try_family(model: fm.Model) -> None:
    names, lines = model.names()[1:], list[str]()
    for _ in range(3):
        add_group(lines, names, 2)
    lines += [
        f"#if {condition(names)} && {condition(names)}",
        "#error",
        "#endif",
    ]
    text = "\n".join(lines) + "\n"
    Path("a.c").write_text(text)
    Path("m.uvl").write_text(fm.as_uvl(model))

    everything = [
        dict.fromkeys(product, 1) | ({} if level is None else {"LEVEL": level})
        for product, level in itertools.product(model.products(), LEVELS)
    ]
    valid = [arms for arms in preprocess(text, everything) if arms is not None]
    found = features("check")
    assert found["void"] == (not valid)
    if not valid:
        return
    live = set.union(*valid)
    assert not live & {arm["line"] for arm in found["dead_arms"]}
    assert {a["line"] for a in found["constant_arms"]} <= set.intersection(
        *valid
    )

    sample = features("sample")["configurations"]
    assert all(model.is_valid(frozenset(c["features"])) for c in sample)
    compiled = preprocess(text, [c["macros"] for c in sample])
    assert None not in compiled and set().union(*compiled) == live


for _ in range(int(sys.argv[2])):
    try_family(fm.random_model(rng, 6, only_uvl=True))
