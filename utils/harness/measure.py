"""lit's %measure: see docs/development.md."""

import argparse
import shlex
from pathlib import Path

from harness import expectations, tools
from harness.program import (
    WARNINGS,
    Program,
    Run,
    compile_written_source,
    measure,
)


def parse_run(text: str) -> Run:
    test, _, arguments = text.partition("=")
    return Run(test, shlex.split(arguments))


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        prog="%measure",
        usage="%%measure SOURCE... [OPTION...] [COMPILER-FLAG...]",
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--run", action="append", type=parse_run)
    parser.add_argument("--option", action="append", default=[])
    parser.add_argument("--back-ends", default=",".join(tools.USUAL_BACK_ENDS))
    parser.add_argument("--status", type=int, default=0)
    parser.add_argument("--no-conservation", action="store_true")
    parser.add_argument("--only-totals", action="store_true")
    return parser.parse_known_args()


def main() -> None:
    arguments, flags = parse_arguments()
    files = [file.absolute() for file in arguments.sources]
    program = Program(
        [file for file in files if file.suffix != ".h"],
        [*WARNINGS, *flags],
        arguments.run or [Run()],
        arguments.status,
    )
    expected = [
        expectation
        for file in files
        for expectation in expectations.read(file)
        if expectation.kind != "COUNTS" or not arguments.only_totals
    ]
    if not expected:
        raise tools.Failure("no COUNTS, FUNCTION or TOTALS comment to check")

    names = arguments.back_ends.split(",")
    work, options = Path.cwd(), arguments.option
    recordings = measure(
        program, work, options, names, not arguments.no_conservation
    )
    expectations.check(expected, recordings[0])
    if any(name.startswith("launcher") for name in names):
        compilers = [tools.back_ends()[name].plain for name in names]
        compile_written_source(program, work, options, compilers)


if __name__ == "__main__":
    tools.main(main)
