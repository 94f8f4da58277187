"""Prints each verdict of a suite on a line, with the calls of its last test."""

import json
import sys
from pathlib import Path

suite = json.loads((Path(sys.argv[1]) / "suite.json").read_text())
calls = {t["name"]: len(t["calls"]["steps"]) for t in suite["tests"]}
for each in suite["verdicts"]:
    line = f"{each['metric']} `{each['text']}` {each['verdict']}"
    if each.get("tests"):
        line += f" by {calls[each['tests'][-1]]} calls"
    print(line + (f": {each['reason']}" if "reason" in each else ""))
for each in suite["findings"]:
    print(f"finding {each['kind']} by {len(each['calls']['steps'])} calls")
