"""Random families to generate tests for, with few enough inputs to try all.

A family is the function `entry` and what it calls. Each function has the
locals `x` and `y`, which stay small, and builds up its result in `r`.
"""

import itertools
import textwrap
from collections.abc import Callable
from random import Random

from oracle.product_lines import Feature, ProductLine, Style

ENTRY = "entry"
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]


def lay_out(text: str) -> str:
    """Indents by braces, and leaves the directives at the margin."""
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        margin = 0 if line[0] == "#" else depth - (line[0] == "}")
        lines.append("  " * margin + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


class FamilySubject:
    """`files` has the texts by name. `call` is as harness.products takes it."""

    def __init__(self, random: Random, is_cxx: bool) -> None:
        self.random, self.line = random, ProductLine(random)
        self.main = "family.cpp" if is_cxx else "family.c"
        self.files: dict[str, str] = {}
        # The names of the constructs that it holds.
        self.kinds: set[str] = set()
        self.numbers = itertools.count()
        self.prelude = ["int last;"]
        self.prelude += [f"int {f.name};" for f in self.styled(Style.VARIABLE)]
        self.derived: list[str] = []

        chosen = random.sample(AT_FILE_SCOPE, random.randint(0, 3))
        chosen += random.sample(IN_CXX, 2) if is_cxx else []
        chosen += random.sample(FLAWS, 1) if random.random() < 0.25 else []
        body = [self.make(kind, 1) for kind in chosen]
        body += [self.statement(2) for _ in range(random.randint(1, 3))]
        body += map(self.introduce, self.line.features)
        random.shuffle(body)
        self.write_entry("\n".join(body))

    def write_entry(self, body: str) -> None:
        parameter = argument = ""
        if self.random.random() < 0.2:
            self.kinds.add("entry_signature")
            guard = self.guard()
            parameter = f"\n#if {guard}\n, int c\n#endif\n"
            argument = f"\n#if {guard}\n, 0..1\n#endif\n"
            body = f"#if {guard}\nif (c & 1)\nr += 7;\n#endif\n{body}"
        self.call = f"{ENTRY}(0..31, 0..7{argument})"
        entry = f"""
            int {ENTRY}(int a, unsigned char b{parameter}) {{
            int x = a & 31, y = b & 7, r = 0;
            {body}
            return r;
            }}"""
        self.files[self.main] = "\n".join(map(lay_out, [*self.prelude, entry]))

    def styled(self, *styles: Style) -> list[Feature]:
        return [f for f in self.line.features if f.style in styles]

    def name(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def small(self) -> int:
        return self.random.randint(1, 9)

    def asks(self, feature: Feature) -> str:
        if feature.style is Style.DEFINED:
            return f"defined({feature.name})"
        if feature.style is not Style.NUMBER:
            return feature.name
        value = self.random.choice(feature.values)
        return f"{feature.name} {self.random.choice(RELATIONS)} {value}"

    def guard(self) -> str:
        """A condition for a directive."""
        known = [f for f in self.line.features if f.style is not Style.VARIABLE]

        def literal() -> str:
            atoms = [*map(self.asks, known), *self.derived]
            atom = self.random.choice(atoms)
            return self.random.choice([atom, atom, f"!({atom})"])

        both = f"{literal()} {self.random.choice(['&&', '||'])} {literal()}"
        return self.random.choice([literal(), literal(), both])

    def comparison(self) -> str:
        value, most = self.random.choice(
            [("x", 32), ("x", 32), ("y", 8), ("r", 12), ("x + y", 40)]
        )
        relation = self.random.choice(RELATIONS)
        return f"{value} {relation} {self.random.randint(0, most)}"

    def term(self) -> str:
        known = self.styled(Style.CONSTANT, Style.VARIABLE, Style.NUMBER)
        if not known or self.random.random() < 0.75:
            return self.comparison()
        feature = self.random.choice(known)
        if feature.style is Style.NUMBER:
            return f"y {self.random.choice(RELATIONS)} {feature.name} + 2"
        return self.random.choice(["", "!"]) + feature.name

    def decision(self) -> str:
        a, b, c = self.term(), self.term(), self.term()
        forms = [a, f"{a} && {b}", f"{a} || {b}", f"({a} || {b}) && {c}"]
        return self.random.choices(forms, [6, 2, 2, 1])[0]

    def introduce(self, feature: Feature) -> str:
        """Makes sure that the code asks for `feature` in its own style."""
        self.kinds.add(f"{feature.style.name.lower()}_feature")
        body = self.statement(self.random.choice([0, 0, 1]))
        if feature.style is Style.DEFINED:
            directive = self.random.choice(["ifdef", "ifndef"])
            return f"#{directive} {feature.name}\n{body}\n#endif"
        if feature.style in (Style.TRUTH, Style.NUMBER):
            return f"#if {self.asks(feature)}\n{body}\n#endif"
        return f"if ({feature.name}) {{\n{body}\n}}"

    def make(self, kind: "Kind", depth: int) -> str:
        self.kinds.add(kind.__name__)
        return kind(self, depth)

    def statement(self, depth: int) -> str:
        if depth:
            return self.make(self.random.choice(IN_FUNCTIONS), depth - 1)
        k = self.small()
        return self.random.choice(
            [f"r += {k};", f"r += {k};", f"r -= {k};", "r += y;", "last = r;"]
            + [f"x = (x + {k}) & 31;", f"x &= {k * 3};", f"y = {k % 8};"]
        )

    def function(self, head: str, depth: int = 1) -> str:
        return f"{head} {{\nint r = 0;\n{self.statement(depth)}\nreturn r;\n}}"

    def either(self, first: str, second: str) -> str:
        return f"#if {self.guard()}\n{first}\n#else\n{second}\n#endif"

    def branch(self, condition: str) -> str:
        return f"if ({condition}) {{\n{self.statement(0)}\n}}"


# Gives statements, and may add to the prelude what they need.
Kind = Callable[[FamilySubject, int], str]


def plain_if(s: FamilySubject, depth: int) -> str:
    text = f"if ({s.decision()}) {{\n{s.statement(depth)}\n}}"
    return text + s.random.choice(["", f" else {{\n{s.statement(0)}\n}}"])


def early_return(s: FamilySubject, depth: int) -> str:
    text = f"if ({s.decision()})\nreturn r - {s.small()};"
    return f"#if {s.guard()}\n{text}\n#endif"


def group(s: FamilySubject, depth: int) -> str:
    return f"#if {s.guard()}\n{s.statement(depth)}\n{s.statement(0)}\n#endif"


def elif_chain(s: FamilySubject, depth: int) -> str:
    heads = [f"#if {s.guard()}", f"#elif {s.guard()}"]
    heads += s.random.choice([[], ["#else"], [f"#elif {s.guard()}", "#else"]])
    arms = (f"{h}\n{s.statement(s.random.randint(0, depth))}" for h in heads)
    return "\n".join([*arms, "#endif"])


def case_labels(s: FamilySubject, depth: int) -> str:
    a, b, c = s.random.sample(range(9), 3)
    end = s.random.choice(["break;", "break;", ""])
    default = s.random.choice(["", f"default:\n{s.statement(0)}"])
    return f"""
        switch (y) {{
        #if {s.guard()}
        case {a}:
        {s.statement(depth)}
        {end}
        #endif
        #if {s.guard()}
        case {b}:
        #endif
        case {c}:
        {s.statement(0)}
        break;
        {default}
        }}"""


def else_chain(s: FamilySubject, depth: int) -> str:
    first, second = s.branch(s.decision()), s.branch(s.decision())
    last = f"{{\n{s.statement(depth)}\n}}"
    return s.random.choice(
        [
            f"#if {s.guard()}\n{first} else\n#endif\n{second}",
            f"#if {s.guard()}\n{first} else\n#endif\n{last}",
            f"{first}\n#if {s.guard()}\nelse {second}\n#endif\nelse {last}",
        ]
    )


def split_braces(s: FamilySubject, depth: int) -> str:
    guard = f"#if {s.guard()}"
    opening = f"{guard}\nif ({s.decision()}) {{\n#endif"
    return f"{opening}\n{s.statement(depth)}\n{guard}\n}}\n#endif"


def unbraced_body(s: FamilySubject, depth: int) -> str:
    """Without the arm, the statement after it is the body."""
    arm = f"#if {s.guard()}\n{s.statement(0)}\n#endif"
    return f"if ({s.decision()})\n{arm}\n{s.statement(0)}"


def declaration(s: FamilySubject, depth: int) -> str:
    t, guard = s.name("t"), f"#if {s.guard()}"
    use = s.branch(f"{t} > {3 * s.small()}")
    typed = s.either(f"int {t} = x - 9;", f"unsigned {t} = x - 9;")
    optional = f"{guard}\nint {t} = x + r;\n#endif"
    shadow = f"{guard}\nint y = {s.small()};\n#endif"
    text = s.random.choice(
        [
            f"{typed}\n{use}",
            f"{optional}\n{s.statement(depth)}\n{guard}\n{use}\n#endif",
            f"{shadow}\n{s.branch(f'y > {s.small()}')}",
        ]
    )
    return f"{{\n{text}\n}}"


def partial_expression(s: FamilySubject, depth: int) -> str:
    guard, operator = f"#if {s.guard()}", s.random.choice(["&&", "||"])
    return s.random.choice(
        [
            s.branch(f"{s.term()}\n{guard}\n{operator} {s.term()}\n#endif\n"),
            s.branch(f"\n{guard}\n{s.term()} {operator}\n#endif\n{s.term()}"),
            s.branch(f"x >\n{s.either(str(s.small()), '31')}\n"),
            f"r = r\n{guard}\n+ {s.small()}\n#endif\n- y;",
        ]
    )


def loop(s: FamilySubject, depth: int) -> str:
    i, jump = s.name("i"), s.random.choice(["break", "continue"])
    return f"""
        for (int {i} = 0; {i} < 3 && {i} < y; ++{i}) {{
        #if {s.guard()}
        if ({s.comparison()})
        {jump};
        #endif
        {s.statement(depth)}
        }}"""


def label(s: FamilySubject, depth: int) -> str:
    guard, name = f"#if {s.guard()}", s.name("skip")
    jump = f"{guard}\nif ({s.decision()})\ngoto {name};\n#endif"
    target = f"{guard}\n{name}:\n#endif\n{s.statement(0)}"
    return f"{jump}\n{s.statement(depth)}\n{target}"


def two_definitions(s: FamilySubject, depth: int) -> str:
    f = s.name("choose")
    head = f"static int {f}(int x, int y)"
    s.prelude.append(s.either(s.function(head), s.function(head, 0)))
    return f"r += {f}(x, y);"


def optional_definition(s: FamilySubject, depth: int) -> str:
    f, guard = s.name("extra"), f"#if {s.guard()}"
    definition = s.function(f"static int {f}(int x, int y)")
    s.prelude.append(f"{guard}\n{definition}\n#endif")
    return f"{guard}\nr += {f}(x & {3 * s.small()}, y);\n#endif"


def type_name(s: FamilySubject, depth: int) -> str:
    word, f = s.name("word"), s.name("scale")
    types = s.random.sample(["unsigned char", "signed char", "int"], 2)
    s.prelude.append(s.either(*(f"typedef {t} {word};" for t in types)))
    # No directive is near the code that the type changes.
    s.prelude.append(
        f"static int {f}({word} w) {{\nif (w > {s.random.choice([130, 260])})\n"
        "return 2;\nreturn w < 0 ? 1 : 0;\n}"
    )
    return f"r += {f}(({word})(x * 10));"


def field(s: FamilySubject, depth: int) -> str:
    tag, guard = s.name("pair"), f"#if {s.guard()}"
    s.prelude.append(
        f"struct {tag} {{\n{guard}\nint first;\n#endif\nint second, third;\n}};"
    )
    return f"""
        {{
        struct {tag} p = {{x, y}};
        {s.branch(f"p.second > {s.small() + 3}")}
        {guard}
        r += p.first;
        #endif
        r += (int)sizeof p;
        }}"""


def value_macro(s: FamilySubject, depth: int) -> str:
    limit = s.name("LIMIT")
    values = s.random.sample([0, 5, 20, 31, 40], 2)
    s.prelude.append(s.either(*(f"#define {limit} {v}" for v in values)))
    return s.branch(f"x > {limit}")


def code_macro(s: FamilySubject, depth: int) -> str:
    clip, k = s.name("CLIP"), s.small()
    bodies = ["(v)", f"((v) > {k} ? {k} : (v))", f"((v) > 2 && (v) != {k})"]
    chosen = s.random.sample(bodies, 2)
    s.prelude.append(s.either(*(f"#define {clip}(v) {b}" for b in chosen)))
    return f"x = {clip}(x);"


def derived_macro(s: FamilySubject, depth: int) -> str:
    name = s.name("DERIVED")
    s.prelude.append(f"#if {s.guard()}\n#define {name}\n#endif")
    s.derived.append(f"defined({name})")
    return f"#ifdef {name}\n{s.statement(depth)}\n#endif"


def signature(s: FamilySubject, depth: int) -> str:
    f, guard = s.name("mix"), f"#if {s.guard()}"
    s.prelude.append(
        f"""
        static int {f}(int x
        {guard}
        , int y
        #endif
        ) {{
        {guard}
        x += y;
        #endif
        return x > {s.random.choice([9, 31, 35])} ? 3 : 1;
        }}"""
    )
    return f"r += {f}(x\n{guard}\n, y\n#endif\n);"


def include(s: FamilySubject, depth: int) -> str:
    f, headers = s.name("port"), [f"{s.name('port')}.h" for _ in range(2)]
    for header in headers:
        s.files[header] = textwrap.dedent(
            f"""\
            enum {{ {f}_limit = {4 * s.small()} }};
            static inline int {f}(int x) {{ return x + {s.small()}; }}
            """
        )
    s.prelude.append(s.either(*(f'#include "{h}"' for h in headers)))
    return s.branch(f"{f}(x) > {f}_limit")


def enumerator(s: FamilySubject, depth: int) -> str:
    e = s.name("kind")
    middle = f"#if {s.guard()}\n{e}_middle,\n#endif"
    s.prelude.append(f"enum {{\n{e}_first = 6,\n{middle}\n{e}_last\n}};")
    return s.branch(f"y == {e}_last")


def initialiser(s: FamilySubject, depth: int) -> str:
    table, some = s.name("table"), f"#if {s.guard()}\n30,\n#endif"
    s.prelude.append(f"static const int {table}[] = {{\n1,\n{some}\n2, 3\n}};")
    return s.branch(f"{table}[y % 3] > {s.small()}")


def override(s: FamilySubject, depth: int) -> str:
    base, derived = s.name("Base"), s.name("Derived")
    s.prelude.append(
        f"""
        struct {base} {{
        {s.function("virtual int get(int x, int y)")}
        }};
        struct {derived} : {base} {{
        #if {s.guard()}
        {s.function("int get(int x, int y) override")}
        #endif
        }};"""
    )
    return f"{{\n{derived} d;\n{base} &o = d;\nr += o.get(x, y);\n}}"


def overload(s: FamilySubject, depth: int) -> str:
    f = s.name("pick")
    s.prelude.append(s.function(f"static int {f}(long x, int y)"))
    better = s.function(f"static int {f}(int x, int y)", 0)
    s.prelude.append(f"#if {s.guard()}\n{better}\n#endif")
    return f"r += {f}(x, y);"


def template(s: FamilySubject, depth: int) -> str:
    f = s.name("generic")
    s.prelude.append(s.function(f"template <class T> int {f}(T x, int y)"))
    special = s.function(f"template <> int {f}<int>(int x, int y)", 0)
    s.prelude.append(f"#if {s.guard()}\n{special}\n#endif")
    return f"r += {f}(x, y);"


def exception(s: FamilySubject, depth: int) -> str:
    return f"""
        try {{
        #if {s.guard()}
        if ({s.decision()})
        throw y;
        #endif
        {s.statement(0)}
        }} catch (int thrown) {{
        r += thrown;
        }}"""


def destructor(s: FamilySubject, depth: int) -> str:
    """The arm's own declaration acts at the end of the block around it."""
    tag = s.name("Bump")
    s.prelude.append(f"struct {tag} {{\nint &n;\n~{tag}() {{ n += 9; }}\n}};")
    arm = f"#if {s.guard()}\n{tag} bump{{r}};\n#endif"
    return f"{{\n{arm}\n{s.branch(f'r > {s.small()}')}\n}}"


def build_error(s: FamilySubject, depth: int) -> str:
    name = s.name("bonus")
    # Without it, no product might build.
    first = s.line.features[0].name
    declared = f"#if !defined({first}) || ({s.guard()})"
    s.prelude.append(f"{declared}\nenum {{ {name} = 2 }};\n#endif")
    return f"#if {s.guard()}\nr += {name};\n#endif"


def division_fault(s: FamilySubject, depth: int) -> str:
    d = s.name("divisor")
    lowered = f"#if {s.guard()}\n{d} -= 1;\n#endif"
    divided = f"#if {s.guard()}\nr += 12 / {d};\n#endif"
    return f"{{\nint {d} = y + 1;\n{lowered}\n{divided}\n}}"


def bounds_fault(s: FamilySubject, depth: int) -> str:
    slots, size = s.name("slots"), s.name("SLOTS")
    s.prelude.append(s.either(f"#define {size} 7", f"#define {size} 8"))
    s.prelude.append(f"static const int {slots}[{size}] = {{4, 2}};")
    return f"r += {slots}[y & 7];"


IN_FUNCTIONS: list[Kind] = [
    *[plain_if, group] * 3,
    *[early_return, elif_chain] * 2,
    case_labels,
    else_chain,
    split_braces,
    unbraced_body,
    declaration,
    partial_expression,
    loop,
    label,
]
AT_FILE_SCOPE: list[Kind] = [
    two_definitions,
    optional_definition,
    type_name,
    field,
    value_macro,
    code_macro,
    derived_macro,
    signature,
    include,
    enumerator,
    initialiser,
]
IN_CXX: list[Kind] = [override, overload, template, exception, destructor]
FLAWS: list[Kind] = [build_error, division_fault, bounds_fault]
