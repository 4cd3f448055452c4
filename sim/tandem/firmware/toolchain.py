"""Cross-compiles with Zig's clang. The runtime is built once, so an edit costs one file's time."""

import os
import platform
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pythondata_software_picolibc
import ziglang

from tandem import build
from tandem.lib import paths, processes
from tandem.lib.errors import TandemError

_NEWLIB = Path(pythondata_software_picolibc.data_location) / "newlib"
_LIBC = {
    "libc/tinystdio": "printf vprintf fprintf snprintf vsnprintf vfprintf filestrput dtoa_engine "
    "dtoa_data puts fputs fputc putchar fwrite",
    "libc/string": "strnlen strcmp strncmp strchr strcpy strncpy",
    "libc/stdlib": "abs labs llabs rand random srand srandom",
    "libc/search": "qsort bsearch",
    "libm/common": "s_fpclassify sf_fpclassify",
}
ZIG = Path(ziglang.__file__).with_name("zig")
FLAGS = [
    *("-std=gnu17", "-O2", "-g", "-UNDEBUG", "-fbuiltin", "-fno-sanitize=all"),
    *("-fno-stack-protector", "-fomit-frame-pointer", "-ffunction-sections", "-fdata-sections"),
    *("-fno-finite-loops", "-fno-delete-null-pointer-checks"),  # so that such faults are reported
    "-ftrap-function=abort",  # this VexRiscv ignores the usual instruction
    *(f"-I{folder}" for folder in (*paths.FIRMWARE_HEADERS, paths.POLICIES)),
    *(f"-isystem{_NEWLIB / 'libc' / folder}" for folder in ("tinystdio", "include")),
]
_PATIENCE_S = 120
_BASE_FOLDERS = ("include", "api", "runtime", "driver", "sim", "ideal", "board", "program")

Jobs = Mapping[str, Sequence[object]]  # the compiler's arguments, by the object's name


@dataclass(frozen=True)
class Cpu:
    """What firmware is built for."""

    flags: tuple[str, ...]
    folders: tuple[str, ...] = ()  # of its runtime in `tandem run`, beyond the common ones
    lacks: tuple[str, ...] = ()  # files of those


VEXRISCV = Cpu(("-target", "riscv32-freestanding-none", "-mcpu=generic_rv32+m+zicsr"))

# It computes as the other does, and has no more of a library. Only pointers and longs are wider.
IDEAL = Cpu(
    (
        *("-target", f"{platform.machine()}-freestanding-none", "-mcpu=baseline"),
        *("-mcmodel=large", "-fno-pic", "-funsigned-char", "-ffp-contract=off"),
        "-DTANDEM_IDEAL_CPU=1",
    ),
    folders=("ideal",),
    lacks=("start.S", "traps.c"),
)
CPUS = {"vexriscv": VEXRISCV, "ideal": IDEAL}


