"""Shows how time and memory grow with the size of a generated source."""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

from harness import tools
from harness.tools import GBT, LAUNCHER, Command
from trials.speed import cost


def many_functions(lines: int) -> str:
    function = """int f{0}(int a, int b) {{
  int sum = 0;
  if (a > {0} && b)
    sum++;
  else
    sum--;
  while (a-- > 0)
    sum += b;
  return sum;
}}
"""
    text = "".join(map(function.format, range(lines // function.count("\n"))))
    return text + "int main(int n, char **v) { return f0(n, 0) + 1; }\n"


def else_if_chain(arms: int) -> str:
    chain = "\nelse ".join(f"if (n == -{i}) return 1;" for i in range(arms))
    return f"int main(int n, char **v) {{\n{chain}\n}}\n"


SHAPES: dict[str, tuple[Callable[[int], str], list[int]]] = {
    "lines": (many_functions, [250_000, 1_000_000]),
    "arms": (else_if_chain, [2_500, 10_000]),
}
FORMATS = "audit cobertura html json lcov lcov2 markdown sonarqube".split()
EXPORTS = [word for name in FORMATS for word in ("--format", name, "-o", name)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shape", choices=SHAPES, action="append")


def main(arguments: argparse.Namespace, work: Path) -> None:
    plugin = tools.back_ends()["plugin"]
    # Clang alone overflows the usual stack on the longer chain.
    roomy: Command = ["prlimit", "--stack=unlimited"]
    steps: dict[str, Command] = {
        "Clang alone": [*roomy, *plugin.plain.c, "-w", "a.c"],
        "with the plugin": [*plugin.instrumented.c, "-w", "a.c"],
        "running": ["./a.out"],
        "writing source": [LAUNCHER, "a.c", "-o", "out", "--", "-w"],
        "reporting": [GBT, "report", "gbt-data"],
        "every other format": [GBT, "report", "gbt-data", *EXPORTS],
    }
    folder = work / "build"
    for shape in arguments.shape or SHAPES:
        generate, sizes = SHAPES[shape]
        for size in sizes:
            folder.mkdir(exist_ok=True)
            (folder / "a.c").write_text(generate(size))
            for name, step in steps.items():
                spent = cost(folder, step)
                print(f"{size} {shape}, {name}: {spent}", flush=True)
            shutil.rmtree(folder)
