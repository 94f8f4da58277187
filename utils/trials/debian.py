"""Fetches Debian's source packages, and leaves apt's settings alone."""

from pathlib import Path

from harness.tools import CHECKOUT, run

DOWNLOADS = CHECKOUT / "downloads"


def apt_for_sources() -> list[str]:
    """An apt-get with its own lists, from the mirrors that the system uses."""
    state = DOWNLOADS / "apt"
    for folder in ("lists/partial", "cache"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    listing = ["--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = run(["apt-get", "indextargets", *listing, "Release: bookworm"])
    (state / "sources.list").write_text(
        "".join(
            f"deb-src {mirror} bookworm main\n"
            for mirror in sorted(set(mirrors.stdout.split()))[:1]
        )
    )
    return [
        "apt-get",
        f"-oDir::Etc::SourceList={state}/sources.list",
        "-oDir::Etc::SourceParts=/dev/null",
        f"-oDir::State::Lists={state}/lists",
        f"-oDir::Cache={state}/cache",
    ]


def source(package: str) -> Path:
    """The unpacked source, with Debian's patches."""
    if not any(DOWNLOADS.glob(f"{package}-*/")):
        apt = apt_for_sources()
        run([*apt, "update"])
        run([*apt, "source", package], DOWNLOADS)
    return max(DOWNLOADS.glob(f"{package}-*/"))
