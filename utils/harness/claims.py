"""Has `gbt generate` try to prove every goal, also the feasible ones.

A test that covers a goal keeps the prover from being asked about it, and so
hides a wrong proof. But gbt merges suites without any search, and proves anew
what they call infeasible.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from harness.tools import GBT, Command, run


def claim_everything(source: Path, flags: Sequence[str], at: Path) -> Command:
    """Writes such a suite, and returns the options that merge it."""
    model = run([GBT, "model", source, "--format", "json", "--", *flags])
    place = {"file": str(source), "line": 1, "column": 1}
    verdicts = [
        {**place, "function": function["name"], "verdict": "infeasible"}
        for function in json.loads(model.stdout)["functions"]
    ]
    suite = {"version": 1, "verdicts": verdicts, "tests": [], "findings": []}
    at.write_text(json.dumps(suite))
    return ["--merge", at]
