"""Builds programs on the C++ bench that drives tandem_axi's pins, and sums up their runs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from tandem import build
from tandem.build.arguments import Arguments
from tandem.config import dram
from tandem.lib import paths
from tandem.run.testbench import Launcher

HERE = Path(__file__).resolve().parent

# The sizes are limits: each run sets its own by register.
DEFAULTS = {
    "NumPorts": 2,
    "DataWidth": 128,
    "AddrWidth": 32,
    "IdWidth": 4,
    "PageBytes": 4096,
    "MediaLineBytes": 256,
    "DramBytes": 256 << 10,
    "NvmBytes": 320 << 10,  # more than the two ends that start-up looks at
    "VolatileBase": 0,
    "PersistBase": 1 << 31,
    "DramBase": 0,
    "NvmBase": 0,
    "AutoStart": 0,
    "NewNvm": 0,  # for gigabytes
    "HasWear": 1,
    "HasQos": 1,
    "HasMirrors": 1,
    "HasLending": 1,
    "RegionLines": 32,
    "Spares": 64,
    "CacheEntries": 16,
    "MaxSwaps": 16,
    "Lanes": 0,  # the DRAM is on AXI; or else on so many of LiteDRAM's ports
    "WriteBatch": 0,
}
RAMS_IN_REACH = '`verilator_config\npublic_flat_rw -module "tandem_ram" -var "words_q"\n'


def header(parameters: Mapping[str, int]) -> Path:
    """The RTL's parameters as C++ constants."""
    lines = [f"constexpr uint64_t k{name} = {value}u;\n" for name, value in parameters.items()]
    return build.generated(
        "parameters.hpp", "".join(["#pragma once\n#include <cstdint>\n", *lines])
    )


def _on_litedram(parameters: Mapping[str, int], generated: Path) -> list[Path]:
    """The RTL, with on_litedram.sv for the DRAM's AXI port, and its DFI among the top's pins."""
    top = paths.RTL / "tandem_axi.sv"
    tier = "on_litedram #({Lanes}, {WriteBatch}) u_dram (.*);".format_map(parameters)
    pins = re.findall(r"(?m)^  (?:in|out)put .* dfi_\w+", (HERE / "on_litedram.sv").read_text())
    pins = [pin.replace("DfiPhases", "litedram_pkg::DfiPhases") for pin in pins]
    text = re.sub(r"tandem_media_axi #[^;]* u_dram [^;]*;", tier, top.read_text())
    text = text.replace("\n) (\n", "\n) (\n" + "".join(f"{pin},\n" for pin in pins))
    sources = [paths.BENCH / "litedram.vlt", generated / "litedram_pkg.sv"]
    sources += [each for each in paths.rtl_sources() if each != top]
    sources += [generated / "litedram.v", HERE / "on_litedram.sv"]
    return [*sources, build.generated(top.name, text)]


def program(
    folder: Path, parameters: Mapping[str, int], notify: build.Notify, training: Sequence[str] = ()
) -> Path:
    """The bench with the C++ in `folder`, around a core with these parameters."""
    constants, litedram = header(parameters), build.litedram(dram.default(), notify)
    own = {k: v for k, v in parameters.items() if k not in ("Lanes", "WriteBatch")}
    flags = [f"-G{k}=64'd{v}" if v >> 31 else f"-G{k}={v}" for k, v in own.items()]
    flags += ["--x-initial", "unique", "--vpi"]
    flags += ["-CFLAGS", f"-I{HERE} -I{constants.parent} -I{litedram}"]
    sources = [build.generated("rams.vlt", RAMS_IN_REACH)]
    if parameters["Lanes"]:
        sources += _on_litedram(parameters, litedram)
        flags += ["-Wno-UNDRIVEN", "-Wno-UNUSEDSIGNAL"]  # of the port that is left over
    else:
        sources += paths.rtl_sources()
    sources += sorted([*HERE.glob("*.cpp"), *folder.glob("*.cpp")])
    headers = sorted([*HERE.glob("*.hpp"), *folder.glob("*.hpp")])
    return build.verilate(folder.name, "tandem_axi", sources, flags, notify, training, headers)


@dataclass
class Result:
    """The summed counts of some runs, and each failure with the command that replays it."""

    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)


def run(bench: Path, jobs: Sequence[Arguments], processes: int = 1) -> Result:
    """Run the bench once for each job."""
    result = Result()
    with ThreadPoolExecutor(processes) as pool, Launcher() as launcher:
        outcomes = pool.map(lambda job: launcher.run(bench, job), jobs)
        for job, outcome in zip(jobs, outcomes, strict=True):
            for counts in outcome.reports.get("counts", []):
                result.counts.update(counts)
            if outcome.failure is not None:
                arguments = " ".join(
                    f"{key}={value}" for key, value in job.items() if value is not None
                )
                result.failures.append(f"{outcome.failure}\n    replay: {bench} {arguments}")
    return result


def show(counts: Counter[str]) -> None:
    """Print the counts as a table."""
    for key, count in counts.items():
        print(f"  {key.replace('_', ' '):<20}{count:>14,}")
