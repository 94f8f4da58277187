# Checks and samples of random models, in each format, against brute force.
# RUN: %python %s 1 45

import json
import random
import sys
from pathlib import Path
from typing import Any

from harness.tools import GBT, run
from oracle import feature_models as fm


def features(status: int, *arguments: str | Path) -> Any:
    result = run([GBT, "features", *arguments, "--format=json"], check=False)
    assert result.returncode == status, (arguments, result.stderr)
    return json.loads(result.stdout)


def try_model(model: fm.Model, path: Path, strength: int) -> None:
    products, names = model.products(), model.names()
    found = features(0 if products else 1, "check", path)
    assert found["void"] == (not products), path
    if not products:
        return
    assert set(found["core"]) == frozenset.intersection(*products), path
    assert set(found["dead"]) == set(names).difference(*products), path

    sample = features(0, "sample", path, f"--strength={strength}")
    chosen = [frozenset(c["features"]) for c in sample["configurations"]]
    assert len(set(chosen)) == len(chosen) and set(chosen) <= products, path
    covered = fm.interactions(set(chosen), names, strength)
    assert covered == fm.interactions(products, names, strength), path


rng = random.Random(int(sys.argv[1]))
WRITERS = [("uvl", fm.as_uvl), ("xml", fm.as_xml), ("dimacs", fm.as_dimacs)]
for index in range(int(sys.argv[2])):
    extension, write = WRITERS[index % 3]
    random_model = fm.random_model(rng, rng.randint(2, 10), extension != "xml")
    file = Path(f"model{index}.{extension}")
    file.write_text(write(random_model))
    try_model(random_model, file, rng.choice([1, 2, 2, 3]))
