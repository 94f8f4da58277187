"""Configures lit. docs/development.md lists what a test can use."""

import os
import platform
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

import lit.formats

# lit runs this file with these two defined.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

checkout = Path(__file__).resolve().parent.parent
build = Path(lit_config.params.get("build", checkout / "build")).resolve()
llvm_bin = Path((build / "test/llvm-bin.txt").read_text().strip())
# For runs of `gbt generate` that end by themselves, even on a slow machine.
seconds = lit_config.params.get("seconds", "300")

config.name = "gbt"
config.suffixes = [".c", ".cpp", ".py", ".test"]
config.excludes = ["Inputs", "lit.cfg.py"]
config.test_source_root = str(checkout / "test")
config.test_exec_root = str(build / "test")
config.test_format = lit.formats.ShTest(
    execute_external=True,
    preamble_commands=["rm -rf %t.dir && mkdir -p %t.dir && cd %t.dir"],
)

path = os.pathsep.join([str(build / "bin"), str(llvm_bin), os.environ["PATH"]])
config.environment.update(
    PATH=path,
    PYTHONPATH=str(checkout / "utils"),
    PYTHONPYCACHEPREFIX=str(build / "test/pycache"),
    GBT_BUILD=str(build),
)

SUBSTITUTIONS: dict[str, list[str | Path]] = {
    "gbt": [build / "bin/gbt"],
    "gbt-instrument": [build / "bin/gbt-instrument"],
    "plugin": [build / "lib/libgbt.so"],
    "clang": [llvm_bin / "clang"],
    "clangxx": [llvm_bin / "clang++"],
    "gcc": ["gcc"],
    "gxx": ["g++"],
    "python": [sys.executable],
    "prove": [sys.executable, checkout / "test/Symbolic/Inputs/prove.py"],
    "gbt-interpret": [build / "bin/gbt-interpret"],
    "measure": [sys.executable, "-m", "harness.measure"],
    "generate": [build / "bin/gbt", "generate", "-j", "1", "--time", seconds],
    "all-covered": [checkout / "test/Inputs/all-covered"],
    "suite": [sys.executable, "-m", "harness.suite"],
    "family": [sys.executable, "-m", "harness.family"],
    "stand-in": [build / "unittests/Coverage/stand-in"],
    "exits": [checkout / "test/Inputs/exits"],
    "calls": [checkout / "test/Inputs/calls"],
    "checkout": [checkout],
    "build": [build],
}
for name, words in SUBSTITUTIONS.items():
    config.substitutions.append(
        (rf"%{name}(?![\w-])", shlex.join(map(str, words)))
    )

# Each is a feature of the same name, where it is installed.
OPTIONAL_TOOLS = [
    "aarch64-linux-gnu-gcc",
    "arm-none-eabi-gcc",
    "automake",
    "ccache",
    "chromium",
    "clang-14",
    "clang-19",
    "clang-22",
    "csmith",
    "distcc",
    "dot",
    "genhtml",
    "jq",
    "jsonschema",
    "ld.gold",
    "ld.lld",
    "meson",
    "qemu-aarch64",
    "qemu-system-arm",
    "xmllint",
]
config.available_features.update(
    tool for tool in OPTIONAL_TOOLS if shutil.which(tool, path=path)
)
if (llvm_bin.parent / "lib/libomp.so").exists():
    config.available_features.add("libomp")
config.available_features.add(f"target-{platform.machine()}")
if Path("/usr/lib/python3/dist-packages/kconfiglib.py").exists():
    config.available_features.add("kconfiglib")
if os.geteuid() == 0:
    config.available_features.add("root")
