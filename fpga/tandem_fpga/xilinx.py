"""Checks a Vivado project's sources as far as open tools go."""

import json
import re
from pathlib import Path
from typing import Any

from tandem_fpga import ecp5


def suits(platform: Any) -> bool:
    """Whether a LiteX platform has a Xilinx part."""
    return bool(platform.device.startswith("xc"))


def check(gateware: Path) -> str:
    """Map the project's Verilog to 7-series cells, and say what it uses."""
    sources = " ".join(sorted(path.name for path in gateware.glob("*.v")))
    script = f"read_verilog {sources}; synth_xilinx -flatten -top soc; tee -o cells.json stat -json"
    ecp5.run(gateware, "yosys.log", "yosys", "-p", script)
    cells = json.loads((gateware / "cells.json").read_text())["design"]["num_cells_by_type"]

    def count(pattern: str) -> int:
        return sum(number for cell, number in cells.items() if re.fullmatch(pattern, cell))

    return (
        f"{count(r'LUT.'):,} LUTs, {count('RAM[^B]+'):,} distributed RAMs, "
        f"{count('FD.E'):,} flip-flops, {count('RAMB36E1') + count('RAMB18E1') / 2:g} block RAMs"
    )
