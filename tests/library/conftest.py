import os
import shlex
import subprocess

import pytest

from tandem import build
from tandem.build import debian

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]


def unpack_systemc(folder):
    """Its pkg-config file is pointed at where it now lies."""
    debian.unpack(["libsystemc", "libsystemc-dev"], folder)
    (found,) = folder.rglob("systemc.pc")
    text = found.read_text().replace("prefix=/usr", f"prefix={folder}/usr")
    text = text.replace("Libs: ", "Libs: -Wl,-rpath,${libarchdir} ").replace("-I$", "-isystem $")
    (folder / "systemc.pc").write_text(text)


class Installed:
    """Builds clients against a prefix, with the machine's own compilers and pkg-config."""

    def __init__(self, prefix, folder):
        self.examples, self.folder = prefix / "share/tandem/examples", folder
        self._paths = [prefix / "lib/pkgconfig"]

    def client(self, source, package):
        if package == "tandem-tlm" and subprocess.run(["pkg-config", "systemc"]).returncode:
            if not debian.is_at_hand():
                pytest.skip("SystemC is not installed")
            self._paths.append(build.cached("systemc", [], [], print, unpack_systemc))
        variables = os.environ | {"PKG_CONFIG_PATH": ":".join(map(str, self._paths))}
        command = ["pkg-config", "--cflags", "--libs", package]
        flags = shlex.split(subprocess.check_output(command, env=variables, text=True))
        compiler, program = "cc" if source.suffix == ".c" else "c++", self.folder / source.stem
        subprocess.run([compiler, *WARNINGS, source, *flags, "-o", program], check=True)
        return program


@pytest.fixture(scope="session")
def installed_at():
    return Installed


@pytest.fixture(scope="session")
def installed(tandem, tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    tandem("library", "--prefix", folder / "a prefix")
    return Installed(folder / "a prefix", folder)
