"""Merges three configurations of mbedtls, and samples what they missed."""

import argparse
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import tools
from harness.report import Json, Recording, figure
from harness.tools import GBT, Failure, run
from trials import debian

SAMPLE_CONFIGURATIONS = ["ccm-psk-tls1_2", "mini-tls1_1", "suite-b"]
HEADER = "include/mbedtls/config.h"
METRICS = ["function", "line", "branch", "variant"]
# The modules. Many other options call for code that the user has to supply.
FEATURES = "MBEDTLS_*_C"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--samples", type=int, default=1, help="how many of the sample to build"
    )
    parser.add_argument("-j", "--jobs", type=int, default=1)


def build(root: Path, name: str, header: Path, jobs: int, tests: bool) -> None:
    """Builds the library with `header` in the place of its own, as mbedtls's
    scripts do. Sources that a sampled configuration breaks are left out."""
    shutil.copy(header, root / HEADER)
    folder = root / "builds" / name
    folder.mkdir(parents=True)
    options = [f"config={name}", f"config-header={HEADER}"]
    compiler = tools.back_ends(options)["plugin"].instrumented.c
    flags = ["-O0", "-w", "-DMBEDTLS_SELF_TEST", f"-I{root}/include"]
    sources = sorted(root.glob("library/*.c"))

    def compiles(source: Path) -> bool:
        command = [*compiler, *flags, "-c", source]
        return run(command, folder, check=tests).returncode == 0

    with ThreadPoolExecutor(jobs) as pool:
        broken = [s.name for s, ok in zip(sources, pool.map(compiles, sources)) if not ok]
    if broken:
        print(f"{name} does not compile {', '.join(broken)}")
    if tests:
        objects = sorted(folder.glob("*.o"))
        run([*tools.clang().c, *flags, root / "selftest.c", *objects], folder)
        run(["./a.out"], folder)


def show(label: str, report: Json) -> None:
    cells = ("{}/{}".format(*figure(report, metric)) for metric in METRICS)
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def main(arguments: argparse.Namespace, work: Path) -> None:
    original, root = debian.source("mbedtls"), work / "mbedtls"
    shutil.rmtree(root, ignore_errors=True)
    for folder in ("include", "library"):
        shutil.copytree(original / folder, root / folder)
    shutil.copy(original / "programs/test/selftest.c", root)
    recording = Recording(root / "builds", root)
    only_library = ["--exclude", "selftest.c"]

    print(f"| Builds | {' | '.join(METRICS)} |")
    for name in SAMPLE_CONFIGURATIONS:
        header = original / f"configs/config-{name}.h"
        build(root, name, header, arguments.jobs, tests=True)
        show(name, recording.summary([*only_library, "--config", name]))
    # The usual header names every option.
    shutil.copy(original / HEADER, root / HEADER)
    union = recording.summary(only_library)
    show("all three", union)
    for output in (["text"], ["html", "-o", "coverage"]):
        start = time.perf_counter()
        run([GBT, "report", "builds", "--format", *output], root)
        print(f"{output[0]} report: {time.perf_counter() - start:.1f} s")

    sample = ["features", "sample", "--missed", "builds", "--features", FEATURES]
    run([GBT, *sample, "--format", "header", "-o", "sample"], root)
    headers = sorted(root.glob("sample/*/config.h"))
    for header in headers[: arguments.samples]:
        build(root, header.parent.name, header, arguments.jobs, tests=False)
    raised = recording.summary(only_library)
    built = min(arguments.samples, len(headers))
    show(f"and {built} of a sample of {len(headers)}", raised)
    if figure(raised, "variant")[0] <= figure(union, "variant")[0]:
        raise Failure("the sample compiles no arm that was missed")
