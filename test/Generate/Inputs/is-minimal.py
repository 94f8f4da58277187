"""Requires that ./program covers less without any one test of the suite.

The arguments are gbt, the source, and the metrics.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

gbt, source, *metrics = sys.argv[1:]
folder, file = os.path.split(source)


def covered(names: list[str]) -> int:
    with tempfile.TemporaryDirectory() as data:
        env = {**os.environ, "GBT_DIR": data}
        subprocess.run(["./program", *names], env=env, check=True)
        only = ["--root", folder, "--filter", file]
        report = [gbt, "report", data, "--format", "json", *only]
        totals = json.loads(subprocess.check_output(report))["totals"]
    return sum(totals[metric]["covered"] for metric in metrics)


suite = json.loads(Path("tests/suite.json").read_text())
tests = [test["name"] for test in suite["tests"]]
for left_out in tests:
    rest = [name for name in tests if name != left_out]
    assert covered(rest) < covered(tests), f"{left_out} is redundant"
