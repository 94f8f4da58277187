"""Runs `gbt generate`, and reads what it wrote."""

import json
import os
import shlex
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from harness.report import Json, Recording, functions
from harness.tools import GBT, Command, Failure


class Goal(NamedTuple):
    """Items that start at one place, as a macro's do, share their Goal."""

    file: Path
    line: int
    column: int
    metric: str
    event: str

    def __str__(self) -> str:
        return "{}:{}:{}: {} {}".format(*self)


# For each goal, how many have each verdict or status.
Tally = dict[Goal, Counter[str]]


@dataclass(frozen=True)
class Suite:
    """A folder that `gbt generate` wrote, and the flags of the product."""

    folder: Path
    flags: Sequence[str] = ()

    @cached_property
    def record(self) -> Json:
        path = self.folder / "suite.json"
        if not path.exists():
            raise Failure(f"{path} is missing")
        record: Json = json.loads(path.read_text())
        return record

    def locate(self, name: str) -> Path:
        """A file that suite.json names."""
        inside = self.folder / name
        return (inside if inside.exists() else Path(name)).resolve()

    def goal_of(self, verdict: Json) -> Goal:
        rest = (verdict[key] for key in ("line", "column", "metric", "event"))
        return Goal(self.locate(verdict["file"]), *rest)

    @cached_property
    def verdicts(self) -> Tally:
        tally: Tally = defaultdict(Counter)
        for each in self.record["verdicts"]:
            tally[self.goal_of(each)][each["verdict"]] += 1
        return dict(tally)

    @property
    def sources(self) -> list[Path]:
        return sorted({goal.file for goal in self.verdicts})

    @property
    def test_files(self) -> list[Path]:
        patterns = ("*_test.c", "*_test.cpp")
        files = sorted(f for p in patterns for f in self.folder.glob(p))
        if not files:
            raise Failure(f"{self.folder} has no test file")
        return files


def obligations(
    recording: Recording, arguments: Sequence[str] = ()
) -> Iterator[tuple[Goal, Json, Json]]:
    """Each obligation's goal, the obligation, and its function."""
    for path, function in functions(recording.report(arguments)):
        for each in function["obligations"]:
            item = function["items"][each["item"]]
            file = (recording.root / item.get("path", path)).resolve()
            place = (file, item["line"], item["column"])
            yield Goal(*place, each["metric"], each["wants"]), each, function


def statuses(recording: Recording) -> Tally:
    tally: Tally = defaultdict(Counter)
    for goal, each, _ in obligations(recording):
        tally[goal][each["status"]] += 1
    return dict(tally)


def contradictions(verdicts: Tally, measured: Tally) -> Iterator[str]:
    """`measured` is of runs that include those of the tests."""
    for goal, said in verdicts.items():
        # The goals of routes and sequences have no counters.
        if goal.event == "reached":
            continue
        seen = measured.get(goal, Counter())
        if said["covered"] > seen["covered"]:
            yield f"{goal} is called covered, but no run covers it"
        elif said["infeasible"] > seen.total() - seen["covered"]:
            why = "a run covers it" if seen else "is no obligation"
            yield f"{goal} is called infeasible, but {why}"


@dataclass(frozen=True)
class Effort:
    seconds: float
    # Of the process that needed most.
    megabytes: float
    # Of all processes together.
    processor_seconds: float = 0


def keeps_budget(effort: Effort, seconds: float) -> bool:
    """With some slack for a busy machine."""
    return effort.seconds <= 1.05 * seconds + 0.5


def generate(
    source: Path, suite: Suite, seconds: float, options: Command = ()
) -> Effort:
    """Writes `suite` afresh, and gbt's messages to a log beside its folder."""
    shutil.rmtree(suite.folder, ignore_errors=True)
    suite.folder.parent.mkdir(parents=True, exist_ok=True)
    log = suite.folder.with_suffix(".log")
    command: Command = [
        *("timeout", "--kill-after=10", f"{2 * seconds + 60:g}"),
        *(GBT, "generate", source, "-o", suite.folder),
        *([] if "--emit" in options else ["--emit", "c"]),
        *("--time", f"{seconds:g}", *options, "--", *suite.flags),
    ]
    start = time.perf_counter()
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    effort = Effort(
        time.perf_counter() - start,
        usage.ru_maxrss / 1024,
        usage.ru_utime + usage.ru_stime,
    )
    # Findings may fail the command.
    if process.returncode not in (0, 1) or not any(suite.folder.glob("*.json")):
        raise Failure(
            f"{shlex.join(map(str, command))}\n"
            f"ended with status {process.returncode}\n"
            f"{log.read_text(errors='replace')[-8000:]}"
        )
    return effort
