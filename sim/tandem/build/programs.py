"""The programs that a run needs: the simulator, its baselines and the trace reader."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import pythondata_cpu_vexriscv

from tandem.build import tools
from tandem.build.arguments import system_arguments
from tandem.build.cache import Notify, cached, generated
from tandem.build.verilator import BLOCK_WAIVER, VERILATOR_FLAGS, verilate
from tandem.config import dram, policies, settings
from tandem.config.dram import Dram
from tandem.config.experiment import MAX_CHANNELS
from tandem.config.settings import Settings
from tandem.config.tenants import TENANTS
from tandem.lib import paths

# It brings its own C++ library, which may be newer than that of the program that loads it.
SHARED_LIBRARY = [
    "-shared",
    "-fPIC",
    "-static-libstdc++",
    "-static-libgcc",
    "-Wl,--exclude-libs,ALL",
]

_SHAREABLE = ["-CFLAGS", "-fPIC -fvisibility=hidden"]  # for `engine`

_TRAINING: dict[str, object] = {
    "stream.requests": 12_000,
    "stream.lines": 2304 * 64,
    "stream.access": 1,
    "stream.outstanding": 12,
    "stream.sequential": 0,
    "stream.write_percent": 30,
    "stream.spacing": 0,
}


def litedram(part: Dram, notify: Notify) -> Path:
    """The folder of the generated LiteDRAM."""
    sources = [Path(__file__).with_name(name) for name in ("dram.py", "controller.py")]
    sources += [Path(dram.__file__)]
    versions = [version(package) for package in ("litedram", "litex", "migen")]
    profile = part.model_dump_json(exclude={"description", "read_pj_per_bit", "write_pj_per_bit"})
    recipe = ["python", "-m", "tandem.build.dram", ".", profile, *versions]  # those key the cache
    return cached("litedram", recipe, sources, notify)


def trace_reader(notify: Notify) -> Path:
    """The program that parses traces."""
    headers = [paths.BENCH / "program.hpp", paths.BENCH / "spool_record.hpp"]
    inputs = [*sorted(paths.READER.glob("*pp")), *headers, *tools.require("verilator", notify)]
    # As one unit, which builds sooner and runs faster.
    units = "".join(f'#include "{path.name}"\n' for path in inputs if path.suffix == ".cpp")
    recipe = ["c++", "-std=c++17", "-O2", f"-I{paths.READER}", f"-I{paths.BENCH}", "-o", "reader"]
    return cached("reader", [*recipe, str(generated("all.cpp", units))], inputs, notify) / "reader"


def _model_library(
    name: str, top: str, sources: Sequence[Path], flags: Sequence[str], notify: Notify
) -> Path:
    recipe = ["verilator", *VERILATOR_FLAGS, *_SHAREABLE, "--build", "--top-module", top, *flags]
    inputs = [*sources, *tools.require("verilator", notify)]
    return cached(name, [*recipe, *map(str, sources)], inputs, notify) / f"libV{top}.a"


def policy_cpu(notify: Notify) -> Path:
    """The Verilated VexRiscv, as a library beside its header."""
    sources = [paths.BENCH / "vexriscv.vlt", paths.BENCH / "policy_cpu.sv"]
    sources.append(Path(pythondata_cpu_vexriscv.data_location) / "VexRiscv.v")
    return _model_library("cpu", "policy_cpu", sources, [], notify)


def interleaver(stripe_bytes: int, notify: Notify) -> Path:
    """Likewise the interleaver, for the most channels and the ports of tandem_sim."""
    parameters = {"Channels": MAX_CHANNELS, "DataWidth": 512, "AddrWidth": 64, "IdWidth": 8}
    parameters |= {"OrderBits": 8, "StripeBytes": stripe_bytes}
    flags = [BLOCK_WAIVER, "--no-assert", *(f"-G{k}={v}" for k, v in parameters.items())]
    return _model_library("interleaver", "tandem_interleaver", paths.rtl_sources(), flags, notify)


def _with_litedram(
    name: str,
    top: str,
    part: Dram,
    sources: Sequence[Path],
    flags: Sequence[str],
    notify: Notify,
    training: Mapping[str, object],
) -> Path:
    folder = litedram(part, notify)
    everything = [paths.BENCH / "litedram.vlt", folder / "litedram_pkg.sv", *sources]
    everything.append(folder / "litedram.v")
    arguments = [f"{key}={value}" for key, value in training.items() if value is not None]
    return verilate(name, top, everything, [*flags, "-CFLAGS", f"-I{folder}"], notify, arguments)


def _models(chosen: Settings, notify: Notify) -> list[Path]:
    return [policy_cpu(notify), interleaver(chosen.map.stripe_bytes, notify)]


def simulator(chosen: Settings, waves: bool, notify: Notify) -> Path:
    """The testbench around Tandem and LiteDRAM."""
    names = ["axi_bypass.sv", "tandem_sim.sv", "main.cpp", "replay.cpp", "engine.cpp", "system.cpp"]
    names += ["channel.cpp", "channel_setup.cpp", "channel_sharing.cpp", "tenant.cpp"]
    names += ["policy_cpu.cpp", "vexriscv.cpp", "ideal_cpu.cpp", "ideal_registers.cpp"]
    sources = [paths.BENCH / "backdoor.vlt", *paths.rtl_sources()]
    sources += [paths.BENCH / name for name in names]
    parameters = chosen.build_parameters()
    flags = [*_SHAREABLE, *(f"-G{name}={value}" for name, value in sorted(parameters.items()))]
    for model in _models(chosen, notify):
        flags += ["-CFLAGS", f"-I{model.parent}", "-LDFLAGS", str(model)]
    if waves:
        flags += ["--trace-fst", "--trace-structs", "-GWaves=1'b1", "-MAKEFLAGS", "OPT_FAST=-O1"]
    asserts = waves or chosen.check.assertions
    if not asserts:
        flags += ["--no-assert"]  # every read is checked anyway, and they take a twentieth
    training, usual = {}, settings.usual()
    if not asserts and (parameters, chosen.dram) == (usual.build_parameters(), usual.dram):
        training = system_arguments(usual, policies.ADAPTIVE, 20_000, pages=2304, dram_pages=1536)
        training |= _TRAINING | {"stream.tenants": TENANTS}
    return _with_litedram("simulator", "tandem_sim", chosen.dram, sources, flags, notify, training)


def engine(chosen: Settings, notify: Notify) -> Path:
    """The simulator's own objects, linked again for the C library to load."""
    folder = simulator(chosen, False, notify).parent
    objects = sorted(x for x in folder.glob("*.o") if x.name != "main.o" and x.name[0] != "V")
    objects += [folder / "Vtandem_sim__ALL.a", *_models(chosen, notify)]
    recipe = ["c++", *SHARED_LIBRARY, "-Wl,--no-undefined", *map(str, objects), "-pthread"]
    return cached("engine", [*recipe, "-o", "engine.so"], [], notify) / "engine.so"


def bare_litedram(part: Dram, notify: Notify) -> Path:
    """The testbench around LiteDRAM alone."""
    training = _TRAINING | {"lanes": 8} if part == dram.default() else {}
    sources = [paths.BENCH / "bare.cpp"]
    return _with_litedram("baseline", "litedram", part, sources, [], notify, training)


def queuing_model(notify: Notify) -> Path:
    """The testbench around the queuing model alone."""
    sources = [*paths.rtl_sources(), paths.BENCH / "model.cpp"]
    return verilate("model", "tandem_policy_model", sources, [BLOCK_WAIVER], notify)
