"""Measures with Clang's source-based coverage."""

import json
from pathlib import Path

from harness import tools
from harness.report import Json


def compiler(*flags: str) -> tools.Compiler:
    coverage = ["-fprofile-instr-generate", "-fcoverage-mapping", *flags]
    return tools.clang().wrapped("llvm-cov", after=coverage)


def is_measured_binary(path: Path) -> bool:
    """Objects count too, because some are linked into no test."""
    if "CMakeFiles" in path.parts and path.suffix != ".o":
        return False  # CMake's probes of the compiler.
    contents = path.read_bytes() if path.is_file() else b""
    return contents.startswith(b"\x7fELF") and b"__llvm_covmap" in contents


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
