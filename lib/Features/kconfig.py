"""Prints, as JSON, the features and constraints of the Kconfig file argv[1].

Kconfiglib parses. This script says as formulas what Kconfiglib would compute,
so that the valid products are the .config files that it leaves unchanged.
Kconfig.cpp runs it, and describes the output.
"""

import codecs
import contextlib
import functools
import io
import json
import os
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

try:
    import kconfiglib as kc  # type: ignore
except ImportError:
    sys.exit(3)

# A symbol, a choice or an expression of Kconfiglib.
Item = Any
# An index into Formulas.nodes.
Formula = int
TRUE, FALSE = 0, 1
LOGICAL = (kc.BOOL, kc.TRISTATE)
TYPES = {kc.INT: "integer", kc.HEX: "hexadecimal", kc.STRING: "text"}
# For each relation, whether it holds for less, for equal and for greater.
RELATIONS = {
    kc.EQUAL: (False, True, False),
    kc.UNEQUAL: (True, False, True),
    kc.LESS: (True, False, False),
    kc.LESS_EQUAL: (True, True, False),
    kc.GREATER: (False, False, True),
    kc.GREATER_EQUAL: (False, True, True),
}


class Kconfig(kc.Kconfig):  # type: ignore
    def _open(self, filename: str, mode: str) -> io.StringIO:
        with open(filename, "rb") as file:
            data = file.read()
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        try:
            text = data.decode("utf-16" if is_wide else "utf-8-sig")
        except UnicodeDecodeError:
            # The kernel's tools take any bytes, and old help texts have them.
            text = data.decode("latin-1")
        # Kconfiglib knows only the older spelling.
        text = re.sub(r"(?m)^([ \t]+)(modules\s*?)$", r"\1option \2", text)
        return io.StringIO(text, newline=None)


class Tristate(NamedTuple):
    on: Formula  # m or y
    yes: Formula


class Formulas:
    def __init__(self) -> None:
        self.nodes: dict[tuple[Any, ...], Formula] = {
            ("all",): TRUE,
            ("any",): FALSE,
        }

    def node(self, *parts: Any) -> Formula:
        return self.nodes.setdefault(parts, len(self.nodes))

    def join(self, how: str, unit: int, parts: tuple[int, ...]) -> Formula:
        rest = sorted(set(parts) - {unit})
        if self.no(unit) in rest:
            return self.no(unit)
        return rest[0] if len(rest) == 1 else self.node(how, *rest)

    def all(self, *parts: Formula) -> Formula:
        return self.join("all", TRUE, parts)

    def any(self, *parts: Formula) -> Formula:
        return self.join("any", FALSE, parts)

    def no(self, a: Formula) -> Formula:
        return 1 - a if a in (TRUE, FALSE) else self.node("not", a)

    def implies(self, a: Formula, b: Formula) -> Formula:
        return self.any(self.no(a), b)

    def same(self, a: Formula, b: Formula) -> Formula:
        return self.all(self.implies(a, b), self.implies(b, a))


def number(text: str, kind: int) -> int | None:
    if kind in LOGICAL:
        return "nmy".index(text)
    try:
        return int(text, {kc.INT: 10, kc.HEX: 16}.get(kind, 0))
    except ValueError:
        return None


def in_64_bits(value: int) -> int:
    return max(-(2**63), min(value, 2**63 - 1))


