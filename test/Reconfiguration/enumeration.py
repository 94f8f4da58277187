# All that gbt says of random specifications, against explicit enumeration.
# RUN: %python %s 1 120

import itertools
import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.tools import GBT, run
from oracle.random_staged import random_specification
from oracle.staged import Configuration, Graph, Specification, Value, values_of

MOST_CANDIDATES, MOST_VALID = 2000, 150
Valid = list[Configuration]
Clause = list[int]
seen: Counter[str] = Counter()


def check(*arguments: str) -> tuple[Any, int]:
    command = [str(GBT), "features", "check", "--format=json", *arguments]
    result = run(command, check=False)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout), result.returncode


def try_anomalies(spec: Specification, valid: Valid, found: Any) -> None:
    def count(name: str) -> int:
        return sum(name in c and c[name][0] is not False for c in valid)

    names = [item.name for item in spec.items]
    assert set(found["core"]) == {n for n in names if count(n) == len(valid)}
    assert set(found["dead"]) == {n for n in names if not count(n)}
    for part, key in enumerate(["values", "bindings"]):
        core, dead = set(), set()
        for item in spec.items:
            had = [c[item.name][part] for c in valid if item.name in c]
            if had and (part or item.owner):
                for value in [item.domain, list[Value](item.stages)][part]:
                    shown = spec.stages[int(value)] if part else value
                    if had.count(value) == len(valid):
                        core.add((item.name, shown))
                    if value not in had:
                        dead.add((item.name, shown))
        said = found[key]["core"] + found[key]["core_by_declaration"]
        assert {(e["item"], e["value"]) for e in said} == core, key
        domains = {item.name: item.domain for item in spec.items}
        assert dead == {
            (e["item"], value)
            for e in found[key]["dead"]
            for value in (domains[e["item"]] if "last" in e else [e["value"]])
            if e["value"] <= value <= e.get("last", e["value"])
        }, key
        seen[f"core {key}"] += bool(found[key]["core"])
        seen[f"dead {key}"] += bool(dead)


def failures_of(graph: Graph) -> dict[str, dict[str, set[str]]]:
    """For each property, by failing state, those from which it fails."""
    states = list(graph.matching)
    futures = {
        state: [f for (own, _), f in graph.future.items() if own == state]
        for state in states
    }

    def missed(how: Any) -> dict[str, set[str]]:
        found = {
            to: {
                s
                for s in states
                if futures[s] and how(to not in f for f in futures[s])
            }
            for to in states
        }
        return {to: sources for to, sources in found.items() if sources}

    stuck = [node for node in graph.reachable if not graph.successors[node]]
    return {
        "initialisation": {} if graph.initial else {states[0]: set()},
        "reachability": {s: set() for s in states if not futures[s]},
        "progress": {state: set() for state, _ in stuck},
        "weak-liveness": missed(all),
        "liveness": missed(any),
    }


def try_life_cycle(
    spec: Specification, valid: Valid, graph: Graph, name: str, failure: Any
) -> None:
    visits = spec.read_life_cycle(failure["life_cycle"])
    if not graph.initial:
        assert not visits
        return
    assert spec.is_life_cycle(visits)
    nodes = [(state, valid.index(c)) for state, c in visits]
    onward = {state for state, _ in graph.successors[nodes[-1]]}
    for refusal in failure["refusals"]:
        assert (nodes[-1][0], refusal["to"]) in spec.transitions
        assert refusal["causes"] and refusal["to"] not in onward
    if name == "progress":
        assert nodes[-1][0] == failure["state"] and not onward
    else:
        assert any(
            failure["state"] not in graph.future[node]
            and (name == "reachability" or node[0] in failure["from"])
            for node in nodes
        )
    seen["life cycle with steps"] += len(visits) > 1


def try_automaton(
    spec: Specification, valid: Valid, graph: Graph, found: Any
) -> bool:
    states = set(graph.matching)
    assert found["configurations"] == len(valid)
    assert found["products"] == len({str(values_of(c)) for c in valid})
    for figures, state in zip(found["states"], graph.matching, strict=True):
        own = [node for node in graph.reachable if node[0] == state]
        assert figures == {
            "name": state,
            "matching": len(graph.matching[state]),
            "reachable": len(own),
            "stuck": sum(not graph.successors[node] for node in own),
            "not_live": sum(graph.future[node] != states for node in own),
        }
    assert [entry["state"] for entry in found["unmatched"]] == [
        state for state, numbers in graph.matching.items() if not numbers
    ]

    visited = {(n[0], to) for n in graph.reachable for to in graph.future[n]}
    pairs = set(itertools.permutations(states, 2))
    for name, expected in failures_of(graph).items():
        said = found["properties"][name]
        holds = pairs <= visited if name == "weak-liveness" else not expected
        assert said["holds"] == holds, name
        sources = {f["state"]: set(f["from"]) for f in said["failures"]}
        assert sources == expected, name
        for failure in said["failures"]:
            try_life_cycle(spec, valid, graph, name, failure)
        seen[f"{name} {holds}"] += 1
    return all(said["holds"] for said in found["properties"].values())


