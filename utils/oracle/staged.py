"""Models with stages and automata, and their meaning by explicit enumeration.

It follows the definitions in docs/reconfiguration.md one configuration at a
time, and shares nothing with gbt's formulas and diagrams.
"""

import itertools
import json
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from oracle import feature_models as fm

Value = bool | int | str
# By item, its value and the index of its stage. Absent attributes are missing.
Configuration = dict[str, tuple[Value, int]]
# A feature, a number, or a tuple: an operator with its operands, ("value", X),
# ("binding", X), ("name", TEXT), ("stage", INDEX) or ("sum", KEY).
Expression = Any

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, Callable[[int, int], int | None]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: int(a / b) if b else None,
}


@dataclass
class Item:
    name: str
    stages: list[int]
    resettable: bool
    # A feature has neither.
    owner: str | None = None
    domain: list[Value] = field(default_factory=lambda: [False, True])


@dataclass
class State:
    name: str
    features: list[str]
    where: Expression = None


def evaluate(e: Expression, c: Configuration) -> Any:
    """None is the result that has no value."""
    if isinstance(e, str):
        return c[e][0]
    if isinstance(e, int):
        return e
    kind, *rest = e
    if kind in ("name", "stage"):
        return rest[0]
    if kind in ("value", "binding"):
        return c[rest[0]][kind == "binding"] if rest[0] in c else None
    if kind == "sum":
        return sum(int(c[x][0]) for x in c if x.endswith("." + rest[0]))
    values = [evaluate(operand, c) for operand in rest]
    if kind in fm.MEANINGS:
        # It has a value if that does not depend on those that lack one.
        ways = [[False, True] if v is None else [v] for v in values]
        results = {fm.MEANINGS[kind](*way) for way in itertools.product(*ways)}
        return results.pop() if len(results) == 1 else None
    if None in values:
        return None
    if kind == "!":
        return not values[0]
    return (COMPARISONS.get(kind) or ARITHMETIC[kind])(*values)


