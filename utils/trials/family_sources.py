"""Generates suites for families in mbedtls, and tries random products."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.family import FamilyCheck
from harness.generated import Suite, generate
from harness.suite import fresh
from harness.tools import GBT, Failure, run
from trials import debian

PREFIX = "MBEDTLS_"


@dataclass(frozen=True)
class Target:
    """The names lack the prefix. The rules are from check_config.h."""

    module: str
    features: str
    rules: Sequence[str] = ()

    @property
    def model(self) -> str:
        tree = ["features", "\tmbedtls {abstract}", "\t\toptional"]
        tree += [f"\t\t\t{name}" for name in self.features.split()]
        rules = ["constraints", *self.rules] if self.rules else []
        return "\n".join([*tree, "\n\t".join(rules), ""])


TARGETS = {
    "md.c": Target(
        "MD_C",
        "MD2_C MD4_C MD5_C RIPEMD160_C SHA1_C SHA256_C SHA512_C "
        "SHA512_NO_SHA384",
        ["SHA512_NO_SHA384 => SHA512_C"],
    ),
    "pem.c": Target(
        "BASE64_C", "PEM_PARSE_C PEM_WRITE_C AES_C DES_C MD5_C CIPHER_MODE_CBC"
    ),
    "pk.c": Target(
        "PK_C",
        "RSA_C PKCS1_V21 PK_RSA_ALT_SUPPORT ECP_C ECDSA_C ECP_RESTARTABLE",
        ["RSA_C | ECP_C", "ECDSA_C => ECP_C", "ECP_RESTARTABLE => ECP_C"],
    ),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        nargs="*",
        default=list(TARGETS),
        metavar="SOURCE",
        help=f"some of {', '.join(TARGETS)}; by default all",
    )
    parser.add_argument("--time", type=int, default=120, metavar="SECONDS")
    parser.add_argument("--products", type=int, default=20)
    parser.add_argument("-j", "--jobs", type=int, default=1)


def attempt(name: str, arguments: argparse.Namespace, work: Path) -> list[str]:
    root, target = debian.source("mbedtls"), TARGETS[name]
    source, model = root / "library" / name, work / "model.uvl"
    model.write_text(target.model)
    fixed = [target.module, "ECP_DP_SECP256R1_ENABLED", "ECDH_LEGACY_CONTEXT"]
    header = work / "fixed.h"
    header.write_text("".join(f"#define {PREFIX}{m}\n" for m in fixed))
    flags = [f"-I{root}/include", f'-D{PREFIX}CONFIG_FILE="{header}"']
    suite = Suite(work / "tests", flags)
    options = ["--feature-model", str(model), "--feature-prefix", PREFIX]
    options += ["-j", str(arguments.jobs)]
    effort = generate(source, suite, arguments.time, options)

    record, family = suite.record, suite.record["family"]
    print(
        f"| `{name}` | {len(family['features'])} | {family['count']:,.0f} "
        f"| {effort.seconds:.0f} | {len(record['tests'])} "
        "| {covered}, {infeasible}, {unknown} ".format(**record["goals"])
        + f"| {len(record['findings'])} |",
        flush=True,
    )
    count = str(arguments.products)
    run([GBT, "replay", suite.folder, "--random", count, "--compiler", "gcc"])
    check = FamilyCheck(suite, source, work / "checks")
    faults = check.faults([], arguments.products)
    pairs = check.tally
    print(
        f"  on {pairs['products']} products: {pairs['covered']} covered, "
        f"{pairs['infeasible']} infeasible or absent, "
        f"{pairs['missed'] + pairs['unproved']} unknown"
    )
    return faults


def main(arguments: argparse.Namespace, work: Path) -> None:
    if unknown := set(arguments.targets) - TARGETS.keys():
        raise Failure(f"'{min(unknown)}' is none of {', '.join(TARGETS)}")
    print("| File | Features | Products | Seconds | Tests | Goals | Findings |")
    failed = []
    for name in arguments.targets:
        try:
            faults = attempt(name, arguments, fresh(work / Path(name).stem))
        except Failure as failure:
            faults = [str(failure)]
        for fault in faults:
            print(f"  failed: {fault}", flush=True)
        failed += [name] if faults else []
    if failed:
        raise Failure(f"these fall short: {', '.join(failed)}")
