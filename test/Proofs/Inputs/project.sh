# shellcheck shell=bash
# Copies the project, and gives its tests these commands.
cp "$(dirname "${BASH_SOURCE[0]}")"/project/* .

# measure COMPILER [ARGUMENT...]: builds and runs it, in place of earlier data.
measure() {
  rm -rf gbt-data
  "$@" a.c b.c main.c -o program && ./program
}

# prove [COMPILER-FLAG...]: has gbt write suite.json, and no tests.
prove() {
  gbt generate -j 1 --time 300 a.c b.c -o proved --function judge,rate,halve \
    --assume 'halve: n >= 0' -- "$@"
  mv proved/suite.json . && rm -r proved
}

# infeasible COUNT [PATTERN]: requires that many infeasible branches outside
# `assert`, and a caveat that matches the pattern, or else none about proofs.
infeasible() {
  gbt report --proofs suite.json --exclude-macro assert --format json |
    python3 -c '
import json, re, sys
report = json.load(sys.stdin)
found = report["infeasible"].get("branch", 0)
assert found == int(sys.argv[1]), f"{found} are infeasible"
said = [
    "{}:{}: {}".format(c["path"], c.get("line"), c["message"])
    for c in report["caveats"]
    if c["kind"] in ("discarded", "assumption", "contradiction")
]
if len(sys.argv) == 2:
    assert not said, said
else:
    assert any(re.search(sys.argv[2], each) for each in said), said' "$@"
}
