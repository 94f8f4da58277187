"""Merges three configurations of mbedtls, and samples what they missed."""

import argparse
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import compress
from pathlib import Path

from harness import tools
from harness.report import Json, Recording, figure
from harness.tools import GBT, Command, Failure, run
from trials import debian

SAMPLE_CONFIGURATIONS = ["ccm-psk-tls1_2", "mini-tls1_1", "suite-b"]
HEADER = "include/mbedtls/config.h"
METRICS = ["function", "line", "branch", "variant"]
# The modules. Many other options call for code that the user has to supply.
FEATURES = "MBEDTLS_*_C"
NO_TEST = "no self-test"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--samples", type=int, help="build only so many of the sample"
    )
    parser.add_argument("-j", "--jobs", type=int, default=1)


def self_test(root: Path, folder: Path, compiler: Command, jobs: int) -> str:
    """What the test prints, or why there is none. Not every configuration
    that mbedtls accepts builds, or passes."""
    folder.mkdir(parents=True)
    flags = ["-O0", "-w", "-DMBEDTLS_SELF_TEST", f"-I{root}/include"]
    sources = sorted(root.glob("library/*.c"))

    def fails(*arguments: str | Path) -> bool:
        command: Command = [*compiler, *flags, *arguments]
        return run(command, folder, check=False).returncode != 0

    with ThreadPoolExecutor(jobs) as pool:
        failed = list(pool.map(lambda source: fails("-c", source), sources))
    if broken := [source.name for source in compress(sources, failed)]:
        return f"{NO_TEST}: cannot compile {', '.join(broken)}"
    if fails(root / "selftest.c", *sorted(folder.glob("*.o"))):
        return f"{NO_TEST}: cannot link"
    return run(["./a.out"], folder, check=False).stdout


def build(root: Path, name: str, header: Path, jobs: int) -> None:
    """Puts `header` in the place of mbedtls's own, as its scripts do."""
    shutil.copy(header, root / HEADER)
    options = [f"config={name}", f"config-header={HEADER}"]
    plugin = tools.back_ends(options)["plugin"]
    measured, plain = (
        self_test(root, root / folder / name, compiler.c, jobs)
        for folder, compiler in [
            ("builds", plugin.instrumented),
            ("plain", plugin.plain),
        ]
    )
    if measured != plain:
        raise Failure(f"{name} prints other results than its plain build")
    if measured.startswith(NO_TEST):
        print(f"{name}, plain as well: {measured}", flush=True)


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
        build(root, name, header, arguments.jobs)
        show(name, recording.summary([*only_library, "--config", name]))
    # The usual header names every option.
    shutil.copy(original / HEADER, root / HEADER)
    union = recording.summary(only_library)
    show("all three", union)
    for output in (["text"], ["html", "-o", "coverage"]):
        start = time.perf_counter()
        run([GBT, "report", "builds", "--format", *output], root)
        print(f"{output[0]} report: {time.perf_counter() - start:.1f} s")

    sample: Command = [GBT, "features", "sample", "--missed", "builds"]
    sample = [*sample, "--features", FEATURES, "--config-header", HEADER]
    run([*sample, "--format", "header", "-o", "sample"], root)
    headers = sorted(root.glob("sample/*/config.h"))
    for header in headers[: arguments.samples]:
        build(root, header.parent.name, header, arguments.jobs)
    raised = recording.summary(only_library)
    built = len(headers[: arguments.samples])
    show(f"and {built} of a sample of {len(headers)}", raised)
    if figure(raised, "variant")[0] <= figure(union, "variant")[0]:
        raise Failure("the sample compiles no arm that was missed")
