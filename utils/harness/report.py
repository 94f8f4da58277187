"""Reads the JSON report, as docs/json.md describes it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.tools import GBT, run

Json = dict[str, Any]


@dataclass(frozen=True)
class Recording:
    """A folder in which a program was built and run."""

    folder: Path
    root: Path

    def summary(self, arguments: Sequence[str] = ()) -> Json:
        options = ["--root", str(self.root), "--format", "json"]
        output = run([GBT, "report", self.folder, *options, *arguments]).stdout
        report: Json = json.loads(output)
        return report

    def report(self, arguments: Sequence[str] = ()) -> Json:
        return self.summary(["--items", *arguments])

    def check(self, conservation: bool = True) -> None:
        """Fails if a file was compiled plain, or the counters conflict."""
        gate = ["--conservation"] if conservation else ["--min", "function=0"]
        run([GBT, "check", self.folder, "--root", self.root, *gate])


def functions(report: Json) -> Iterator[tuple[str, Json]]:
    """Every function, with the path of its file."""
    for file in report["files"]:
        for function in file["functions"]:
            yield file["path"], function


def figure(scope: Json, metric: str) -> tuple[int, int]:
    """Covered and total, of a report, a file or a function."""
    return scope["totals"][metric]["covered"], scope["totals"][metric]["total"]
