"""Pairs gbt's functions and terms with llvm-cov's functions and branches.

Both are keyed by where they start, behind any `!` and `(`. The two tools place
the code of a macro differently, so all that one use of a macro holds shares
the key of that use, and is paired by its counts.
"""

import bisect
import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.report import Json, Recording, functions

AGREES = "agree"
UNEXPLAINED = "UNEXPLAINED"

# The fields of a region or branch in llvm-cov's export.
LINE, COLUMN, END_LINE, END_COLUMN = range(4)
REGION_FILE, EXPANDED_FILE, REGION_KIND = range(5, 8)
TRUE_COUNT, FALSE_COUNT, BRANCH_FILE = range(4, 7)
EXPANSION = 1

# A path, and an offset into that file.
Key = tuple[str, int]


@dataclass
class Thing:
    """A function with its calls, or a condition with its two outcomes."""

    counts: tuple[int, ...]
    # If the other tool lacks it, why.
    excuse: str = UNEXPLAINED

    @property
    def outcomes(self) -> tuple[bool, ...]:
        return tuple(count > 0 for count in self.counts)


@dataclass(frozen=True)
class Finding:
    subject: str
    kind: str
    place: str
    ours: Thing | None
    theirs: Thing | None

    def __str__(self) -> str:
        ours, theirs = (t and t.counts for t in (self.ours, self.theirs))
        return (
            f"{self.place}: {self.subject}: {self.kind}: "
            f"gbt {ours}, llvm-cov {theirs}"
        )


class Text:
    """A source file, and the uses of macros in it."""

    TOKEN = re.compile(
        r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[()]""", re.S
    )

    def __init__(self, path: Path) -> None:
        self.text = path.read_bytes().decode("latin-1")
        self.lines = [0, *(m.end() for m in re.finditer("\n", self.text))]
        self.macro_at: dict[int, int] = {}

    def offset(self, line: int, column: int) -> int:
        return self.lines[line - 1] + column - 1

    def position(self, offset: int) -> str:
        line = bisect.bisect(self.lines, offset)
        return f"{line}:{offset - self.lines[line - 1] + 1}"

    def skip(self, pattern: str, offset: int) -> int:
        match = re.compile(pattern).match(self.text, offset)
        return match.end() if match else offset

    def add_macro(self, start: int) -> None:
        end = self.skip(r"\w+", start)
        if self.skip(r"\s*\(", end) > end:
            depth = 0
            for token in self.TOKEN.finditer(self.text, end):
                depth += {"(": 1, ")": -1}.get(token[0], 0)
                if depth == 0:
                    end = token.end()
                    break
        self.macro_at.update(dict.fromkeys(range(start, end), start))

    def key(self, line: int, column: int) -> int:
        offset = self.skip(r"[\s!(]*", self.offset(line, column))
        return self.macro_at.get(offset, offset)


Texts = Callable[[str], Text]
Things = dict[Key, list[Thing]]


def expansions(record: Json) -> dict[int, list[int]]:
    """By each expanded file of a function, the region that expands to it."""
    return {
        region[EXPANDED_FILE]: region
        for region in record["regions"]
        if region[REGION_KIND] == EXPANSION
    }


def is_of_switch(text: Text, branch: list[int]) -> bool:
    start = text.offset(branch[LINE], branch[COLUMN])
    is_label = text.skip(r"(case|default)\b", start) > start
    before = text.text[max(0, start - 20):start]
    return is_label or bool(re.search(r"\bswitch\s*\(\s*$", before))


def of_llvm_cov(
    records: Sequence[Json], root: Path, texts: Texts
) -> tuple[Things, Things]:
    """Adds up the copies of a function, as gbt does."""
    calls: dict[Key, int] = defaultdict(int)
    sums: dict[tuple[Key, str], list[int]] = defaultdict(lambda: [0, 0])
    for record in records:
        files = [Path(file).resolve() for file in record["filenames"]]
        if not files[0].is_relative_to(root):
            continue
        paths = [str(f).removeprefix(f"{root}/") for f in files]
        expanded_by = expansions(record)
        for region in expanded_by.values():
            if region[REGION_FILE] == 0:
                text = texts(paths[0])
                text.add_macro(text.offset(region[LINE], region[COLUMN]))

        def key(region: list[int], file: int = 0) -> Key:
            return paths[file], texts(paths[file]).key(*region[:2])

        calls[key(record["regions"][0])] += record["count"]
        for branch in record["branches"]:
            region, file = branch, branch[BRANCH_FILE]
            if is_of_switch(texts(paths[file]), branch):
                continue
            way = [region[:4]]
            while file in expanded_by:
                region = expanded_by[file]
                file = region[REGION_FILE]
                way.append(region[:4])
            total = sums[key(region, file), str(way)]
            total[0] += branch[TRUE_COUNT]
            total[1] += branch[FALSE_COUNT]

    conditions = defaultdict(list)
    for (place, _), total in sums.items():
        conditions[place].append(Thing(tuple(total)))
    return {k: [Thing((count,))] for k, count in calls.items()}, conditions


def of_gbt(report: Json, texts: Texts) -> tuple[Things, Things]:
    bodies, terms = defaultdict(list), defaultdict(list)
    for path, function in functions(report):

        def key(item: Json) -> Key:
            file = item.get("path", path)
            return file, texts(file).key(item["line"], item["column"])

        items = function["items"]
        body = next(item for item in items if item["role"] == "body")
        bodies[key(body)].append(Thing((body["counters"]["started"],)))
        constants = {
            each["item"]
            for each in function["obligations"]
            if each["metric"] == "condition" and each["status"] == "constant"
        }
        for index, item in enumerate(items):
            if item["kind"] == "term":
                counts = item["counters"]["true"], item["counters"]["false"]
                term = Thing(counts[::-1] if item["negated"] else counts)
                if index in constants:
                    term = Thing((0, 0), "constant")
                terms[key(item)].append(term)
    return bodies, terms


def pair(
    ours: list[Thing], theirs: list[Thing]
) -> Iterator[tuple[Thing | None, Thing | None]]:
    """First those with equal counts, then those with equal outcomes."""
    for quality in ("counts", "outcomes"):
        for one in list(ours):
            for other in theirs:
                if getattr(one, quality) == getattr(other, quality):
                    ours.remove(one)
                    theirs.remove(other)
                    yield one, other
                    break
    yield from itertools.zip_longest(ours, theirs)


def judge(ours: Thing | None, theirs: Thing | None) -> str:
    if ours and theirs:
        return AGREES if ours.outcomes == theirs.outcomes else UNEXPLAINED
    return next(thing.excuse for thing in (ours, theirs) if thing)


def compare(
    recording: Recording, records: Sequence[Json], peer: Path
) -> Iterator[Finding]:
    """`records` are llvm-cov's, of a copy of the project in `peer`."""
    texts = functools.cache(lambda path: Text(recording.root / path))
    of_theirs = of_llvm_cov(records, peer, texts)
    of_ours = of_gbt(recording.report(), texts)
    for subject, ours, theirs in zip(
        ("function", "condition"), of_ours, of_theirs
    ):
        for path, offset in sorted({*ours, *theirs}):
            place = f"{path}:{texts(path).position(offset)}"
            for both in pair(
                ours.get((path, offset), []), theirs.get((path, offset), [])
            ):
                yield Finding(subject, judge(*both), place, *both)
