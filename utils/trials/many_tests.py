"""Times 10,000 tests in one process with 100,000 probes, and their analyses."""

import argparse
import shutil
from pathlib import Path

from harness import tools
from harness.tools import GBT, Command, Failure, run
from trials.speed import cost

TESTS, FILES, FUNCTIONS = 10_000, 20, 450
FUNCTION = """int f{0}(int a, int b) {{
  int sum = 0;
  if (a > 3 && b)
    sum++;
  else
    sum -= 2;
  while (a-- > 4)
    sum += b;
  return sum;
}}
"""
# Each test calls some functions that all use, and some from anywhere.
MAIN = """#include <gbt/runtime.h>
#include <stdio.h>
#include <time.h>
static double now(void) {{
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}}
int {declarations};
static int (*const all[])(int, int) = {{{names}}};
int main(void) {{
  unsigned long long random = 1;
  double start = now();
  for (int test = 0; test < {tests}; test++) {{
    char name[32];
    sprintf(name, "Suite%d.Test%d", test / 50, test);
    gbt_test_begin(name);
    for (int call = 0; call < {calls}; call++) {{
      random = random * 6364136223846793005 + 1442695040888963407;
      int which = call < 10 ? call : (random >> 33) % {count};
      all[which](random >> 20 & 7, random >> 24 & 1);
    }}
    gbt_test_end(GBT_PASSED);
  }}
  printf("%f", (now() - start) / {tests});
}}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--calls", type=int, default=100, help="functions that a test calls"
    )


def build(folder: Path, calls: int) -> None:
    names = [f"f{number}" for number in range(FILES * FUNCTIONS)]
    for file in range(FILES):
        own = range(file * FUNCTIONS, (file + 1) * FUNCTIONS)
        (folder / f"{file}.c").write_text("".join(map(FUNCTION.format, own)))
    (folder / "main.c").write_text(
        MAIN.format(
            declarations=", ".join(f"{name}(int, int)" for name in names),
            names=", ".join(names),
            count=len(names),
            tests=TESTS,
            calls=calls,
        )
    )
    author = ["-c", "user.name=gbt", "-c", "user.email=gbt@example.com"]
    for words in [["init"], ["add", "."], [*author, "commit", "-m", "first"]]:
        run(["git", *words], folder)
    compiler = tools.back_ends()["plugin"].instrumented.c
    run([*compiler, f"-I{tools.BUILD}/include", *folder.glob("*.c")], folder)


def require(what: str, value: float, limit: float, more: object = "") -> None:
    print(f"{what}: {value:.2f}, of at most {limit}; {more}", flush=True)
    if value >= limit:
        raise Failure(f"{what} is over its limit")


def main(arguments: argparse.Namespace, work: Path) -> None:
    folder = work / "build"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    build(folder, arguments.calls)
    each = float(run(["./a.out"], folder, {"GBT_DIR": "gbt-data"}).stdout)
    (counts,) = folder.glob("gbt-data/*.gbtcounts")
    probes = counts.stat().st_size // 8
    require("ms to begin, run and end a test", each, 1, f"{probes} counters")
    stored = sum(path.stat().st_size for path in folder.glob("gbt-data/*"))
    run([GBT, "merge", "gbt-data", "-o", "all.gbt"], folder)
    size = (folder / "all.gbt").stat().st_size
    require("MB of session", size / 1e6, 100, f"{stored / 1e6:.1f} MB of data")

    def time(command: Command) -> None:
        spent = cost(folder, [GBT, *command])
        require(f"s for {command[0]} {command[1]}", spent.seconds, 5, spent)

    for data in ["gbt-data", "all.gbt"]:
        time(["minimize", data])
    source = folder / "7.c"
    source.write_text(source.read_text().replace("-= 2", "-= 3", 5))
    for data in ["gbt-data", "all.gbt"]:
        time(["select", data, "--diff", "HEAD"])
