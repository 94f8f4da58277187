"""Holds the proofs for a source against its comments.

usage: prove.py SOURCE [OPTION...] [-- FLAG...]

    return 1; // => infeasible: TEXT    the line's last statement is proved so
    return 2; // => possible: TEXT      some caller could get there

TEXT is optional, and part of the verdict's reason. No search runs.
"""

import json
import re
import sys
from pathlib import Path

from harness import tools
from harness.claims import claim_everything
from harness.tools import GBT, Command, Failure, run


def main() -> None:
    source, options = Path(sys.argv[1]).resolve(), sys.argv[2:]
    flags = options[options.index("--") + 1:] if "--" in options else []
    command: Command = [
        *claim_everything(source, flags, Path("claims.json")),
        *("-o", "proved", "--cover", "statement", "--emit", "c"),
        *("--time", "600", "-j", "1", *options),
    ]
    run([GBT, "generate", source, *command])
    verdicts = json.loads(Path("proved/suite.json").read_text())["verdicts"]
    verdicts.sort(key=lambda each: each["column"])
    by_line = {each["line"]: each for each in verdicts}

    faults = []
    for number, line in enumerate(source.read_text().splitlines(), 1):
        comment = re.search(r"// => (infeasible|possible):? ?(.*)", line)
        if not comment:
            continue
        said = by_line.get(number, {"verdict": "no goal"})
        wanted = "unknown" if comment[1] == "possible" else "infeasible"
        reason = said.get("reason", "")
        if said["verdict"] != wanted or comment[2] not in reason:
            faults.append(f"{source}:{number}: {said['verdict']} ({reason})")
    if faults:
        raise Failure("\n".join(faults))


tools.main(main)
