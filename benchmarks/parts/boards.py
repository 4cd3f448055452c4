"""The boards' bitstreams, beside those of their stock SoCs."""

import sys
from dataclasses import asdict
from pathlib import Path

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Text
from benchmarks.parts.area import COLUMNS, TOOLS
from benchmarks.runs import RTL
from benchmarks.text import Table
from tandem.lib import processes
from tandem.lib.errors import TandemError
from tandem_fpga import boards, ecp5

BOARDS = {"ecpix5": "ECPIX-5", "ulx3s": "ULX3S"}
LITEX = ["litex", "litex-boards", "litedram", "migen", "pythondata-cpu-vexriscv"]
STOCK = [*TOOLS, "fpga/tandem_fpga/**/*.py", *(f"pip:{name}" for name in LITEX)]
# The ROM's contents have no bearing on the area or the timing.
WHOLE = [*STOCK, *RTL, "sim/tandem/export/*.py", "firmware/board/memory_map.h"]


def built(out: str, board: str, variant: str) -> Data:
    """By the very command of `make bitstream`, since the placement follows Migen's names."""
    command = [sys.executable, "-m", "tandem_fpga.bitstream", "build", board]
    with processes.tethered([*command, "--variant", variant, "--out", out]) as child:
        if child.wait():
            raise TandemError(f"the bitstream for {board} failed")
    gateware = Path(out) / f"{board}-{variant}" / "gateware"
    mhz, seed = boards.load(board).mhz, boards.load(board).seed
    clocks = ecp5.clocks(gateware / f"timing-{seed}.json")
    system = min(clocks, key=lambda clock: (round(abs(clock.wanted - mhz)), clock.reached))
    area = ecp5.area((gateware / f"nextpnr-{seed}.log").read_text())
    return asdict(area) | {"needs": mhz, "seed": seed, "mhz": system.reached}


@Part
def bitstreams(lab: Lab) -> Data:
    """Each placed and routed."""
    socs = {"stock": (STOCK, "stock"), "with Tandem": (WHOLE, "emulated")}
    cases = {
        f"{name}, {soc}": (board, *socs[soc]) for board, name in BOARDS.items() for soc in socs
    }
    out = str(lab.journal / "boards")
    return lab.each(lambda case: lab.step(case[1], built, out, case[0], case[2]), cases)


@Part
def linux_bitstream(lab: Lab) -> Data:
    """The Linux SoC, placed and routed."""
    out = str(lab.journal / "boards")
    return {"ECPIX-5, for Linux": lab.step(WHOLE, built, out, "ecpix5", "linux")}


@linux_bitstream.shows
@bitstreams.shows
def _(data: Data) -> Text:
    clock = {"needs": "{needs:g} MHz", "`SEED`": "{seed}", "Fmax, MHz": "{mhz:.1f}"}
    yield Table(data, {"board, SoC": "{name}", **COLUMNS, **clock})
