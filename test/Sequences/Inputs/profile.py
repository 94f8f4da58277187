"""Requires 400 steps, each the key 7 with a chance of 0.9, or else `shut`."""

import json
import sys
from pathlib import Path

suite = json.loads((Path(sys.argv[1]) / "suite.json").read_text())
runs = [test for test in suite["tests"] if "random_run" in test["name"]]
steps = [step for run in runs for step in run["calls"]["steps"][1:]]
keys = [s["arguments"][1] for s in steps if s["call"].startswith("press")]
assert len(steps) == 400 and set(keys) == {7}, steps
# The standard deviation is 6.
assert abs(len(keys) - 360) <= 24, len(keys)
