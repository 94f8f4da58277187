"""Compares the branches that gbt, libFuzzer and KLEE take in equal time.

Each has one core. gbt has only the source, and its time includes compiling it.
The others have a harness, which is built beforehand.
"""

import argparse
import subprocess
from collections.abc import Callable
from pathlib import Path

from harness import profiles
from harness import suite as checks
from harness import tools
from harness.generated import Suite, generate, keeps_budget
from harness.profiles import Branches
from harness.tools import CHECKOUT, Failure, run
from trials import klee

FOLDER = CHECKOUT / "utils/benchmarks/generation"
PROGRAMS = {path.stem: path for path in sorted(FOLDER.glob("*.c*"))}

# Given the source and a folder. None if the tool cannot take this program.
Contender = Callable[[Path, Path, argparse.Namespace], Branches | None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "programs",
        nargs="*",
        default=list(PROGRAMS),
        metavar="PROGRAM",
        help=f"some of {', '.join(PROGRAMS)}; by default all",
    )
    parser.add_argument("--time", type=int, default=10, metavar="SECONDS")
    parser.add_argument(
        "--gbt-time",
        type=int,
        metavar="SECONDS",
        help="less time for gbt, which may then lose on one program in five",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--value-profile",
        action="store_true",
        help="let libFuzzer follow the operands of comparisons",
    )
    parser.add_argument(
        "--long",
        action="store_true",
        help="let libFuzzer try inputs of 512 bytes from the start",
    )
    parser.add_argument(
        "--public",
        action="store_true",
        help="keep gbt from calling the static functions of C programs",
    )
    parser.add_argument("--no-klee", action="store_true")
    parser.add_argument(
        "--no-gbt", action="store_true", help="only measure the others"
    )


def harness_of(source: Path) -> Path:
    return FOLDER / "fuzzers" / source.name


def build_fuzzer(source: Path, compiler: tools.Compiler, folder: Path) -> Path:
    command = [*compiler.command([source]), "-fsanitize=fuzzer"]
    run([*command, harness_of(source), "-o", folder / "fuzzer"])
    return folder / "fuzzer"


def replay(source: Path, corpus: Path) -> Branches:
    folder = checks.fresh(corpus.with_name("replay"))
    fuzzer = build_fuzzer(source, profiles.compiler(), folder)
    env = {"LLVM_PROFILE_FILE": "replay.profraw"}
    run([fuzzer, "-runs=0", corpus], folder, env)
    return profiles.branches(folder, [source])


def run_libfuzzer(
    source: Path, work: Path, arguments: argparse.Namespace
) -> Branches:
    corpus = checks.fresh(work / "corpus")
    # A harness includes its program, and ignores the results. The optimiser
    # must still treat it as a library, or it would drop the calls.
    flags = ["-O2", "-fPIC", "-fsemantic-interposition"]
    compiler = tools.clang().wrapped("fuzzer", after=flags)
    command: tools.Command = [
        build_fuzzer(source, compiler, work),
        f"-seed={arguments.seed}",
        *(["-len_control=0", "-max_len=512"] if arguments.long else []),
        f"-use_value_profile={arguments.value_profile:d}",
        corpus,
    ]
    # -max_total_time would run a second over. Inputs are saved as they come.
    try:
        run(command, work, timeout=arguments.time)
    except subprocess.TimeoutExpired:
        pass
    return replay(source, corpus)


def run_klee(
    source: Path, work: Path, arguments: argparse.Namespace
) -> Branches | None:
    """C++ would need the libc++ that KLEE was built with."""
    if source.suffix != ".c":
        return None
    corpus = checks.fresh(work / "corpus")
    klee.explore(harness_of(source), arguments.time, corpus)
    return replay(source, corpus)


def public_functions(source: Path, work: Path) -> list[str]:
    run([*tools.clang().c, "-c", source, "-o", work / "program.o"])
    options = ["--defined-only", "--extern-only", "--just-symbol-name"]
    command = [str(tools.llvm_tool("llvm-nm")), *options, "program.o"]
    return run(command, work).stdout.split()


def run_gbt(
    source: Path, work: Path, arguments: argparse.Namespace
) -> Branches:
    suite, options = Suite(work / "tests"), ["-j", "1"]
    options += ["--seed", str(arguments.seed)]
    if arguments.public and source.suffix == ".c":
        for name in public_functions(source, work):
            options += ["--function", name]
    seconds = arguments.gbt_time or arguments.time
    effort = generate(source, suite, seconds, options)
    if not keeps_budget(effort, seconds):
        raise Failure(f"it took {effort.seconds:.1f} s")
    checks.check_sanitizers(suite, work)
    return checks.branches(suite, [source], work)


def print_row(name: str, cells: list[str] | list[int]) -> None:
    print(f"{name:16}", *(f"{cell:>10}" for cell in cells), flush=True)


def main(arguments: argparse.Namespace, work: Path) -> None:
    for name in arguments.programs:
        if name not in PROGRAMS:
            raise Failure(f"'{name}' is none of {', '.join(PROGRAMS)}")
    contenders: dict[str, Contender] = {"libFuzzer": run_libfuzzer}
    if klee.is_installed() and not arguments.no_klee:
        contenders["KLEE"] = run_klee
    if not arguments.no_gbt:
        contenders["gbt"] = run_gbt

    totals = dict.fromkeys(["branches", *contenders], 0)
    print_row("program", list(totals))
    faults, lost = [], []
    for name in arguments.programs:
        row = {"branches": 0}
        for tool, contend in contenders.items():
            folder = checks.fresh(work / name / tool)
            try:
                if taken := contend(PROGRAMS[name], folder, arguments):
                    row[tool] = taken.covered
                    # llvm-cov lacks the branches of unused inline functions.
                    row["branches"] = max(row["branches"], taken.total)
            except Failure as failure:
                faults.append(f"{name}: {tool}: {failure}")
        print_row(name, [str(row.get(column, "-")) for column in totals])
        for column, count in row.items():
            totals[column] += count
        if "gbt" in row and row["gbt"] < row.get("libFuzzer", 0):
            lost.append(f"{name}: gbt takes fewer branches than libFuzzer")
    print_row("total", list(totals.values()))
    if len(lost) > (len(arguments.programs) / 5 if arguments.gbt_time else 0):
        faults += lost
    has_equal_time = "gbt" in totals and not arguments.gbt_time
    if has_equal_time and totals["gbt"] <= totals["libFuzzer"]:
        faults.append("in total gbt takes no more branches than libFuzzer")
    if faults:
        raise Failure("\n".join(faults))
