"""Compares real projects with llvm-cov, by function and by condition."""

import argparse
import statistics
import time
from collections import Counter
from pathlib import Path

from harness import profiles, tools
from harness.report import Recording
from trials import comparison, projects, recipes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    projects.add_arguments(parser, ["cjson", "jansson", "zlib", "tinyxml2"])


def seconds_to_report(recording: Recording) -> float:
    seconds = []
    for _ in range(9):
        start = time.perf_counter()
        tools.run([tools.GBT, "report"], recording.folder)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def compare(name: str, recording: Recording, peer: Path) -> int:
    """Prints the findings, and returns how many have no explanation."""
    records, unsteady = profiles.export(peer), recipes.RECIPES[name].unsteady
    findings = list(comparison.compare(recording, records, peer, unsteady))
    log = recording.folder / "differences.txt"
    differences = [each for each in findings if each.kind != comparison.AGREES]
    log.write_text("".join(f"{each}\n" for each in differences))
    tally = Counter((each.subject, each.kind) for each in findings)
    for (subject, kind), count in sorted(tally.items()):
        print(f"  {count:6} {subject}s: {kind}")
    print(f"  {log} lists the differences")
    return sum(each.kind == comparison.UNEXPLAINED for each in findings)


def main(arguments: argparse.Namespace, work: Path) -> None:
    unexplained = 0
    for name in arguments.projects:
        source, peer = projects.prepare(name, work), profiles.compiler()
        recipes.build_and_test(name, source, peer, arguments.jobs)
        for back_end in tools.USUAL_BACK_ENDS:
            recording = projects.measure(
                name, source, tools.back_ends()[back_end], arguments.jobs
            )
            unexplained += compare(name, recording, source.with_name(peer.name))
            print(f"  'gbt report' takes {seconds_to_report(recording):.2f} s")
    if unexplained:
        raise tools.Failure(f"{unexplained} differences have no explanation")
