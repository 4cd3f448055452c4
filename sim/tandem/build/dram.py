"""Generates the simulation's LiteDRAM: the real controller and crossbar, cut off at the DFI.

It drives a 64-bit rank of MT40A512M8 (DDR4-2400, 4 GiB) at 300 MHz with four phases, which makes
a word 512 bits. The testbench plays the PHY and the chips. It runs as `python -m`, in a folder.
"""

import sys
from pathlib import Path
from typing import Any

from litedram.core import LiteDRAMCore
from litedram.modules import MT40A512M8
from litedram.phy.dfi import Interface
from litedram.phy.model import get_sdram_phy_settings
from litex.build.generic_platform import GenericPlatform
from litex.gen.fhdl.verilog import convert
from migen import Cat, ClockDomain, Constant, Module, Signal

CLOCK_HZ = 300e6
LANES = 8


class Phy:
    """The settings and DFI of LiteDRAM's model PHY, without its memory array."""

    def __init__(self, geometry: Any) -> None:
        self.settings = get_sdram_phy_settings("DDR4", data_width=64, clk_freq=CLOCK_HZ)
        self.dfi = Interface(
            addressbits=geometry.addressbits,
            bankbits=geometry.bankbits,
            nranks=1,
            databits=self.settings.dfi_databits,
            nphases=self.settings.nphases,
        )


class Dram(Module):  # type: ignore[misc]
    """LiteDRAM with its native ports concatenated, as tandem_media_litedram has them."""

    def __init__(self) -> None:
        chip = MT40A512M8(CLOCK_HZ, "1:4", speedgrade="2400")
        self.phy = Phy(chip.geom_settings)
        self.clock_domains.cd_sys = ClockDomain("sys")
        self.submodules.core = LiteDRAMCore(
            self.phy, chip.geom_settings, chip.timing_settings, CLOCK_HZ
        )
        self.pins = {self.cd_sys.clk, self.cd_sys.rst}

        ports = [self.core.crossbar.get_port() for _ in range(LANES)]
        self.input("cmd_valid", Cat(port.cmd.valid for port in ports))
        self.output("cmd_ready", Cat(port.cmd.ready for port in ports))
        self.input("cmd_we", Cat(port.cmd.we for port in ports))
        self.input("cmd_addr", Cat(port.cmd.addr for port in ports))
        self.output("wdata_ready", Cat(port.wdata.ready for port in ports))
        self.input("wdata_data", *(port.wdata.data for port in ports))
        self.input("wdata_we", *(port.wdata.we for port in ports))
        self.output("rdata_valid", Cat(port.rdata.valid for port in ports))
        self.output("rdata_data", ports[0].rdata.data)

        phases = self.phy.dfi.phases
        self.output("dfi_commands", Cat(command_word(phase) for phase in phases))
        self.output("dfi_wrdata", Cat(phase.wrdata for phase in phases))
        self.output("dfi_wrmask", Cat(phase.wrdata_mask for phase in phases))
        self.input("dfi_rddata", Cat(phase.rddata for phase in phases))

    def input(self, name: str, *sinks: Any) -> None:
        """Add a pin that drives each of `sinks`."""
        pin = Signal(len(sinks[0]), name_override=name)
        self.comb += [sink.eq(pin) for sink in sinks]
        self.pins.add(pin)

    def output(self, name: str, source: Any) -> None:
        """Add a pin that shows `source`."""
        pin = Signal(len(source), name_override=name)
        self.comb += pin.eq(source)
        self.pins.add(pin)


def command_word(phase: Any) -> Any:
    """One phase's command in 32 bits, as dfi_model.hpp reads it."""
    fields = Cat(phase.we_n, phase.cas_n, phase.ras_n, phase.cs_n, phase.bank, phase.address)
    return Cat(fields, Constant(0, 32 - len(fields)))


def generate(folder: Path) -> None:
    """Write litedram.v, and the figures that the testbench needs in litedram_config.hpp."""
    dram = Dram()
    verilog = convert(dram, ios=dram.pins, name="litedram", platform=GenericPlatform("", []))
    (folder / "litedram.v").write_text(verilog.main_source)
    (folder / "litedram_config.hpp").write_text(
        "#pragma once\n"
        f"constexpr unsigned kDramLanes = {LANES};\n"
        f"constexpr unsigned kDfiReadLatency = {dram.phy.settings.read_latency};\n"
        f"constexpr unsigned kDfiWriteLatency = {dram.phy.settings.write_latency};\n"
    )


if __name__ == "__main__":
    generate(Path(sys.argv[1]))
