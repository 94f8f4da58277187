# shellcheck shell=bash
# Copies the project, and gives its tests these commands.
cp "$(dirname "${BASH_SOURCE[0]}")"/project/* .

# measure COMPILER [ARGUMENT...]: builds and runs it, in place of earlier data.
measure() {
  rm -rf gbt-data
  "$@" a.c b.c main.c -o program && ./program
}

# infeasible COUNT [PATTERN]: requires that many infeasible branches, and a
# warning that matches the pattern, or else none.
infeasible() {
  gbt report --proofs suite.json --format json -o report.json \
    --format lcov -o report.info 2>warnings.txt
  cat warnings.txt >&2
  python3 -c '
import json, sys
found = json.load(open("report.json"))["infeasible"].get("branch", 0)
sys.exit(0 if found == int(sys.argv[1]) else f"{found} are infeasible")' "$1" &&
    if [ $# -gt 1 ]; then grep -E "$2" warnings.txt; else ! grep . warnings.txt; fi
}
