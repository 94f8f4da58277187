"""Holds the proofs for a source against its comments.

usage: prove.py SOURCE [OPTION...] [-- FLAG...]

    return 1; // => infeasible: TEXT    the line's last statement is proved so
    return 2; // => possible: TEXT      some caller could get there

TEXT is optional, and part of the verdict's reason. No search runs, since a
test that covers a goal would keep the prover from being asked about it: gbt
merges a suite that calls everything infeasible, and must prove that anew.
"""

import json
import re
import sys
from pathlib import Path

from harness import tools
from harness.tools import GBT, Failure, run


def claim_everything(source: Path, flags: list[str], folder: Path) -> None:
    model = run([GBT, "model", source, "--format", "json", "--", *flags])
    place = {"file": str(source), "line": 1, "column": 1}
    verdicts = [
        {**place, "function": function["name"], "verdict": "infeasible"}
        for function in json.loads(model.stdout)["functions"]
    ]
    suite = {"version": 1, "verdicts": verdicts, "tests": [], "findings": []}
    folder.mkdir(exist_ok=True)
    (folder / "suite.json").write_text(json.dumps(suite))


def main() -> None:
    source, options = Path(sys.argv[1]).resolve(), sys.argv[2:]
    flags = options[options.index("--") + 1:] if "--" in options else []
    claim_everything(source, flags, Path("claims"))
    command = ["--merge", "claims", "-o", "proved", "--cover", "statement"]
    command += ["--emit", "c", "--time", "600", "-j", "1", *options]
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
