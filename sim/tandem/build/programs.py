"""The programs that a run needs: the simulator, its baselines and the trace reader."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import pythondata_cpu_vexriscv

from tandem.build import tools
from tandem.build.arguments import system_arguments
from tandem.build.cache import Notify, cached, generated
from tandem.build.verilator import BLOCK_WAIVER, VERILATOR_FLAGS, verilate
from tandem.config import devices, dram, policies, settings
from tandem.config.tenants import TENANTS
from tandem.lib import paths

_TRAINING: dict[str, object] = {
    "stream.requests": 12_000,
    "stream.lines": 2304 * 64,
    "stream.access": 1,
    "stream.outstanding": 12,
    "stream.sequential": 0,
    "stream.write_percent": 30,
    "stream.spacing": 0,
}


def litedram(notify: Notify) -> Path:
    """The folder of the generated LiteDRAM."""
    sources = [Path(__file__).with_name(name) for name in ("dram.py", "controller.py")]
    sources += [Path(dram.__file__), Path(devices.__file__)]
    versions = [version(package) for package in ("litedram", "litex", "migen")]
    recipe = ["python", "-m", "tandem.build.dram", ".", *versions]  # they only key the cache
    return cached("litedram", recipe, sources, notify)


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


def _with_litedram(
    name: str,
    top: str,
    sources: Sequence[Path],
    flags: Sequence[str],
    notify: Notify,
    training: Mapping[str, object],
) -> Path:
    folder = litedram(notify)
    everything = [paths.BENCH / "litedram.vlt", folder / "litedram_pkg.sv", *sources]
    everything.append(folder / "litedram.v")
    arguments = [f"{key}={value}" for key, value in training.items() if value is not None]
    return verilate(name, top, everything, [*flags, "-CFLAGS", f"-I{folder}"], notify, arguments)


def simulator(parameters: Mapping[str, int], waves: bool, notify: Notify) -> Path:
    """The testbench around Tandem and LiteDRAM."""
    names = ["axi_bypass.sv", "tandem_sim.sv", "main.cpp", "replay.cpp", "system.cpp"]
    names += ["system_setup.cpp", "system_sharing.cpp", "tenant.cpp", "policy_cpu.cpp"]
    names += ["vexriscv.cpp", "ideal_cpu.cpp", "ideal_registers.cpp"]
    sources = [paths.BENCH / "backdoor.vlt", *paths.rtl_sources()]
    sources += [paths.BENCH / name for name in names]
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
    return verilate("model", "tandem_policy_model", sources, [BLOCK_WAIVER], notify)
