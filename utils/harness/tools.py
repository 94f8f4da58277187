"""Finds the product and the compilers, and runs commands."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GBT_BUILD", CHECKOUT / "build")).resolve()
GBT = BUILD / "bin/gbt"
LAUNCHER = BUILD / "bin/gbt-instrument"
PLUGIN = BUILD / "lib/libgbt.so"

Command = Sequence[str | Path]


class Failure(Exception):
    """A check did not hold. The message says all that there is to know."""


def llvm_tool(name: str) -> Path:
    """A program of the LLVM release that the product was built against."""
    return Path((BUILD / "test/llvm-bin.txt").read_text().strip()) / name


def run(
    command: Command,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    check: bool = True,
    timeout: float | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs `command`, with `env` added, and captures what it prints."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="surrogateescape",
        timeout=timeout,
    )
    if check and result.returncode != 0:
        raise Failure(
            f"in {cwd or Path.cwd()}: {shlex.join(map(str, command))}\n"
            f"ended with status {result.returncode}\n"
            f"{result.stdout[-8000:]}{result.stderr[-8000:]}"
        )
    return result


def main(body: Callable[[], None]) -> None:
    """Runs a script, and reports a Failure without a traceback."""
    try:
        body()
    except Failure as failure:
        sys.exit(f"error: {failure}")


@dataclass(frozen=True)
class Compiler:
    """A command for C and one for C++. The name suits a folder."""

    name: str
    c: Command
    cxx: Command

    def command(self, sources: Sequence[Path]) -> Command:
        is_cxx = any(source.suffix != ".c" for source in sources)
        return self.cxx if is_cxx else self.c

    def wrapped(
        self, name: str, before: Command = (), after: Command = ()
    ) -> "Compiler":
        return Compiler(
            name, [*before, *self.c, *after], [*before, *self.cxx, *after]
        )


def clang() -> Compiler:
    return Compiler("clang", [llvm_tool("clang")], [llvm_tool("clang++")])


def gcc() -> Compiler:
    return Compiler("gcc", ["gcc"], ["g++"])


@dataclass(frozen=True)
class BackEnd:
    plain: Compiler
    instrumented: Compiler


def back_ends(options: Sequence[str] = ()) -> dict[str, BackEnd]:
    """The ways to instrument, each given `options` of the form NAME=VALUE."""
    plugin = [f"-fplugin={PLUGIN}"]
    plugin += [f"-fplugin-arg-gbt-{option}" for option in options]
    launcher = [str(LAUNCHER), *(f"--{option}" for option in options)]
    pairs = [
        BackEnd(clang(), clang().wrapped("plugin", after=plugin)),
        BackEnd(gcc(), gcc().wrapped("launcher", before=launcher)),
        BackEnd(clang(), clang().wrapped("launcher-clang", before=launcher)),
    ]
    return {pair.instrumented.name: pair for pair in pairs}


USUAL_BACK_ENDS = ["plugin", "launcher"]
