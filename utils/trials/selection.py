"""Seeds faults in Jansson, and requires that no test that is left out fails."""

import argparse
import json
import random
import re
import statistics
from pathlib import Path

from harness import tools
from harness.tools import GBT, Command, Failure, run
from trials.by_test import build_jansson

# Each makes one line wrong, in a function, a table, a type or a macro.
FAULTS = [
    (" == ", " != "),
    (" != ", " == "),
    (" < ", " >= "),
    (" > ", " <= "),
    (" && ", " || "),
    (r" \|\| ", " && "),
    (r" \+ ", " - "),
    (r"\+\+", "--"),
    (r"if \(!", "if ("),
    (r"\b0\b", "1"),
    (r"\b1\b", "2"),
    (r"return -1", "return 0"),
    (r"^ +[a-z_]+\(.*\);$", ";"),
    (r"^ +break;$", ""),
    (r"\b(size_t|int)\b(?= \w+;)", "char"),
    (r"case '.'", "case '~'"),
]
# A fault can make a test loop, and allocate as it does.
CTEST: Command = ["prlimit", "--as=1000000000", "ctest", "--test-dir", "plain"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)


def candidates(folder: Path) -> list[tuple[Path, int, str]]:
    return [
        (path, number, re.sub(pattern, wrong, line, count=1))
        for path in sorted(folder.glob("src/*.[ch]"))
        for number, line in enumerate(path.read_text().split("\n"))
        for pattern, wrong in FAULTS
        if re.search(pattern, line) and not re.match(r"\s*(/\*|\* )", line)
    ]


def try_fault(folder: Path, place: str) -> float | None:
    """The share of the tests that is selected, if one of them fails."""
    select: Command = [GBT, "select", "--diff", "HEAD", "gbt-data", "--format"]
    selection = json.loads(run([*select, "json"], folder).stdout)
    if run(["ninja", "-C", "plain", "-j1"], folder, check=False).returncode:
        return None
    pattern = run([*select, "ctest"], folder).stdout.strip()
    left_out = ["-E", pattern, "--timeout", "60"]
    others = run([*CTEST, *left_out], folder, check=False)
    if others.returncode:
        raise Failure(f"{place}: a test that was left out\n{others.stdout}")
    stops = ["--timeout", "10", "--stop-on-failure"]
    if not run([*CTEST, "-R", pattern, *stops], folder, check=False).returncode:
        return None
    known: int = selection["known"]
    return 1 if pattern == "." else len(selection["tests"]) / known


def main(arguments: argparse.Namespace, work: Path) -> None:
    back_end = tools.back_ends()["plugin"]
    folder = build_jansson(work, back_end.instrumented)
    options = ["-DJANSSON_BUILD_DOCS=OFF", "-DJANSSON_EXAMPLES=OFF"]
    options += ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_FLAGS=-fuse-ld=gold"]
    compiler = {"CC": str(back_end.plain.c[0])}
    run(["cmake", "-B", "plain", "-G", "Ninja", *options], folder, compiler)
    author = ["-c", "user.name=gbt", "-c", "user.email=gbt@example.com"]
    run(["git", "init"], folder)
    run(["git", "add", "--", ".", ":!out", ":!plain"], folder)
    run(["git", *author, "commit", "-m", "Jansson"], folder)
    run([GBT, "ctest", "out"], folder, {"GBT_DIR": "gbt-data"})

    faults = candidates(folder)
    random.Random(arguments.seed).shuffle(faults)
    shares: list[float] = []
    tried = 0
    while len(shares) < arguments.faults:
        path, number, wrong = faults[tried]
        tried += 1
        text = path.read_text()
        lines = text.split("\n")
        lines[number] = wrong
        place = f"{path.relative_to(folder)}:{number + 1}: {wrong.strip()}"
        path.write_text("\n".join(lines))
        try:
            share = try_fault(folder, place)
        finally:
            path.write_text(text)
        if share is not None:
            shares.append(share)
            print(f"{share:4.0%} {place}", flush=True)
    print(
        f"{len(shares)} of {tried} faults compiled and failed a test. No test",
        f"that was left out failed. Selected: {statistics.mean(shares):.1%} in",
        f"the mean, {statistics.median(shares):.1%} in the median",
    )
