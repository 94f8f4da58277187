"""Presence conditions in large graphs of headers, against Clang's preprocessor.

The arguments are the compiler, gbt, a shape, the number of headers, and whether
the conditions must be `exact` or only `sound`.

RUN: %python %s %clang %gbt modules 300 exact
RUN: %python %s %clang %gbt devices 300 exact
RUN: %python %s %clang %gbt tangle 200 sound
"""

import json
import re
import sys
from pathlib import Path
from random import Random

from harness.tools import run
from oracle.families import mispredicted, predictions

clang, gbt, shape, size, demand = sys.argv[1:]
count = int(size)
random = Random(1)
files: dict[str, list[str]] = {}


def arm(test: str, marker: str, *body: str) -> list[str]:
    return [test, f"extern int marker_{marker};", *body]


def add_header(name: str, body: list[str]) -> None:
    guard = [f"#ifndef {name}_H", f"#define {name}_H"]
    files[f"{name}.h"] = [*guard, *body, "#endif"]


def uses(user: str, modules: list[int]) -> list[str]:
    lines = []
    for n in modules:
        lines += arm(f"#ifdef M{n}", f"{user}_{n}", f'#include "k{n}.h"')
        lines += ["#endif"]
    return lines


if shape == "devices":
    # As in avr/io.h.
    main = []
    for n in range(count):
        test = f"#{'elif' if n else 'if'} defined(M{n})"
        main += arm(test, f"main_{n}", f'#include "d{n}.h"')
        add_header(f"d{n}", [f"#define FLASH {n % 8}", '#include "core.h"'])
    add_header("core", arm("#if FLASH > 2", "big", "#endif"))
    main += ["#endif"]
else:
    for n in range(count):
        later = random.sample(range(n + 1, count), min(3, count - n - 1))
        body = [f"#define SIZE{n} {n}", *uses(f"k{n}", later)]
        if shape == "tangle":
            other = random.randrange(count)
            body += arm(f"#ifdef SIZE{other}", f"after{n}", "#endif")
        add_header(f"k{n}", body)
    main = uses("main", list(range(count)))
    main += arm(f"#ifdef SIZE{count - 1}", "last", "#endif")
files["main.c"] = main
for name, lines in files.items():
    Path(name).write_text("\n".join(lines) + "\n")

# gbt lists the arms of the headers that these flags lead to.
flags = [f"-DM{n}" for n in range(count)]
command = [gbt, "model", "main.c", "--headers", "--format=json", "--", *flags]
arms = json.loads(run(["timeout", "60", *command]).stdout)["arms"]
presence = {
    re.findall(r"marker_\w+", files[a["path"]][a["line"]])[0]: a["presence"]
    for a in arms
    if "presence" in a
}
opaque = sum("opaque" in text for text in presence.values())
print(f"{len(presence)} of {len(arms)} are printed, {opaque} are opaque")
assert (opaque == 0) == (demand == "exact")
assert len(presence) > 0.9 * len(arms)

Path("both.c").write_text(predictions(presence) + '#include "main.c"\n')
for share in [0.01, 0.1, 0.5, 0.9] * 5:
    defines = [flag for flag in flags if random.random() < share]
    output = run([clang, "-E", "-P", *defines, "both.c"]).stdout
    for marker in mispredicted(output, presence):
        sys.exit(f"with {defines}, {marker} belies {presence[marker]}")
