"""Builds linux.bin: the SBI, the kernel with its driver, the device tree and a BusyBox root."""

import shutil
import struct
import subprocess
from functools import partial
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from tandem import build
from tandem.firmware.toolchain import ZIG
from tandem.lib import paths
from tandem.lib.errors import TandemError
from tandem_fpga.linux import firmware, packages
from tandem_fpga.linux.packages import TRIPLE, Packages

LINUX = paths.ROOT / "linux"
MAIN_RAM, PAGE_BYTES = 0x4000_0000, 4096
_USER_CC = [str(ZIG), "cc", "-target", "riscv32-linux-musl", "-mcpu=generic_rv32+m+a"]
_USER_CC.append("-fno-sanitize=all")
_BUSYBOX_FOR_ZIG = {
    "scripts/trylink": ("-Wl,--warn-common -Wl,-Map,$EXE.map -Wl,--verbose", ""),  # it refuses them
    "include/libbb.h": ("*const ptr_to_globals", "*BB_GLOBAL_CONST ptr_to_globals"),
}


def _make(tools: Packages, tree: Path, folder: Path, *arguments: str) -> None:
    """A question about a setting gets its default."""
    command = ["sh", "-c", 'yes "" | make "$@"', "make"]
    command += [f"-j{paths.cpu_count()}", "-C", str(tree), f"O={folder}", "ARCH=riscv"]
    tools.run([*command, f"CROSS_COMPILE={TRIPLE}-", *arguments], folder)


def _settings(file: Path) -> list[str]:
    return [line for line in file.read_text().splitlines() if "CONFIG_" in line]


def _require_in_effect(wanted: Path, folder: Path) -> None:
    have = _settings(folder / ".config")
    if ignored := [line for line in _settings(wanted) if line not in have]:
        raise TandemError(f"{wanted}: these have not taken effect: {', '.join(ignored)}")


def _kernel(tools: Packages, notify: build.Notify, folder: Path) -> None:
    """Its objects stay, so that a change to the driver takes seconds."""
    objects, wanted = tools.folder / "objects", LINUX / "kernel.config"
    with FileLock(f"{objects}.lock"):
        if not objects.exists():
            notify(f"That takes some minutes the first time: see {objects / 'build.log'}")
            objects.mkdir()
        driver = tools.kernel / "drivers" / "tandem"
        shutil.copytree(LINUX / "driver", driver, dirs_exist_ok=True, copy_function=shutil.copy)
        header = (paths.DRIVER / "tandem_regs.h").read_text()
        for hosted, own in (("stdint.h", "linux/types.h"), ("assert.h", "linux/build_bug.h")):
            header = header.replace(hosted, own)
        (driver / "tandem_regs.h").write_text(header)

        tiny = [tools.kernel / f"kernel/configs/{name}.config" for name in ("tiny-base", "tiny")]
        (objects / "wanted").write_text("".join(each.read_text() for each in (*tiny, wanted)))
        _make(tools, tools.kernel, objects, f"KCONFIG_ALLCONFIG={objects}/wanted", "allnoconfig")
        _require_in_effect(wanted, objects)
        _make(tools, tools.kernel, objects, "KBUILD_BUILD_VERSION=1", "Image")
        for made in ("arch/riscv/boot/Image", "vmlinux", "scripts/dtc/dtc", "usr/gen_init_cpio"):
            shutil.copy(objects / made, folder)


def _busybox(tools: Packages, folder: Path) -> None:
    wanted = LINUX / "busybox.config"
    make = partial(_make, tools, tools.busybox, folder, f"CC={' '.join(_USER_CC)}")
    make("allnoconfig")
    config = folder / ".config"
    config.write_text(wanted.read_text() + config.read_text())  # the first setting counts
    make("oldconfig")
    _require_in_effect(wanted, folder)
    for name, (old, new) in _BUSYBOX_FOR_ZIG.items():
        (tools.busybox / name).write_text((tools.busybox / name).read_text().replace(old, new))
    make("busybox")


def text(tools: Packages) -> bytes:
    """The root's file /text: 64 KiB of English to work on, from the kernel's manual."""
    pages = sorted(tools.kernel.glob("Documentation/admin-guide/mm/*.rst"))
    return b"".join(page.read_bytes() for page in pages)[: 64 << 10]


def _root(tools: Packages, kernel: Path, busybox: Path, folder: Path) -> None:
    (folder / "text").write_bytes(text(tools))
    entries = [f"dir /{name} 755 0 0" for name in ("bin", "dev", "mnt", "proc", "sys", "tmp")]
    entries += ["nod /dev/console 600 0 0 c 5 1", "slink /bin/sh busybox 777 0 0"]
    entries += [f"file /bin/busybox {busybox}/busybox 755 0 0", "file /text text 644 0 0"]
    entries.append(f"file /init {LINUX}/root/init 755 0 0")
    for source in sorted(LINUX.glob("root/*.c")):
        tools.run([*_USER_CC, *firmware.WARNINGS, "-O2", "-s", source, "-o", source.stem], folder)
        entries.append(f"file /bin/{source.stem} {source.stem} 755 0 0")
    (folder / "list").write_text("\n".join(entries) + "\n")
    tools.run(["sh", "-c", '"$0" -t 0 list > root.cpio', kernel / "gen_init_cpio"], folder)


def _padded(data: bytes, length: int = 0) -> bytes:
    return data.ljust(-(-max(length, len(data)) // PAGE_BYTES) * PAGE_BYTES, b"\0")


def for_soc(soc: Path, notify: build.Notify) -> bytes:
    """The image for the SoC that was generated in this folder."""
    tools, own = packages.fetched(notify), Path(__file__)
    inputs = [own, LINUX / "kernel.config", paths.DRIVER / "tandem_regs.h"]
    inputs += sorted(LINUX.glob("driver/*"))
    kernel = build.cached("linux-kernel", [], inputs, notify, partial(_kernel, tools, notify))
    recipe, inputs = [version("ziglang")], [own, LINUX / "busybox.config"]
    busybox = build.cached("busybox", recipe, inputs, notify, partial(_busybox, tools))
    inputs = [own, busybox / "busybox", *sorted(LINUX.glob("root/*"))]
    root = build.cached(
        "linux-root", recipe, inputs, notify, partial(_root, tools, kernel, busybox)
    )

    image = (kernel / "Image").read_bytes()
    (with_bss,) = struct.unpack_from("<Q", image, 16)
    image, archive = _padded(image, with_bss), (root / "root.cpio").read_bytes()
    chosen = f"""/ {{ chosen {{
        bootargs = "earlycon console=liteuart";
        linux,initrd-start = <{MAIN_RAM + len(image):#x}>;
        linux,initrd-end = <{MAIN_RAM + len(image) + len(archive):#x}>;
    }}; }};"""
    headers = soc / "software" / "include"
    source = ((headers / "generated" / "soc.dts").read_text() + chosen).encode()
    tree = subprocess.run([kernel / "dtc"], input=source, stdout=subprocess.PIPE, check=True).stdout
    before_tree = image + _padded(archive)
    payload = before_tree + _padded(tree)

    sbi = firmware.program(
        [firmware.SBI / "sbi.c", firmware.SBI / "trap.S"], "sram", headers, notify
    )
    return sbi + struct.pack("<II", len(payload), len(before_tree)) + payload
