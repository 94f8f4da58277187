"""Measures with Clang's source-based coverage."""

import json
import os
from pathlib import Path

from harness import tools
from harness.report import Json


def compiler(*flags: str) -> tools.Compiler:
    coverage = ["-fprofile-instr-generate", "-fcoverage-mapping", *flags]
    return tools.clang().wrapped("llvm-cov", after=coverage)


def is_measured_binary(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or "CMakeFiles" in path.parts:
        return False
    return os.access(path, os.X_OK) and b"__llvm_covmap" in path.read_bytes()


def export(folder: Path) -> list[Json]:
    """The records of the functions that were built and run in `folder`."""
    profile = folder / "merged.profdata"
    runs = folder.rglob("*.profraw")
    tools.run([tools.llvm_tool("llvm-profdata"), "merge", "-o", profile, *runs])
    binaries = filter(is_measured_binary, sorted(folder.rglob("*")))
    output = tools.run(
        [
            tools.llvm_tool("llvm-cov"),
            "export",
            "--skip-expansions",
            f"--instr-profile={profile}",
            *(f"--object={binary}" for binary in binaries),
        ]
    )
    records: list[Json] = json.loads(output.stdout)["data"][0]["functions"]
    return records
