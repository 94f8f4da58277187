"""Takes jansson from configure to a failing diff gate, with gbt installed."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from harness.tools import BUILD, CHECKOUT, Command, Failure, llvm_tool, run
from trials import debian, recipes

FIND_PACKAGE = "find_package(gbt REQUIRED)"
FETCH_CONTENT = f"""include(FetchContent)
FetchContent_Declare(gbt GIT_REPOSITORY "{CHECKOUT.as_uri()}" GIT_TAG {{tag}})
FetchContent_MakeAvailable(gbt)"""
COVERAGE = """
gbt_instrument(jansson)
gbt_add_coverage(FILTER src/ MIN line=80 CHECK ${GATE})
"""
UNTESTED = """
int jansson_untested(int n);
int jansson_untested(int n) { return n + 1; }
"""
GIT = ["git", "-c", "user.name=gbt", "-c", "user.email=gbt@example.invalid"]
AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        choices=["deb", "git"],
        help="deb installs the package on this machine, and removes it again; "
        "git builds the last commit through FetchContent",
    )
    parser.add_argument(
        "-D", dest="settings", action="append", default=[], help="for CMake"
    )
    parser.add_argument("-j", "--jobs", type=int, default=1)


def adopt(
    folder: Path, how: str, compiler: str | Path, arguments: argparse.Namespace
) -> None:
    source, build = folder / "jansson", folder / "jansson/build"
    recipes.fresh_copy(debian.source("jansson"), source)
    with open(source / "CMakeLists.txt", "a") as lists:
        lists.write(f"\n{how}{COVERAGE}")
    (source / ".gitignore").write_text("/build/\n")
    for step in (["init"], ["add", "."], ["commit", "-m", "Adopt gbt"]):
        run([*GIT, *step], source)

    configure: Command = [
        *("cmake", "-S", source, "-B", build, "-G", "Ninja"),
        *("-DJANSSON_BUILD_DOCS=OFF", "-DJANSSON_EXAMPLES=OFF"),
        f"-DCMAKE_C_COMPILER={compiler}",
        *(f"-D{setting}" for setting in arguments.settings),
    ]
    measure: Command = ["ninja", "-C", build, f"-j{arguments.jobs}", "coverage"]
    run(configure)
    print(run(measure).stdout.splitlines()[-1], flush=True)
    if not (build / "coverage-report/html/index.html").exists():
        raise Failure(f"{build} has no HTML report")

    with open(source / "src/version.c", "a") as changed:
        changed.write(UNTESTED)
    run([*configure, "-DGATE=--diff=HEAD"])
    output = run(measure, check=False)
    lines = output.stdout.splitlines()
    gaps = [line for line in lines if line.endswith("[line]")]
    if output.returncode == 0 or [gap.split(":")[0] for gap in gaps] != [
        "src/version.c"
    ]:
        raise Failure(f"the gate should name one line:\n{output.stdout}")
    print(gaps[0], flush=True)


def from_deb(folder: Path, arguments: argparse.Namespace) -> None:
    if run(["dpkg", "--status", "gbt"], check=False).returncode == 0:
        raise Failure("the package gbt is installed; remove it first")
    run(["cpack", "-B", folder], BUILD)
    apt = [*AS_ROOT, "apt-get", "-y", "-oDPkg::Lock::Timeout=300"]
    run([*apt, "install", "--no-install-recommends", *folder.glob("*.deb")])
    try:
        (folder / "bare.c").write_text("int main(void) { return 0; }\n")
        run([llvm_tool("clang"), "-fplugin=libgbt.so", "bare.c"], folder)
        run(["./a.out"], folder)
        run(["/usr/bin/gbt", "check", "--min", "line=100"], folder)
        adopt(folder, FIND_PACKAGE, "gcc", arguments)
    finally:
        run([*apt, "purge", "gbt"])


def from_git(folder: Path, arguments: argparse.Namespace) -> None:
    tag = run(["git", "rev-parse", "HEAD"], CHECKOUT).stdout.strip()
    adopt(folder, FETCH_CONTENT.format(tag=tag), llvm_tool("clang"), arguments)


def main(arguments: argparse.Namespace, work: Path) -> None:
    for name, way in [("deb", from_deb), ("git", from_git)]:
        if arguments.only in (None, name):
            # Outside the checkout. It stays if the trial fails.
            folder = Path(tempfile.mkdtemp(prefix=f"gbt-{name}-"))
            print(f"{name}, in {folder}:", flush=True)
            way(folder, arguments)
            kept = work / f"{name}-report"
            recipes.fresh_copy(folder / "jansson/build/coverage-report", kept)
            shutil.rmtree(folder)
