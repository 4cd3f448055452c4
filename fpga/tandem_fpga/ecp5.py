"""Runs Yosys and nextpnr, and reads their figures."""

import json
import operator
import re
import subprocess
from dataclasses import astuple, dataclass
from pathlib import Path

from tandem import paths
from tandem.errors import TandemError

EFFORT = ["--placer", "static"]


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


def run(folder: Path, log: str, tool: str, *arguments: str) -> str:
    """Run a tool in `folder` and return its log. The WebAssembly tools need relative paths."""
    with (folder / log).open("w") as stream:
        command = [str(paths.ROOT / ".tools" / "bin" / tool), *arguments]
        result = subprocess.run(command, cwd=folder, stdout=stream, stderr=stream, check=False)
    if result.returncode:
        raise TandemError(f"{tool} failed: see {folder / log}")
    return (folder / log).read_text()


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
