"""The bring-up SoC: a board's stock LiteX SoC, with Tandem, traffic generators and the console."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from litex.soc.integration.builder import Builder

from tandem import build
from tandem.firmware import for_board
from tandem.firmware.for_board import MAP
from tandem.lib.errors import TandemError
from tandem_fpga.core import add_tandem, spi_pads
from tandem_fpga.peripherals import Supervisor, Traffic

STOCK_ROM_BYTES = 32 << 10
INTERRUPTS = ("tandem", "tandem_error", "deadline", "tick")


@dataclass(frozen=True)
class Board:
    """What a file in boards/ says."""

    target: Callable[..., Any]  # a class of litex-boards, or any SoCCore with add_sdram
    mhz: float
    dram_bytes: int  # for the DRAM tier; it and the emulated NVM come off the top of the DRAM
    nvm_bytes: int
    spi: Sequence[str]  # the pins of CS, MOSI, MISO and SCK
    loader: str  # openFPGALoader's name for the board
    options: Mapping[str, Any] = field(default_factory=dict)  # for the target
    baud: int = 115_200
    seed: int = 1  # for the placer: one with which the SoC routes
    parameters: Mapping[str, int] = field(default_factory=dict)  # for tandem_litedram


def stock(board: Board) -> Any:
    """The SoC as litex-boards has it, with room for the BIOS."""
    logging.disable(logging.INFO)
    return board.target(
        sys_clk_freq=board.mhz * 1e6, integrated_rom_size=STOCK_ROM_BYTES, **board.options
    )


def assemble(board: Board, name: str, boot_on_spi: bool = False) -> Any:
    """The SoC, with an empty ROM. A target may bring its own `spi` pads and `boot_on_spi` pin."""
    logging.disable(logging.INFO)
    banks = ("UART", "NAME", "SUPERVISOR", "CONTROL", "TRAFFIC")
    uart, identifier, supervisor, tandem, traffic = (MAP[f"{bank}_BANK"] for bank in banks)
    generators = {f"traffic{n}": traffic + n for n in range(MAP["GENERATORS"])}

    class Soc(board.target):  # type: ignore[misc,name-defined]
        csr_map = generators | {"uart": uart, "identifier_mem": identifier, "tandem": tandem}
        csr_map |= {"supervisor": supervisor}
        interrupt_map = {line: at for at, line in enumerate(INTERRUPTS)}  # noqa: RUF012

        def add_identifier(self, module: str, **_: Any) -> None:
            super().add_identifier(module, identifier=name, with_build_time=False)

    soc = Soc(
        sys_clk_freq=board.mhz * 1e6,
        cpu_reset_address=MAP["ROM"],
        integrated_sram_size=MAP["SRAM_BYTES"],
        uart_baudrate=board.baud,
        uart_fifo_depth=128,
        l2_size=0,  # the self-test must see the DRAM as it is
        bus_timeout=None,
        with_timer=False,
        **board.options,
    )
    soc.add_rom("rom", MAP["ROM"], MAP["ROM_BYTES"], mode="rx")
    for task in range(2):
        soc.add_ram(f"stack{task}", MAP["STACKS"] + task * MAP["STACK_SPACING"], MAP["STACK_BYTES"])
    core = add_tandem(
        soc,
        board.dram_bytes,
        board.nvm_bytes,
        ports=len(generators),
        spi=soc.spi if hasattr(soc, "spi") else spi_pads(soc.platform, board.spi),
        main_ram=False,
        origin=MAP["VOLATILE"],
        registers=MAP["TANDEM"],
        seed=0,  # the console writes it, and the bitstream stays the same from build to build
        EmulateNvm=1,
        AutoStart=0,
        AutoFormat=0,
        RegionLines=5000,  # room for as many regions as any device profile has
        **board.parameters,
    )
    if core.parameters["DramBase"] < MAP["FIRMWARE_BYTES"]:
        raise TandemError(
            f"{name} must leave {MAP['FIRMWARE_BYTES'] >> 20} MiB of DRAM for firmware"
        )
    for tenant, module in enumerate(generators):
        soc.add_module(module, Traffic(soc.platform, core, tenant))
    facts = {
        "version": MAP["VERSION"],
        "hertz": int(soc.sys_clk_freq),
        "tier_offset": core.parameters["DramBase"],
        "boot_on_spi": getattr(soc, "boot_on_spi", int(boot_on_spi)),
    }
    soc.supervisor = Supervisor(soc, facts, board.baud)
    return soc


def generate(soc: Any, folder: Path, rom: Callable[[Path], bytes], **options: Any) -> Path:
    """Write the SoC's Verilog and its toolchain's files, and return their folder. `rom` makes the
    ROM's contents from the folder of the generated headers."""
    builder = Builder(soc, output_dir=str(folder), compile_software=False, compile_gateware=False)
    soc.finalize()
    builder._generate_includes(with_bios=False)
    memory = soc.rom.mem
    image = rom(Path(builder.include_dir)).ljust(4 * memory.depth, b"\0")
    memory.init = [int.from_bytes(image[at : at + 4], "little") for at in range(0, len(image), 4)]

    gateware = Path(builder.gateware_dir)
    gateware.mkdir(parents=True, exist_ok=True)
    sources = soc.platform.sources
    for n, (source, language, library, *_) in enumerate(sources):  # the folder stands alone
        (gateware / Path(source).name).write_bytes(Path(source).read_bytes())
        sources[n] = (Path(source).name, language, library)
    soc.build(build_dir=str(gateware), build_name="soc", run=False, **options)
    return gateware


def console_rom(notify: build.Notify) -> Callable[[Path], bytes]:
    """For `generate`: the console, with this SoC's DRAM initialisation."""
    return lambda headers: for_board.rom(headers, notify)


def noise_rom(_: Path) -> bytes:
    """For `generate`: a stock SoC is only measured, and Yosys would remove an empty ROM."""
    return random.Random(0).randbytes(STOCK_ROM_BYTES)
