"""Random features, with a model in UVL and the products that it allows."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from random import Random

from harness.products import Product

Rule = Callable[[Product], bool]

MOST_FEATURES = 8


class Style(Enum):
    """How the code asks for a feature."""

    DEFINED = auto()  # #ifdef A
    TRUTH = auto()  # #if A
    CONSTANT = auto()  # if (ENABLE_A)
    VARIABLE = auto()  # if (has_a)
    NUMBER = auto()  # #if LEVEL_A > 1, and x > LEVEL_A


@dataclass(frozen=True)
class Feature:
    name: str
    style: Style
    values: tuple[int | None, ...]

    @property
    def macro(self) -> str:
        return f"GBT_{self.name}" if self.style is Style.VARIABLE else self.name

    @property
    def option(self) -> str:
        """As `--features` takes it."""
        if self.style is not Style.NUMBER:
            return self.name
        if self.values == (1, 2, 3):
            return f"{self.name}=1..3"
        return f"{self.name}={':'.join(map(str, self.values))}"

    def is_on(self, product: Product) -> bool:
        return bool(product[self.macro])


def random_feature(random: Random, letter: str, style: Style) -> Feature:
    if style is Style.NUMBER:
        values = random.choice([(1, 2, 3), (0, 2, 5), (-1, 4)])
        return Feature(f"LEVEL_{letter}", style, values)
    if style is Style.CONSTANT:
        return Feature(f"ENABLE_{letter}", style, (0, 1))
    if style is Style.VARIABLE:
        return Feature(f"has_{letter.lower()}", style, (0, 1))
    return Feature(f"WITH_{letter}", style, (None, 1))


class ProductLine:
    def __init__(self, random: Random) -> None:
        count = random.choice([2, 3, 3, 4, 4, 4, 5, 5, 6, 7, MOST_FEATURES])
        # Directives need something to test.
        styles = [Style.DEFINED]
        styles += random.choices(list(Style), [6, 2, 2, 1, 1.5], k=count - 1)
        self.features = [
            random_feature(random, letter, style)
            for letter, style in zip("ABCDEFGH", styles)
        ]
        self.model = ""
        self.rules: list[Rule] = []
        switches = [f for f in self.features if f.style is not Style.NUMBER]
        if len(switches) > 1 and (count > 5 or random.random() < 0.4):
            self.choose_model(random, switches)
            while len(self.valid) < 2:
                self.choose_model(random, switches)

    def choose_model(self, random: Random, switches: list[Feature]) -> None:
        self.rules = []
        tree = ["features", "\tLine {abstract}"]
        size = random.choice([0, 2, 3])
        group = random.sample(switches, min(size, len(switches)))
        if group:
            kind, most = random.choice([("alternative", 1), ("or", len(group))])
            tree += [f"\t\t{kind}", *(f"\t\t\t{f.name}" for f in group)]
            self.rules.append(
                lambda p: 1 <= sum(f.is_on(p) for f in group) <= most
            )
        if rest := [f for f in switches if f not in group]:
            tree += ["\t\toptional", *(f"\t\t\t{f.name}" for f in rest)]
        constraints = [
            self.constrain(random, *random.sample(switches, 2))
            for _ in range(random.randint(1, 2))
        ]
        self.model = "\n".join([*tree, "", "constraints", *constraints, ""])

    def constrain(self, random: Random, a: Feature, b: Feature) -> str:
        forms: list[tuple[str, Rule]] = [
            ("{} => {}", lambda p: not a.is_on(p) or b.is_on(p)),
            ("!({} & {})", lambda p: not (a.is_on(p) and b.is_on(p))),
            ("{} | {}", lambda p: a.is_on(p) or b.is_on(p)),
        ]
        text, rule = random.choice(forms)
        self.rules.append(rule)
        return "\t" + text.format(a.name, b.name)

    @property
    def valid(self) -> list[Product]:
        macros = [f.macro for f in self.features]
        settings = itertools.product(*(f.values for f in self.features))
        products = (dict(zip(macros, values)) for values in settings)
        return [p for p in products if all(rule(p) for rule in self.rules)]

    def options(self, model_path: str) -> list[str]:
        """Those that name the family for `gbt generate`."""
        named = [
            f.option
            for f in self.features
            if not self.model or f.style is Style.NUMBER
        ]
        options = ["--feature-model", model_path] if self.model else []
        return options + (["--features", ",".join(named)] if named else [])
