"""Pairs gbt's functions and terms with llvm-cov's functions and branches.

Both are keyed by where they start, behind any `!` and `(`. The two tools place
the code of a macro differently, so all that one use of a macro holds shares
the key of that use, and is paired by its counts.
"""

import bisect
import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.report import Json, Recording, functions

# docs/validation.md explains each of these.
AGREES = "agree"
CONSTANT = "constant"
UNUSED = "unused inline or template"
SYSTEM = "system macro"
SUBTRACTED = "returns twice or never"
UNSTEADY = "addresses or random seed"
UNEXPLAINED = "UNEXPLAINED"

# The fields of a region or branch in llvm-cov's export.
LINE, COLUMN, END_LINE, END_COLUMN = range(4)
REGION_FILE, EXPANDED_FILE, REGION_KIND = range(5, 8)
TRUE_COUNT, FALSE_COUNT, BRANCH_FILE = range(4, 7)
EXPANSION = 1

# A path, and an offset into that file.
Key = tuple[str, int]


@dataclass(eq=False)
class Thing:
    """A function with its calls, or a condition with its two outcomes."""

    counts: tuple[int, ...]
    # If the other tool lacks it, why.
    excuse: str = UNEXPLAINED
    # A condition that did not yield one value each time that it started.
    is_unbalanced: bool = False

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


def is_of_system_macro(region: list[int]) -> bool:
    """llvm-cov shrinks such code to the point where the macro is used."""
    return region[:END_LINE] == region[END_LINE:END_COLUMN + 1]


def body_of(record: Json) -> list[int]:
    """The outermost region but for a constructor's initialisers."""
    own = (region for region in record["regions"] if not region[REGION_FILE])
    return max(own, key=lambda r: (r[END_LINE], r[END_COLUMN]))


class Theirs:
    """llvm-cov's view. The copies of a function add up, as they do in gbt."""

    def __init__(self, records: Sequence[Json], root: Path, texts: Texts):
        self.texts = texts
        self.bodies: dict[Key, int] = defaultdict(int)
        # The functions that have more than a placeholder.
        self.detailed: set[Key] = set()
        self.branches: dict[tuple[Key, str, int], Thing] = {}
        for record in records:
            files = [Path(file).resolve() for file in record["filenames"]]
            if files[0].is_relative_to(root):
                paths = [str(file).removeprefix(f"{root}/") for file in files]
                self.add(record, paths)

    def add(self, record: Json, paths: list[str]) -> None:
        text = self.texts(paths[0])
        for region in record["regions"]:
            if region[REGION_FILE] == 0 and (
                region[REGION_KIND] == EXPANSION or is_of_system_macro(region)
            ):
                text.add_macro(text.offset(region[LINE], region[COLUMN]))

        body = paths[0], text.key(*body_of(record)[:END_LINE])
        self.bodies[body] += record["count"]
        if record["count"] or len(record["regions"]) > 1:
            self.detailed.add(body)

        expanded_by = expansions(record)
        # The branches within one argument of a macro share their region.
        seen: Counter[str] = Counter()
        for branch in record["branches"]:
            way = [(branch[BRANCH_FILE], branch)]
            while region := expanded_by.get(way[-1][0]):
                way.append((region[REGION_FILE], region))
            if any(is_of_switch(self.texts(paths[f]), r) for f, r in way):
                continue
            file, use = way[-1]
            key = paths[file], self.texts(paths[file]).key(*use[:END_LINE])
            name = str([region[:END_COLUMN + 1] for _, region in way])
            seen[name] += 1
            excuse = SYSTEM if is_of_system_macro(branch) else UNEXPLAINED
            total = self.branches.setdefault(
                (key, name, seen[name]), Thing((0, 0), excuse)
            )
            total.counts = (
                total.counts[0] + branch[TRUE_COUNT],
                total.counts[1] + branch[FALSE_COUNT],
            )

    def things(self) -> tuple[Things, Things]:
        conditions = defaultdict(list)
        for (key, _, _), branch in self.branches.items():
            conditions[key].append(branch)
        return {k: [Thing((n,))] for k, n in self.bodies.items()}, conditions


def term_of(function: Json, index: int, excuse: str) -> Thing:
    item = function["items"][index]
    counts = item["counters"]["true"], item["counters"]["false"]
    return Thing(
        counts[::-1] if item["negated"] else counts,
        excuse,
        sum(counts) != item["counters"]["started"],
    )


def of_gbt(report: Json, theirs: Theirs) -> tuple[Things, Things]:
    bodies, terms = defaultdict(list), defaultdict(list)
    for path, function in functions(report):

        def key(item: Json) -> Key:
            file = item.get("path", path)
            return file, theirs.texts(file).key(item["line"], item["column"])

        body = next(i for i in function["items"] if i["role"] == "body")
        calls = body["counters"]["started"]
        excuse = UNEXPLAINED
        if not calls and key(body) not in theirs.detailed:
            if function["use"] == "none" or key(body) in theirs.bodies:
                excuse = UNUSED
        bodies[key(body)].append(Thing((calls,), excuse))

        constants = {
            each["item"]
            for each in function["obligations"]
            if each["metric"] == "condition" and each["status"] == "constant"
        }
        for index, item in enumerate(function["items"]):
            if index in constants:
                terms[key(item)].append(Thing((0, 0), CONSTANT))
            elif item["kind"] == "term":
                terms[key(item)].append(term_of(function, index, excuse))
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


def judge(ours: Thing | None, theirs: Thing | None, is_steady: bool) -> str:
    if not ours or not theirs:
        return next(thing.excuse for thing in (ours, theirs) if thing)
    if ours.outcomes == theirs.outcomes:
        return CONSTANT if ours.excuse == CONSTANT else AGREES
    if ours.is_unbalanced:
        return SUBTRACTED
    return UNEXPLAINED if is_steady else UNSTEADY


def compare(
    recording: Recording,
    records: Sequence[Json],
    peer: Path,
    unsteady: Sequence[str],
) -> Iterator[Finding]:
    """`records` are llvm-cov's, of a copy of the project in `peer`."""
    texts = functools.cache(lambda path: Text(recording.root / path))
    llvm_cov = Theirs(records, peer, texts)
    for subject, ours, theirs in zip(
        ("function", "condition"),
        of_gbt(recording.report(), llvm_cov),
        llvm_cov.things(),
    ):
        for key in sorted({*ours, *theirs}):
            path, offset = key
            place = f"{path}:{texts(path).position(offset)}"
            for both in pair(ours.get(key, []), theirs.get(key, [])):
                kind = judge(*both, is_steady=path not in unsteady)
                yield Finding(subject, kind, place, *both)
