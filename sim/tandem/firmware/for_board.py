"""Builds for the bring-up SoC: its ROM, the firmware that it can load, and programs."""

import re
from importlib.metadata import distribution
from pathlib import Path

from tandem import build
from tandem.firmware import toolchain
from tandem.firmware.image import Image
from tandem.firmware.program import read_source
from tandem.lib import paths
from tandem.lib.errors import TandemError

MAP = {
    name: int(value, 0)
    for name, value in re.findall(
        r"(?m)^#define BOARD_(\w+) (\w+)", (paths.BOARD / "memory_map.h").read_text()
    )
}
LITEX = Path(str(distribution("litex").locate_file("litex/soc")))
DRAM = paths.BOARD / "dram.c"
_PLATFORM = paths.BOARD / "platform.c"


def _console(*flags: str) -> dict[str, list[object]]:
    """The linker script knows these objects by their names."""
    own = [source for source in toolchain.sources_in("board") if source not in (DRAM, _PLATFORM)]
    jobs: dict[str, list[object]] = {f"console-{each.stem}": ["-Os", *flags, each] for each in own}
    return jobs | {"start": ["-DBOARD", paths.FIRMWARE / "runtime" / "start.S"]}


def litex_flags(headers: Path) -> list[str]:
    """To compile with LiteX's headers, and those that it has generated for a SoC."""
    parts = ("software", "software/include", "cores/cpu/vexriscv")
    return [f"-isystem{folder}" for folder in (headers, *(LITEX / part for part in parts))]


def rom(headers: Path, notify: build.Notify) -> bytes:
    """The console, with LiteX's DRAM initialisation for the SoC with these generated headers."""
    flags = litex_flags(headers)
    jobs = _console("-DBOARD_IN_ROM") | {"console-dram": [*flags, DRAM]}
    jobs["console-health"] = ["-Os", paths.FIRMWARE / "driver" / "health.c"]
    for name in ("sdram", "accessors"):
        source = LITEX / "software" / "liblitedram" / f"{name}.c"
        jobs[f"console-litex-{name}"] = [*flags, "-Os", "-w", "-DSDRAM_TEST_DISABLE", source]
    script = ["-DBOARD_IN_ROM", paths.BOARD / "link.ld"]
    base = toolchain.prebuilt("rom", jobs, script, notify, sorted(headers.glob("generated/*")))
    elf = headers.parent / "rom.elf"
    toolchain.must(toolchain.link_arguments(base, [], elf), elf.parent)
    return Image(elf).in_one_piece()


def runtime(notify: build.Notify) -> Path:
    """The folder of the console with the policies' runtime. It suits every board."""
    shared = [*toolchain.sources_in("api", "runtime", "driver"), _PLATFORM]
    jobs = _console() | {f"guest-{each.stem}": [each] for each in shared if each.suffix == ".c"}
    return toolchain.prebuilt("console", jobs, [paths.BOARD / "link.ld"], notify)


def program(source: Path, folder: Path, notify: build.Notify) -> Image:
    """A user's program, to run from the volatile window."""
    read_source(source)
    own = paths.FIRMWARE / "program"
    target, elf = folder / "program.o", folder / "program.elf"
    if warnings := toolchain.compile_user(source, target):
        notify(warnings)
    script = [f"-I{paths.BOARD}", own / "link.ld"]
    base = toolchain.prebuilt("program", {"start": [own / "start.c"]}, script, notify)
    toolchain.link({target: source}, base, elf)
    image = Image(elf)
    if len(image.in_one_piece()) > MAP["PART_BYTES"]:
        raise TandemError(f"the code and initial values of {source} take more than 1 MiB")
    return image
