"""Runs KLEE on a libFuzzer harness, and turns its tests into inputs."""

import io
import re
import shutil
import struct
from pathlib import Path

from harness.tools import Failure, run


def is_installed() -> bool:
    return shutil.which("klee") is not None


def clang() -> str:
    """KLEE cannot read the bitcode of a later LLVM than its own."""
    match = re.search(r"LLVM version (\d+)", run(["klee", "--version"]).stdout)
    if not match or not shutil.which(f"clang-{match[1]}"):
        raise Failure("install the clang-N of KLEE's LLVM, or pass --no-klee")
    return f"clang-{match[1]}"


def objects_of(test: bytes) -> dict[bytes, bytes]:
    """The symbolic objects of a .ktest file, by name."""
    stream = io.BytesIO(test)

    def number() -> int:
        return int(struct.unpack(">I", stream.read(4))[0])

    def string() -> bytes:
        return stream.read(number())

    if stream.read(5) != b"KTEST" or (version := number()) > 3:
        raise Failure("KLEE wrote a test in an unknown format")
    for _ in range(number()):
        string()  # An argument.
    if version >= 2:
        stream.read(8)  # The number and length of symbolic arguments.
    return {string(): string() for _ in range(number())}


def explore(harness: Path, seconds: int, corpus: Path) -> None:
    bitcode, output = corpus.with_name("klee.bc"), corpus.with_name("klee-out")
    flags = ["-g", "-O0", "-Xclang", "-disable-O0-optnone", "-c", "-emit-llvm"]
    main = harness.with_name("klee.c")
    run([clang(), *flags, "-include", harness, main, "-o", bitcode])
    options = [
        "--libc=uclibc",
        # Without it a path ends where it calls sqrt with a symbolic argument.
        "--external-calls=all",
        "--only-output-states-covering-new",
        f"--max-time={seconds}s",
        "--watchdog",
        f"--output-dir={output}",
    ]
    # The watchdog may have to end it, and then its tests still count.
    result = run(["klee", *options, bitcode], check=False)
    tests = sorted(output.glob("*.ktest"))
    if not tests:
        raise Failure(f"KLEE wrote no test:\n{result.stderr[-8000:]}")
    for test in tests:
        objects = objects_of(test.read_bytes())
        size = objects[b"size"][0]
        (corpus / test.stem).write_bytes(objects[b"data"][:size])