class Translation(Formulas):
    def __init__(self, kconfig: Item) -> None:
        super().__init__()
        self.kconfig = kconfig
        self.features: list[dict[str, Any]] = []
        self.constraints: list[dict[str, Any]] = []
        self.texts = {"": 0}
        self.states: dict[Item, Tristate] = {}
        # The feature of each symbol that has a number or a text.
        self.valued: dict[Item, int] = {}

    def place(self, item: Item) -> dict[str, Any]:
        node = item.nodes[0]
        path = os.path.join(os.environ["srctree"], node.filename)
        return {"path": os.path.normpath(path), "line": node.linenr}

    def feature(self, item: Item, **fields: Any) -> Formula:
        self.features.append({**self.place(item), **fields})
        return self.node("selected", len(self.features) - 1)

    def require(self, item: Item, text: str, *parts: Formula) -> None:
        if (formula := self.all(*parts)) != TRUE:
            self.constraints.append(
                {**self.place(item), "text": text, "formula": formula}
            )

    def declare(self, item: Item) -> None:
        is_choice = isinstance(item, kc.Choice)
        if item.orig_type in LOGICAL or is_choice:
            name = None if is_choice else item.name
            yes = self.feature(item, name=name, usual=item.tri_value == 2)
            module = FALSE
            if item.orig_type == kc.TRISTATE and self.kconfig.modules.nodes:
                self.features[-1]["module"] = len(self.features)
                if name:
                    other = self.kconfig.syms.get(name + "_MODULE")
                    name += "=m" if other and other.nodes else "_MODULE"
                module = self.feature(
                    item, name=name, usual=item.tri_value == 1
                )
                both = self.all(yes, module)
                self.require(
                    item, "a tristate is not both y and m", self.no(both)
                )
            self.states[item] = Tristate(self.any(yes, module), yes)
        elif item.orig_type in TYPES and item.env_var is None:
            self.valued[item] = len(self.features)
            known = [item.str_value, *(d.str_value for d in self.sources(item))]
            self.feature(
                item,
                name=item.name,
                type=TYPES[item.orig_type],
                usual=bool(item.config_string),
                value=self.code(item, next(filter(None, known), "")),
            )

    def sources(self, symbol: Item) -> list[Item]:
        """The symbols and constants that `symbol` may take its value from."""
        found = [default for default, _ in symbol.defaults]
        found += [bound for each in symbol.ranges for bound in each[:2]]
        return [item for item in found if isinstance(item, kc.Symbol)]

    def code(self, symbol: Item, text: str) -> int:
        """The value that stands for `text` in the feature of `symbol`."""
        if symbol.orig_type == kc.STRING:
            return self.texts.setdefault(text, len(self.texts))
        return in_64_bits(number(text, symbol.orig_type) or 0)

    def has_value(self, symbol: Item) -> Formula:
        return self.node("selected", self.valued[symbol])

    def reaches(self, symbol: Item, bound: int) -> Formula:
        """A symbol that has no value counts as 0, or as the empty text."""
        if bound != in_64_bits(bound):
            return FALSE if bound > 0 else TRUE
        reached = self.node("reaches", self.valued[symbol], bound)
        if bound > 0:
            return self.all(self.has_value(symbol), reached)
        return self.implies(self.has_value(symbol), reached)

    def unknown(self, symbol: Item) -> Formula:
        return self.feature(symbol, name=None)

    def order(self, a: Item, b: Item, base: Item) -> tuple[Formula, Formula]:
        """When the valued `a` is at least `b`, and when it is more."""
        if b not in self.valued:
            value = self.code(base, b.str_value)
            return self.reaches(a, value), self.reaches(a, value + 1)
        # Two variables are compared only at the constants that they name.
        at_least, more = self.unknown(a), self.unknown(a)
        parts = [self.implies(more, at_least)]
        named = [a, b, *self.sources(a), *self.sources(b)]
        for value in sorted({self.code(base, n.str_value) for n in named}):
            for step, holds in enumerate((at_least, more)):
                for bound in (value, value + 1):
                    up = self.reaches(b, bound), self.reaches(a, bound + step)
                    down = self.reaches(a, bound), self.reaches(
                        b, bound + 1 - step
                    )
                    parts.append(self.implies(holds, self.implies(*up)))
                    parts.append(self.any(holds, self.implies(*down)))
        self.require(a, f"{a.name} is compared with {b.name}", *parts)
        return at_least, more

    def cases(self, symbol: Item) -> list[tuple[Formula, str]]:
        """The texts of a symbol that is not valued."""
        if symbol not in self.states:
            return [(TRUE, symbol.str_value)]
        on, yes = self.states[symbol]
        return [
            (self.no(on), "n"),
            (self.all(on, self.no(yes)), "m"),
            (yes, "y"),
        ]

    def compare(self, holds: tuple[bool, ...], a: Item, b: Item) -> Formula:
        def outcome(x: str, y: str) -> Formula:
            sides: list[Any] = [number(x, a.orig_type), number(y, b.orig_type)]
            if None in sides or a.orig_type == b.orig_type == kc.STRING:
                sides = [x, y]
            order = (sides[0] > sides[1]) - (sides[0] < sides[1])
            return TRUE if holds[order + 1] else FALSE

        if a not in self.valued and b in self.valued:
            return self.compare(holds[::-1], b, a)
        if a not in self.valued:
            return self.any(
                *(
                    self.all(when_x, when_y, outcome(x, y))
                    for when_x, x in self.cases(a)
                    for when_y, y in self.cases(b)
                )
            )
        is_text = a.orig_type == kc.STRING
        if (
            b in self.states
            or (is_text and holds[0] != holds[2])
            or (b in self.valued and is_text != (b.orig_type == kc.STRING))
        ):
            return self.unknown(a)
        if b in self.valued or is_text:
            return self.relation(holds, *self.order(a, b, a))
        empty = outcome("", b.str_value)
        value = number(b.str_value, b.orig_type)
        if value is None:
            written = outcome("0", b.str_value)
        else:
            bounds = self.reaches(a, value), self.reaches(a, value + 1)
            written = self.relation(holds, *bounds)
        has = self.has_value(a)
        return self.any(self.all(has, written), self.all(self.no(has), empty))

    def relation(
        self, holds: tuple[bool, ...], at_least: Formula, more: Formula
    ) -> Formula:
        cases = self.no(at_least), self.all(at_least, self.no(more)), more
        return self.any(*(case for case, h in zip(cases, holds) if h))

    def state(self, expression: Item) -> Tristate:
        if not isinstance(expression, tuple):
            if expression in self.states:
                return self.states[expression]
            value = expression.tri_value if expression.is_constant else 0
            return Tristate(
                TRUE if value else FALSE, TRUE if value == 2 else FALSE
            )
        operator = expression[0]
        if operator == kc.NOT:
            on, yes = self.state(expression[1])
            return Tristate(self.no(yes), self.no(on))
        if operator in RELATIONS:
            holds = self.compare(RELATIONS[operator], *expression[1:])
            return Tristate(holds, holds)
        join = self.all if operator == kc.AND else self.any
        ons, yeses = zip(*map(self.state, terms(expression, operator)))
        return Tristate(join(*ons), join(*yeses))

    def is_boolean(self, item: Item) -> Formula:
        """When m counts as y for `item`."""
        if item.orig_type != kc.TRISTATE:
            return TRUE
        return self.no(self.state(self.kconfig.modules).on)

    def visibility(self, item: Item) -> Tristate:
        prompts = [self.state(n.prompt[1]) for n in item.nodes if n.prompt]
        on = self.any(*(prompt.on for prompt in prompts))
        yes = self.any(*(prompt.yes for prompt in prompts))
        return Tristate(on, self.any(yes, self.all(on, self.is_boolean(item))))

    def first(self, conditions: list[Item]) -> Iterator[Tristate]:
        """Each condition, where none before it holds."""
        earlier: list[Formula] = []
        for on, yes in map(self.state, conditions):
            yield Tristate(self.all(on, *earlier), self.all(yes, *earlier))
            earlier.append(self.no(on))

    def constrain_logical(self, symbol: Item) -> None:
        on, yes = self.states[symbol]
        visible, implied = self.visibility(symbol), self.state(
            symbol.weak_rev_dep
        )
        promoted = self.any(self.is_boolean(symbol), implied.yes)
        self.require(
            symbol,
            f"{symbol.name} cannot be m here",
            self.implies(self.all(on, promoted), yes),
        )
        for term in terms(symbol.rev_dep, kc.OR):
            selecting = self.state(term)
            self.require(
                symbol,
                f"{symbol.name} is selected by {spell(term)}",
                self.implies(selecting.on, on),
                self.implies(selecting.yes, yes),
            )
        allowed, selected = self.state(symbol.direct_dep).on, self.state(
            symbol.rev_dep
        )
        ons = [selected.on, self.all(allowed, implied.on)]
        yeses = [selected.yes, promoted]
        conditions = self.first([when for _, when in symbol.defaults])
        for (default, _), when in zip(symbol.defaults, conditions):
            value = self.state(default)
            ons.append(self.all(when.on, value.on))
            yeses.append(self.all(when.yes, value.yes))
        derived = self.all(
            self.same(on, self.any(*ons)),
            self.same(yes, self.all(on, self.any(*yeses))),
        )
        chosen = self.implies(
            yes, self.any(visible.yes, selected.yes, promoted)
        )
        self.require(
            symbol,
            describe(symbol),
            self.any(visible.on, derived),
            self.implies(visible.on, chosen),
        )

    def constrain_valued(self, symbol: Item) -> None:
        def equals(other: Item) -> Formula:
            if not isinstance(other, kc.Symbol) or other in self.states:
                return TRUE
            at_least, more = self.order(symbol, other, symbol)
            return self.all(at_least, self.no(more))

        has, visible = self.has_value(symbol), self.visibility(symbol).on
        defaults = list(self.first([when for _, when in symbol.defaults]))
        ranges = list(self.first([when for _, _, when in symbol.ranges]))
        for (low, high, _), active in zip(symbol.ranges, ranges):
            within = self.all(
                self.order(symbol, low, symbol)[0],
                self.no(self.order(symbol, high, symbol)[1]),
            )
            self.require(
                symbol,
                f"{symbol.name} ranges from {spell(low)} to {spell(high)}",
                self.implies(self.all(has, active.on), within),
            )
        parts = [self.same(has, self.any(visible, *(d.on for d in defaults)))]
        for (default, _), when in zip(symbol.defaults, defaults):
            ways = [equals(default)]
            # A default outside the range gives way to the nearer bound.
            for (low, high, _), active in zip(symbol.ranges, ranges):
                for bound, beyond in ((low, kc.LESS), (high, kc.GREATER)):
                    if isinstance(default, kc.Symbol):
                        outside = self.compare(
                            RELATIONS[beyond], default, bound
                        )
                        ways.append(self.all(active.on, outside, equals(bound)))
            parts.append(self.any(visible, self.no(when.on), *ways))
        self.require(symbol, describe(symbol), *parts)

    def constrain_choice(self, choice: Item) -> None:
        mode, visible = self.states[choice], self.visibility(choice)
        link = self.implies if choice.is_optional else self.same
        self.require(
            choice,
            describe(choice),
            link(mode.on, visible.on),
            self.implies(mode.yes, visible.yes),
            self.implies(self.all(mode.on, self.is_boolean(choice)), mode.yes),
        )
        offered, chosen = [], []
        for member in dict.fromkeys(choice.syms):
            if member not in self.states:
                continue
            on, yes = self.states[member]
            shown = self.visibility(member)
            as_module = self.all(
                shown.on, self.no(shown.yes), self.no(mode.yes)
            )
            offered.append(self.all(shown.yes, mode.yes))
            chosen.append(yes)
            self.require(
                member,
                describe(member),
                self.implies(yes, offered[-1]),
                self.implies(on, self.any(yes, as_module)),
            )
        self.require(
            choice,
            "this choice takes exactly one of its visible symbols",
            self.implies(self.any(*offered), self.any(*chosen)),
            self.no(self.node("two", *chosen)),
        )

    def run(self) -> dict[str, Any]:
        symbols = self.kconfig.unique_defined_syms
        for item in [*symbols, *self.kconfig.unique_choices]:
            self.declare(item)
        for symbol in symbols:
            if symbol in self.valued:
                self.constrain_valued(symbol)
            elif symbol in self.states and not symbol.choice:
                self.constrain_logical(symbol)
        for choice in self.kconfig.unique_choices:
            self.constrain_choice(choice)
        # What the user may type besides the texts that the files name.
        self.texts.setdefault("other", len(self.texts))
        for symbol, index in self.valued.items():
            if symbol.orig_type == kc.HEX:
                self.require(
                    symbol,
                    f"{symbol.name} is hexadecimal, and so not negative",
                    self.node("reaches", index, 0),
                )
            elif symbol.orig_type == kc.STRING:
                self.require(
                    symbol,
                    f"{symbol.name} is a text",
                    self.node("reaches", index, 0),
                    self.no(self.node("reaches", index, len(self.texts))),
                )
        return {
            "prefix": self.kconfig.config_prefix,
            "files": [
                os.path.join(os.environ["srctree"], name)
                for name in self.kconfig.kconfig_filenames
            ],
            "features": self.features,
            "formulas": list(self.nodes),
            "constraints": self.constraints,
            "texts": list(self.texts),
        }