@dataclass
class Specification:
    tree: fm.Model
    stages: list[str]
    static: int
    items: list[Item]
    constraints: list[Expression] = field(default_factory=list)
    # The first is the initial one.
    states: list[State] = field(default_factory=list)
    transitions: list[tuple[str, str]] = field(default_factory=list)

    def present(self, product: fm.Product) -> list[Item]:
        return [i for i in self.items if not i.owner or i.owner in product]

    def settings(
        self, item: Item, product: fm.Product
    ) -> list[tuple[Value, int]]:
        values = item.domain if item.owner else [item.name in product]
        return list(itertools.product(values, item.stages))

    def is_valid(self, c: Configuration) -> bool:
        product = frozenset(name for name in self.tree.names() if c[name][0])
        items = self.present(product)
        return (
            self.tree.is_valid(product)
            and set(c) == {i.name for i in items}
            and all(c[i.name] in self.settings(i, product) for i in items)
            and all(evaluate(e, c) is not False for e in self.constraints)
        )

    def candidates(self) -> Iterator[Configuration]:
        """All that the tree and the domains allow."""
        for product in sorted(self.tree.products(), key=sorted):
            items = self.present(product)
            choices = [self.settings(i, product) for i in items]
            for chosen in itertools.product(*choices):
                yield {i.name: each for i, each in zip(items, chosen)}

    def matches(self, state: State, c: Configuration) -> bool:
        mentioned = {name for each in self.states for name in each.features}
        return all(
            c[name][0] == (name in state.features) for name in mentioned
        ) and (state.where is None or evaluate(state.where, c) is True)

    def can_reconfigure(self, old: Configuration, new: Configuration) -> bool:
        for item in self.items:
            before, after = old.get(item.name), new.get(item.name)
            if after is None or after == before:
                continue
            if after[1] < self.static:
                return False
            if before and not item.resettable and before[1] != after[1]:
                return False
        return values_of(old) != values_of(new)

    def is_life_cycle(self, visits: list[tuple[str, Configuration]]) -> bool:
        states = {state.name: state for state in self.states}
        return (
            visits[0][0] == self.states[0].name
            and all(
                self.is_valid(c) and self.matches(states[name], c)
                for name, c in visits
            )
            and all(
                (a, b) in self.transitions and self.can_reconfigure(old, new)
                for (a, old), (b, new) in itertools.pairwise(visits)
            )
        )

    def read_life_cycle(self, visits: Any) -> list[tuple[str, Configuration]]:
        """From gbt's JSON."""
        return [
            (
                visit["state"],
                {
                    name: (value, self.stages.index(visit["bindings"][name]))
                    for name, value in visit["values"].items()
                },
            )
            for visit in visits
        ]

    def spell(self, e: Expression) -> str:
        if isinstance(e, (str, int)):
            return str(e)
        kind, first = e[:2]
        if len(e) == 3:
            return f"({self.spell(first)} {kind} {self.spell(e[2])})"
        if kind == "!":
            return f"!{self.spell(first)}"
        if kind == "stage":
            return repr(self.stages[first])
        forms = {"value": "%s", "binding": "%s.binding", "sum": "sum(%s)"}
        return str(forms.get(kind, "'%s'") % first)

    def attributes(self, item: Item) -> list[str]:
        entries = ["resettable"] * item.resettable
        if len(item.stages) < len(self.stages):
            entries.append(f"binding {[self.stages[s] for s in item.stages]}")
        if item.owner:
            low, high = item.domain[0], item.domain[-1]
            numbers = isinstance(low, int) and isinstance(high, int)
            if numbers and int(high) - int(low) + 1 == len(item.domain):
                return [f"min {low}, max {high}", *entries]
            return [f"values {item.domain}", *entries]
        if item.name == self.tree.root.name:
            static = list(itertools.islice(self.stages, self.static))
            dynamic = [stage for stage in self.stages if stage not in static]
            entries.append(f"stages {{static {static}, dynamic {dynamic}}}")
        for own in self.items:
            if own.owner == item.name:
                key = own.name.partition(".")[2]
                entries.append(f"{key} {{{', '.join(self.attributes(own))}}}")
        return entries

    def as_uvl(self) -> str:
        declared = {
            item.name: f"{item.name} {{{', '.join(self.attributes(item))}}}"
            for item in self.items
        }
        lines = ["features", *fm.uvl_tree(self.tree.root, 1, declared)]
        if self.constraints:
            lines += ["constraints"]
            lines += ["  " + self.spell(e) for e in self.constraints]
        return "\n".join(lines) + "\n"

    def as_automaton(self) -> str:
        states = {
            s.name: {"features": s.features, "where": self.spell(s.where)}
            if s.where is not None
            else s.features
            for s in self.states
        }
        edges = [{"from": a, "to": b} for a, b in self.transitions]
        top = {"version": 1, "initial": self.states[0].name, "states": states}
        return json.dumps({**top, "transitions": edges}, indent=1)


def values_of(c: Configuration) -> dict[str, Value]:
    return {name: value for name, (value, _) in c.items()}


# The name of a state, and an index into the valid configurations.
Node = tuple[str, int]


class Graph:
    """Every life cycle of a specification."""

    def __init__(self, spec: Specification, valid: list[Configuration]):
        self.matching = {
            s.name: [n for n, c in enumerate(valid) if spec.matches(s, c)]
            for s in spec.states
        }
        self.successors: dict[Node, set[Node]] = {
            (a, m): {
                (b, n)
                for source, b in spec.transitions
                if source == a
                for n in self.matching[b]
                if spec.can_reconfigure(valid[m], valid[n])
            }
            for a, numbers in self.matching.items()
            for m in numbers
        }
        first = spec.states[0].name
        self.initial = {(first, n) for n in self.matching[first]}
        self.reachable = self.closure(self.initial)
        # For each reachable node, the states that it can go on to, and its own.
        self.future = {
            node: {state for state, _ in self.closure([node])}
            for node in self.reachable
        }

    def closure(self, start: Iterable[Node]) -> set[Node]:
        seen = new = set(start)
        while new:
            new = set().union(*(self.successors[node] for node in new)) - seen
            seen = seen | new
        return seen