def compiler(arguments: Sequence[object], folder: Path, cpu: Cpu = VEXRISCV) -> tuple[bool, str]:
    """Whether it succeeded, and its messages."""
    # Zig keeps the objects in its local cache, and would not repeat their warnings.
    caches = {"ZIG_GLOBAL_CACHE_DIR": paths.cache() / "zig", "ZIG_LOCAL_CACHE_DIR": folder / "zig"}
    foreign = ("CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "ZIG_")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(foreign)}
    try:
        result = subprocess.run(
            [ZIG, "cc", *cpu.flags, *map(str, arguments)],
            env=environment | {key: str(value) for key, value in caches.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_S,
        )
    except subprocess.TimeoutExpired:
        return False, f"the compiler did not finish in {_PATIENCE_S} s"
    processes.check("the compiler", result.returncode, result.stderr)
    return result.returncode == 0, result.stderr.strip()


def sources_in(*names: str) -> list[Path]:
    """The C and assembly files of folders in firmware/."""
    return [path for name in names for path in sorted((paths.FIRMWARE / name).glob("*.[cS]"))]


def must(arguments: Sequence[object], folder: Path, cpu: Cpu = VEXRISCV) -> None:
    """Run the compiler on the project's own code."""
    succeeded, messages = compiler(arguments, folder, cpu)
    if not succeeded:
        raise TandemError(f"the firmware's runtime did not build:\n{messages}")


def _compile_all(jobs: Jobs, cpu: Cpu, folder: Path) -> None:
    with ThreadPoolExecutor(paths.cpu_count()) as pool:
        pending = [
            pool.submit(must, [*FLAGS, *job, "-c", "-o", folder / f"{name}.o"], folder, cpu)
            for name, job in jobs.items()
        ]
        for each in pending:
            each.result()


def libc_jobs(files: Mapping[str, str]) -> dict[str, list[object]]:
    """To compile these files of picolibc, by its folders."""
    return {
        f"z{name}": ["-Os", "-w", _NEWLIB / part / f"{name}.c"]  # the name puts them last
        for part, names in files.items()
        for name in names.split()
    }


def _libc(cpu: Cpu, notify: build.Notify) -> Path:
    jobs = libc_jobs(_LIBC)
    inputs = [paths.FIRMWARE / "runtime" / "picolibc.h", Path(__file__)]
    recipe = [*cpu.flags, *_versions()]
    return build.cached("libc", recipe, inputs, notify, partial(_compile_all, jobs, cpu))


def _versions() -> list[str]:
    return [version(name) for name in ("ziglang", "pythondata-software-picolibc")]


def link_arguments(base: Path, objects: Sequence[Path], elf: Path, origin: int = 0) -> list[object]:
    """To link objects with those in a folder from `prebuilt`."""
    everything = [*sorted(base.glob("*.o")), *objects]
    script = elf.with_suffix(".ld")  # Zig refuses --defsym
    script.write_text(f"platform_base = {origin:#x};\n{(base / 'link.ld').read_text()}")
    return ["-g", "-T", script, "-Wl,--gc-sections", *everything, "-o", elf]


def prebuilt(
    name: str,
    jobs: Jobs,
    script: Sequence[object],
    notify: build.Notify,
    more: Sequence[Path] = (),
    cpu: Cpu = VEXRISCV,
) -> Path:
    """A folder with these objects, the C library's, and a linker script. It is built again when
    any file of the firmware, or of `more`, has changed."""

    def make(folder: Path) -> None:
        for each in _libc(cpu, notify).glob("*.o"):
            shutil.copy(each, folder)
        _compile_all(jobs, cpu, folder)
        must(["-E", "-P", "-x", "c", *script, "-o", folder / "link.ld"], folder, cpu)

    own = [path for path in sorted(paths.FIRMWARE.glob("*/*")) if path.parent.name in _BASE_FOLDERS]
    recipe = [repr(jobs), repr(script), *cpu.flags, *_versions()]
    return build.cached(name, recipe, [*own, *more, Path(__file__)], notify, make)


def runtime(notify: build.Notify, cpu: Cpu = VEXRISCV) -> Path:
    """The folder of the simulation's runtime."""
    sources = sources_in("api", "runtime", "driver", "sim", *cpu.folders)
    jobs = {f"{n:02}": [each] for n, each in enumerate(sources) if each.name not in cpu.lacks}
    return prebuilt("runtime", jobs, [paths.FIRMWARE / "sim" / "link.ld"], notify, cpu=cpu)


def compile_user(source: Path, target: Path, flags: Sequence[str] = (), cpu: Cpu = VEXRISCV) -> str:
    """Compile a user's file, and return the compiler's warnings."""
    options = [*FLAGS, "-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror=return-type", *flags]
    # Left to itself, Zig parses the list of dependencies, and trips over a : or a \ in a name.
    options += ["-MD", "-MF", str(target.with_suffix(".d"))]
    arguments = [*options, "-c", "-x", "c", source.absolute(), "-o", target]
    succeeded, messages = compiler(arguments, target.parent, cpu)
    if not succeeded:
        raise TandemError(f"{source} does not compile:\n{messages}")
    return messages


def link(
    objects: Mapping[Path, Path], base: Path, elf: Path, cpu: Cpu = VEXRISCV, origin: int = 0
) -> None:
    """Link objects, each given with its source, and a folder from `prebuilt`."""
    succeeded, messages = compiler(
        link_arguments(base, list(objects), elf, origin), elf.parent, cpu
    )
    if not succeeded:
        raise TandemError(f"{' with '.join(map(str, objects.values()))} does not link:\n{messages}")
