"""Random arithmetic and decisions for subjects.

An expression changes nothing, so the order of evaluation cannot matter. Unless
its scope takes risks, it is defined for all values.
"""

from dataclasses import dataclass, field
from random import Random

# The bits of magnitude that an int holds with room to spare.
SMALL = 30


@dataclass(frozen=True)
class Number:
    """If `bits` is at most SMALL, an int whose magnitude is within 2**bits."""

    text: str
    bits: int = 64


@dataclass
class Site:
    """A comparison with a constant, which is chosen once values are known.

    Text holds `@N[` and `@N]` around the left side, and `@N=` for the constant.
    """

    is_real: bool
    operator: str
    limit: float = 0


@dataclass
class Scope:
    """What expressions can use."""

    random: Random
    sites: list[Site]
    # The chance that an operation goes unguarded.
    risk: float
    numbers: list[Number] = field(default_factory=list)
    reals: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    # Of four ints. Four more follow that an index out of bounds would meet.
    arrays: list[str] = field(default_factory=list)
    # Of the type int (int, int), without side effects; `$` is any integer.
    functions: list[str] = field(default_factory=list)
    risks: list[str] = field(default_factory=list)
    # Earlier terms, which later decisions repeat.
    used: list[str] = field(default_factory=list)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def is_risky(self) -> bool:
        return self.chance(self.risk)


TYPES = {
    f"{sign}int{width}_t": width if width < 32 else 64
    for sign in ("", "u")
    for width in (8, 16, 32, 64)
}


def constant(scope: Scope) -> Number:
    value = scope.random.choice([1, 2, 3, 5, 7, 10, 31, 100, 255, 1000, 40503])
    return Number(str(value), value.bit_length())


def masked(scope: Scope, mask: int, depth: int = 1) -> str:
    return f"(int)({number(scope, depth).text} & {mask})"


def element(scope: Scope, depth: int = 1) -> str:
    index = masked(scope, 7 if scope.is_risky() else 3, depth)
    return f"{scope.random.choice(scope.arrays)}[{index}]"


def right_side(scope: Scope, depth: int) -> Number:
    return constant(scope) if scope.chance(0.4) else number(scope, depth)


def arithmetic(scope: Scope, depth: int) -> Number:
    operator = scope.random.choice("++--**")
    left, right = number(scope, depth), right_side(scope, depth)
    bits = max(left.bits, right.bits) + 1
    bits = left.bits + right.bits if operator == "*" else bits
    if bits <= SMALL:
        return Number(f"({left.text} {operator} {right.text})", bits)
    casts = ["(uint32_t)", "(uint64_t)", "(int64_t)(int32_t)"]
    cast = "(int)" if scope.is_risky() else scope.random.choice(casts)
    return Number(f"({cast}{left.text} {operator} {cast}{right.text})")


def bitwise(scope: Scope, depth: int) -> Number:
    left, right = number(scope, depth), right_side(scope, depth)
    text = f"({left.text} {scope.random.choice('&|^')} {right.text})"
    return Number(text, max(left.bits, right.bits) + 1)


def division(scope: Scope, depth: int) -> Number:
    left = number(scope, depth)
    if scope.chance(0.5):
        divisor = constant(scope).text
    else:
        offset = "- 3" if scope.is_risky() else "+ 1"
        offset = "- 9" if scope.chance(0.3) else offset
        divisor = f"({masked(scope, 7, depth)} {offset})"
    text = f"({left.text} {scope.random.choice('/%')} {divisor})"
    return Number(text, left.bits)


def shift(scope: Scope, depth: int) -> Number:
    left = number(scope, depth)
    amount = str(scope.random.randint(1, 9))
    if scope.chance(0.5):
        amount = masked(scope, 63 if scope.is_risky() else 15, depth)
    if scope.chance(0.5):
        return Number(f"({left.text} >> {amount})", left.bits)
    cast = scope.random.choice(["uint32_t", "uint64_t"])
    return Number(f"(({cast}){left.text} << {amount})")


