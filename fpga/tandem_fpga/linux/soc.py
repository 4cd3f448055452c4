"""The Linux SoC: a board's stock LiteX SoC with an MMU, on Tandem, and with LiteX's BIOS."""

import logging
from pathlib import Path
from typing import Any

from litex.soc.integration import export
from litex.soc.integration.soc import SoCRegion

from tandem import build
from tandem_fpga import soc as bring_up
from tandem_fpga.aperture import SECTOR_BYTES, Aperture
from tandem_fpga.core import add_tandem
from tandem_fpga.linux import device_tree, firmware

ROM_BYTES = 40 << 10
APERTURE = 0xE000_0000  # which the CPU does not cache


def stock(board: bring_up.Board) -> Any:
    """The SoC without Tandem."""
    logging.disable(logging.INFO)
    soc = board.target(
        sys_clk_freq=board.mhz * 1e6,
        cpu_variant="linux",
        integrated_rom_size=ROM_BYTES,
        l2_size=8192,
        uart_baudrate=board.baud,
        uart_fifo_depth=256,  # Linux only polls it
        ident_version=False,
        **board.options,
    )
    soc.cpu.add_timer()
    return soc


def assemble(board: bring_up.Board) -> Any:
    """The block device is tenant 0, and the CPU tenant 1."""
    soc = stock(board)
    core = add_tandem(
        soc, board.dram_bytes, board.nvm_bytes, main_ram=True, ports=1, seed=1, **board.parameters
    )
    first = core.parameters["PersistBase"]
    window = range(first, first + soc.bus.regions["tandem_persistent"].size)
    soc.aperture = Aperture(core.ports[0], window, core.resetting)
    soc.bus.add_slave("aperture", soc.aperture.bus, SoCRegion(APERTURE, SECTOR_BYTES, cached=False))
    return soc


def generate(soc: Any, folder: Path, notify: build.Notify, **options: Any) -> Path:
    """As the bring-up SoC's, with the BIOS in the ROM, and with soc.dts if it has Tandem."""

    def rom(headers: Path) -> bytes:
        # LiteX writes these only along with makefiles, for which it wants a GCC.
        (headers / "generated/regions.ld").write_text(export.get_linker_regions(soc.mem_regions))
        (headers / "generated/output_format.ld").write_text(export.get_linker_output_format(soc.cpu))
        return firmware.bios(headers, notify)

    gateware = bring_up.generate(soc, folder, rom, **options)
    if hasattr(soc, "tandem"):
        (folder / "soc.dts").write_text(device_tree.describe(soc))
    return gateware
