"""Where the sources, the tools and the build cache are."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parents[1]
RTL = ROOT / "rtl"
BENCH = ROOT / "sim" / "bench"
DEVICES = ROOT / "sim" / "devices"
FIRMWARE = ROOT / "firmware"
DRIVER = FIRMWARE / "driver"
POLICIES = FIRMWARE / "policies"
FIRMWARE_HEADERS = [DRIVER, *(FIRMWARE / name for name in ("include", "runtime", "sim"))]
BOARD = FIRMWARE / "board"
TOOLS = ROOT / ".tools" / "conda"


def cache() -> Path:
    """The folder of cached builds."""
    return Path(os.environ.get("TANDEM_CACHE") or ROOT / "build" / "sim").absolute()


def rtl_sources() -> list[Path]:
    """The files of rtl/tandem.f, in order."""
    return [RTL / name for name in (RTL / "tandem.f").read_text().split()]


def tool_environment() -> dict[str, str]:
    """The environment for Verilator, which calls the make and compiler installed beside it."""
    # An outer make's flags, and the user's compiler settings, are not meant for this build.
    foreign = {"MAKEFLAGS", "MFLAGS", "VERILATOR_ROOT", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"}
    environment = {name: value for name, value in os.environ.items() if name not in foreign}
    environment["PATH"] = f"{TOOLS / 'bin'}{os.pathsep}{environment.get('PATH', '')}"
    return environment


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write and then rename to `path`. If it is not renamed, it is removed."""
    draft = path.with_name(f".tandem-{os.getpid()}-{threading.get_native_id()}.partial")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def cpu_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
