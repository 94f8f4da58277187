"""How to build and test each real project, with any compiler."""

import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness.tools import Compiler, Failure, run
from trials import debian


@dataclass(frozen=True)
class Recipe:
    """Shell commands, which run at the top of a copy of the source."""

    build: str
    test: str
    # Finds the verdicts in what `test` prints.
    verdicts: str
    # Generates sources, once for all compilers.
    prepare: str = ":"
    refuses_root: bool = False
    # The files whose conditions depend on addresses or a random seed.
    unsteady: tuple[str, ...] = ()


def cmake(options: str, *targets: str) -> str:
    return (
        f"cmake -B out -G Ninja -DCMAKE_BUILD_TYPE=None {options} && "
        f"ninja -C out -j $JOBS {' '.join(targets)}"
    )


def each(programs: list[str], folder: str) -> str:
    return " && ".join(f"{folder}/{program}" for program in programs)


CTEST = "ctest --test-dir out"
CTEST_VERDICTS = r"Test +#\d+: (\S+) \.* *(\S+)"
GTEST_VERDICTS = r"^\[ +(OK|FAILED|SKIPPED) +\] ([\w/]+\.[\w/]+)"
GTEST_PROGRAMS = [
    "gtest_unittest",
    "googletest-death-test-test",
    "googletest-param-test-test",
    "googletest-port-test",
    "googletest-printers-test",
    "gtest-typed-test_test",
]
FMT_PROGRAMS = ["core-test", "format-test", "printf-test", "ranges-test"]
SQL = shlex.quote(str(Path(__file__).with_name("workload.sql")))

RECIPES = {
    "cjson": Recipe(
        cmake("-DENABLE_CJSON_UTILS=ON -DENABLE_CUSTOM_COMPILER_FLAGS=OFF"),
        CTEST,
        CTEST_VERDICTS,
    ),
    "jansson": Recipe(
        cmake("-DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF"),
        CTEST,
        CTEST_VERDICTS,
        # The hash has a random seed, and reads keys by their alignment.
        unsteady=("src/hashtable.c", "src/lookup3.h"),
    ),
    "zlib": Recipe(
        "./configure --static && make -j $JOBS static",
        "make teststatic",
        r"^(.*: .*|.*test OK.*)$",
    ),
    "tinyxml2": Recipe(
        cmake(""), f"{CTEST} --verbose", r"^1: \[(pass|fail)\] ([^[\n]*)"
    ),
    "expat": Recipe(
        "cd expat && ./configure --without-docbook && make -j $JOBS -C lib && "
        "make -j $JOBS -C tests runtests runtestspp",
        each(["runtests -v", "runtestspp -v"], "expat/tests"),
        r"^((?:PASS|FAIL).*)",
        prepare="cd expat && ./buildconf.sh",
    ),
    "sqlite3": Recipe(
        "$CC $CFLAGS sqlite3.c shell.c -lm -o sqlite3",
        f"./sqlite3 -bail test.db < {SQL}",
        r"^(.+)$",
        prepare="rm -r www && ./configure && make sqlite3.c shell.c",
    ),
    "libuv1": Recipe(
        cmake("", "uv_run_tests_a"),
        # The other tests, and spawn_tcp_server, use the network.
        "for name in $(out/uv_run_tests_a --list | cut -d' ' -f1 | "
        "grep -E '^(fs|spawn|thread)_' | grep -v tcp); "
        "do out/uv_run_tests_a $name || :; done",
        r"^((?:not )?ok) \d+ - (.*)",
        refuses_root=True,
    ),
    "googletest": Recipe(
        cmake("-DBUILD_GMOCK=OFF -Dgtest_build_tests=ON", *GTEST_PROGRAMS),
        each(GTEST_PROGRAMS, "out/googletest"),
        GTEST_VERDICTS,
    ),
    "fmtlib": Recipe(
        cmake("-DFMT_DOC=OFF", *FMT_PROGRAMS),
        each(FMT_PROGRAMS, "out/bin"),
        GTEST_VERDICTS,
    ),
}


def fresh_copy(source: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(source, folder, symlinks=True)


def prepare(name: str, work: Path) -> Path:
    folder = work / name / "source"
    fresh_copy(debian.source(name), folder)
    run(["sh", "-c", RECIPES[name].prepare], folder)
    return folder


def build_and_test(
    name: str, source: Path, compiler: Compiler, jobs: int
) -> list[str]:
    """Works beside `source`, in a copy named after the compiler."""
    recipe, folder = RECIPES[name], source.with_name(compiler.name)
    fresh_copy(source, folder)
    environment = {
        "CC": " ".join(map(str, compiler.c)),
        "CXX": " ".join(map(str, compiler.cxx)),
        "CFLAGS": "-O0",
        "CXXFLAGS": "-O0",
        "JOBS": str(jobs),
        "LLVM_PROFILE_FILE": os.devnull,
    }
    built = run(["sh", "-c", recipe.build], folder, environment)
    (folder / "build.log").write_text(built.stdout + built.stderr)

    test = ["sh", "-c", recipe.test]
    if recipe.refuses_root and os.geteuid() == 0:
        run(["chown", "-R", "nobody", folder])
        test = ["runuser", "-u", "nobody", "--", *test]
    environment["GBT_DIR"] = str(folder / "gbt-data")
    environment["LLVM_PROFILE_FILE"] = str(folder / "profiles/%m.profraw")
    output = run(test, folder, environment).stdout
    (folder / "test.log").write_text(output, errors="surrogateescape")
    verdicts = [
        " ".join(match.groups())
        for match in re.finditer(recipe.verdicts, output, re.MULTILINE)
    ]
    if not verdicts:
        raise Failure(f"{folder}/test.log shows no test")
    return verdicts
