"""`make bitstream` and `make load`: the bring-up SoC for a board, or the Linux SoC."""

import argparse
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tandem.lib import paths
from tandem.lib.errors import TandemError
from tandem.lib.progress import Progress
from tandem_fpga import boards, ecp5, soc, xilinx
from tandem_fpga.linux import image, packages
from tandem_fpga.linux import soc as linux

BITSTREAM = "soc.bit"
LINUX_BAUD = 1_000_000  # the image comes over the serial line
VARIANTS = ("emulated", "spi", "linux", "stock")


def _step(gateware: Path, tool: str) -> list[str]:
    """A tool's arguments in LiteX's build script, which knows the part and its package."""
    lines = (gateware / "build_soc.sh").read_text().splitlines()
    return shlex.split(next(line for line in lines if line.startswith(tool)))[1:]


def synthesize(board: soc.Board, name: str, folder: Path, variant: str) -> Path:
    """Generate the SoC and run Yosys on it. The variant is the NVM at boot, "linux" or "stock"."""
    say = Progress().say
    shutil.rmtree(folder, ignore_errors=True)  # no bitstream may outlive its sources
    rom: Callable[[Path], bytes]
    if variant == "stock":
        design, rom = soc.stock(board), soc.noise_rom
    elif variant == "linux":
        packages.fetched(say)
        design = linux.assemble(replace(board, baud=LINUX_BAUD))
        rom = linux.bios_rom(design, say)
    else:
        design, rom = soc.assemble(board, name, variant == "spi"), soc.console_rom(say)
    for_ecp5 = not xilinx.suits(design.platform)
    options = {"nowidelut": True, "abc9": True} if for_ecp5 else {}
    gateware = soc.generate(design, folder, rom, **options)
    if variant == "linux":
        (folder / "linux.bin").write_bytes(image.for_soc(folder, say))
        say(f"Wrote {folder / 'linux.bin'}")
    if not for_ecp5:
        return gateware
    script = gateware / "soc.ys"
    # Yosys names cells after their source's path, and the placement follows the names.
    script.write_text(script.read_text().replace(f"{gateware}/", ""))
    if variant != "stock":
        ecp5.spread_wide_rams(script)
    say(f"Synthesizing in {gateware}")
    ecp5.run(gateware, "yosys.log", "yosys", script.name)
    return gateware


def implement(gateware: Path, seed: int) -> tuple[ecp5.Area, list[ecp5.Clock]]:
    """Place and route, and write the bitstream only if every clock is met."""
    (gateware / BITSTREAM).unlink(missing_ok=True)
    Progress().say(f"Placing and routing with seed {seed}")
    arguments = _step(gateware, "nextpnr-ecp5")
    arguments[arguments.index("--seed") + 1] = str(seed)
    report = gateware / f"timing-{seed}.json"
    arguments += ["--placer", "static", "--report", report.name]
    log = ecp5.run(gateware, f"nextpnr-{seed}.log", "nextpnr-ecp5", *arguments)
    clocks = ecp5.clocks(report)
    ecp5.require_met(clocks, gateware / f"nextpnr-{seed}.log")
    ecp5.run(gateware, "ecppack.log", "ecppack", *_step(gateware, "ecppack"))
    return ecp5.area(log), clocks


def _build(arguments: argparse.Namespace, board: soc.Board, folder: Path) -> None:
    gateware = synthesize(board, arguments.board, folder, arguments.variant)
    if not (gateware / "soc.ys").exists():
        print(f"{arguments.board}, by Yosys's synth_xilinx: {xilinx.check(gateware)}")
        print(f"No bitstream yet: run Vivado with `cd {gateware} && bash build_soc.sh`")
        return
    for seed in arguments.seed or [board.seed]:
        area, clocks = implement(gateware, seed)
        print(f"{arguments.board}, seed {seed}, placed and routed: {area}")
        for clock in clocks:
            print(f"  {clock}")
    print(f"Wrote {gateware / BITSTREAM}")


def _load(arguments: argparse.Namespace, board: soc.Board, bitstream: Path) -> None:
    name, loader = arguments.board, arguments.loader or board.loader
    if arguments.variant == "stock":
        raise TandemError("the stock SoC is only built to be measured: its ROM holds noise")
    if not bitstream.exists():
        variant = "" if arguments.variant == VARIANTS[0] else f" VARIANT={arguments.variant}"
        raise TandemError(
            f"there is no {bitstream}: run `make bitstream BOARD={name}{variant}` first"
        )
    if not shutil.which("openFPGALoader"):
        raise TandemError("openFPGALoader is not installed: Debian's package is openfpgaloader")
    if subprocess.run(["openFPGALoader", "--board", loader, bitstream]).returncode:
        raise TandemError(
            f"openFPGALoader failed: is the board on and connected, and is it a {loader}? "
            "LOADER=NAME takes another of `openFPGALoader --list-boards`"
        )


def main() -> None:
    """Build or load; exit with 1 and the reason if that fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("build", "load"))
    parser.add_argument("board")
    parser.add_argument("--seed", type=int, nargs="+", help="each must meet timing")
    parser.add_argument("--variant", choices=VARIANTS, default="emulated")
    parser.add_argument("--loader", help="openFPGALoader's name for the board")
    parser.add_argument("--out", type=Path, default=paths.ROOT / "build" / "boards")
    arguments = parser.parse_args()
    folder = arguments.out.absolute() / f"{arguments.board}-{arguments.variant}"
    try:
        board = boards.load(arguments.board)
        if arguments.action == "build":
            _build(arguments, board, folder)
        else:
            _load(arguments, board, folder / "gateware" / BITSTREAM)
    except TandemError as error:
        sys.exit(f"{arguments.action}: {error}")


if __name__ == "__main__":
    main()
