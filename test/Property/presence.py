"""Presence conditions of random sources, against Clang's real preprocessor.

The arguments are the compiler, gbt, a seed, and the number of sources. Clang
also evaluates the conditions that gbt prints, in every configuration.

RUN: %python %s %clang %gbt 1 20
"""

import json
import re
import sys
from pathlib import Path
from random import Random

from harness.tools import run
from oracle.families import Family, configurations

clang, gbt, seed, count = sys.argv[1:]
random = Random(int(seed))
families = [Family(random, f"F{number}_") for number in range(int(count))]
files = {name: lines for family in families for name, lines in family.files.items()}
files["all.c"] = [f'#include "{family.main}"' for family in families]
for name, lines in files.items():
    Path(name).write_text("\n".join(lines) + "\n")

flags = ["-w", "-std=c2x"]
model = run([gbt, "model", "all.c", "--headers", "--format=json", "--", *flags])
arms = json.loads(model.stdout)["arms"]
# The marker on the line after each directive, where there is one.
marked = [
    (match[0], arm)
    for arm in arms
    if (match := re.search(r"marker_\w+", files[arm["path"]][arm["line"]]))
]
checked = {marker: arm for marker, arm in marked if "presence" in arm}
Path("both.c").write_text(
    "".join(
        f"#if {arm['presence']}\npredicted_{marker}\n#endif\n"
        for marker, arm in checked.items()
    )
    + '#include "all.c"\n'
)

for values in configurations():
    defines = [f"-D{f.prefix}{n}={v}" for f in families for n, v in values.items()]
    output = run([clang, "-E", "-P", *flags, *defines, "both.c"]).stdout
    taken = set(re.findall(r"\bmarker_\w+", output)) & checked.keys()
    predicted = set(re.findall(r"predicted_(\w+)", output))
    for marker in taken ^ predicted:
        sys.exit(f"with {values}, taken is {marker in taken} for {checked[marker]}")
    if not values:
        assert taken == {m for m, arm in checked.items() if arm["compiled"]}

opaque = sum("opaque" in arm["presence"] for arm in checked.values())
print(
    f"{len(checked)} arms agree, of which {opaque} have an opaque atom; "
    f"{len(marked) - len(checked)} are too long to print"
)
# Agreement would be cheap if gbt handed the expressions back unread.
assert len(checked) > 0.9 * len(marked) and opaque < 0.5 * len(checked)
