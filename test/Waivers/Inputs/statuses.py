"""usage: gbt report --format json --items | statuses.py METRIC,... SOURCE...

Checks what is not covered of these metrics against the comments in each SOURCE:

    abort(); // LCOV_EXCL_LINE => excluded statement block; open branch*2

An obligation belongs to the line where its item starts. `flagged` stands for a
caveat. A line without an arrow must have neither.
"""

import json
import sys
from collections import Counter
from pathlib import Path

Findings = Counter[tuple[str, int, str]]
STATUSES = dict(uncovered="open", excluded="excluded", justified="justified")


def reported(metrics: list[str]) -> Findings:
    report = json.load(sys.stdin)
    found: Findings = Counter()
    for caveat in report["caveats"]:
        found[caveat["path"], caveat.get("line", 0), "flagged"] += 1
    for file in report["files"]:
        for function in file["functions"]:
            for each in function["obligations"]:
                status, metric = STATUSES.get(each["status"]), each["metric"]
                if status and metric in metrics:
                    line = function["items"][each["item"]]["line"]
                    found[file["path"], line, f"{status} {metric}"] += 1
    return found


def expected(paths: list[str]) -> Findings:
    found: Findings = Counter()
    for path in paths:
        for number, line in enumerate(Path(path).read_bytes().splitlines(), 1):
            clauses = line.decode("latin-1").partition(" => ")[2].split(";")
            for status, *words in filter(None, map(str.split, clauses)):
                for word in words or [""]:
                    name, _, times = word.partition("*")
                    what = f"{status} {name}".strip()
                    found[path, number, what] += int(times or 1)
    return found


def main() -> None:
    have, want = reported(sys.argv[1].split(",")), expected(sys.argv[2:])
    faults = [
        "{}:{}: error: {}: ".format(*key) + f"{have[key]}, not {want[key]}"
        for key in sorted(have | want)
        if have[key] != want[key]
    ]
    sys.exit("\n".join(faults) or None)


main()
