"""What the benchmarks share: the mixes of public traces, and the table of targets."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tandem.results import tables

MIXES = {
    "A": ["grep-reduce0.tar.gz", "456.hmmer.gz", "tpch6.gz", "435.gromacs.gz"],
    "B": ["netperf_tcpstream_v4.tar.gz", "464.h264ref.gz", "sort-map0.tar.gz", "445.gobmk.gz"],
    "C": ["h264-decode.tar.gz", "458.sjeng.gz", "netperf_udpstream_v4.tar.gz", "403.gcc.gz"],
}
CYCLES = 8_000_000


def mixes_in(folder: Path) -> dict[str, list[str]]:
    """Each mix's files."""
    return {name: [str(folder / file) for file in files] for name, files in MIXES.items()}


@dataclass(frozen=True)
class Target:
    """A figure and its limit."""

    name: str
    value: float
    least: float = float("-inf")
    most: float = float("inf")

    @property
    def met(self) -> bool:
        """Whether the figure is within its limit."""
        return self.least <= self.value <= self.most

    def row(self) -> list[str]:
        """Its line of the final table."""
        limit = f">= {self.least:g}" if self.most == float("inf") else f"<= {self.most:g}"
        return [self.name, f"{self.value:.3f}", limit, "met" if self.met else "MISSED"]


def conclude(targets: Sequence[Target]) -> None:
    """Print every target, and exit with 1 if one is missed."""
    tables.show(["target", "measured", "limit", ""], (t.row() for t in targets), numeric=True)
    sys.exit(not all(target.met for target in targets))
