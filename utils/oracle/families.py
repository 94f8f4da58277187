"""Random sources that are full of #if, and every configuration of them.

Each stretch of text between two directives holds a marker, so the output of a
real preprocessor tells which arms it took.
"""

import itertools
import re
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
MODES = ["MODE_OFF", "MODE_SLOW", "MODE_FAST"]

# As in Linux's kconfig.h.
IS_ENABLED = """\
#define PLACEHOLDER_1 0,
#define SECOND(ignored, value, ...) value
#define IS_ONE(x) IS_ONE_(x)
#define IS_ONE_(value) IS_ONE__(PLACEHOLDER_##value)
#define IS_ONE__(junk) SECOND(junk 1, 0)
#define OR(x, y) OR_(x, y)
#define OR_(x, y) OR__(PLACEHOLDER_##x, y)
#define OR__(junk, y) SECOND(junk 1, y)
#define IS_MODULE(option) IS_ONE(option##_MODULE)
#define IS_ENABLED(option) OR(IS_ONE(option), IS_MODULE(option))
""".splitlines()


def configurations() -> Iterator[dict[str, int]]:
    for values in itertools.product(*FEATURES.values()):
        defined = {n: v for n, v in zip(FEATURES, values) if v is not None}
        # These follow the others, which keeps the configurations few.
        defined["MODE"] = len(defined) % len(MODES)
        if "B" in defined:
            defined["E_MODULE"] = 1
        if "C" in defined:
            defined["E"] = defined["C"]
        yield defined


def predictions(presence: dict[str, str]) -> str:
    """Text that says which markers are `surely` compiled, and which `maybe`.

    The two differ only where gbt has said that it did not follow something.
    """
    unknown = re.compile(
        r"!?\(/\*opaque\*/((?!/\*).)*/\*not followed[^*]*\*/\)"
    )
    return "".join(
        f"#if {unknown.sub(literal, text)}\n{word}_{marker}\n#endif\n"
        for marker, text in presence.items()
        for word, literal in [("surely", "0"), ("maybe", "1")]
    )


def mispredicted(output: str, presence: dict[str, str]) -> set[str]:
    """`output` is the predictions and the sources, preprocessed."""
    taken = set(re.findall(r"\bmarker_\w+", output)) & presence.keys()
    surely = set(re.findall(r"surely_(\w+)", output))
    maybe = set(re.findall(r"maybe_(\w+)", output))
    return (surely - taken) | (taken - maybe)


class Family:
    """A main file and its headers. All their names start with `prefix`."""

    headers = 2

    def __init__(self, random: Random, prefix: str) -> None:
        self.random, self.prefix = random, prefix
        self.markers = itertools.count()
        self.files = {
            self.header(n): self.guarded(n) for n in range(self.headers)
        }
        self.main = f"{prefix}main.h"
        self.config = f"{prefix}config.h"
        self.files[self.config] = [
            *(f"#define {prefix}{mode} {n}" for n, mode in enumerate(MODES)),
            f"#ifndef {prefix}MODE",
            f"#define {prefix}MODE {prefix}{MODES[0]}",
            "#endif",
        ]
        self.files[self.main] = [
            f'#include "{self.config}"',
            f"#define {prefix}AT_LEAST(macro, n) ((macro) >= (n))",
            f"#define {prefix}HAS(name) defined({prefix} ## name)",
            *self.text(first_header=0, depth=2, length=6),
        ]

    def header(self, number: int) -> str:
        return f"{self.prefix}{number}.h"

    def some_header(self, first: int, end: int) -> str:
        return self.header(self.random.randrange(first, end))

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
            left = self.test(depth - 1)
            both = f"{left} {choose(['&&', '||'])} {self.test(0)}"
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
                f"IS_ENABLED({self.prefix}E)",
                f"{self.prefix}MODE {choose(RELATIONS)} "
                f"{self.prefix}{choose(MODES)}",
            ]
        )

    def group(self, first_header: int, depth: int) -> list[str]:
        def opening(start: str) -> str:
            forms = [f"def {self.name()}", f"ndef {self.name()}"]
            forms += [f" {self.test(2)}"] * 3
            return start + self.random.choice(forms)

        openings = [opening("#if")]
        further = self.random.choice([0, 0, 1, 2])
        openings += [opening("#elif") for _ in range(further)]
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
        if 0.5 <= kind < 0.65 and first_header < self.headers:
            header = self.some_header(first_header, self.headers)
            alias = f"{self.prefix}FILE"
            return self.random.choice(
                [[f'#include "{header}"']] * 3
                + [[f'#define {alias} "{header}"', f"#include {alias}"]]
            )
        if kind < 0.15:
            return [f"#undef {name}"]
        if kind < 0.25:
            default = f"#define {name} {self.number()}"
            return [f"#ifndef {name}", default, "#endif"]
        if kind > 0.94:
            push = f'#pragma push_macro("{name}")'
            pop = f'#pragma pop_macro("{name}")'
            between = self.piece(first_header, depth)
            hidden = [push, f"#undef {name}", *between, pop]
            return self.random.choice([[push], [pop], hidden])
        loose = f"{self.name()} || {self.name()}"
        body = self.random.choice([self.number()] * 10 + [self.value(), loose])
        return [f"#define {name} {body}"]

    def text(self, first_header: int, depth: int, length: int) -> list[str]:
        lines = [f"extern int marker_{self.prefix}{next(self.markers)};"]
        for _ in range(self.random.randint(length // 2, length)):
            lines += self.piece(first_header, depth)
        return lines


class Modules(Family):
    """Headers that include each other under conditions, some in a circle."""

    headers = 6

    def guarded(self, number: int) -> list[str]:
        guard = f"{self.prefix}{number}_H"
        body = self.text(number + 1, depth=1, length=4)
        if number and self.random.random() < 0.15:
            body += [f'#include "{self.some_header(0, number)}"']
        guarded = [f"#ifndef {guard}", f"#define {guard}", *body, "#endif"]
        once = ["#pragma once"]
        forms = [guarded, guarded, once + body, once + guarded]
        return self.random.choice(forms)

    def piece(self, first_header: int, depth: int) -> list[str]:
        if first_header == self.headers or self.random.random() < 0.25:
            return super().piece(self.headers, depth)
        header = self.some_header(first_header, self.headers)
        tests = [f"#ifdef {self.name()}", f"#if {self.name()} > 0"]
        return [
            self.random.choice(tests),
            *self.text(first_header, depth=0, length=0),
            f'#include "{header}"',
            "#endif",
        ]
