"""Checks and samples public feature models, and verifies the samples."""

import argparse
import csv
import json
import resource
import time
from pathlib import Path
from typing import Any

from harness.tools import CHECKOUT, GBT, Failure, run

CHECK_SECONDS = 5
SAMPLE_SECONDS = 30
BUSYBOX_CONFIGURATIONS = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models",
        type=Path,
        help="a folder of models, with their figures in expected.tsv",
    )


def timed(limit: float, *arguments: str | Path) -> tuple[Any, str]:
    def processor() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, start_processor = time.monotonic(), processor()
    output = run([GBT, "features", *arguments, "--format=json"]).stdout
    seconds, used = time.monotonic() - start, processor() - start_processor
    if seconds > limit:
        raise Failure(f"{arguments} took {seconds:.1f} s, and may take {limit}")
    return json.loads(output), f"{seconds:.2f} s ({used:.2f} s of CPU)"


def verify(dimacs: Path, sample: Path) -> str:
    # Debian's packages serve Debian's Python.
    script = CHECKOUT / "utils/oracle/pairwise.py"
    return run(["/usr/bin/python3", script, dimacs, sample]).stdout.strip()


def main(arguments: argparse.Namespace, work: Path) -> None:
    with open(arguments.models / "expected.tsv", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    answers: dict[str, tuple[set[str], set[str]]] = {}
    for row in rows:
        model = arguments.models / row["file"]
        found, spent = timed(CHECK_SECONDS, "check", model)
        counts = found["features"], len(found["core"]), len(found["dead"])
        print(f"{model.name}: %d features, %d core, %d dead, {spent}" % counts)
        if counts != tuple(
            int(row[key]) for key in ("features", "core", "dead")
        ):
            raise Failure(f"{model} should give {row}")
        answer = set(found["core"]), set(found["dead"])
        if answers.setdefault(model.stem, answer) != answer:
            raise Failure(f"{model} differs from its other formats")

        is_busybox = model.name.startswith("busybox")
        limit = SAMPLE_SECONDS if is_busybox else float("inf")
        sample, spent = timed(limit, "sample", model)
        size = len(sample["configurations"])
        print(f"  pairwise: {size} configurations, {spent}", flush=True)
        if is_busybox and size > BUSYBOX_CONFIGURATIONS:
            raise Failure(f"{model} may take {BUSYBOX_CONFIGURATIONS}")
        if model.with_suffix(".dimacs").exists():
            kept = work / f"{model.name}.json"
            kept.write_text(json.dumps(sample))
            print("  " + verify(model.with_suffix(".dimacs"), kept), flush=True)
