"""Random feature models in each format, and their products by brute force."""

import itertools
import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

Product = frozenset[str]
# A name, or an operator of UVL with its operands.
Formula = Any

MEANINGS: dict[str, Callable[[bool, bool], bool]] = {
    "&": lambda a, b: a and b,
    "|": lambda a, b: a or b,
    "=>": lambda a, b: not a or b,
    "<=>": lambda a, b: a == b,
}
TAGS = {"!": "not", "&": "conj", "|": "disj", "=>": "imp", "<=>": "eq"}


@dataclass
class Group:
    kind: str | tuple[int, int]
    members: list["Feature"]

    def allows(self, count: int) -> bool:
        size = len(self.members)
        if isinstance(self.kind, tuple):
            return self.kind[0] <= count <= self.kind[1]
        return {
            "mandatory": count == size,
            "optional": True,
            "or": count >= 1,
            "alternative": count == 1,
        }[self.kind]


@dataclass
class Feature:
    name: str
    groups: list[Group] = field(default_factory=list)

    def walk(self) -> Iterator["Feature"]:
        yield self
        for group in self.groups:
            for member in group.members:
                yield from member.walk()


def holds(formula: Formula, product: Product) -> bool:
    if isinstance(formula, str):
        return formula in product
    values = [holds(operand, product) for operand in formula[1:]]
    if formula[0] == "!":
        return not values[0]
    return MEANINGS[formula[0]](*values)


def subsets(names: list[str]) -> Iterator[Product]:
    for bits in itertools.product([False, True], repeat=len(names)):
        yield frozenset(itertools.compress(names, bits))


@dataclass
class Model:
    root: Feature
    constraints: list[Formula]

    def names(self) -> list[str]:
        return [feature.name for feature in self.root.walk()]

    def is_valid(self, product: Product) -> bool:
        for parent in self.root.walk():
            for group in parent.groups:
                count = sum(m.name in product for m in group.members)
                if not (
                    group.allows(count) if parent.name in product else not count
                ):
                    return False
        return self.root.name in product and all(
            holds(constraint, product) for constraint in self.constraints
        )

    def products(self) -> set[Product]:
        return set(filter(self.is_valid, subsets(self.names())))


def random_formula(rng: random.Random, names: list[str], depth: int) -> Formula:
    if depth == 0 or rng.random() < 0.2:
        name = rng.choice(names)
        return ("!", name) if rng.random() < 0.3 else name
    operator = rng.choice(["!", "&", "|", "|", "=>", "=>", "<=>"])
    count = 1 if operator == "!" else 2
    return operator, *(
        random_formula(rng, names, depth - 1) for _ in range(count)
    )


def random_model(rng: random.Random, size: int, only_uvl: bool) -> Model:
    """FeatureIDE lacks cardinalities, and groups beside a choice."""
    features = [Feature("F0")]
    while len(features) < size:
        parent = rng.choice(features)
        count = min(rng.randint(1, 5), size - len(features))
        kinds: list[str | tuple[int, int]] = [
            "optional",
            "optional",
            "mandatory",
        ]
        if only_uvl:
            low = rng.randint(0, count)
            kinds += [(low, rng.randint(low, count + 1))] * 3
        if only_uvl or not parent.groups:
            kinds += ["or", "alternative"]
        elif parent.groups[0].kind in ("or", "alternative"):
            continue
        members = [Feature(f"F{len(features) + i}") for i in range(count)]
        parent.groups.append(Group(rng.choice(kinds), members))
        features += members
    names = [feature.name for feature in features]
    constraints = [
        random_formula(rng, names, 2) for _ in range(rng.randint(0, 3))
    ]
    return Model(features[0], constraints)


def uvl_formula(formula: Formula, tightness: int = 0) -> str:
    """With only the brackets that precedence and grouping to the left need."""
    if isinstance(formula, str):
        return formula
    own = ["<=>", "=>", "|", "&", "!"].index(formula[0])
    if formula[0] == "!":
        return "!" + uvl_formula(formula[1], own)
    left, right = uvl_formula(formula[1], own), uvl_formula(formula[2], own + 1)
    text = f"{left} {formula[0]} {right}"
    return f"({text})" if own < tightness else text


def uvl_tree(
    feature: Feature, depth: int, declared: Mapping[str, str]
) -> Iterator[str]:
    """`declared` has the line of each feature that is more than its name."""
    yield "\t" * depth + declared.get(feature.name, feature.name)
    for group in feature.groups:
        kind = group.kind
        yield "\t" * (depth + 1) + (
            kind if isinstance(kind, str) else "[%d..%d]" % kind
        )
        for member in group.members:
            yield from uvl_tree(member, depth + 2, declared)


def as_uvl(model: Model) -> str:
    constraints = ["\t" + uvl_formula(each) for each in model.constraints]
    tree = uvl_tree(model.root, 1, {})
    return "\n".join(["features", *tree, "constraints", *constraints])


def as_xml(model: Model) -> str:
    def tree(feature: Feature, mandatory: bool) -> str:
        kind = str(feature.groups[0].kind) if feature.groups else ""
        tag = {"": "feature", "or": "or", "alternative": "alt"}.get(kind, "and")
        members = "".join(
            tree(member, group.kind == "mandatory")
            for group in feature.groups
            for member in group.members
        )
        flag = ' mandatory="true"' if mandatory else ""
        return f'<{tag} name="{feature.name}"{flag}>\n{members}</{tag}>\n'

    def rule(formula: Formula) -> str:
        if isinstance(formula, str):
            return f"<var>{formula}</var>"
        tag = TAGS[formula[0]]
        return f"<{tag}>{''.join(map(rule, formula[1:]))}</{tag}>"

    rules = "".join(
        f"<rule>{rule(each)}</rule>\n" for each in model.constraints
    )
    return (
        f"<featureModel><struct>\n{tree(model.root, True)}</struct>\n"
        f"<constraints>\n{rules}</constraints></featureModel>\n"
    )


def as_dimacs(model: Model) -> str:
    """One clause against each invalid product."""
    names = model.names()
    clauses = [
        " ".join(str(-i if n in product else i) for i, n in enumerate(names, 1))
        for product in subsets(names)
        if not model.is_valid(product)
    ]
    lines = [f"c {i} {name}" for i, name in enumerate(names, 1)]
    lines += [f"p cnf {len(names)} {len(clauses)}"]
    return "\n".join(lines + [f"{clause} 0" for clause in clauses])


def interactions(
    products: set[Product], names: list[str], strength: int
) -> set[tuple[tuple[str, ...], Product]]:
    return {
        (chosen, product.intersection(chosen))
        for chosen in itertools.combinations(names, min(strength, len(names)))
        for product in products
    }
