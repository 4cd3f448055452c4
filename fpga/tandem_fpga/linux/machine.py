"""The Linux SoC in Verilator: its build, its NVM's file and its power switch."""

import fcntl
import os
import shutil
import struct
import tempfile
import tty
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

from litedram.phy.dfi import Interface
from litedram.phy.model import get_sdram_phy_settings
from litex.gen import LiteXModule
from migen import Cat, ClockSignal, Instance, ResetSignal

from tandem import build
from tandem.config.nvm_format import MAGIC
from tandem.lib import paths, processes
from tandem.lib.errors import TandemError
from tandem_fpga import simulation, virtual_board
from tandem_fpga.linux import soc
from tandem_fpga.linux.console import PROMPT, Console
from tandem_fpga.soc import Board, generate

BENCH = paths.ROOT / "sim" / "linux"
CHIP_BYTES, DRAM_BYTES, NVM_BYTES, PERSISTENT_BYTES = 32 << 20, 2 << 20, 12 << 20, 5 << 20
FLASH, FLASH_BYTES = 0x2000_0000, 4 << 20
PATIENCE = 250_000_000  # cycles; no command of the tests is silent for so long


class _Phy(LiteXModule):  # type: ignore[misc]
    """sim/linux/chips.sv."""

    def __init__(self, chip: Any, _fault: Any) -> None:
        self.settings = settings = get_sdram_phy_settings("DDR3", 16, virtual_board.MHZ * 1e6)
        shape = chip.geom_settings
        self.dfi = Interface(shape.addressbits, shape.bankbits, 1, 32, settings.nphases)
        phases = self.dfi.phases
        self.specials += Instance(
            "chips",
            p_ReadLatency=Instance.PreformattedParam(settings.read_latency),
            p_WriteLatency=Instance.PreformattedParam(settings.write_latency),
            i_clk=ClockSignal(),
            i_rst=ResetSignal(),
            i_command=Cat(Cat(each.we_n, each.cas_n, each.ras_n, each.cs_n) for each in phases),
            o_rddata=Cat(each.rddata for each in phases),
            **{
                f"i_{pin}": Cat(getattr(each, pin) for each in phases)
                for pin in ("bank", "address", "wrdata", "wrdata_mask")
            },
        )


class _Target(virtual_board.Target):
    """It boots from a flash, as the serial line would take hours."""

    rng_seed = bytes(32)  # or the first read of /dev/urandom waits for 200 million cycles of jitter

    def __init__(self, **options: Any) -> None:
        super().__init__(phy=_Phy, **options)
        self.add_rom("flash", FLASH, FLASH_BYTES, contents=[0])
        self.add_constant("ROM_BOOT_ADDRESS", FLASH)
        self.add_constant("MEMTEST_DATA_SIZE", 32 << 10)
        self.add_constant("MEMTEST_ADDR_SIZE", 16 << 10)


# The NVM's cells are a file, so unlike a board's they are not formatted at every start.
BOARD = Board(
    target=_Target,
    mhz=virtual_board.MHZ,
    dram_bytes=DRAM_BYTES,
    nvm_bytes=NVM_BYTES,
    spi=[],
    loader="",
    options={"dram": "ddr3"},
    baud=virtual_board.MHZ * 10**6 // virtual_board.BIT_CYCLES,
    parameters={"PersistBytes": PERSISTENT_BYTES, "AutoFormat": 1},
)


@dataclass(frozen=True)
class Simulator:
    """A build of the SoC."""

    program: Path
    folder: Path  # as `generate` has filled it

    @property
    def headers(self) -> Path:
        """For machine-mode programs."""
        return self.folder / "software" / "include"


def _generate(stock: bool, notify: build.Notify, folder: Path) -> None:
    design = soc.stock(BOARD) if stock else soc.assemble(BOARD)
    generate(design, folder, soc.bios_rom(design, notify))


def _plusargs(memories: Path, **values: int) -> list[str]:
    values |= {"bit_cycles": virtual_board.BIT_CYCLES}
    values |= {"chip_bytes": CHIP_BYTES, "nvm_bytes": NVM_BYTES}
    named = (f"+{key}={value}" for key, value in values.items())
    return ["+verilator+seed+1", f"+memories={memories}", *named]


