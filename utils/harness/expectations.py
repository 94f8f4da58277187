"""Checks a report against the COUNTS, FUNCTION and TOTALS comments of a source.

docs/development.md describes the comments.
"""

import functools
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.report import Json, Recording, figure, functions
from harness.tools import Failure

COMMENT = re.compile(
    r"(?://|/\*)\s*(?P<kind>COUNTS|FUNCTION|TOTALS)(?:\[(?P<arguments>.*?)\])?:"
    r"(?P<text>.*?)(?:\*/|$)"
)


@dataclass(frozen=True)
class Expectation:
    source: Path
    line: int
    kind: str
    arguments: tuple[str, ...]
    text: str


def read(source: Path) -> Iterator[Expectation]:
    """A comment on a line of its own belongs to the code above it."""
    code_line = 0
    lines = source.read_text("latin-1").split("\n")
    for number, line in enumerate(lines, start=1):
        if not re.match(r"\s*(//|/\*.*\*/\s*$|$)", line):
            code_line = number
        if match := COMMENT.search(line):
            yield Expectation(
                source,
                number if match["kind"] == "TOTALS" else code_line,
                match["kind"],
                tuple(shlex.split(match["arguments"] or "")),
                match["text"].strip(),
            )


def describe(item: Json) -> str:
    counters = (f"{k}={v}" for k, v in item["counters"].items() if v)
    return " ".join([f"{item['kind']} ({item['role']})", *counters])


def holds(item: Json, word: str) -> bool:
    """Whether `started=3`, `negated` or `ruled-out=zero,one` fits `item`."""
    name, _, expected = word.partition("=")
    actual = item["counters"].get(name, item.get(name))
    if isinstance(actual, list):
        return set(actual) == set(expected.split(","))
    return str(actual).lower() == (expected or "true")


def check_items(text: str, items: list[Json]) -> Iterator[str]:
    if text == "none":
        if items:
            yield "expected no item"
        return
    remaining = iter(items)
    for clause in text.split(";"):
        name, *words = clause.split()
        named = (i for i in remaining if name in (i["kind"], i["role"]))
        item = next(named, None)
        if item is None:
            yield f"no item is left for '{clause.strip()}'"
        elif not all(holds(item, word) for word in words):
            yield f"expected '{clause.strip()}'"


def check_totals(text: str, scope: Json) -> Iterator[str]:
    for clause in text.split(","):
        metric, expected = clause.split()
        actual = "{}/{}".format(*figure(scope, metric))
        if actual != expected:
            yield f"{metric} is {actual}, not {expected}"


def check_one(expected: Expectation, report: Json, path: str) -> Iterator[str]:
    in_file = [f for file, f in functions(report) if file == path]
    if expected.kind == "TOTALS":
        yield from check_totals(expected.text, report)
    elif expected.kind == "FUNCTION":
        on_line = [f for f in in_file if f["line"] == expected.line]
        if on_line:
            yield from check_totals(expected.text, on_line[0])
        else:
            yield "no function is named on this line"
    else:
        items = [
            item
            for file, function in functions(report)
            for item in function["items"]
            if (item.get("path", file), item["line"]) == (path, expected.line)
        ]
        if faults := list(check_items(expected.text, items)):
            has = "".join(f"\n    {describe(item)}" for item in items[:20])
            yield f"{'; '.join(faults)}; the line has:{has or ' no item'}"


def check(expectations: Sequence[Expectation], recording: Recording) -> None:
    report = functools.cache(recording.report)
    faults = [
        f"{e.source}:{e.line}: {fault}"
        for e in expectations
        for fault in check_one(
            e, report(e.arguments), str(e.source.relative_to(recording.root))
        )
    ]
    if faults:
        raise Failure("\n".join([f"in {recording.folder}:", *faults]))
