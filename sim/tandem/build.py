"""Verilates and compiles the testbenches, once for each content of their sources."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pythondata_cpu_vexriscv
from filelock import FileLock

from tandem import devices, paths, policies, processes, settings, tools
from tandem.errors import TandemError, limits
from tandem.tenants import TENANTS
from tandem.testbench import system_arguments

Notify = Callable[[str], None]

# The simulator and its baseline are built alike, so that their speeds compare.
VERILATOR_FLAGS = [
    *("--cc", "-Wall", "--assert", "-O3", "--x-assign", "fast"),
    *("--timescale", "1ps/1ps", "--no-timing", "--Mdir", "."),
    "-fno-ico-change-detect",  # comparing the wide inputs costs more than the logic behind them
    *("--output-split-cfuncs", "1500"),  # longer functions can take the compiler minutes
    *("-MAKEFLAGS", "OPT_FAST=-O2 OPT_GLOBAL=-O1"),
]
BLOCK_WAIVER = "-Wno-UNUSEDPARAM"  # one block alone does not use all of the package
_TRAINING: dict[str, object] = {
    "stream.requests": 12_000,
    "stream.lines": 2304 * 64,
    "stream.access": 1,
    "stream.outstanding": 12,
    "stream.sequential": 0,
    "stream.write_percent": 30,
    "stream.spacing": 0,
}


def cached(
    name: str,
    recipe: Sequence[str],
    inputs: Sequence[Path],
    notify: Notify,
    make: Callable[[Path], None] | None = None,
) -> Path:
    """Run `recipe` in a folder of its own, unless it has been run on these very inputs.

    With `make`, that fills the folder instead, and the recipe is only part of the key.
    """
    digest = hashlib.sha256(repr(recipe).encode())
    for path in inputs:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    folder = paths.cache() / f"{name}-{digest.hexdigest()[:16]}"
    if (folder / "complete").exists():
        return folder

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "complete").exists():
            notify(f"Building {name} (cached afterwards)")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            (make or partial(_run, recipe))(folder)
            (folder / "complete").touch()
    return folder


def generated(name: str, text: str) -> Path:
    """A file with this text, at a path that depends only on the text."""
    path = paths.cache() / "generated" / hashlib.sha256(text.encode()).hexdigest()[:16] / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        paths.write_whole(path, text)
    return path


def _run(recipe: Sequence[str], folder: Path) -> None:
    # What depends on the machine is added here, and so is no part of the cache's key.
    launchers = {
        "python": [sys.executable, "-P"],
        "c++": [tools.compiler()],
        "verilator": ["verilator", "-j", str(paths.cpu_count())],
        "make": ["make", "-j", str(paths.cpu_count())],
    }
    command = [*launchers.get(recipe[0], recipe[:1]), *recipe[1:]]
    environment = paths.tool_environment()
    log = folder / "build.log"
    # A compiler that outlived us would go on writing into a folder that the next run builds anew.
    with (
        log.open("a") as stream,
        processes.tethered(
            command, cwd=folder, env=environment, stdout=stream, stderr=stream
        ) as child,
    ):
        status = child.wait()
    if status:
        lines = log.read_text(errors="replace").splitlines()
        processes.check(f"the build in {folder}", status, "\n".join(lines))
        errors = [line for line in lines if line.startswith("%") or "error" in line] or lines[-10:]
        raise TandemError("\n".join([f"the build failed (see {log}{limits()}):", *errors[:10]]))


def litedram(notify: Notify) -> Path:
    """The folder of the generated LiteDRAM."""
    generator = Path(__file__).with_name("dram.py")
    versions = [version(package) for package in ("litedram", "litex", "migen")]
    recipe = ["python", "-m", "tandem.dram", ".", *versions]  # they only key the cache
    return cached("litedram", recipe, [generator], notify)


def trace_reader(notify: Notify) -> Path:
    """The program that parses traces."""
    headers = [paths.BENCH / "program.hpp", paths.BENCH / "spool_record.hpp"]
    inputs = [*sorted(paths.READER.glob("*pp")), *headers, *tools.require("verilator", notify)]
    # As one unit, which builds sooner and runs faster.
    units = "".join(f'#include "{path.name}"\n' for path in inputs if path.suffix == ".cpp")
    recipe = ["c++", "-std=c++17", "-O2", f"-I{paths.READER}", f"-I{paths.BENCH}", "-o", "reader"]
    return cached("reader", [*recipe, str(generated("all.cpp", units))], inputs, notify) / "reader"


def policy_cpu(notify: Notify) -> Path:
    """The folder of the Verilated VexRiscv, as a library."""
    sources = [paths.BENCH / "vexriscv.vlt", paths.BENCH / "policy_cpu.sv"]
    sources.append(Path(pythondata_cpu_vexriscv.data_location) / "VexRiscv.v")
    recipe = ["verilator", *VERILATOR_FLAGS, "--build", "--top-module", "policy_cpu"]
    inputs = [*sources, *tools.require("verilator", notify)]
    return cached("cpu", [*recipe, *map(str, sources)], inputs, notify)


def _build_twice(
    recipe: Sequence[str], top: str, own: Sequence[str], training: Sequence[str], folder: Path
) -> None:
    """Compile the model again by a profile of a short run, which packs the code that it uses."""
    _run(recipe, folder)
    make = ["make", "-f", f"V{top}.mk", "OPT_GLOBAL=-O1"]
    _run([*make, "OPT_FAST=-O2", *own], folder)
    _run([*make, "OPT_FAST=-O2 -fprofile-generate", "USER_LDFLAGS=-fprofile-generate"], folder)
    _run([f"./{top}", *training], folder)
    for stale in [*folder.glob(f"V{top}*.o"), *folder.glob("*.fast.gch")]:
        if "Slow" not in stale.name:
            stale.unlink()
    _run([*make, "OPT_FAST=-O2 -fprofile-use -Wno-missing-profile"], folder)


def verilate(
    name: str,
    top: str,
    sources: Sequence[Path],
    flags: Sequence[str],
    notify: Notify,
    training: Sequence[str] = (),
    headers: Sequence[Path] = (),
) -> Path:
    """Build RTL and C++ sources into a program, with the testbench's headers in reach.

    With the arguments of a typical run as `training`, the build takes longer and the program less.
    """
    folders = [paths.BENCH, *paths.FIRMWARE_HEADERS, paths.TOOLS / "include"]
    recipe = [
        *("verilator", *VERILATOR_FLAGS, "--exe", "--top-module", top, "-o", top),
        *(*flags, "-CFLAGS", " ".join(f"-I{folder}" for folder in folders)),
        *map(str, sources),
        *os.environ.get("TANDEM_VERILATOR_FLAGS", "").split(),
    ]
    shared = ["driver/tandem_regs.h", "driver/traffic.h", "runtime/platform.h", "sim/memory_map.h"]
    common = [*sorted(paths.BENCH.glob("*.hpp")), *(paths.FIRMWARE / name for name in shared)]
    inputs = [*sources, *common, *headers, *tools.require("verilator", notify)]
    if not training or "TANDEM_COVERAGE" in os.environ:
        return cached(name, [*recipe, "--build"], inputs, notify) / top
    own = [f"{source.stem}.o" for source in sources if source.suffix == ".cpp"]
    make = partial(_build_twice, recipe, top, own, training)
    return cached(name, [*recipe, *training], inputs, notify, make) / top


def _with_litedram(
    name: str,
    top: str,
    sources: Sequence[Path],
    flags: Sequence[str],
    notify: Notify,
    training: Mapping[str, object],
) -> Path:
    generated = litedram(notify)
    everything = [paths.BENCH / "litedram.vlt", *sources, generated / "litedram.v"]
    arguments = [f"{key}={value}" for key, value in training.items() if value is not None]
    return verilate(name, top, everything, [*flags, "-CFLAGS", f"-I{generated}"], notify, arguments)


def simulator(parameters: Mapping[str, int], waves: bool, notify: Notify) -> Path:
    """The testbench around Tandem and LiteDRAM."""
    names = ["tandem_sim.sv", "main.cpp", "replay.cpp", "system.cpp", "system_setup.cpp"]
    names += ["system_sharing.cpp", "tenant.cpp", "policy_cpu.cpp"]
    sources = [*paths.rtl_sources(), *(paths.BENCH / name for name in names)]
    flags = [f"-G{name}={value}" for name, value in sorted(parameters.items())]
    cpu = policy_cpu(notify)
    flags += ["-CFLAGS", f"-I{cpu}", "-LDFLAGS", str(cpu / "libVpolicy_cpu.a")]
    if waves:
        flags += ["--trace-fst", "--trace-structs", "-GWaves=1'b1", "-MAKEFLAGS", "OPT_FAST=-O1"]
    else:
        flags += ["--no-assert"]  # every read is checked anyway, and they take a twentieth
    training = {}
    if not waves and parameters == settings.Map().parameters():
        usual = settings.resolve(devices.load("pcm"), [])
        training = system_arguments(usual, policies.ADAPTIVE, 20_000, pages=2304, dram_pages=1536)
        training |= _TRAINING | {"stream.tenants": TENANTS}
    return _with_litedram("simulator", "tandem_sim", sources, flags, notify, training)


def bare_litedram(notify: Notify) -> Path:
    """The testbench around LiteDRAM alone."""
    training = _TRAINING | {"lanes": 8}
    return _with_litedram("baseline", "litedram", [paths.BENCH / "bare.cpp"], [], notify, training)


def queuing_model(notify: Notify) -> Path:
    """The testbench around the queuing model alone."""
    sources = [*paths.rtl_sources(), paths.BENCH / "model.cpp"]
    return verilate("model", "tandem_swap_model", sources, [BLOCK_WAIVER], notify)
