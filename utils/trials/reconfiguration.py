"""Decides all properties of staged models of a published case study's size."""

import argparse
import json
import os
import random
import subprocess
from pathlib import Path
from typing import Any

from harness.tools import GBT, Failure, run
from oracle import feature_models as fm
from oracle.staged import (
    Configuration,
    Expression,
    Item,
    Specification,
    State,
    evaluate,
)

FEATURES, ATTRIBUTES, CONSTRAINTS = 47, 26, 55
STAGES = ["preconfiguration", "installation", "activation", "run"]
STATIC = 2
MODES = ["Idle", "Experiment", "Adjustment", "Therapy"]
CONTEXTS = ["Irradiation", "Maintenance"]
SECONDS, MEGABYTES = 10, 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--models", type=int, default=100, help="how many seeds to try"
    )


def add_items(rng: random.Random, is_frozen: bool) -> Specification:
    """Unless `is_frozen`, every item can be reset at run time."""
    tree = fm.random_model(rng, FEATURES - 8, only_uvl=False)
    tree.constraints = []
    for name, members in ("Mode", MODES), ("Context", CONTEXTS):
        choice = fm.Group("alternative", [fm.Feature(m) for m in members])
        own = fm.Group("mandatory", [fm.Feature(name, [choice])])
        tree.root.groups.append(own)

    def item(name: str) -> Item:
        if name in MODES + CONTEXTS:
            return Item(name, [3], False)
        stages = set(rng.sample(range(4), rng.randint(1, 4)))
        if is_frozen:
            return Item(name, sorted(stages), rng.random() < 0.5)
        return Item(name, sorted(stages | {3}), True)

    spec = Specification(tree, STAGES, STATIC, list(map(item, tree.names())))
    for index, owner in enumerate(rng.sample(tree.names(), ATTRIBUTES)):
        attribute = item(owner + (".delay" if index < 4 else ".level"))
        attribute.owner = owner
        attribute.domain = list(range(1, rng.randint(4, 32) + 1))
        spec.items.append(attribute)
    return spec


def add_automaton(spec: Specification) -> None:
    """One context has the modes in a fixed round, the other in any order."""
    spec.states = [State("Idle", ["Idle", "Maintenance"])] + [
        State(mode + context, [mode, context])
        for context in CONTEXTS
        for mode in MODES[1:]
    ]
    names = [state.name for state in spec.states]
    spec.transitions = list(zip(names[:4], names[1:4] + ["Idle"]))
    for name in names[4:]:
        spec.transitions += [("Idle", name), (name, "Idle")]


def plant(
    rng: random.Random, spec: Specification, state: State
) -> Configuration:
    """A configuration that matches the state and obeys the tree."""
    product = set()

    def select(feature: fm.Feature) -> None:
        product.add(feature.name)
        for group in feature.groups:
            sizes = filter(group.allows, range(len(group.members) + 1))
            wanted = [m for m in group.members if m.name in state.features]
            drawn = rng.sample(group.members, rng.choice(list(sizes)))
            for member in wanted or drawn:
                select(member)

    select(spec.tree.root)
    chosen = frozenset(product)
    return {
        item.name: rng.choice(spec.settings(item, chosen))
        for item in spec.present(chosen)
    }


def random_constraint(rng: random.Random, spec: Specification) -> Expression:
    """One of the four kinds. Its items lie anywhere in the tree."""

    def atom() -> Expression:
        item, other = rng.sample(spec.items, 2)
        kind = rng.choice(["==", "!=", "<", "<=", ">", ">="])
        is_pair = rng.random() < 0.15
        if rng.random() < 0.3:
            stage = "stage", rng.choice(item.stages)
            right = ("binding", other.name) if is_pair else stage
            return kind, ("binding", item.name), right
        if item.owner and other.owner and is_pair:
            return kind, ("value", item.name), ("value", other.name)
        if item.owner:
            return kind, ("value", item.name), rng.choice(item.domain)
        return ("!", item.name) if rng.random() < 0.3 else item.name

    # The modes are what the case study's constraints are mostly about.
    left = rng.choice(MODES + CONTEXTS) if rng.random() < 0.25 else atom()
    return "=>", left, atom()


def random_study(seed: int) -> Specification:
    rng = random.Random(seed)
    spec = add_items(rng, is_frozen=seed % 2 == 1)
    add_automaton(spec)
    planted = [plant(rng, spec, state) for state in spec.states]
    longest = max(evaluate(("sum", "delay"), c) for c in planted)
    spec.constraints = [("<=", ("sum", "delay"), longest)]
    others = [plant(rng, spec, state) for state in spec.states * 10]
    while len(spec.constraints) < CONSTRAINTS:
        drawn = random_constraint(rng, spec)
        if all(evaluate(drawn, c) is not False for c in planted) and any(
            evaluate(drawn, c) is False for c in others
        ):
            spec.constraints.append(drawn)
    return spec


def measure(model: Path) -> tuple[Any, float, float]:
    """What gbt finds, its seconds of processor time, and its megabytes."""
    output = model.with_suffix(".json")
    process = subprocess.Popen(
        [GBT, "features", "check", model, "--format=json", "-o", output]
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise Failure(f"{model} ended with status {process.returncode}")
    return json.loads(output.read_text()), seconds, usage.ru_maxrss / 1024


def main(arguments: argparse.Namespace, work: Path) -> None:
    times, sizes = [], []
    for seed in range(arguments.models):
        spec, model = random_study(seed), work / f"unit{seed}.uvl"
        model.write_text(spec.as_uvl())
        model.with_suffix(".automaton.yaml").write_text(spec.as_automaton())
        found, seconds, megabytes = measure(model)
        times.append(seconds)
        sizes.append(megabytes)

        properties = found["automaton"]["properties"]
        for name, verdict in properties.items():
            for failure in verdict["failures"]:
                visits = spec.read_life_cycle(failure["life_cycle"])
                if not spec.is_life_cycle(visits):
                    raise Failure(f"{model}: a wrong life cycle for {name}")
        flat = run([GBT, "features", "export", model, "--format=dimacs"]).stdout
        failing = [name for name in properties if not properties[name]["holds"]]
        print(
            f"{model.name}: {flat.count('c ')} features when flattened, "
            f"{found['automaton']['configurations']:.1e} configurations, "
            f"{seconds:.2f} s, {megabytes:.0f} MB; "
            f"fails {', '.join(failing) or 'nothing'}",
            flush=True,
        )
    print(
        f"median {sorted(times)[len(times) // 2]:.2f} s; "
        f"at most {max(times):.2f} s and {max(sizes):.0f} MB"
    )
    if max(times) > SECONDS or max(sizes) > MEGABYTES:
        raise Failure(f"a model may take {SECONDS} s and {MEGABYTES} MB")
