"""Measures what each kind of coverage costs, as ratios to a plain build.

All ways of building take turns, file by file and run by run, so that other
load on the machine falls on each alike.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import profiles, tools
from harness.tools import GBT, Command, Compiler, Failure, llvm_tool
from trials import debian, recipes

WORKLOADS = tools.CHECKOUT / "utils/benchmarks/cost"


@dataclass(frozen=True)
class Program:
    """Globs and flags are for the package's folder."""

    sources: list[str]
    flags: list[str]
    # {} stands for the number of rounds.
    arguments: list[str]
    rounds: int
    is_cxx: bool = False


PROGRAMS = {
    "lua5.4": Program(
        ["src/l*.c"],
        ["-DLUA_USE_POSIX", f"-I{WORKLOADS}"],
        [f"{WORKLOADS}/workload.lua", "{}"],
        8,
    ),
    "zlib": Program(
        [
            "adler32.c",
            "compress.c",
            "crc32.c",
            "deflate.c",
            "inf*.c",
            "trees.c",
            "uncompr.c",
            "zutil.c",
        ],
        ["-I.", "-pthread"],
        ["{}", "zlib.h"],
        60,
    ),
    "sqlite3": Program(["sqlite3.c"], ["-I."], ["{}"], 12),
    "tinyxml2": Program(
        ["tinyxml2.cpp"], ["-I."], ["{}", "resources/dream.xml"], 16, True
    ),
    "fmtlib": Program(["src/format.cc"], ["-Iinclude"], ["{}"], 24, True),
}


