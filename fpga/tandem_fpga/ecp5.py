"""Runs Yosys and nextpnr, and reads their figures."""

import json
import operator
import re
import shutil
import subprocess
from dataclasses import astuple, dataclass
from pathlib import Path

from tandem.lib import paths
from tandem.lib.errors import TandemError

COMPARE = Path(__file__).with_name("compare.v")
_PATIENCE = 2 * 3600  # seconds; a congested design is never routed

# ABC finds the least depth of the deepest path, and lets every other path grow as deep to save
# LUTs. So a LUT is charged what it costs with its wire, 800 ps, and the logic is balanced first.
_MAP = "&if -W 800 -C 32 -F 2 -A 3 -v"
_ABC = f"&sweep; &synch2; {_MAP}; &st; &sopb -R 10; &st; &synch2; {_MAP}; &mfs"
_ABC += f"; &st; &dch; {_MAP}; &mfs" * 2


@dataclass(frozen=True)
class Area:
    """What a packed design uses. LUTs include those in carry chains and distributed RAM."""

    luts: int
    flip_flops: int
    block_rams: int

    def __sub__(self, other: "Area") -> "Area":
        return Area(*map(operator.sub, astuple(self), astuple(other)))

    def __str__(self) -> str:
        return f"{self.luts:,} LUT4, {self.flip_flops:,} flip-flops, {self.block_rams} block RAMs"


@dataclass(frozen=True)
class Clock:
    """A clock of a routed design, in MHz."""

    name: str
    wanted: float
    reached: float

    def __str__(self) -> str:
        return f"{self.name} reaches {self.reached:.1f} MHz, and needs {self.wanted:.1f}"


class Stalled(TandemError):
    """A tool has not finished in any reasonable time."""


def run(folder: Path, log: str, tool: str, *arguments: str) -> str:
    """Run a tool in `folder` and return its log. The WebAssembly tools need relative paths."""
    with (folder / log).open("w") as stream:
        command = [str(paths.ROOT / ".tools" / "bin" / tool), *arguments]
        try:
            result = subprocess.run(
                command, cwd=folder, stdout=stream, stderr=stream, timeout=_PATIENCE, check=False
            )
        except subprocess.TimeoutExpired:
            raise Stalled(f"{tool} has stalled: see {folder / log}") from None
    if result.returncode:
        raise TandemError(f"{tool} failed: see {folder / log}")
    return (folder / log).read_text()


def synthesis(folder: Path, top: str) -> str:
    """Yosys's commands to map a design that it has read. They must run in `folder`.

    They are synth_ecp5's, with cheaper comparisons, no carry chains for narrow sums, and a mapping
    that aims at fewer levels of LUTs. It makes no wide LUTs, which cost a tenth more area.
    """
    shutil.copy(COMPARE, folder)
    (folder / "luts.abc").write_text(_ABC)
    steps = [
        f"synth_ecp5 -top {top} -run :coarse",
        # Comparisons are mapped once the bits that are always zero have gone.
        "proc; flatten; opt -nodffe -nosdff; fsm; opt; wreduce; opt_expr -fine; wreduce; opt_clean",
        "techmap -map compare.v t:$lt t:$le t:$gt t:$ge",
        "synth_ecp5 -run coarse:map_gates",
        "techmap t:$alu r:Y_WIDTH<=6 %i",
        "synth_ecp5 -run map_gates:map_luts",
        "check -latchonly -assert; abc9 -lut 4 -script luts.abc; clean",
        "synth_ecp5 -run map_cells:",
    ]
    return "; ".join(steps)


def spread_wide_rams(script: Path) -> None:
    """Change a Yosys script to put RAMs of 128 bits in LUTs if they are shallow, and otherwise in
    block RAMs of 18 bits. At 36 bits their pins crowd the rows so that routing may never end."""
    library = (paths.TOOLS / "share" / "yosys" / "lattice" / "brams_16kd.txt").read_text()
    script.with_name("narrow.txt").write_text(library.partition("ram block $__PDPW16KD_")[0])
    wide = "t:$mem_v2 r:WIDTH=128 %i"
    steps = [
        r"\g<0> -run :map_ram",
        f'setattr -set ram_style "distributed" {wide} r:SIZE<=16 %i',
        f"memory_libmap -lib narrow.txt {wide} r:SIZE>16 %i",
        r"\g<0> -run map_ram:",
    ]
    script.write_text(re.sub(r"(?m)^synth_ecp5 .*", "\n".join(steps), script.read_text()))


def area(log: str) -> Area:
    """From nextpnr's log."""
    patterns = (r"Total LUT4s:\s+(\d+)", r"Total DFFs:\s+(\d+)", r"DP16KD:\s+(\d+)")
    return Area(*(int(re.findall(pattern, log)[-1]) for pattern in patterns))


def clocks(report: Path) -> list[Clock]:
    """From nextpnr's --report."""
    found = json.loads(report.read_text())["fmax"].items()
    return [
        Clock(name.removeprefix("$glbnet$"), each["constraint"], each["achieved"])
        for name, each in found
    ]


def require_met(found: list[Clock], log: Path) -> None:
    """LiteX tells nextpnr to succeed whatever the timing."""
    missed = [str(clock) for clock in found if clock.reached < clock.wanted]
    if missed or not found:
        reason = "; ".join(missed) or "no clock was timed"
        raise TandemError(f"timing is not met: {reason}. Try another SEED, or see {log}")
