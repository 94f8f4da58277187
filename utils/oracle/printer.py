"""Writes interpreted functions as a source, with their counts in comments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from oracle.decisions import figures, spell
from oracle.interpreter import loop_classes, obligations
from oracle.programs import SELECTORS, Block, Function, Statement

METRICS = [
    "function", "line", "statement", "block", "branch", "decision", "condition",
    "term", "mcdc", "loop", "catch", "empty-else", "conditional",
]
ENDINGS = ["normal", "return", "break", "continue", "goto", "abrupt"]


@dataclass
class Line:
    text: str
    clauses: list[str] = field(default_factory=list)


def clause(item: Block | Statement) -> str:
    if isinstance(item, Statement):
        name, own = item.kind, loop_classes(item)
    else:
        name, own = item.role, ["dispatched"] * ("dispatched" in item.counts)
    counters = ["started", *ENDINGS, *own]
    return " ".join([name, *(f"{c}={item.counts[c]}" for c in counters)])


def indented(lines: Sequence[Line]) -> list[Line]:
    return [Line("  " + line.text, line.clauses) for line in lines]


def contents(block: Block) -> list[Line]:
    return indented([line for s in block.statements for line in statement(s)])


def headed(head: Line, block: Block) -> list[Line]:
    """`head`, and after it the block."""
    lines = contents(block)
    if not block.has_braces:
        lines[0].clauses.insert(0, clause(block))
        return [head, *lines]
    opening = Line(head.text + " {", [*head.clauses, clause(block)])
    return [opening, *lines, Line("}")]


def switch(head: Line, blocks: Sequence[Block]) -> Iterator[Line]:
    yield head
    for block in blocks:
        if not block.is_implicit:
            labels = [f"case {value}:" for value in block.cases]
            labels += ["default:"] * (block.role == "default")
            yield Line(" ".join(labels), [clause(block)])
            yield from contents(block)
    yield Line("}")


def unlabelled(item: Statement) -> list[Line]:
    test, of_test = "", []
    if item.decision:
        test = spell(item.decision.root, defaultdict(lambda: "flip()"))
        of_test = item.decision.counts()
    own = [clause(item)]
    written = [block for block in item.blocks if not block.is_implicit]

    if item.kind == "do-loop":
        ending = Line(f"while ({test});", of_test)
        return [*headed(Line("do", own), written[0]), ending]
    if item.kind == "switch":
        head = Line(f"switch (pick({SELECTORS})) {{", own)
        return list(switch(head, written))
    if item.blocks:
        first = {
            "if": f"if ({test})",
            "while": f"while ({test})",
            "for": f"for (; {test}; flip())",
            "try": "try",
        }[item.form or item.kind]
        lines = headed(Line(first, own + of_test), written[0])
        for block in written[1:]:
            rest = f"catch ({block.catches})" if block.catches else "else"
            lines += headed(Line(rest), block)
        return lines

    operand = {
        "value": "flip()",
        "call": f"{item.callee and item.callee.name}()",
        "logical": test,
        "conditional": f"({test}) ? flip() : 0",
    }.get(item.form, "0")
    text = {
        "primitive": f"sink = {operand}",
        "return": f"return {operand}",
        "throw": f"throw {item.form}()",
        "goto": f"goto {item.target and item.target.name}",
    }.get(item.kind, item.kind)
    return [Line(text + ";", own + of_test)]


def statement(item: Statement) -> list[Line]:
    lines = unlabelled(item)
    lines[0].clauses += [clause(b) for b in item.blocks if b.is_implicit]
    if item.label:
        lines[0].text = f"{item.label.name}: {lines[0].text}"
    return lines


def source(functions: Sequence[Function]) -> str:
    text = ['#include "driver.h"']
    for function in functions:
        totals = figures(list(obligations(function)), METRICS)
        head = Line(f"static int {function.name}(void)")
        lines = [
            f"{line.text} // COUNTS: {'; '.join(line.clauses)}"
            if line.clauses
            else line.text
            for line in headed(head, function.body)
        ]
        text += ["", lines[0], f"  // FUNCTION: {totals}", *lines[1:]]
    names = ", ".join(function.name for function in functions)
    everything = [each for f in functions for each in obligations(f)]
    text += ["", f"const Function functions[] = {{{names}, 0}};"]
    text += [f"// TOTALS: {figures(everything, METRICS)}"]
    return "\n".join(text) + "\n"
