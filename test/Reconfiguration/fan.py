# Six variants of the fan. The figures are from an exhaustive enumeration that
# was made before gbt could read the model.
# RUN: %python %s %checkout/examples/fan

import json
import sys
from pathlib import Path
from typing import Any

from harness.tools import GBT, run

FAN = (Path(sys.argv[1]) / "fan.uvl").read_text()
AUTOMATON = Path(sys.argv[1]) / "fan.automaton.yaml"
SENSOR = "Sensor {binding ['build', 'start'],"
assert SENSOR in FAN


def check(model: str, status: int) -> Any:
    Path("fan.uvl").write_text(model)
    options = ["--format=json", f"--automaton={AUTOMATON}"]
    result = run([GBT, "features", "check", "fan.uvl", *options], check=False)
    assert result.returncode == status, result
    return json.loads(result.stdout)


def figures(found: Any) -> tuple[Any, ...]:
    """Products; configurations, and by state; reachable, stuck, not live."""
    automaton = found["automaton"]
    return (
        automaton["products"],
        automaton["configurations"],
        [state["matching"] for state in automaton["states"]],
        *(
            sum(state[key] for state in automaton["states"])
            for key in ("reachable", "stuck", "not_live")
        ),
    )


def failing(found: Any) -> set[str]:
    properties = found["automaton"]["properties"]
    return {name for name in properties if not properties[name]["holds"]}


def anomalies(found: Any, kind: str) -> set[str]:
    return set(found[kind]).difference(found["core_by_declaration"]) | {
        f"{entry['item']}{suffix}={entry['value']}"
        for key, suffix in [("values", ""), ("bindings", ".binding")]
        for entry in found[key][kind]
    }


def witness(found: Any, name: str, state: str) -> list[tuple[str, bool, str]]:
    """Each state of the life cycle, with the sensor's value and stage."""
    failures = found["automaton"]["properties"][name]["failures"]
    [visits] = [f["life_cycle"] for f in failures if f["state"] == state]
    return [
        (v["state"], v["values"]["Sensor"], v["bindings"]["Sensor"])
        for v in visits
    ]


given = check(FAN, 1)
assert figures(given) == (14, 33, [20, 5, 8], 29, 6, 10)
assert failing(given) == {"progress", "liveness"}
assert not anomalies(given, "core") and not anomalies(given, "dead")
assert witness(given, "progress", "Off") == [("Off", True, "build")]
assert witness(given, "liveness", "Boost") == [
    ("Off", False, "build"),
    ("Eco", False, "build"),
]

resettable = check(FAN.replace(SENSOR, SENSOR + " resettable,"), 0)
assert figures(resettable) == (14, 33, [20, 5, 8], 29, 0, 0)
assert not failing(resettable)

at_start = check(FAN.replace(SENSOR, "Sensor {binding 'start',"), 0)
assert figures(at_start) == (14, 19, [12, 3, 4], 19, 0, 0)
assert not failing(at_start)

too_fast = check(FAN + "  Sensor => Sensor.rate > 3\n", 1)
assert figures(too_fast) == (4, 10, [5, 5, 0], 10, 0, 10)
assert anomalies(too_fast, "dead") == {"Sensor", "Sensor.rate", "Boost"}
assert failing(too_fast) == {"reachability", "weak-liveness", "liveness"}

LATE_LOG = FAN + "  Fan => Log.binding == 'run'\n"
late_log = check(LATE_LOG, 1)
assert figures(late_log) == (5, 5, [4, 1, 0], 5, 0, 5)
assert anomalies(late_log, "core") == {
    "Log",
    "Log.binding=run",
    "Sensor.binding=start",
}
assert anomalies(late_log, "dead") == {
    "Boost",
    "Log.binding=start",
    "Sensor.binding=build",
}

void = check(LATE_LOG + "  Fan => Sensor.binding == 'build'\n", 1)
assert void["void"] and not void["core"] and "automaton" not in void
