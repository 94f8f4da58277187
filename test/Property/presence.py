"""Presence conditions of random sources, against Clang's real preprocessor.

The arguments are the compiler, gbt, a seed, and the number of sources. Clang
also evaluates the conditions that gbt prints, in every configuration.

RUN: %python %s %clang %gbt 1 16
RUN: %python %s %clang %gbt 2 16
"""

import json
import re
import sys
from pathlib import Path
from random import Random

from harness.tools import run
from oracle.families import (
    IS_ENABLED,
    Family,
    Modules,
    configurations,
    mispredicted,
    predictions,
)

clang, gbt, seed, count = sys.argv[1:]
random = Random(int(seed))
families = [
    [Family, Modules][n % 2](random, f"F{n}_") for n in range(int(count))
]
files = {name: lines for f in families for name, lines in f.files.items()}
files["all.c"] = IS_ENABLED + [f'#include "{f.main}"' for f in families]
for name, lines in files.items():
    Path(name).write_text("\n".join(lines) + "\n")

flags = ["-w", "-std=c2x"]
options = ["--headers", "--format=json"]
options += [f"--config-header={family.config}" for family in families]
model = run([gbt, "model", "all.c", *options, "--", *flags])
arms = json.loads(model.stdout)["arms"]
# The marker on the line after each directive, where there is one.
marked = [
    (match[0], arm)
    for arm in arms
    if (match := re.search(r"marker_\w+", files[arm["path"]][arm["line"]]))
]
checked = {name: arm["presence"] for name, arm in marked if "presence" in arm}
# An opaque atom may hold a named constant.
constants = "".join(f'#include "{family.config}"\n' for family in families)
both = constants + predictions(checked) + '#include "all.c"\n'
Path("both.c").write_text(both)

for values in configurations():
    defines = [
        f"-D{f.prefix}{n}={v}" for f in families for n, v in values.items()
    ]
    output = run([clang, "-E", "-P", *flags, *defines, "both.c"]).stdout
    for marker in mispredicted(output, checked):
        sys.exit(f"with {values}, {marker} belies {checked[marker]}")

output = run([clang, "-E", "-P", *flags, "all.c"]).stdout
taken = set(re.findall(r"\bmarker_\w+", output))
assert all(arm["compiled"] == (marker in taken) for marker, arm in marked)

opaque = sum("opaque" in text for text in checked.values())
print(
    f"{len(checked)} arms agree, of which {opaque} have an opaque atom; "
    f"{len(marked) - len(checked)} are too long to print"
)
# Agreement would be cheap if gbt handed the expressions back unread.
assert len(checked) > 0.9 * len(marked) and opaque < 0.5 * len(checked)
