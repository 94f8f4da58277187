"""Random code to generate tests for, with few enough inputs to try them all.

A subject is the function `entry` and what it calls. Every run of it ends. One
in three has undefined behaviour on some inputs.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from random import Random

from oracle import expressions
from oracle.expressions import (
    TYPES,
    Number,
    Scope,
    Site,
    decision,
    element,
    masked,
    number,
    real,
)
from oracle.inputs import Input, random_inputs

ENTRY = "entry"
MOST_COMBINATIONS = 1 << 17

# Odd code is the point. The tests that include it are still held to these.
SILENCED = """
    pragmas unknown-warning-option address array-bounds bool-compare
    bool-operation implicit-fallthrough int-in-bool-context constant-conversion
    maybe-uninitialized misleading-indentation overflow parentheses sign-compare
    tautological-compare tautological-constant-out-of-range-compare type-limits
    uninitialized sometimes-uninitialized unused-but-set-parameter
    unused-but-set-variable unused-label unused-parameter unused-variable
    unused-function use-after-free div-by-zero self-assign
    logical-not-parentheses bitfield-constant-conversion literal-range
""".split()
C_HEADERS = ["stdbool.h", "stdint.h", "stdlib.h"]
CXX_HEADERS = ["map", "memory", "stdexcept", "string", "vector"]


@dataclass(frozen=True)
class Place:
    """What a statement may do where it stands."""

    scope: Scope
    # Statements in which $ stands for any integer.
    writes: list[str]
    kinds: list["Kind"]
    jumps: tuple[str, ...]
    depth: int
    # Shared by the whole function, to make its names unique.
    names: list[str] = field(default_factory=list)

    def name(self, stem: str) -> str:
        self.names.append(f"{stem}{len(self.names)}")
        return self.names[-1]

    def inner(self, *jumps: str, counter: str = "") -> "Place":
        scope = self.scope
        if counter:
            numbers = [*scope.numbers, *[Number(counter, 8)] * 3]
            scope = replace(scope, numbers=numbers, used=list(scope.used))
        return replace(
            self, scope=scope, jumps=self.jumps + jumps, depth=self.depth - 1
        )


Kind = Callable[[Place], str]


def condition(place: Place) -> str:
    terms = place.scope.random.choice([1, 1, 1, 2, 2, 3, 4])
    return decision(place.scope, terms)


def assignment(place: Place) -> str:
    scope = place.scope
    value = number(scope, 2).text
    if scope.reals and scope.chance(0.25):
        return f"{scope.random.choice(scope.reals[:2])} = {real(scope, 2)};"
    if scope.arrays and scope.chance(0.25):
        return f"{element(scope)} = (int){value};"
    return scope.random.choice(place.writes).replace("$", value)


def statements(place: Place, count: int) -> str:
    scope = place.scope
    return "\n".join(
        scope.random.choice(place.kinds)(place)
        if place.depth > 0 and scope.chance(0.6)
        else assignment(place)
        for _ in range(count)
    )


def block(place: Place) -> str:
    return f"{{\n{statements(place, place.scope.random.randint(1, 2))}\n}}"


def branch(place: Place) -> str:
    text = f"if ({condition(place)}) {block(place.inner())}"
    has_else = place.scope.chance(0.4)
    return f"{text} else {block(place.inner())}" if has_else else text


def jump(place: Place) -> str:
    scope = place.scope
    # With one more term it is seldom taken, and leaves the rest in reach.
    test = f"({condition(place)}) && ({masked(scope, 3)} == 1)"
    target = scope.random.choice(place.jumps[-3:])
    return f"if ({test}) {target.replace('$', number(scope, 1).text)}"


def switch(place: Place) -> str:
    random = place.scope.random
    selector = masked(place.scope, random.choice([3, 6, 7]), 2)
    labels = [f"case {n}:" for n in random.sample(range(8), 3)] + ["default:"]
    cases = [
        f"{label}\n{statements(place.inner('break;'), 1)}"
        + random.choice(["\nbreak;", "\nbreak;", ""])
        for label in random.sample(labels, random.randint(2, 4))
    ]
    return "\n".join([f"switch ({selector}) {{", *cases, "}"])


def loop(place: Place) -> str:
    """Its body cannot change its counter."""
    scope, i = place.scope, place.name("i")
    start, more = masked(scope, scope.random.choice([1, 3, 5])), f"{i} > 0"
    if scope.chance(0.3):
        more += f" && ({decision(scope, 1, 1)})"
    body = block(place.inner("break;", "continue;", counter=i))
    return scope.random.choice(
        [
            f"for (int {i} = {start}; {more}; --{i}) {body}",
            f"{{\nint {i} = {start};\nwhile (({i} >>= 1, {more})) {body}\n}}",
            f"{{\nint {i} = {start};\ndo {body} while (--{more});\n}}",
        ]
    )


def forward_goto(place: Place) -> str:
    label = place.name("skip")
    inner = place.inner(*[f"goto {label};"] * 3)
    return f"{{\n{jump(inner)}\n{block(inner)}\n{label}:;\n}}"


def backward_goto(place: Place) -> str:
    """Half of them are entered in the middle too, and so are irreducible."""
    tries, again, middle = map(place.name, ["tries", "again", "middle"])
    entry = f"if ({condition(place)}) goto {middle};"
    inner = place.inner(counter=tries)
    return "\n".join(
        [
            f"{{\nint {tries} = 0;",
            entry if place.scope.chance(0.5) else "",
            f"{again}:\n{assignment(inner)}\n{middle}:\n{block(inner)}",
            f"if (++{tries} < 3 && ({condition(inner)})) goto {again};\n}}",
        ]
    )


def try_block(place: Place) -> str:
    throws = ["throw (int)$;", 'throw std::range_error("range");', "throw 'c';"]
    inner = place.inner(*throws)
    types = ["int", "const std::logic_error &", "const std::exception &", "..."]
    caught = sorted(place.scope.random.sample(types, 2), key=types.index)
    write = place.scope.random.choice(place.writes)
    return "\n".join(
        [
            f"try {{\nGuard guard{{total}};\n{jump(inner)}",
            f"int found = items.at({masked(place.scope, 3)});",
            f"{write.replace('$', 'found')}\n{block(inner)}\n}}",
            *(f"catch ({each}) {block(place.inner())}" for each in caught),
        ]
    )


KINDS: list[Kind] = [
    *[branch] * 5,
    *[loop, jump] * 2,
    switch,
    forward_goto,
    backward_goto,
]


@dataclass
class Draft:
    """The function `entry`, while features are added to it."""

    place: Place
    declarations: list[str] = field(default_factory=list)
    prologue: list[str] = field(default_factory=list)
    epilogue: list[str] = field(default_factory=list)
    allocates: bool = False


def helper(outer: Scope, head: str, first: str = "") -> str:
    """A function of the ints `a` and `b`, without side effects."""
    numbers = [Number("a", 16), Number("b", 16), Number("c", 16)]
    scope = Scope(outer.random, outer.sites, outer.risk, numbers)
    place = Place(scope, ["c = $;"], KINDS, ("return (int16_t)$;",), depth=1)
    return "\n".join(
        [
            f"{head} {{\nint16_t c = a ^ b;{first}",
            f"{branch(place)}\n{statements(place, 1)}",
            f"return (int16_t){number(scope, 1).text};\n}}",
        ]
    )


def add_helper(draft: Draft) -> None:
    scope = draft.place.scope
    draft.declarations.append(helper(scope, "static int mix(int a, int b)"))
    scope.functions.append("mix")


def add_recursion(draft: Draft) -> None:
    scope = draft.place.scope
    step = "\nif (a & 7) c = descend((a & 7) / 2, (int16_t)(b * 3 + 1));"
    head = "static int descend(int a, int b)"
    draft.declarations.append(helper(scope, head, step))
    scope.functions.append("descend")


def add_function_pointers(draft: Draft) -> None:
    scope = draft.place.scope
    draft.declarations += [
        helper(scope, "static int even(int a, int b)"),
        "static int odd(int a, int b) { return a < b ? a : b - a; }",
        "static int (*const table[])(int, int) = {even, odd};",
    ]
    scope.functions.append("table[$ & 1]")


def add_virtual_calls(draft: Draft) -> None:
    scope = draft.place.scope
    draft.declarations += [
        "struct Rule {\nvirtual ~Rule() = default;",
        "virtual int apply(int a, int b) const { return a > b ? a : b; }\n};",
        "struct Special : Rule {",
        helper(scope, "int apply(int a, int b) const override") + "\n};",
    ]
    draft.prologue.append(
        f"std::unique_ptr<Rule> rule(({condition(draft.place)}) "
        "? new Special : new Rule);"
    )
    scope.functions.append("rule->apply")


def add_exceptions(draft: Draft) -> None:
    scope = draft.place.scope
    draft.declarations.append(
        "struct Guard {\nuint32_t &count;\n"
        "~Guard() { if (count & 1) count += 3; }\n};"
    )
    draft.prologue.append(f"std::vector<int> items({masked(scope, 3)}, 5);")
    draft.place.writes.append("items.push_back((int)$);")
    draft.place.kinds.extend([try_block] * 5)
    scope.numbers.append(Number("(int)(items.size() & 255)", 8))
    scope.terms.append("items.empty()")


def add_map(draft: Draft) -> None:
    draft.prologue.append("std::map<int, unsigned> seen;")
    draft.place.writes.extend(["++seen[$ & 3];"] * 2 + ["seen.erase($ & 3);"])
    draft.place.scope.numbers.append(Number("(int)seen.size()", 3))
    draft.place.scope.terms.append("seen.count(2)")


def add_reals(draft: Draft) -> None:
    scope = draft.place.scope
    draft.prologue += [
        f"float single = {real(scope, 1)};",
        f"double twice = {real(scope, 1)};",
    ]
    scope.reals[:0] = ["single", "twice"]


def add_array(draft: Draft) -> None:
    scope = draft.place.scope
    cells = ", ".join(f"(int){number(scope, 1).text}" for _ in range(3))
    draft.prologue.append(
        f"struct {{ int cells[4], spare[4]; }} box = {{{{{cells}}}, {{1}}}};"
    )
    scope.arrays.append("box.cells")


def add_union(draft: Draft) -> None:
    scope = draft.place.scope
    draft.prologue.append(
        "union { uint32_t word; uint8_t bytes[4]; int16_t halves[2]; } pun = "
        f"{{(uint32_t){number(scope, 1).text} * 40503u}};"
    )
    draft.place.writes.extend(
        ["pun.word = $;", "pun.bytes[2] = $;", "pun.halves[total & 1] = $;"]
    )
    scope.numbers += [
        Number("pun.word"),
        Number("pun.bytes[total & 3]", 8),
        Number("pun.halves[1]", 16),
    ]


def add_heap(draft: Draft) -> None:
    scope = draft.place.scope
    draft.prologue += [
        "int *heap = (int *)malloc(4 * sizeof *heap);",
        "if (!heap) return -2;",
        f"for (int i = 0; i < 4; ++i) heap[i] = {masked(scope, 255)} + i;",
    ]
    draft.epilogue.append("free(heap);")
    if scope.risk and scope.chance(0.3):
        draft.epilogue.append("if (total % 5 == 1) total += heap[1];")
    draft.allocates = True
    scope.arrays.append("heap")


def add_unset_variable(draft: Draft) -> None:
    if draft.place.scope.risk:
        draft.prologue.append("unsigned late;")
        draft.prologue.append(f"if ({condition(draft.place)}) late = 2;")
        draft.epilogue.append("if (total % 3 == 1 && late > 2) ++total;")


FEATURES = [
    add_helper,
    add_recursion,
    add_function_pointers,
    add_reals,
    add_array,
    add_unset_variable,
]
C_FEATURES = [*FEATURES, add_union, add_heap]
CXX_FEATURES = [*FEATURES, add_virtual_calls, add_map]


def indented(text: str) -> Iterator[str]:
    depth = 0
    for line in filter(None, text.split("\n")):
        yield "  " * (depth - line.startswith("}")) + line + "\n"
        depth += line.count("{") - line.count("}")


def literal(site: Site) -> str:
    if site.is_real:
        return float(site.limit).hex()
    value = max(-(2**63) + 1, min(int(site.limit), 2**64 - 1))
    return f"{value}u" if value >= 2**63 else str(value)


@dataclass(frozen=True)
class Subject:
    is_cxx: bool
    is_risky: bool
    inputs: list[Input]
    sites: list[Site]
    text: str

    @property
    def combinations(self) -> int:
        return math.prod(each.combinations for each in self.inputs)

    def source(self) -> str:
        text, sites = re.sub(r"@\d+[][]", "", self.text), self.sites
        return re.sub(r"@(\d+)=", lambda m: literal(sites[int(m[1])]), text)

    def observed_source(self) -> str:
        """It takes its constants from exhaust.h, and tells that its values."""
        text = re.sub(r"@(\d+)\[", r"observe(\1, ", self.text)
        text = re.sub(r"@\d+\]", ")", text)
        return re.sub(r"@(\d+)=", r"sites[\1].limit", text)

    def driver(self, file: str) -> str:
        arguments = ", ".join(a for i in self.inputs for a in i.arguments)
        lines = [
            f"#define COMBINATIONS {self.combinations}",
            '#include "exhaust.h"',
            f'#include "{file}"',
            *(each.stubs for each in self.inputs),
            "static void attempt(void) {",
            *(each.choice for each in self.inputs),
            f"{ENTRY}({arguments});\n}}",
        ]
        return "".join(indented("\n".join(lines)))


def aim(random: Random, site: Site, seen: tuple[float, float, float]) -> None:
    """Makes a comparison barely possible, barely impossible, or plain."""
    least, most, some = seen
    step = 0 if random.random() < 0.6 else 1
    if site.is_real:
        least = math.nextafter(least, -math.inf) if step else least
        most = math.nextafter(most, math.inf) if step else most
    else:
        least, most, some = least - step, most + step, some + step
    site.limit = random.choice([least, most, some, some])


def random_subject(random: Random, is_cxx: bool) -> Subject:
    inputs = random_inputs(random, is_cxx, MOST_COMBINATIONS // 2)
    scope = Scope(random, [], random.choice([0, 0, 0.15]))
    writes = ["total += (uint32_t)$;"]
    for each in inputs:
        scope.numbers += [Number(read, 8) for read in each.reads]
        scope.terms += each.terms
        scope.risks += each.risks
        writes += each.writes
    draft = Draft(Place(scope, writes, list(KINDS), ("goto done;",), depth=2))
    draft.prologue = [line for each in inputs for line in each.prologue]
    draft.prologue.append("uint32_t total = 0;")
    for name in ("x", "y", "z"):
        spelling, bits = random.choice(list(TYPES.items()))
        value = expressions.arithmetic(scope, 1).text
        draft.prologue.append(f"{spelling} {name} = {value};")
        scope.numbers.append(Number(name, bits))
        writes.append(f"{name} = $;")
    features = random.sample(CXX_FEATURES if is_cxx else C_FEATURES, 3)
    for add in features + [add_exceptions] * is_cxx:
        add(draft)

    parameters = ", ".join(p for each in inputs for p in each.parameters)
    headers = C_HEADERS + CXX_HEADERS * is_cxx
    lines = [
        *(f"#include <{header}>" for header in headers),
        "#pragma GCC diagnostic push",
        *(f'#pragma GCC diagnostic ignored "-W{each}"' for each in SILENCED),
        *(each.declarations for each in inputs),
        *draft.declarations,
        f"int {ENTRY}({parameters or 'void'}) {{",
        *draft.prologue,
        statements(draft.place, random.randint(4, 7)),
        branch(draft.place),
        "done:",
        *draft.epilogue,
        "return (int)(total ^ x ^ y ^ z);\n}",
        "#pragma GCC diagnostic pop",
    ]
    if draft.allocates:
        inputs.append(Input(2, "allocation_fails = choose(2);"))
    text = "".join(indented("\n".join(lines)))
    return Subject(is_cxx, scope.risk > 0, inputs, scope.sites, text)
