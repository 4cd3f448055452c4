"""The sources of Linux and BusyBox, and the tools that build them, from Debian 12's packages."""

import os
import platform
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tandem import build
from tandem.build import debian
from tandem.lib import paths, processes
from tandem.lib.errors import TandemError

TRIPLE = "riscv64-linux-gnu"
_PACKAGES = [
    *("linux-source-6.1", f"gcc-12-{TRIPLE}", f"cpp-12-{TRIPLE}", f"binutils-{TRIPLE}"),
    *("libgcc-12-dev-riscv64-cross", "bc", "bison", "flex", "m4"),
]
_PROGRAMS = ("gcc", "make", "perl", "tar", "xz", "bzip2")
_DISK_GB = 3


@dataclass(frozen=True)
class Packages:
    """Unpacked in a folder."""

    folder: Path

    @property
    def kernel(self) -> Path:
        """Linux's source tree."""
        return self.folder / "linux"

    @property
    def busybox(self) -> Path:
        """BusyBox's."""
        return self.folder / "busybox"

    def run(self, command: Sequence[object], folder: Path) -> None:
        """Run a command with the tools in reach, and add its output to the log in `folder`."""
        usr = self.folder / "usr"
        environment = {
            "PATH": f"{usr / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "LD_LIBRARY_PATH": os.pathsep.join(map(str, usr.glob("lib/*-linux-gnu"))),
            "M4": usr / "bin" / "m4",
            "BISON_PKGDATADIR": usr / "share" / "bison",
            "ZIG_GLOBAL_CACHE_DIR": paths.cache() / "zig",
            "ZIG_LOCAL_CACHE_DIR": folder / "zig",
            # The same sources then give the same image, and so the same cycle counts.
            "KBUILD_BUILD_USER": "tandem",
            "KBUILD_BUILD_HOST": "tandem",
            "KBUILD_BUILD_TIMESTAMP": "1970-01-01",
            "SOURCE_DATE_EPOCH": "0",
        }
        log = folder / "build.log"
        with (
            log.open("a") as stream,
            processes.tethered(
                command, cwd=folder, env=environment, stdout=stream, stderr=subprocess.STDOUT
            ) as child,
        ):
            if child.wait():
                last = log.read_text(errors="replace").splitlines()[-10:]
                raise TandemError("\n".join([f"the build failed (see {log}):", *last]))


def _check() -> None:
    system = platform.freedesktop_os_release() if debian.is_at_hand() else {"ID": ""}
    if (system["ID"], system.get("VERSION_ID")) != ("debian", "12"):
        raise TandemError(
            "Linux is built from Debian 12's packages, and this is another system: "
            "use a container such as debian:12"
        )
    if missing := [name for name in _PROGRAMS if not shutil.which(name)]:
        raise TandemError(
            f"building Linux needs {', '.join(missing)}: apt-get install build-essential"
        )
    if not set(" :#$%").isdisjoint(str(paths.cache())):
        raise TandemError(f"Linux's makefiles cannot work in {paths.cache()}: set TANDEM_CACHE")
    if shutil.disk_usage(paths.cache()).free < _DISK_GB * 10**9:
        raise TandemError(f"building Linux needs {_DISK_GB} GB in {paths.cache()}")


def _fetch(folder: Path) -> None:
    _check()
    debian.unpack(_PACKAGES, folder)
    debian.fetch_source("busybox", folder)
    (folder / "usr" / "bin" / f"{TRIPLE}-gcc").symlink_to(f"{TRIPLE}-gcc-12")
    packages = Packages(folder)
    for tree, pattern in (
        (packages.kernel, "usr/src/*.tar.xz"),
        (packages.busybox, "*.orig.tar.*z2"),
    ):
        (archive,) = folder.glob(pattern)
        tree.mkdir()
        packages.run(["tar", "-xf", archive, "-C", tree, "--strip-components=1"], folder)
        archive.unlink()
    with (packages.kernel / "drivers" / "Makefile").open("a") as makefile:
        makefile.write("obj-y += tandem/\n")


def fetched(notify: build.Notify) -> Packages:
    """After a check for what this machine needs, and 170 MB of downloads, the first time."""
    return Packages(build.cached("linux-packages", _PACKAGES, [], notify, _fetch))