def ways() -> dict[str, Compiler]:
    def gbt(*options: str) -> Compiler:
        return tools.back_ends(options)["plugin"].instrumented

    mcdc = "-fcoverage-mcdc"
    return {
        "plain": tools.clang(),
        "llvm-cov": profiles.compiler(mcdc),
        "llvm-cov-atomic": profiles.compiler(mcdc, "-fprofile-update=atomic"),
        "gcov": tools.clang().wrapped("gcov", after=["--coverage"]),
        "count": gbt(),
        "hit": gbt("mode=hit"),
        "atomic": gbt("mode=atomic"),
        "count-all": gbt("probes=all"),
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("programs", nargs="*", help=", ".join(PROGRAMS))
    parser.add_argument("--ways", default=",".join(ways()))
    parser.add_argument("--repeat", type=int, default=9)
    parser.add_argument("--units", type=int, default=500, help="for start-up")
    parser.add_argument(
        "--no-instructions", action="store_true", help="leave out Valgrind"
    )


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    kilobytes: int
    output: bytes


def spend(command: Command, folder: Path, data: Path) -> Usage:
    """Runs `command` in `folder`, with all coverage going to `data`."""
    environment = {
        **os.environ,
        "GBT_DIR": str(data / "gbt-data"),
        "LLVM_PROFILE_FILE": str(data / "run.profraw"),
    }
    start = time.perf_counter()
    child = subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = child.stdout.read() if child.stdout else b""
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        raise Failure(f"in {folder}: {command} failed\n{output[-2000:]!r}")
    cpu = usage.ru_utime + usage.ru_stime
    return Usage(time.perf_counter() - start, cpu, usage.ru_maxrss, output)


# By measure, program and way: a figure, or one for each turn.
Figures = dict[str, dict[str, dict[str, list[float]]]]


def loaded_size(program: Path) -> int:
    """Code, data and counters, without a coverage tool's model or names."""
    listing = tools.run([llvm_tool("llvm-size"), "-A", program]).stdout
    kept = r"\.(?:text|rodata|data|bss)|__llvm_prf_(?:cnts|bits)|gbt_counts"
    return sum(map(int, re.findall(rf"(?m)^(?:{kept})\S* +(\d+)", listing)))


class Trial:
    def __init__(self, arguments: argparse.Namespace, work: Path) -> None:
        self.arguments, self.work = arguments, work
        self.ways = {name: ways()[name] for name in arguments.ways.split(",")}
        self.figures: Figures = defaultdict(
            lambda: defaultdict(lambda: defaultdict(list))
        )

    def folder(self, name: str, way: str) -> Path:
        return self.work / "builds" / name / way

    def build(self, name: str, source: Path) -> None:
        program = PROGRAMS[name]
        files = [
            f for glob in program.sources for f in sorted(source.glob(glob))
        ]
        files = [file for file in files if file.name != "luac.c"]
        files += WORKLOADS.glob(f"{name}.c*")
        shutil.rmtree(self.work / "builds" / name, ignore_errors=True)
        usages = defaultdict(list)
        for number, file in enumerate(files):
            for way, compiler in self.ways.items():
                folder = self.folder(name, way)
                folder.mkdir(parents=True, exist_ok=True)
                command = [
                    *compiler.command(files),
                    "-O2",
                    "-w",
                    *program.flags,
                ]
                command += ["-c", file, "-o", folder / f"{number}.o"]
                usages[way].append(spend(command, source, folder))
        for way, compiler in self.ways.items():
            folder = self.folder(name, way)
            objects = sorted(folder.glob("*.o"))
            link = [*compiler.command(files), *objects, "-lm", "-pthread"]
            tools.run([*link, "-o", folder / "program"])
            # An empty program has the tool's runtime, and nothing else.
            (folder / "empty.c").write_text("int main(void) { return 0; }\n")
            tools.run([*compiler.c, "-O2", "empty.c", "-o", "empty"], folder)
            size = loaded_size(folder / "program") - loaded_size(
                folder / "empty"
            )
            for measure, figure in [
                ("compile time", sum(u.cpu_seconds for u in usages[way])),
                ("compiler memory", max(u.kilobytes for u in usages[way])),
                ("code and counters", size),
                ("object files", sum(o.stat().st_size for o in objects)),
            ]:
                self.figures[measure][name][way].append(figure)

    def take_turns(
        self,
        measure: str,
        name: str,
        run: Callable[[str], float],
        ways: Sequence[str] = (),
    ) -> None:
        for _ in range(self.arguments.repeat):
            for way in ways or self.ways:
                self.figures[measure][name][way].append(run(way))

    def command(self, name: str, way: str, rounds: int) -> Command:
        words = [word.format(rounds) for word in PROGRAMS[name].arguments]
        return [self.folder(name, way) / "program", *words]

    def time_runs(self, name: str, source: Path) -> None:
        def run(way: str, *more: str) -> Usage:
            command = self.command(name, way, PROGRAMS[name].rounds)
            return spend([*command, *more], source, self.folder(name, way))

        if len({run(way).output for way in self.ways}) > 1:
            raise Failure(f"the builds of {name} print different results")
        self.take_turns("run time", name, lambda way: run(way).cpu_seconds)
        if name == "zlib":
            self.take_turns(
                "two threads", name, lambda way: run(way, "twice").seconds
            )

    def count_instructions(self, name: str, source: Path) -> None:
        for way in self.ways:
            folder = self.folder(name, way)
            program, *words = self.command(
                name, way, PROGRAMS[name].rounds // 8
            )
            # Valgrind 3.19 cannot read the symbols of all these builds.
            tools.run([llvm_tool("llvm-strip"), program, "-o", folder / "bare"])
            counted = folder / "instructions"
            valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
            valgrind += [
                f"--cachegrind-out-file={counted}",
                "--log-file=/dev/null",
            ]
            spend([*valgrind, folder / "bare", *words], source, folder)
            total = counted.read_text().rpartition("summary:")[2]
            self.figures["instructions"][name][way].append(float(total))

    def time_reports(self, name: str, source: Path) -> None:
        merge: Command = [llvm_tool("llvm-profdata"), "merge", "run.profraw"]
        export: Command = [llvm_tool("llvm-cov"), "export", "--format=lcov"]
        commands: dict[str, list[Command]] = {
            "llvm-cov": [
                [*merge, "-o", "merged"],
                [*export, "program", "--instr-profile=merged"],
            ],
            "count": [
                [GBT, "report", "gbt-data", "--format=lcov", "--root", source]
            ],
        }

        def run(way: str) -> float:
            folder = self.folder(name, way)
            return sum(spend(c, folder, folder).seconds for c in commands[way])

        if commands.keys() <= self.ways.keys():
            self.take_turns("report time", name, run, list(commands))

    def time_start(self) -> None:
        """Prints what a program of many small units takes more than plain."""
        folder, count = self.work / "start", self.arguments.units
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for unit in range(count):
            (folder / f"{unit}.c").write_text(
                "".join(
                    f"int f{unit}_{n}(int x) {{ return x > {n} ? x : 7; }}\n"
                    for n in range(20)
                )
                + ("" if unit else "int main(void) { return 0; }\n")
            )
        chosen = [
            way for way in ("plain", "llvm-cov", "count") if way in self.ways
        ]
        for way in chosen:
            tools.run(
                [*self.ways[way].c, "-O2", *folder.glob("*.c"), "-o", way],
                folder,
            )
        seconds = defaultdict(list)
        for _ in range(5 * self.arguments.repeat):
            for way in chosen:
                seconds[way].append(
                    spend([folder / way], folder, folder).seconds
                )
        for way in chosen[1:]:
            more = [
                1e3 * (a - b) for a, b in zip(seconds[way], seconds["plain"])
            ]
            print(
                f"start-up of {count} units, {way}: "
                f"{statistics.median(more):.1f} ms more than plain; "
                f"the first run {more[0]:.1f} ms"
            )


def print_table(measure: str, rows: dict[str, dict[str, list[float]]]) -> None:
    """The median ratio of the turns, and half their interquartile range."""
    base, *columns = next(iter(rows.values()))
    print(f"\n| {measure}, to {base} | {' | '.join(columns)} |")
    print("|---" * (len(columns) + 1) + "|")
    medians: dict[str, dict[str, float]] = defaultdict(dict)
    for name, row in rows.items():
        cells = []
        for way in columns:
            ratios = [own / other for own, other in zip(row[way], row[base])]
            medians[way][name] = statistics.median(ratios)
            cells.append(f"{medians[way][name]:.2f}")
            if len(ratios) > 1:
                low, _, high = statistics.quantiles(ratios)
                cells[-1] += f" ± {(high - low) / 2:.2f}"
        print(f"| {name} | {' | '.join(cells)} |")
    groups = {"mean": list(rows)}
    if measure == "compile time":
        groups = {
            f"mean of {label}": [
                n for n in rows if PROGRAMS[n].is_cxx == is_cxx
            ]
            for label, is_cxx in [("C", False), ("C++", True)]
        }
    for label, names in groups.items():
        if len(names) > 1:
            means = (
                statistics.geometric_mean(medians[way][name] for name in names)
                for way in columns
            )
            print(
                f"| {label} | {' | '.join(f'{mean:.2f}' for mean in means)} |"
            )


def main(arguments: argparse.Namespace, work: Path) -> None:
    trial = Trial(arguments, work)
    for name in arguments.programs or PROGRAMS:
        source = debian.source(name)
        if name == "sqlite3":
            source = recipes.prepare(name, work)
        trial.build(name, source)
        trial.time_runs(name, source)
        if not arguments.no_instructions:
            trial.count_instructions(name, source)
        trial.time_reports(name, source)
    for measure, rows in trial.figures.items():
        print_table(measure, rows)
    if arguments.units:
        print()
        trial.time_start()
