"""Requires the same test results of real projects, instrumented and plain."""

import argparse
from collections import Counter
from pathlib import Path

from harness import tools
from harness.program import require_equal
from harness.report import Recording, figure
from trials import recipes

USUAL = ["expat", "sqlite3", "libuv1", "googletest", "fmtlib"]


def add_arguments(
    parser: argparse.ArgumentParser, usual: list[str] = USUAL
) -> None:
    parser.add_argument(
        "projects",
        nargs="*",
        default=usual,
        metavar="PROJECT",
        help=f"of {', '.join(recipes.RECIPES)}; by default {', '.join(usual)}",
    )
    parser.add_argument("-j", "--jobs", type=int, default=1)


def prepare(name: str, work: Path) -> Path:
    if name not in recipes.RECIPES:
        raise tools.Failure(f"'{name}' is none of {', '.join(recipes.RECIPES)}")
    return recipes.prepare(name, work)


def measure(
    name: str, source: Path, back_end: tools.BackEnd, jobs: int
) -> Recording:
    """Builds and tests, plain and instrumented, and says how it went."""
    results = {
        compiler.name: recipes.build_and_test(name, source, compiler, jobs)
        for compiler in (back_end.instrumented, back_end.plain)
    }
    require_equal(
        f"the test results of {name}",
        {compiler: "\n".join(lines) for compiler, lines in results.items()},
    )
    folder = source.with_name(back_end.instrumented.name)
    recording = Recording(folder, folder)
    report = recording.summary()
    caveats = Counter(caveat["kind"] for caveat in report["caveats"])
    print(
        f"{name}, {folder.name}: {len(results[folder.name])} results as plain;",
        "statement {}/{},".format(*figure(report, "statement")),
        "mcdc {}/{};".format(*figure(report, "mcdc")),
        f"caveats: {dict(caveats) or 'none'}",
        flush=True,
    )
    if caveats["uninstrumented"] or caveats["damaged"]:
        raise tools.Failure(f"see 'gbt report --root {folder} {folder}'")
    return recording


def main(arguments: argparse.Namespace, work: Path) -> None:
    for name in arguments.projects:
        source = prepare(name, work)
        for back_end in tools.USUAL_BACK_ENDS:
            measure(name, source, tools.back_ends()[back_end], arguments.jobs)
