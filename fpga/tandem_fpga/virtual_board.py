"""The board of `make soc-sim`: LiteDRAM's model of a PHY and 32 MiB of DRAM, and pins."""

import re
from pathlib import Path
from typing import Any

from litedram.modules import MT41K64M16, MT48LC16M16
from litedram.phy.dfi import Interface
from litedram.phy.model import SDRAMPHYModel
from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.gen import LiteXModule
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomain, If

from tandem import build
from tandem_fpga import soc
from tandem_fpga.wrapper import SPI_PINS

MHZ = 75
BIT_CYCLES = 8  # of the UART, so that loading firmware takes seconds


class _SmallDdr3(MT41K64M16):  # type: ignore[misc]
    nrows = 2048


# Native ports of 128 bits, as on the ECPIX-5 and the Arty, and of 16, as on the ULX3S.
DRAMS = {"ddr3": (_SmallDdr3, "1:4"), "sdr": (MT48LC16M16, "1:1")}


class _Platform(GenericPlatform):  # type: ignore[misc]
    has_tandem_sources = True

    def __init__(self) -> None:
        groups = {"serial": ("rx", "tx"), "spi": SPI_PINS}
        pins: list[Any] = [
            (name, 0, Pins(1)) for name in ("clk", "rst", "boot_on_spi", "dram_fault")
        ]
        pins += [(name, 0, *(Subsignal(s, Pins(1)) for s in each)) for name, each in groups.items()]
        super().__init__("simulation", pins, name="simulation")

    def build(self, fragment: Any, build_dir: str, build_name: str, **_: Any) -> None:
        verilog = self.get_verilog(fragment, name=build_name)
        undated = re.sub(r"(?m)^//.*\n", "", verilog.main_source)
        for name, text in {f"{build_name}.v": undated, **verilog.data_files}.items():
            (Path(build_dir) / name).write_text(text)


class _Phy(LiteXModule):  # type: ignore[misc]
    """The model, with one data pin that reads as 1 while `fault` is high."""

    def __init__(self, chip: Any, fault: Any) -> None:
        self.model = model = SDRAMPHYModel(chip, data_width=16, clk_freq=MHZ * 1e6)
        self.settings, phase = model.settings, model.dfi.p0
        shape = (len(phase.address), len(phase.bank), 1, len(phase.wrdata), model.settings.nphases)
        self.dfi = Interface(*shape)
        self.comb += self.dfi.connect(model.dfi)
        self.comb += If(fault, *(each.rddata[5].eq(1) for each in self.dfi.phases))


class Target(SoCCore):  # type: ignore[misc]
    """As those of litex-boards."""

    def __init__(
        self, sys_clk_freq: float, dram: str, l2_size: int, phy: Any = _Phy, **options: Any
    ) -> None:
        platform = _Platform()
        self.cd_sys = ClockDomain()
        self.comb += self.cd_sys.clk.eq(platform.request("clk"))
        self.comb += self.cd_sys.rst.eq(platform.request("rst"))
        super().__init__(platform, sys_clk_freq, ident="simulation", **options)
        module, rate = DRAMS[dram]
        chip = module(sys_clk_freq, rate)
        self.sdrphy = phy(chip, platform.request("dram_fault"))
        self.add_sdram("sdram", phy=self.sdrphy, module=chip, l2_cache_size=l2_size)
        self.add_config("BIOS_NO_DELAYS")
        self.spi, self.boot_on_spi = platform.request("spi"), platform.request("boot_on_spi")


def generate(dram: str, nvm_bytes: int, notify: build.Notify, folder: Path) -> None:
    """Write gateware/soc.v and the memories' contents."""
    board = soc.Board(
        Target, MHZ, 12 << 20, nvm_bytes, [], "", {"dram": dram}, MHZ * 10**6 // BIT_CYCLES
    )
    soc.generate(soc.assemble(board, "the simulated SoC"), folder, soc.console_rom(notify))
