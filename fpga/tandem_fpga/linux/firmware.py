"""What runs in machine mode on the Linux SoC: LiteX's BIOS, the SBI, and bare programs."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from tandem import build
from tandem.firmware import toolchain
from tandem.firmware.for_board import LITEX, litex_flags
from tandem.firmware.image import Image
from tandem.lib import paths

SBI = paths.ROOT / "linux" / "sbi"
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"]
_BIOS = {
    "cores/cpu/vexriscv": "crt0.S boot-helper.S",
    "software/bios": "main.c boot.c helpers.c complete.c readline.c",
    "software/bios/cmds": "cmd_bios.c cmd_mem.c cmd_boot.c cmd_litedram.c",
    "software/libbase": "crc16.c crc32.c console.c system.c progress.c memtest.c uart.c isr.c",
    "software/liblitedram": "sdram.c accessors.c utils.c",
    "software/libc": "stdio.c",
}
_BIOS_LIBC = {
    "libc/tinystdio": "fgetc getchar strtoul",
    "libc/string": "strlen strcat memchr",
    "libc/errno": "errno",
    "libc/ctype": "ctype_",
}


def _link(
    name: str, jobs: toolchain.Jobs, script: Sequence[object], headers: Path, notify: build.Notify
) -> bytes:
    own = [each for job in (*jobs.values(), script) for each in job if isinstance(each, Path)]
    inputs = [*own, *sorted(SBI.iterdir()), *sorted(headers.glob("generated/*"))]
    base = toolchain.prebuilt(name, jobs, script, notify, inputs)
    # Zig does not tell the linker where to look for what a script includes.
    included = r"(?m)^INCLUDE (\S+)"
    text = re.sub(
        included, lambda at: (headers / at[1]).read_text(), (base / "link.ld").read_text()
    )
    with paths.draft_of(base / "program.elf") as elf:
        arguments = ["-T", build.generated("link.ld", text), "-Wl,--gc-sections", "-o", elf]
        toolchain.must([*arguments, *sorted(base.glob("*.o"))], base)
        return Image(elf).in_one_piece()


def bios(headers: Path, notify: build.Notify) -> bytes:
    """LiteX's sources as they are, for the SoC with these generated headers."""
    flags = [*litex_flags(headers), "-Os", "-w", "-D__vexriscv__"]
    flags += ["-DCONFIG_BIOS_NO_BUILD_TIME", "-D__int64_t_defined"]  # for inttypes.h
    sources = [LITEX / part / name for part, names in _BIOS.items() for name in names.split()]
    jobs = {each.stem: [*flags, each] for each in sources} | toolchain.libc_jobs(_BIOS_LIBC)
    image = _link("bios", jobs, [LITEX / "software/bios/linker.ld"], headers, notify)
    return image + zlib.crc32(image).to_bytes(4, "little")


def program(
    sources: Sequence[Path],
    region: str,
    headers: Path,
    notify: build.Notify,
    defines: Sequence[str] = (),
) -> bytes:
    """One that starts wherever it is, and moves itself to `region` of the SoC to run."""
    flags = [*litex_flags(headers), *WARNINGS, f"-I{SBI}", *defines]
    jobs = {each.stem: [*flags, each] for each in (SBI / "start.S", *sources)}
    image = _link("program", jobs, [f"-DREGION={region}", SBI / "link.ld"], headers, notify)
    return image + bytes(-len(image) % 4)
