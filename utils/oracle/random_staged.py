"""Random items, constraints and automata for oracle.staged."""

import random

from oracle import feature_models as fm
from oracle.staged import (
    ARITHMETIC,
    COMPARISONS,
    Expression,
    Item,
    Specification,
    State,
    Value,
)

DOMAINS: list[list[Value]] = [
    [1, 2, 3],
    [0, 1],
    [-2, -1, 0],
    [-3, 2, 10],
    [5],
    ["low", "high"],
    ["high", "mid", "top"],
]


def is_number(item: Item) -> bool:
    return bool(item.owner) and isinstance(item.domain[0], int)


def number(rng: random.Random, spec: Specification, depth: int) -> Expression:
    numbers = [item for item in spec.items if is_number(item)]
    draw = rng.random()
    if depth and draw < 0.5:
        kind = rng.choice(list(ARITHMETIC))
        # To divide by what is always zero is an error.
        divisors = [2, -3, *(("value", item.name) for item in numbers)]
        left, right = (number(rng, spec, depth - 1) for _ in range(2))
        return kind, left, rng.choice(divisors) if kind == "/" else right
    if draw < 0.6:
        return "sum", "n"
    if draw < 0.85:
        return "value", rng.choice(numbers).name
    return rng.randint(-3, 6)


def atom(rng: random.Random, spec: Specification) -> Expression:
    item, other = rng.choice(spec.items), rng.choice(spec.items)
    kind = rng.choice(list(COMPARISONS))
    if rng.random() < 0.3:
        stage = "stage", rng.randrange(len(spec.stages))
        right = rng.choice([stage, stage, ("binding", other.name)])
        return kind, *rng.sample([("binding", item.name), right], 2)
    if not item.owner:
        return item.name
    if is_number(item):
        return kind, number(rng, spec, 2), number(rng, spec, 1)
    name = "name", rng.choice(item.domain)
    is_named = other.owner and not is_number(other)
    return (
        rng.choice(["==", "!="]),
        ("value", item.name),
        ("value", other.name) if is_named else name,
    )


def formula(rng: random.Random, spec: Specification, depth: int) -> Expression:
    if depth == 0:
        return ("!", atom(rng, spec)) if rng.random() < 0.3 else atom(rng, spec)
    kind = rng.choice(["!", "&", "|", "|", "=>", "=>", "=>", "<=>"])
    count = 1 if kind == "!" else 2
    return kind, *(
        formula(rng, spec, rng.randrange(depth)) for _ in range(count)
    )


def random_specification(rng: random.Random) -> Specification:
    tree = fm.random_model(rng, rng.randint(3, 5), only_uvl=True)
    tree.constraints = []
    stages = ["s0", "s1", "s2", "s3"][: rng.randint(2, 4)]
    spec = Specification(tree, stages, rng.choice([0, 1, 1, 1, 2]), [])

    def item(name: str) -> Item:
        count = rng.choice([1, 1, 2, 2, len(stages)])
        allowed = sorted(rng.sample(range(len(stages)), count))
        return Item(name, allowed, resettable=rng.random() < 0.4)

    names = tree.names()
    spec.items = [Item(names[0], [0], False), *map(item, names[1:])]
    for owner in rng.sample(names, rng.randint(0, 3)):
        domain = rng.choice(DOMAINS)
        attribute = item(owner + (".n" if isinstance(domain[0], int) else ".e"))
        attribute.owner, attribute.domain = owner, domain
        spec.items.append(attribute)
    spec.constraints = [formula(rng, spec, 2) for _ in range(rng.randint(0, 3))]

    # Most states are parts of products, and so match some configuration.
    mentioned = rng.sample(names[1:], rng.randint(1, 2))
    products = sorted(sorted(each) for each in tree.products()) or [[]]
    for index in range(rng.randint(1, 4)):
        product = rng.choice(products) if rng.random() < 0.95 else mentioned
        where = formula(rng, spec, 0) if rng.random() < 0.25 else None
        features = [name for name in mentioned if name in product]
        spec.states.append(State(f"Q{index}", features, where))
    density = rng.choice([0.4, 0.7, 1])
    spec.transitions = [
        (a.name, b.name)
        for a in spec.states
        for b in spec.states
        if rng.random() < (0.2 if a is b else density)
    ]
    return spec
