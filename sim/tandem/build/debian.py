"""Fetches Debian packages into a folder, without root, for what conda-forge does not have."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tandem.lib.errors import TandemError


def is_at_hand() -> bool:
    """Whether this machine has Debian's tools."""
    return all(map(shutil.which, ("apt-get", "dpkg")))


def _apt(folder: Path, *arguments: str) -> str:
    done = subprocess.run(
        ["apt-get", "-qq", *arguments], cwd=folder, capture_output=True, text=True
    )
    if done.returncode:
        raise TandemError(f"cannot fetch Debian's packages: {done.stderr.strip()}")
    return done.stdout


@contextmanager
def _lists() -> Iterator[tuple[Path, list[str]]]:
    """A scratch folder, and apt's options for fresh lists there. The system's stay as they are."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "lists" / "partial").mkdir(parents=True)
        options = [f"-oDir::State::Lists={scratch}/lists", f"-oDir::Cache={scratch}"]
        _apt(scratch, *options, "update")
        yield scratch, options


def unpack(packages: Sequence[str], folder: Path) -> None:
    """Without the packages that they depend on."""
    with _lists() as (scratch, options):
        _apt(scratch, *options, "download", *packages)
        for package in scratch.glob("*.deb"):
            subprocess.run(["dpkg", "--extract", package, folder], check=True)


def fetch_source(package: str, folder: Path) -> None:
    """The archives of a source package, from the mirrors that the system has for binaries."""
    with _lists() as (scratch, options):
        form = "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
        form += " $(REPO_URI) $(RELEASE) main"
        mirrors = _apt(scratch, *options, "indextargets", "--format", form, "Origin: Debian")
        (scratch / "sources.list").write_text("".join(sorted(set(mirrors.splitlines(True)))))
        options += [f"-oDir::Etc::SourceList={scratch}/sources.list", "-oDir::Etc::SourceParts=-"]
        _apt(scratch, *options, "update")
        _apt(folder, *options, "source", "--download-only", package)