def write_process(
    rng: random.Random, spec: Specification, valid: Valid, near: Configuration
) -> list[set[int]]:
    """Returns the valid configurations that are left after each step."""
    left, steps, decided = set(range(len(valid))), [], set()
    stages: dict[str, Any] = {}
    last = rng.choice([len(spec.stages) - 1, rng.randrange(len(spec.stages))])
    for index, stage in enumerate(spec.stages[: last + 1]):
        stages[stage] = {}
        for name in rng.sample(list(near), len(near)):
            if (near[name][1] == index) != (rng.random() < 0.03):
                stages[stage][name] = value = near[name][0]
                left = {n for n in left if valid[n].get(name) == (value, index)}
                steps.append(left)
                decided.add(name)
        if index < last:
            left = {
                n
                for n in left
                if all(valid[n][x][1] > index for x in set(valid[n]) - decided)
            }
            steps.append(left)
    Path("c.yaml").write_text(json.dumps({"version": 1, "stages": stages}))
    return steps


def try_process(steps: list[set[int]], graph: Graph, found: Any) -> bool:
    alive = list(itertools.takewhile(bool, steps))
    assert found["steps"] == len(steps)
    end = found["dead_end"] and found["dead_end"]["step"]
    assert end == (len(alive) + 1 if len(alive) < len(steps) else None)
    blocked = {}
    for state in graph.matching:
        leading = {n[1] for n in graph.initial if state in graph.future[n]}
        for number, left in enumerate(alive, 1):
            if leading and not leading & left:
                blocked[state] = number
                break
    assert {b["state"]: b["step"] for b in found["blocked"]} == blocked
    seen[f"dead end {bool(end)}"] += 1
    seen["blocked"] += bool(blocked)
    return not end and not blocked


def solutions(clauses: list[Clause], given: Clause) -> Iterator[Clause]:
    while clauses and len(shortest := min(clauses, key=len)) == 1:
        given = given + shortest
        unit = shortest[0]
        unmet = [clause for clause in clauses if unit not in clause]
        clauses = [[x for x in clause if x != -unit] for clause in unmet]
    if not clauses:
        yield given
    elif shortest:
        variable = min(abs(x) for clause in clauses for x in clause)
        for literal in variable, -variable:
            yield from solutions(clauses + [[literal]], given)


def try_exports(spec: Specification, valid: Valid) -> None:
    def flat(c: Configuration) -> frozenset[str]:
        names = {f"{x}@{spec.stages[stage]}" for x, (_, stage) in c.items()}
        names |= {f"{x}={value}" for x, (value, _) in c.items() if "." in x}
        names |= {x for x, (value, _) in c.items() if value is not False}
        return frozenset(name.replace(".", ":") for name in names)

    def is_concrete(name: str) -> bool:
        return name[0] == "F" and name[-1] != "@"

    export = [str(GBT), "features", "export", "m.uvl"]
    lines = run([*export, "--format=dimacs"]).stdout.splitlines()
    rows = [line.split() for line in lines]
    names = {int(row[1]): row[2] for row in rows if row[0] == "c"}
    clauses = [list(map(int, r[:-1])) for r in rows if r[0] not in ("c", "p")]
    free = [[variable, -variable] for variable in names]
    assert Counter(map(flat, valid)) == Counter(
        frozenset(filter(is_concrete, (names[x] for x in each if x in names)))
        for each in solutions(clauses + free, [])
    )

    text = run(export).stdout
    Path("flat.uvl").write_text(text)
    found, _ = check("flat.uvl")
    products = list(map(flat, valid))
    concrete = set(filter(is_concrete, names.values()))
    assert concrete & set(found["core"]) == concrete.intersection(*products)
    assert concrete & set(found["dead"]) == concrete.difference(*products)

    # With one stage and one state, gbt counts the products of the plain model.
    if text.count("term-") < 20:
        staged = text.replace('"F0"', '"F0" {stages {static "s"}}', 1)
        Path("flat.uvl").write_text(staged)
        Path("one.yaml").write_text("{version: 1, initial: A, states: {A: []}}")
        found, _ = check("flat.uvl", "--automaton=one.yaml")
        assert found["automaton"]["products"] == len(valid)


def try_one(rng: random.Random, with_exports: bool) -> bool:
    spec = random_specification(rng)
    candidates = list(itertools.islice(spec.candidates(), MOST_CANDIDATES))
    if not 0 < len(candidates) < MOST_CANDIDATES:
        return False
    valid = list(filter(spec.is_valid, candidates))
    if len(valid) > MOST_VALID:
        return False
    Path("m.uvl").write_text(spec.as_uvl())
    Path("m.automaton.yaml").write_text(spec.as_automaton())
    near = rng.choice(valid if valid and rng.random() < 0.7 else candidates)
    steps = write_process(rng, spec, valid, near)

    found, status = check("m.uvl", "--configuration=c.yaml")
    assert found["void"] == (not valid)
    seen["void"] += not valid
    passes = False
    if valid:
        graph = Graph(spec, valid)
        try_anomalies(spec, valid, found)
        passes = try_automaton(spec, valid, graph, found["automaton"])
        passes &= try_process(steps, graph, found["configuration"])
        if with_exports:
            try_exports(spec, valid)
    assert status == (not passes)
    return True


dice = random.Random(int(sys.argv[1]))
for round_ in range(int(sys.argv[2])):
    while not try_one(dice, with_exports=round_ % 4 == 0):
        pass
print(dict(seen))
# Each finding has occurred, and each property has both held and failed.
assert len(+seen) == 19, seen