def conversion(scope: Scope, depth: int) -> Number:
    name, bits = scope.random.choice(list(TYPES.items()))
    operand = scope.random.choice(["", "", "~"]) + number(scope, depth).text
    return Number(f"({name}){operand}", bits)


def conditional(scope: Scope, depth: int) -> Number:
    test = decision(scope, scope.random.randint(1, 2), depth)
    one, other = number(scope, depth), right_side(scope, depth)
    text = f"(({test}) ? {one.text} : {other.text})"
    return Number(text, max(one.bits, other.bits))


def lookup(scope: Scope, depth: int) -> Number:
    if not scope.arrays:
        return number(scope, depth)
    return Number(element(scope, depth))


def call(scope: Scope, depth: int) -> Number:
    if not scope.functions:
        return number(scope, depth)
    callee = scope.random.choice(scope.functions)
    callee = callee.replace("$", number(scope, 0).text)
    first, second = (number(scope, depth).text for _ in range(2))
    return Number(f"{callee}((int16_t){first}, (int16_t){second})")


def truncation(scope: Scope, depth: int) -> Number:
    if not scope.reals:
        return number(scope, depth)
    name = scope.random.choice(scope.reals)
    if scope.is_risky():
        return Number(f"(int16_t){name}", 16)
    return Number(f"(({name} > -1e4 && {name} < 1e4) ? (int){name} : 0)", 14)


OPERATIONS = [
    *[arithmetic] * 4,
    *[bitwise, division, shift, conversion, lookup, call] * 2,
    conditional,
    truncation,
]


def number(scope: Scope, depth: int) -> Number:
    """Never a constant, which a compiler could fold to undefined behaviour."""
    if depth > 0 and scope.chance(0.8):
        return scope.random.choice(OPERATIONS)(scope, depth - 1)
    if scope.risks and scope.chance(scope.risk / 4):
        return Number(scope.random.choice(scope.risks), 8)
    return scope.random.choice(scope.numbers)


def real(scope: Scope, depth: int) -> str:
    random = scope.random
    if depth == 0:
        if scope.reals and scope.chance(0.5):
            return random.choice(scope.reals)
        return f"({random.choice(['float', 'double'])}){number(scope, 1).text}"
    right = random.choice(["0.1f", "0.1", "3.0f", "-2.5", "1e7f", "1e30f"])
    right = real(scope, 0) if scope.chance(0.4) else right
    return f"({real(scope, depth - 1)} {random.choice('+-*/')} {right})"


def comparison(scope: Scope, left: str, is_real: bool = False) -> str:
    operator = scope.random.choice(["==", "!=", "<", "<=", ">", ">="])
    index = len(scope.sites)
    scope.sites.append(Site(is_real, operator))
    return f"@{index}[{left}@{index}] {operator} @{index}="


def term(scope: Scope, depth: int) -> str:
    random = scope.random
    if scope.used and scope.chance(0.2):
        return random.choice(scope.used[-6:])
    if scope.terms and scope.chance(0.15):
        return random.choice(scope.terms)
    if scope.chance(0.2):
        operator = random.choice(["==", "<", ">="])
        made = f"{number(scope, depth).text} {operator} {number(scope, 1).text}"
    elif scope.reals and scope.chance(0.3):
        made = comparison(scope, real(scope, min(depth, 1)), is_real=True)
    else:
        made = comparison(scope, number(scope, depth).text)
    scope.used.append(made)
    return made


def decision(scope: Scope, terms: int, depth: int = 2) -> str:
    """The brackets give each operator a place of its own."""
    if terms == 1:
        text = term(scope, depth)
        return f"!({text})" if scope.chance(0.15) else text
    split = scope.random.randint(1, terms - 1)
    left = decision(scope, split, min(depth, 1))
    right = decision(scope, terms - split, min(depth, 1))
    operator = scope.random.choice(["&&", "||"])
    return f"({left}) {operator} ({right})"
