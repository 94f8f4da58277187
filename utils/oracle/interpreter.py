"""Runs the functions of programs.py, counts, and applies the metrics."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from oracle.decisions import Obligation
from oracle.programs import (
    SELECTORS,
    Block,
    Function,
    Label,
    Statement,
    blocks_in,
)

# "normal", "return", "break", "continue", or where a goto is bound.
Ending = str | Label

# The metrics that count the outcomes of a decision in an operand.
CONTROLS: dict[str, list[str]] = {
    "logical": [],
    "conditional": ["conditional", "decision"],
}


class Thrown(Exception):
    """An exception in C++, and a longjmp in C. Its argument is the type."""


def counted(counts: Counter[str], action: Callable[[], Ending]) -> Ending:
    counts["started"] += 1
    try:
        ending = action()
    except Thrown:
        counts["abrupt"] += 1
        raise
    counts["goto" if isinstance(ending, Label) else ending] += 1
    return ending


class Interpreter:
    """drive, draw and risk mirror test/Property/Inputs/driver.h."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def drive(self, functions: Sequence[Function], calls: int) -> None:
        for function in functions:
            for _ in range(self.draw(calls + 1)):
                try:
                    self.block(function.body)
                except Thrown:
                    pass

    def draw(self, bound: int) -> int:
        self.state = (self.state * 1103515245 + 12345) % 2**32
        return (self.state >> 16) % bound

    def risk(self) -> None:
        if (fate := self.draw(40)) < 2:
            raise Thrown("AB"[fate])

    def pick(self, bound: int) -> int:
        self.risk()
        return self.draw(bound)

    def decide(self, statement: Statement) -> bool:
        assert statement.decision
        return statement.decision.evaluate(lambda _: self.pick(2) == 1)

    def block(self, block: Block) -> Ending:
        def action() -> Ending:
            labels = [statement.label for statement in block.statements]
            index = 0
            while index < len(block.statements):
                ending = self.statement(block.statements[index])
                if ending == "normal":
                    index += 1
                elif isinstance(ending, Label) and ending in labels:
                    index = labels.index(ending)
                else:
                    return ending
            return "normal"

        return counted(block.counts, action)

    def statement(self, statement: Statement) -> Ending:
        action = {
            "if": self.if_,
            "loop": self.loop,
            "do-loop": self.loop,
            "switch": self.switch,
            "try": self.try_,
        }.get(statement.kind, self.simple)
        return counted(statement.counts, lambda: action(statement))

    def simple(self, statement: Statement) -> Ending:
        if statement.kind == "throw":
            raise Thrown(statement.form)
        if statement.callee:
            self.block(statement.callee.body)
        is_true = statement.decision and self.decide(statement)
        if statement.form == "value" or (
            statement.form == "conditional" and is_true
        ):
            self.pick(2)
        if statement.kind == "primitive":
            return "normal"
        return statement.target or statement.kind

    def if_(self, statement: Statement) -> Ending:
        return self.block(statement.blocks[0 if self.decide(statement) else 1])

    def loop(self, statement: Statement) -> Ending:
        runs = 0
        ending: Ending = "normal"
        while (statement.form == "do" and runs == 0) or self.decide(statement):
            runs += 1
            of_body = self.block(statement.blocks[0])
            if of_body not in ("normal", "continue"):
                ending = "normal" if of_body == "break" else of_body
                break
            if statement.form == "for":
                self.pick(2)
        statement.counts[("zero", "one", "many")[min(runs, 2)]] += 1
        return ending

    def switch(self, statement: Statement) -> Ending:
        value = self.pick(SELECTORS)
        blocks = statement.blocks
        first = next(
            (block for block in blocks if value in block.cases),
            next(block for block in blocks if block.role == "default"),
        )
        first.counts["dispatched"] += 1
        for block in blocks[blocks.index(first):]:
            if block is first or not block.is_implicit:
                if (ending := self.block(block)) != "normal":
                    return "normal" if ending == "break" else ending
        return "normal"

    def try_(self, statement: Statement) -> Ending:
        protected, *handlers = statement.blocks
        try:
            return self.block(protected)
        except Thrown as thrown:
            for handler in handlers:
                if handler.catches in (thrown.args[0], "..."):
                    return self.block(handler)
            raise


def of_block(block: Block) -> Iterator[Obligation]:
    has_run = block.counts["started"] > 0
    yield "block", has_run
    if block.role in ("case", "default"):
        for metric in ("branch", "decision"):
            yield metric, block.counts["dispatched"] > 0
    elif block.role == "handler":
        for metric in ("branch", "decision", "catch"):
            yield metric, has_run
    elif block.role == "else" and not block.statements:
        yield "empty-else", has_run


def of_statement(statement: Statement) -> Iterator[Obligation]:
    # No two statements share a line.
    for metric in ("statement", "line"):
        yield metric, statement.counts["started"] > 0
    for runs in loop_classes(statement):
        yield "loop", statement.counts[runs] > 0
    if statement.decision:
        controls = CONTROLS.get(statement.form, ["branch", "decision"])
        yield from statement.decision.obligations(controls)


def loop_classes(statement: Statement) -> list[str]:
    classes = {"loop": ["zero", "one", "many"], "do-loop": ["one", "many"]}
    return classes.get(statement.kind, [])


def obligations(function: Function) -> Iterator[Obligation]:
    yield "function", function.body.counts["started"] > 0
    for block in blocks_in(function.body):
        yield from of_block(block)
        for statement in block.statements:
            yield from of_statement(statement)
