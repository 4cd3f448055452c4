"""Print the compiler flags that let `make lint` check the C++ against the Verilated models."""

import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tandem import build
from tandem.config import settings
from tandem.lib import paths
from tandem.library import install
from tandem_fpga import simulation
from tandem_fpga.linux import machine


def main() -> None:
    """Build the models if need be, and name their headers as system headers."""

    def notify(message: str) -> None:
        print(message, file=sys.stderr)

    pins = paths.ROOT / "tests" / "pins"
    bench = runpy.run_path(str(pins / "pin_bench.py"))
    power = partial(bench["program"], pins.with_name("power"), bench["DEFAULTS"])
    simulator = partial(build.simulator, usual := settings.usual(), False)
    makers = [simulator, partial(build.bare_litedram, usual.dram), build.queuing_model, power]
    makers.append(lambda notify: simulation.simulator("ddr3", 2 << 20, notify)[0])
    makers.append(lambda notify: machine.simulator(notify, tuned=False).program)
    with ThreadPoolExecutor(2) as pool:  # one build alone leaves cores idle much of the time
        programs = list(pool.map(lambda make: make(notify), makers))
    runtime = paths.TOOLS / "share" / "verilator" / "include"
    folders = [runtime, runtime / "vltstd", *paths.FIRMWARE_HEADERS]
    folders += [build.litedram(usual.dram, notify), build.policy_cpu(notify).parent]
    folders += [
        build.interleaver(usual.map.stripe_bytes, notify).parent,
        install.config_header().parent,
    ]
    folders.append(bench["header"](bench["DEFAULTS"]).parent)
    print("-I", paths.BENCH, "-I", paths.READER, "-I", pins, "-I", paths.LIBRARY / "include")
    print("-I", simulation.BENCH)
    for folder in [*folders, *(program.parent for program in programs)]:
        print("-isystem", folder)


if __name__ == "__main__":
    main()
