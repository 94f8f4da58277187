"""Random functions of loops, switches, jumps and exceptions.

They draw every choice from the functions of test/Property/Inputs/driver.h,
each of which may throw.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

from oracle.decisions import Decision, Term, random_expression

# A switch selects among the numbers below this.
SELECTORS = 6


@dataclass(eq=False)
class Statement:
    kind: str
    # Of a loop: "while" or "for". Of a Primitive or a Return, its operand:
    # "constant", "value", "call", "logical" or "conditional". Of a Throw, the
    # type.
    form: str = ""
    decision: Decision | None = None
    blocks: list["Block"] = field(default_factory=list)
    callee: "Function | None" = None
    label: "Label | None" = None
    target: "Label | None" = None
    counts: Counter[str] = field(default_factory=Counter)


@dataclass(eq=False)
class Block:
    role: str
    statements: list[Statement] = field(default_factory=list)
    is_implicit: bool = False
    has_braces: bool = True
    cases: list[int] = field(default_factory=list)
    catches: str = ""
    counts: Counter[str] = field(default_factory=Counter)


@dataclass(eq=False)
class Label:
    name: str
    is_used: bool = False


@dataclass(eq=False)
class Function:
    name: str
    body: Block


def blocks_in(block: Block) -> Iterator[Block]:
    yield block
    for statement in block.statements:
        for child in statement.blocks:
            yield from blocks_in(child)


@dataclass(frozen=True)
class Context:
    """What a statement may do where it stands."""

    depth: int
    jumps: tuple[str, ...]
    labels_ahead: tuple[Label, ...] = ()
    labels_behind: tuple[Label, ...] = ()

    def inside(self, *jumps: str) -> "Context":
        return replace(self, depth=self.depth - 1, jumps=self.jumps + jumps)


class Generator:
    def __init__(self, seed: int, has_exceptions: bool) -> None:
        self.random = Random(seed)
        self.has_exceptions = has_exceptions
        self.functions: list[Function] = []
        self.labels = 0
        self.has_gotos = False

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def program(self, size: int) -> list[Function]:
        jumps = ("return", "throw") if self.has_exceptions else ("return",)
        for number in range(size):
            # Most do without, as a goto exempts them from conservation.
            self.has_gotos = self.chance(0.3)
            body = self.block("body", Context(3, jumps), least=2, jump=0)
            body.statements.append(self.with_operand("return"))
            self.functions.append(Function(f"f{number}", body))
        return self.functions

    def decision(self, least: int = 1) -> Decision:
        size = max(least, self.random.choice([1, 1, 2, 3, 4]))
        return Decision(random_expression(self.random, size))

    def with_operand(self, kind: str) -> Statement:
        forms = ["constant", "value", "value", "logical", "conditional"]
        form = self.random.choice(forms + ["call"] * bool(self.functions))
        statement = Statement(kind, form)
        if form == "call":
            statement.callee = self.random.choice(self.functions[:3])
        elif form in ("logical", "conditional"):
            statement.decision = self.decision(2 if form == "logical" else 1)
        return statement

    def goto(self, labels: tuple[Label, ...]) -> Statement:
        label = self.random.choice(labels)
        label.is_used = True
        return Statement("goto", target=label)

    def jump(self, context: Context) -> Statement:
        if context.labels_ahead and self.chance(0.6):
            return self.goto(context.labels_ahead)
        # The jumps that are the innermost's own come last.
        kind = self.random.choice(context.jumps + context.jumps[-2:])
        if kind == "return":
            return self.with_operand(kind)
        return Statement(kind, self.random.choice("AB") * (kind == "throw"))

    def block(
        self, role: str, context: Context, least: int = 0, jump: float = 0.4
    ) -> Block:
        size = self.random.randint(least, 2 + least // 2)
        self.labels += 1
        label = Label(f"l{self.labels}")
        at = self.random.randrange(size) if size and self.has_gotos else None
        statements = []
        for index in range(size):
            here = context
            if at is not None and index < at:
                here = replace(here, labels_ahead=(*here.labels_ahead, label))
            elif at is not None:
                here = replace(here, labels_behind=(*here.labels_behind, label))
            statements.append(self.statement(here))
        if at is not None and label.is_used:
            statements[at].label = label
        if self.chance(jump):
            statements.append(self.jump(context))
        return Block(role, statements)

    def branch(self, role: str, context: Context) -> Block:
        """A block that may go without braces."""
        block = self.block(role, context)
        if len(block.statements) == 1 and not block.statements[0].blocks:
            block.has_braces = self.chance(0.3)
        return block

    def statement(self, context: Context) -> Statement:
        if context.labels_behind and self.chance(0.1):
            back = Block("then", [self.goto(context.labels_behind)])
            blocks = [back, Block("else", is_implicit=True)]
            return Statement("if", decision=Decision(Term()), blocks=blocks)
        if context.depth == 0 or self.chance(0.25):
            return self.with_operand("primitive")
        makers = [self.if_, self.if_, self.loop, self.loop, self.switch]
        makers += [self.try_] * self.has_exceptions
        return self.random.choice(makers)(context)

    def if_(self, context: Context) -> Statement:
        blocks = [self.branch("then", context.inside())]
        if self.chance(0.5):
            blocks.append(Block("else", is_implicit=True))
        elif self.chance(0.3):
            arm = self.if_(context.inside() if context.depth > 1 else context)
            blocks.append(Block("else", [arm], has_braces=False))
        else:
            blocks.append(self.branch("else", context.inside()))
        return Statement("if", decision=self.decision(), blocks=blocks)

    def loop(self, context: Context) -> Statement:
        form = self.random.choice(["while", "for", "do"])
        body = self.branch("body", context.inside("break", "continue"))
        kind = "do-loop" if form == "do" else "loop"
        return Statement(kind, form, self.decision(), [body])

    def switch(self, context: Context) -> Statement:
        values = self.random.sample(range(SELECTORS), SELECTORS)
        blocks = []
        for _ in range(self.random.randint(1, 3)):
            block = self.block("case", context.inside("break", "break"), 1, 0.6)
            count = self.random.randint(1, 2)
            block.cases = [values.pop() for _ in range(count)]
            blocks.append(block)
        if self.chance(0.5):
            blocks.append(Block("default", is_implicit=True))
        else:
            default = self.random.choice(blocks)
            default.role = "default"
            default.cases.pop()
        return Statement("switch", blocks=blocks)

    def try_(self, context: Context) -> Statement:
        blocks = [self.block("protected", context.inside("throw", "throw"), 1)]
        for caught in self.random.choice([["A"], ["..."], ["B", "..."]]):
            blocks.append(self.block("handler", context.inside()))
            blocks[-1].catches = caught
        return Statement("try", blocks=blocks)
