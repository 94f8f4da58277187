"""Random sources that are full of #if, and every configuration of them.

Each stretch of text between two directives holds a marker, so the output of a
real preprocessor tells which arms it took.
"""

import itertools
from collections.abc import Iterator
from random import Random

# What a configuration may do with each feature; None leaves it undefined.
FEATURES: dict[str, list[int | None]] = {
    "A": [None, 1],
    "B": [None, 1],
    "C": [None, 0, 1],
    "LEVEL": [None, -1, 1, 2, 3],
}
OWN_MACROS = ["X", "Y", "Z"]
RELATIONS = ["==", "!=", "<", "<=", ">", ">="]
ARITHMETIC = ["+", "-", "*", "&", "|"]
HEADERS = 2


def configurations() -> Iterator[dict[str, int]]:
    for values in itertools.product(*FEATURES.values()):
        yield {n: v for n, v in zip(FEATURES, values) if v is not None}


class Family:
    """A main file and its headers. All their names start with `prefix`."""

    def __init__(self, random: Random, prefix: str) -> None:
        self.random, self.prefix = random, prefix
        self.markers = itertools.count()
        self.files = {self.header(n): self.guarded(n) for n in range(HEADERS)}
        self.main = f"{prefix}main.h"
        self.files[self.main] = [
            f"#define {prefix}AT_LEAST(macro, n) ((macro) >= (n))",
            f"#define {prefix}HAS(name) defined({prefix} ## name)",
            *self.text(first_header=0, depth=2, length=6),
        ]

    def header(self, number: int) -> str:
        return f"{self.prefix}{number}.h"

    def guarded(self, number: int) -> list[str]:
        guard = f"{self.prefix}{number}_H"
        body = self.text(number + 1, depth=2, length=3)
        return self.random.choice(
            [
                body,
                ["#pragma once", *body],
                [f"#ifndef {guard}", f"#define {guard}", *body, "#endif"],
            ]
        )

    def bare_name(self) -> str:
        return self.random.choice([*FEATURES, *OWN_MACROS])

    def name(self) -> str:
        return self.prefix + self.bare_name()

    def number(self) -> str:
        return str(self.random.randint(0, 3))

    def value(self) -> str:
        choose = self.random.choice
        return choose(
            [self.name(), self.name(), self.number()] * 3
            + [f"{self.name()} {choose(ARITHMETIC)} {self.number()}"]
            + [f"({self.name()} {choose(ARITHMETIC)} {self.name()})"]
            + [f"({self.name()} ? {self.number()} : {self.name()})"]
        )

    def test(self, depth: int) -> str:
        choose = self.random.choice
        if depth and self.random.random() < 0.6:
            both = f"{self.test(depth - 1)} {choose(['&&', '||'])} {self.test(0)}"
            return choose([both, f"({both})", f"!({both})"])
        return choose(
            [
                f"defined({self.name()})",
                f"!defined {self.name()}",
                self.name(),
                f"!{self.name()}",
                f"{self.value()} {choose(RELATIONS)} {self.number()}",
                f"{self.number()} {choose(RELATIONS)} {self.value()}",
                f"defined({self.name()}) + defined({self.name()}) == 1",
                f"{self.prefix}AT_LEAST({self.name()}, {self.number()})",
                f"{self.prefix}HAS({self.bare_name()})",
            ]
        )

    def group(self, first_header: int, depth: int) -> list[str]:
        def opening(start: str) -> str:
            forms = [f"def {self.name()}", f"ndef {self.name()}"]
            return start + self.random.choice([*forms, *[f" {self.test(2)}"] * 3])

        openings = [opening("#if")]
        openings += [opening("#elif") for _ in range(self.random.choice([0, 0, 1, 2]))]
        openings += ["#else"] * self.random.randint(0, 1)
        lines = []
        for line in openings:
            lines += [line, *self.text(first_header, depth - 1, length=2)]
        return [*lines, "#endif"]

    def piece(self, first_header: int, depth: int) -> list[str]:
        kind = self.random.random()
        name = self.prefix + self.random.choice(OWN_MACROS * 4 + [*FEATURES])
        if kind < 0.5 and depth:
            return self.group(first_header, depth)
        if 0.5 <= kind < 0.65 and first_header < HEADERS:
            header = self.header(self.random.randrange(first_header, HEADERS))
            alias = f"{self.prefix}FILE"
            return self.random.choice(
                [[f'#include "{header}"']] * 3
                + [[f'#define {alias} "{header}"', f"#include {alias}"]]
            )
        if kind < 0.15:
            return [f"#undef {name}"]
        if kind < 0.25:
            return [f"#ifndef {name}", f"#define {name} {self.number()}", "#endif"]
        loose = f"{self.name()} || {self.name()}"
        body = self.random.choice([self.number()] * 10 + [self.value(), loose])
        return [f"#define {name} {body}"]

    def text(self, first_header: int, depth: int, length: int) -> list[str]:
        lines = [f"extern int marker_{self.prefix}{next(self.markers)};"]
        for _ in range(self.random.randint(length // 2, length)):
            lines += self.piece(first_header, depth)
        return lines
