"""lit's %suite, which checks what `gbt generate` wrote with other tools.

docs/development.md describes it.
"""

import argparse
import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from harness import profiles, tools
from harness.generated import Suite, contradictions, statuses
from harness.profiles import Branches
from harness.report import Recording
from harness.tools import Command, Compiler, Failure, run

WARNINGS = ["-Wall", "-Wextra", "-Werror"]
SANITIZERS = [
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
]
TIMEOUT = 300


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def uses_googletest(file: Path) -> bool:
    return b"gtest/gtest.h" in file.read_bytes()


def build(suite: Suite, file: Path, compiler: Compiler, folder: Path) -> Path:
    """The product's flags come last, so they can turn a warning off."""
    binary = folder / file.stem
    command = [*compiler.command([file]), file, *suite.flags, "-lm"]
    if uses_googletest(file):
        command += ["-lgtest_main", "-lgtest", "-pthread"]
    run([*command, "-o", binary])
    return binary


def execute(
    command: Command, folder: Path, env: Mapping[str, str], check: bool
) -> subprocess.CompletedProcess[str]:
    try:
        return run(command, folder, env, check, TIMEOUT)
    except subprocess.TimeoutExpired:
        raise Failure(f"{command[-1]} does not end") from None


def passes(suite: Suite, compiler: Compiler, work: Path) -> Path:
    """Builds and runs the tests in a new folder, and returns that."""
    folder = fresh(work / compiler.name)
    env = {
        "ASAN_OPTIONS": "detect_leaks=1:allocator_may_return_null=1",
        "GBT_DIR": str(folder / "gbt-data"),
        "LLVM_PROFILE_FILE": str(folder / "%p.profraw"),
    }
    passed = 0
    for file in suite.test_files:
        binary = build(suite, file, compiler, folder)
        output = execute([binary], folder, env, check=True).stdout
        line = r"\[ +OK \] " if uses_googletest(file) else r"ok \w+$"
        passed += len(re.findall(line, output, re.MULTILINE))
    # The status alone would miss code under test that calls exit(0).
    if passed < (listed := len(suite.record["tests"])):
        raise Failure(f"in {folder}: only {passed} of {listed} tests ended")
    return folder


def check_build(
    compiler: Callable[[], Compiler], level: str, suite: Suite, work: Path
) -> None:
    name = compiler().name + level
    passes(suite, compiler().wrapped(name, after=[level, *WARNINGS]), work)


def check_sanitizers(suite: Suite, work: Path) -> None:
    flags = [*SANITIZERS, *WARNINGS]
    passes(suite, tools.clang().wrapped("sanitizers", after=flags), work)


def check_goals(suite: Suite, work: Path) -> None:
    said = Counter(each["verdict"] for each in suite.record["verdicts"])
    for verdict in ("covered", "infeasible", "unknown"):
        if suite.record["goals"][verdict] != said[verdict]:
            raise Failure(f"suite.json miscounts the {verdict} goals")
    names = {test["name"] for test in suite.record["tests"]}
    named = {n for v in suite.record["verdicts"] for n in v.get("tests", [])}
    if named - names:
        raise Failure(f"suite.json lacks the tests {sorted(named - names)}")
    if not suite.verdicts:
        return

    folder = passes(suite, tools.back_ends()["plugin"].instrumented, work)
    root = Path(os.path.commonpath([s.parent for s in suite.sources]))
    # Without a test, nothing may have been recorded.
    ran = bool(names)
    measured = statuses(Recording(folder, root)) if ran else {}
    claims = {g: v for g, v in suite.verdicts.items() if ran or v["covered"]}
    if faults := list(contradictions(claims, measured)):
        raise Failure("\n".join([f"measured in {folder}:", *faults]))


def reproduces(suite: Suite, file: Path, kind: str, folder: Path) -> bool:
    def fails(flags: Command, runner: Command = ()) -> bool:
        compiler = tools.clang().wrapped(kind, after=flags)
        command = [*runner, build(suite, file, compiler, folder)]
        env = {"ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1"}
        return execute(command, folder, env, check=False).returncode != 0

    if kind != "uninitialized-read" and fails(SANITIZERS):
        return True
    # MemorySanitizer would take for unset what the C++ library has written.
    if kind == "uninitialized-read" and file.suffix == ".c":
        if fails(["-g", "-fsanitize=memory"]):
            return True
    # It also sees an access to a block of no size, to which ASan gives a byte.
    return fails(["-gdwarf-4"], ["valgrind", "--quiet", "--error-exitcode=1"])


def check_findings(suite: Suite, work: Path) -> None:
    folder, faults = fresh(work / "findings"), []
    for finding in suite.record["findings"]:
        file, kind = suite.locate(finding["reproducer"]), finding["kind"]
        if not reproduces(suite, file, kind, folder):
            faults.append(f"{file} does not reproduce its {kind}")
    if faults:
        raise Failure("\n".join(faults))


CHECKS: dict[str, Callable[[Suite, Path], None]] = {
    "gcc-O0": partial(check_build, tools.gcc, "-O0"),
    "gcc-O2": partial(check_build, tools.gcc, "-O2"),
    "clang-O0": partial(check_build, tools.clang, "-O0"),
    "clang-O2": partial(check_build, tools.clang, "-O2"),
    "sanitizers": check_sanitizers,
    "goals": check_goals,
    "findings": check_findings,
}
QUICK = ["gcc-O0", "sanitizers", "goals", "findings"]


def faults_of(
    suite: Suite, work: Path, checks: Iterable[str] = CHECKS
) -> list[str]:
    """One for each of the checks that fails."""
    faults = []
    for name in checks:
        try:
            CHECKS[name](suite, work)
        except Failure as failure:
            faults.append(f"{name}: {failure}")
    return faults


def branches(suite: Suite, sources: Sequence[Path], work: Path) -> Branches:
    """What llvm-cov says that the tests take of `sources`."""
    return profiles.branches(passes(suite, profiles.compiler(), work), sources)


def parse_checks(text: str) -> list[str]:
    names = text.split(",")
    if not set(names) <= CHECKS.keys():
        raise argparse.ArgumentTypeError(f"choose from {', '.join(CHECKS)}")
    return names


def add_check_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--checks",
        type=parse_checks,
        default=list(CHECKS),
        help=f"some of {','.join(CHECKS)}; by default all",
    )
    parser.add_argument(
        "--quick",
        dest="checks",
        action="store_const",
        const=QUICK,
        help=f"the checks {','.join(QUICK)}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="%suite",
        usage="%%suite DIR [OPTION...] [COMPILER-FLAG...]",
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--min-branches", type=float)
    add_check_arguments(parser)
    arguments, flags = parser.parse_known_args()

    suite = Suite(arguments.folder.resolve(), flags)
    work = Path.cwd() / f"{suite.folder.name}.checks"
    if faults := faults_of(suite, work, arguments.checks):
        raise Failure("\n".join(faults))
    if arguments.min_branches is not None:
        taken = branches(suite, suite.sources, work)
        print(f"branches: {taken}")
        if taken.percent < arguments.min_branches:
            raise Failure(f"{taken} is below {arguments.min_branches:g} %")


if __name__ == "__main__":
    tools.main(main)
