"""Requires that all tests, and the minimal ones, add up to the plain run."""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

from harness import tools
from harness.report import Recording, functions
from harness.tools import GBT, Command, Failure, run
from trials import recipes

Obligation = tuple[str, int, int, int, str, str]

# The same listener, with nothing behind it.
SILENCED = [
    "-DGBT_RUNTIME_H",
    "-Dgbt_test_begin(name)=(void)(name)",
    "-Dgbt_test_end(outcome)=(void)(outcome)",
    *(f"-DGBT_{name}=0" for name in ["UNKNOWN", "SKIPPED", "PASSED", "FAILED"]),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", choices=PROJECTS, action="append")
    parser.add_argument(
        "--reuse", action="store_true", help="keep the last builds"
    )


def build_jansson(work: Path, compiler: tools.Compiler) -> Path:
    folder = recipes.prepare("jansson", work)
    environment = {"CC": " ".join(map(str, compiler.c)), "JOBS": "1"}
    run(["sh", "-c", recipes.RECIPES["jansson"].build], folder, environment)
    return folder


def record(folder: Path, name: str, command: Command) -> Recording:
    data = folder.parent / name
    shutil.rmtree(data, ignore_errors=True)
    run(command, folder, {"GBT_DIR": str(data)})
    return Recording(data, folder)


def covered(recording: Recording, options: list[str]) -> set[Obligation]:
    found = set()
    for path, function in functions(recording.report(options)):
        for each in function["obligations"]:
            item = function["items"][each["item"]]
            # Any statement of a line can speak for it.
            if each["status"] == "covered" and each["metric"] != "line":
                place = path, item["line"], item["column"], each["item"]
                found.add((*place, each["metric"], each["wants"]))
    return found


def compare(
    name: str,
    runs: tuple[Recording, Recording],
    again: Callable[[str], Recording],
    style: str,
    options: list[str],
) -> None:
    """`runs` are without names and with. `again` takes a filter in `style`."""
    plain, named = (covered(each, options) for each in runs)
    minimize: Command = [GBT, "minimize", runs[1].folder, *options]
    chosen = run([*minimize, "--format", style], runs[1].root)
    fewer = covered(again(chosen.stdout.strip()), options)
    print(
        f"{name}: the plain run meets {len(plain)} obligations, the tests",
        f"{len(named)}, and the minimal suite {len(fewer & named)} of those;",
        chosen.stderr.removeprefix("gbt: note: ").strip(),
        flush=True,
    )
    differences = [f"{each}: in one run only" for each in sorted(plain ^ named)]
    differences += [f"{each}: lost" for each in sorted(named - fewer)]
    if differences:
        raise Failure("\n".join(differences[:60]))


def jansson(work: Path, reuse: bool) -> None:
    folder = work / "jansson/source"
    if not reuse:
        build_jansson(work, tools.back_ends()["plugin"].instrumented)
    by_test: Command = [GBT, "ctest", "out", "--", "-j4"]
    compare(
        "jansson",
        (
            record(folder, "plain", ["ctest", "--test-dir", "out"]),
            record(folder, "named", by_test),
        ),
        lambda pattern: record(folder, "fewer", [*by_test, "-R", pattern]),
        "ctest",
        [f"--exclude={path}" for path in recipes.RECIPES["jansson"].unsteady],
    )


def googletest(work: Path, reuse: bool) -> None:
    folder = work / "googletest/source/googletest"
    if not reuse:
        recipes.prepare("googletest", work)
        back_end = tools.back_ends()["plugin"]
        flags = ["-I.", "-Iinclude", f"-I{tools.BUILD}/include"]
        sources = ["src/gtest-all.cc", "src/gtest_main.cc"]
        sources.append("test/gtest_unittest.cc")
        run([*back_end.instrumented.cxx, *flags, "-c", *sources], folder)
        (folder / "listener.cc").write_text("#include <gbt/gtest.h>\n")
        objects = [Path(source).with_suffix(".o").name for source in sources]
        for name in ["named", "plain"]:
            more = SILENCED if name == "plain" else []
            words = [*flags, *more, *objects, "listener.cc", "-o", name]
            run([*back_end.plain.cxx, *words], folder)

    def tests(name: str, program: str, chosen: str) -> Recording:
        # The tests leave folders behind, which a later run would find.
        scratch = folder.parent / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        command: Command = [folder / program, f"--gtest_filter={chosen}"]
        return Recording(record(scratch, name, command).folder, folder)

    # The code that reads a filter is measured too, so each run has one.
    none = "-No.Such:No.Other"
    compare(
        "googletest",
        (tests("plain", "plain", none), tests("named", "named", none)),
        lambda chosen: tests("fewer", "named", chosen),
        "gtest-exclude",
        ["--exclude=test/"],
    )


PROJECTS = {"jansson": jansson, "googletest": googletest}


def main(arguments: argparse.Namespace, work: Path) -> None:
    for name in arguments.project or PROJECTS:
        PROJECTS[name](work, arguments.reuse)