def terms(expression: Item, operator: int) -> list[Item]:
    """The operands of a chain of `operator`, which may be long."""
    found, pending = [], [expression]
    while pending:
        item = pending.pop()
        if isinstance(item, tuple) and item[0] == operator:
            pending += [item[2], item[1]]
        else:
            found.append(item)
    return found


def spell(expression: Item) -> str:
    def name(item: Item) -> str:
        return "its choice" if isinstance(item, kc.Choice) else str(item.name)

    # A dependency that a menu and its entry both state comes twice.
    parts = dict.fromkeys(terms(expression, kc.AND))
    whole = functools.reduce(lambda a, b: (kc.AND, a, b), parts)
    return str(kc.expr_str(whole, name))


def describe(item: Item) -> str:
    name = "this choice" if isinstance(item, kc.Choice) else item.name
    prompts = [spell(node.prompt[1]) for node in item.nodes if node.prompt]
    if not prompts:
        return f"{name} has no prompt, so its defaults and selects decide"
    if "y" in prompts:
        return f"{name} is always offered"
    return f"{name} is offered only if {' || '.join(prompts)}"


def translate(path: str) -> dict[str, Any]:
    os.environ.setdefault("srctree", os.path.dirname(path))
    try:
        top = os.path.relpath(path, os.environ["srctree"] or ".")
        kconfig = Kconfig(top, warn=False)
        return Translation(kconfig).run()
    except RecursionError:
        return {"error": "expressions or dependencies are nested too deeply"}
    except (kc.KconfigError, OSError) as error:
        text = " ".join(str(error).split())
        if found := re.match(r"(.+?):(\d+): (?:error: )?(.*)", text):
            file = os.path.join(os.environ["srctree"], found[1])
            return {"path": file, "line": int(found[2]), "error": found[3]}
        return {"error": text}


if __name__ == "__main__":
    # A Kconfig file can print, with $(info).
    with contextlib.redirect_stdout(sys.stderr):
        result = translate(sys.argv[1])
    json.dump(result, sys.stdout)
