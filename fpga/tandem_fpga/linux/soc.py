"""The Linux SoC: a board's stock LiteX SoC with an MMU, on Tandem, and with LiteX's BIOS."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from litex.soc.integration import export
from litex.soc.integration.soc import SoCRegion

from tandem import build
from tandem_fpga.aperture import SECTOR_BYTES, Aperture
from tandem_fpga.core import add_tandem
from tandem_fpga.linux import device_tree, firmware
from tandem_fpga.soc import Board

ROM_BYTES = 44 << 10
SERIAL_BYTES = 256  # in the UART's queues, which Linux only polls
APERTURE = 0xE000_0000  # which the CPU does not cache
_CORE = {"HasMirrors": 0, "HasLending": 0, "Outstanding": 2}  # neither tenant asks for more at once


def stock(board: Board) -> Any:
    """The SoC without Tandem."""
    logging.disable(logging.INFO)
    soc = board.target(
        sys_clk_freq=board.mhz * 1e6,
        cpu_variant="linux",
        integrated_rom_size=ROM_BYTES,
        l2_size=8192,
        uart_baudrate=board.baud,
        uart_fifo_depth=SERIAL_BYTES,
        ident_version=False,
        **board.options,
    )
    soc.cpu.add_timer()
    return soc


def assemble(board: Board) -> Any:
    """The block device is tenant 0, and the CPU tenant 1."""
    soc, parameters = stock(board), {**_CORE, **board.parameters}
    core = add_tandem(
        soc, board.dram_bytes, board.nvm_bytes, main_ram=True, ports=1, seed=1, **parameters
    )
    first = core.parameters["PersistBase"]
    window = range(first, first + soc.bus.regions["tandem_persistent"].size)
    soc.aperture = Aperture(core.ports[0], window, core.resetting)
    soc.bus.add_slave("aperture", soc.aperture.bus, SoCRegion(APERTURE, SECTOR_BYTES, cached=False))
    return soc


def bios_rom(soc: Any, notify: build.Notify) -> Callable[[Path], bytes]:
    """For `generate`: the BIOS. Among the generated headers it leaves the device tree too."""

    def rom(headers: Path) -> bytes:
        files = {
            # LiteX writes these two only along with makefiles, for which it wants a GCC.
            "regions.ld": export.get_linker_regions(soc.mem_regions),
            "output_format.ld": export.get_linker_output_format(soc.cpu),
            "git.h": '#define LITEX_GIT_SHA1 "unknown"\n',  # not that of the repository around it
        }
        if hasattr(soc, "tandem"):
            files["soc.dts"] = device_tree.describe(soc)
        for name, text in files.items():
            (headers / "generated" / name).write_text(text)
        return firmware.bios(headers, notify)

    return rom
