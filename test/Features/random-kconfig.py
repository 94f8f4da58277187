# The products of a random Kconfig file are those that Kconfiglib reaches when a
# user tries every answer to every prompt.
# REQUIRES: kconfiglib
# RUN: /usr/bin/python3 %s 1 12

import itertools
import json
import random
import sys
from pathlib import Path
from typing import Any

import kconfiglib  # type: ignore

from harness.tools import GBT, run
from oracle.feature_models import Product, interactions

rng = random.Random(int(sys.argv[1]))


def condition(names: list[str], depth: int = 1) -> str:
    name = rng.choice(names)
    if depth and rng.random() < 0.4:
        sides = condition(names, depth - 1), condition(names, depth - 1)
        return f"({sides[0]} {rng.choice(['&&', '||'])} {sides[1]})"
    if name == "SIZE":
        return f"SIZE {rng.choice(['=', '!=', '<', '>='])} {rng.randint(1, 3)}"
    if name == "NAME":
        return f'NAME {rng.choice(["=", "!="])} "{rng.choice("ab")}"'
    return rng.choice([name, name, f"!{name}", f"{name} = m", f"{name} != n"])


def sometimes(chance: float, line: str) -> str:
    return f"\t{line}\n" if rng.random() < chance else ""


def random_kconfig() -> str:
    text = 'config MODULES\n\tbool "?"\n\toption modules\n'
    known, plain = ["MODULES"], ["A", "B", "C"]
    for name in rng.sample([*plain, rng.choice(["SIZE", "NAME"]), "choice"], 5):
        kind = rng.choice(["bool", "tristate"])
        depends = sometimes(0.5, f"depends on {condition(known)}")
        if name == "choice":
            text += (
                f'choice\n\t{kind} "?"\n{depends}{sometimes(0.3, "optional")}'
            )
            for member in "XY":
                text += f'config {member}\n\t{kind} "?"\n'
                text += sometimes(0.3, f"depends on {condition(known)}")
            text += "endchoice\n"
            known += "XY"
            continue
        kind = {"SIZE": "int", "NAME": "string"}.get(name, kind)
        values = {"SIZE": ["1", "4"], "NAME": ['"a"', '"b"']}.get(name, "ymn")
        text += f"config {name}\n\t{kind}\n{depends}" + sometimes(
            0.7, 'prompt "?"'
        )
        text += sometimes(
            0.5, f"default {rng.choice(values)} if {condition(known)}"
        )
        text += sometimes(
            0.4 + (name not in plain), f"default {rng.choice(values)}"
        )
        text += "\trange 1 3\n" if name == "SIZE" else ""
        if name in plain and (later := sorted(set(plain) - {name, *known})):
            text += sometimes(
                0.5, f"{rng.choice(['select', 'imply'])} {later[0]}"
            )
        known.append(name)
    return text


def product_of(kconfig: Any) -> Product:
    lines = "".join(s.config_string for s in kconfig.unique_defined_syms).split(
        "\n"
    )
    pairs = (
        line.removeprefix("CONFIG_").split("=") for line in lines if "=" in line
    )
    return frozenset(n + "_MODULE" if value == "m" else n for n, value in pairs)


def answers(item: Any) -> list[Any]:
    if item.orig_type == kconfiglib.STRING:
        return ["a", "b", "c"]
    if item.orig_type == kconfiglib.INT:
        return ["1", "2", "3"]
    return [0, 2] if item.orig_type == kconfiglib.BOOL else [0, 1, 2]


def all_products(kconfig: Any) -> set[Product]:
    items = [*kconfig.unique_choices, *kconfig.unique_defined_syms]
    products = set()
    for values in itertools.product(*map(answers, items)):
        for item, value in zip(items, values):
            item.set_value(value)
        products.add(product_of(kconfig))
    return products


def try_kconfig(path: Path) -> None:
    kconfig = kconfiglib.Kconfig(str(path), warn=False)
    products = all_products(kconfig)
    found = json.loads(
        run([GBT, "features", "check", "--format=json", path]).stdout
    )
    symbols = kconfig.unique_defined_syms
    names = [s.name for s in symbols]
    names += [
        s.name + "_MODULE"
        for s in symbols
        if s.orig_type == kconfiglib.TRISTATE
    ]
    assert set(found["core"]) == frozenset.intersection(*products), path
    assert set(found["dead"]) == set(names).difference(*products), path

    run(
        [
            GBT,
            "features",
            "sample",
            "-t",
            "3",
            "--format=kconfig",
            "-o",
            "out",
            path,
        ]
    )
    chosen = set()
    for file in Path("out").glob("*/.config"):
        kconfig.load_config(str(file))
        kept = {s.config_string.strip() for s in symbols}
        written = {line for line in file.read_text().split("\n") if "=" in line}
        assert written == {line for line in kept if "=" in line}, (path, file)
        chosen.add(product_of(kconfig))
    assert interactions(chosen, names, 3) == interactions(
        products, names, 3
    ), path


for index in range(int(sys.argv[2])):
    kconfig_file = Path(f"Kconfig.{index}")
    kconfig_file.write_text(random_kconfig())
    try_kconfig(kconfig_file)