def simulator(notify: build.Notify, stock: bool = False, tuned: bool = True) -> Simulator:
    """With `stock`, the same SoC has its main RAM straight on LiteDRAM. One that is `tuned`, on a
    run of the BIOS, takes longer to build and less to run."""
    inputs = [*Path(__file__).parents[1].glob("**/*.py"), *paths.PACKAGE.glob("firmware/*.py")]
    recipe = [str(stock), *map(version, ("litex", "litedram", "migen", "ziglang"))]
    make = partial(_generate, stock, notify)
    folder = build.cached("linux-soc", recipe, sorted(inputs), notify, make)
    *design, rom = (
        build.generated(name, (folder / "gateware" / name).read_text())
        for name in ("soc.v", "VexRiscv_Linux.v", "soc_rom.init")
    )
    sources = [simulation.BENCH / "soc.vlt", paths.BENCH / "vexriscv.vlt"]
    sources += [] if stock else paths.rtl_sources()
    sources += [*design, BENCH / "chips.sv", BENCH / "linux_sim.sv", BENCH / "main.cpp"]
    flags = ["--x-initial", "unique", "--no-assert", "-CFLAGS", f"-I{simulation.BENCH}"]
    flags += ["-DSTOCK"] * stock
    headers = sorted(simulation.BENCH.glob("*.hpp"))
    training = _plusargs(rom.parent, serial=-1, nvm=-1, patience=1_500_000) if tuned else []
    program = build.verilate("linux-sim", "linux_sim", sources, flags, notify, training, headers)
    return Simulator(program, folder)


@contextmanager
def cells(path: Path) -> Iterator[BinaryIO]:
    """Open an NVM's file. A new one is blank."""
    try:
        file = path.open("a+b")
    except OSError as error:
        raise TandemError(f"{path}: {error.strerror}") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TandemError(f"{path}: another simulation has this NVM") from None
        file.seek(0)
        held = file.read(NVM_BYTES + 1)  # an emulated NVM with no format would be overwritten
        if held and (len(held) != NVM_BYTES or (any(held) and not held.startswith(MAGIC))):
            raise TandemError(f"{path} is not an NVM's file: give a new name for a blank one")
        file.truncate(NVM_BYTES)
        yield file


@contextmanager
def powered(
    built: Simulator,
    image: bytes,
    nvm: BinaryIO | None,
    show: Callable[[str], object],
    faults: Sequence[str] = (),
    patience: int = PATIENCE,
) -> Iterator[Console]:
    """Run the SoC with `image` in its flash, and at the end cut its power. It counts as hung once
    it has been silent for `patience` cycles, unless that is 0. linux_sim.sv has the `faults`."""
    if len(image) > FLASH_BYTES:
        raise TandemError(f"the image has {len(image):,} bytes, and the flash {FLASH_BYTES:,}")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for contents in (built.folder / "gateware").glob("*.init"):
            shutil.copy(contents, folder)
        words = struct.iter_unpack("<I", image)
        (folder / "soc_flash.init").write_text("".join(f"{word:x}\n" for (word,) in words))

        nvm = nvm or stack.enter_context(cells(folder / "nvm"))
        ours, theirs = (stack.enter_context(os.fdopen(end, "r+b", 0)) for end in os.openpty())
        tty.setraw(theirs.fileno())
        os.set_blocking(theirs.fileno(), False)
        files = {"serial": theirs, "nvm": nvm}
        shared = {name: stack.enter_context(processes.for_child(files[name])) for name in files}
        command = [built.program, *_plusargs(folder, patience=patience, **shared)]
        command += [f"+{fault}" for fault in faults]
        child = stack.enter_context(processes.tethered(command, pass_fds=[*shared.values()]))
        yield Console(ours, show, lambda: child.poll() is None)


@contextmanager
def booted(
    built: Simulator,
    image: bytes,
    nvm: BinaryIO | None,
    show: Callable[[str], object],
    faults: Sequence[str] = (),
) -> Iterator[Console]:
    """The same for an image of Linux, from its first prompt on."""
    with powered(built, image, nvm, show, faults) as console:
        console.expect(PROMPT)
        yield console
