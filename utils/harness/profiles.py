"""Measures with Clang's source-based coverage."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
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


def read(folder: Path, option: str) -> Json:
    """llvm-cov's export of what was built and run in `folder`."""
    profile = folder / "merged.profdata"
    runs = folder.rglob("*.profraw")
    tools.run([tools.llvm_tool("llvm-profdata"), "merge", "-o", profile, *runs])
    binaries = filter(is_measured_binary, sorted(folder.rglob("*")))
    output = tools.run(
        [
            tools.llvm_tool("llvm-cov"),
            "export",
            option,
            f"--instr-profile={profile}",
            *(f"--object={binary}" for binary in binaries),
        ]
    )
    data: Json = json.loads(output.stdout)["data"][0]
    return data


def export(folder: Path) -> list[Json]:
    """The records of the functions."""
    records: list[Json] = read(folder, "--skip-expansions")["functions"]
    return records


@dataclass(frozen=True)
class Branches:
    covered: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.covered / self.total if self.total else 100

    def __str__(self) -> str:
        return f"{self.covered}/{self.total} ({self.percent:.1f} %)"


def branches(folder: Path, sources: Sequence[Path]) -> Branches:
    """The sum over `sources` of the column in `llvm-cov report`."""
    wanted = {source.resolve() for source in sources}
    figures = [
        file["summary"]["branches"]
        for file in read(folder, "--summary-only")["files"]
        if Path(file["filename"]).resolve() in wanted
    ]
    if not figures:
        raise tools.Failure(f"in {folder}: llvm-cov knows none of the sources")
    return Branches(
        sum(each["covered"] for each in figures),
        sum(each["count"] for each in figures),
    )
