"""Measures a program through each back end, and checks what always holds."""

import difflib
import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness import tools
from harness.report import Recording
from harness.tools import Compiler, Failure, run

WARNINGS = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


@dataclass(frozen=True)
class Run:
    """One execution: the name of the test, if any, and the arguments."""

    test: str = ""
    arguments: Sequence[str] = ()


@dataclass(frozen=True)
class Program:
    sources: Sequence[Path]
    flags: Sequence[str] = ()
    runs: Sequence[Run] = field(default_factory=lambda: [Run()])
    status: int = 0
    timeout: float = 120

    @property
    def root(self) -> Path:
        return Path(os.path.commonpath([s.parent for s in self.sources]))

    def execute(self, compiler: Compiler, work: Path) -> str:
        """Builds and runs in a new folder; returns all that could be seen."""
        folder = work / compiler.name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        command = [*compiler.command(self.sources), *self.sources, *self.flags]
        messages = run([*command, "-o", folder / "a.out"], work).stderr
        transcript = f"compiler's messages:\n{messages}"
        for each in self.runs:
            result = run(
                ["./a.out", *each.arguments],
                folder,
                {"GBT_TEST": each.test} if each.test else {},
                check=False,
                timeout=self.timeout,
            )
            printed = f"output:\n{result.stdout}\nerrors:\n{result.stderr}\n"
            if result.returncode != self.status:
                raise Failure(
                    f"{folder}/a.out ended with status {result.returncode}, "
                    f"not {self.status}\n{printed}"
                )
            transcript += printed
        return transcript


def require_equal(what: str, texts: dict[str, str]) -> None:
    (first_name, first), *others = texts.items()
    for name, text in others:
        if text != first:
            diff = difflib.unified_diff(
                first.splitlines(), text.splitlines(), first_name, name, n=8
            )
            lines = [line.rstrip("\n") for line in diff][:120]
            raise Failure("\n".join([f"{what} differ:", *lines]))


def require_equal_reports(
    recordings: Sequence[Recording], with_counts: bool = True
) -> None:
    read = Recording.report if with_counts else Recording.summary
    require_equal(
        "the reports",
        {
            str(each.folder): json.dumps(read(each)["files"], indent=1)
            for each in recordings
        },
    )


def compare_placements(
    program: Program, work: Path, options: Sequence[str], back_end: str
) -> None:
    """Requires that the probes that an optimised build lacks change nothing."""
    if "-O2" not in program.flags:
        program = replace(program, flags=[*program.flags, "-O1"])
    recordings = []
    for placement in ("all", "few"):
        chosen = tools.back_ends([*options, f"probes={placement}"])[back_end]
        program.execute(replace(chosen.instrumented, name=placement), work)
        recordings.append(Recording(work / placement, program.root))
    # With mode=hit, a count is a lower bound that depends on the probes.
    require_equal_reports(recordings, with_counts="mode=hit" not in options)


def measure(
    program: Program,
    work: Path,
    options: Sequence[str] = (),
    back_ends: Sequence[str] = tools.USUAL_BACK_ENDS,
    conservation: bool = True,
) -> list[Recording]:
    """Requires that the back ends change nothing, and agree with each other."""
    recordings = []
    for name in back_ends:
        back_end = tools.back_ends(options)[name]
        require_equal(
            "the plain and the instrumented program",
            {
                compiler.name: program.execute(compiler, work)
                for compiler in (back_end.plain, back_end.instrumented)
            },
        )
        recordings.append(Recording(work / name, program.root))
        recordings[-1].check(conservation and "mode=hit" not in options)
    require_equal_reports(recordings)
    # A crash may lose the last statements of an optimised build.
    for name in back_ends if program.status >= 0 else []:
        compare_placements(program, work, options, name)
    return recordings


def compile_written_source(
    program: Program,
    work: Path,
    options: Sequence[str],
    compilers: Sequence[Compiler],
) -> None:
    """Requires that the source which gbt-instrument writes out compiles."""
    flags = [flag for flag in program.flags if not flag.startswith("-l")]
    for number, source in enumerate(program.sources):
        out = work / "written" / str(number)
        shutil.rmtree(out, ignore_errors=True)
        launcher = [str(tools.LAUNCHER), *(f"--{o}" for o in options)]
        run([*launcher, source, "-o", out, "--", *flags], work)
        [written] = out.rglob(source.name)
        for compiler in compilers:
            command = [*compiler.command([source]), *flags, "-S", written]
            run([*command, "-o", os.devnull], work)
