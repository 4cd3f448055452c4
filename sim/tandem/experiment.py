"""What to simulate: traces, policies and everything that the runs share."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from tandem import policies
from tandem.errors import TandemError
from tandem.placement import Placement
from tandem.policies import Policy
from tandem.settings import MAX_CYCLES, Settings

TENANTS = 4
MAX_CORES = 64
DEFAULT_DRAM_SHARE = 0.5
DEFAULT_EPOCH = 300_000
MIN_EPOCH = 1000
MAX_EPOCH = 2**24 - 1
MAX_DRAM_BYTES = 4 << 30


def parse_size(text: str) -> int:
    """Bytes from text such as 65536, 64K, 1.5MiB or 2 GB. Memory units are powers of 1024."""
    match = re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]{1,15})?)\s*(?:([kmg])i?)?b?\s*", text.lower())
    if not match:
        raise TandemError(f"--dram-size {text!r}: expected a size such as 512KiB, 64MiB or 1GiB")
    return int(Decimal(match[1]) * 1024 ** " kmg".index(match[2] or " "))


def _within(option: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise TandemError(f"{option} must be from {least:,} to {most:,}, not {value:,}")


@dataclass(frozen=True)
class Experiment:
    """One `tandem run`. Creating one checks it."""

    traces: tuple[Path, ...]
    policies: tuple[Policy, ...]
    device: str
    settings: Settings
    dram_share: float | None = None
    dram_bytes: int | None = None
    placement: Placement = Placement.RANDOM
    cycles: int | None = None
    instructions: int | None = None
    warmup: int = 0
    epoch: int = DEFAULT_EPOCH
    seed: int = 1

    def __post_init__(self) -> None:
        if self.dram_share is not None and self.dram_bytes is not None:
            raise TandemError("give --dram-share or --dram-size, not both")
        if self.cycles is not None and self.instructions is not None:
            raise TandemError("give --cycles or --instructions, not both")
        _within("the number of traces", len(self.traces), 1, MAX_CORES)
        _within("--dram-share", self.dram_share, 0, 1)
        _within("--dram-size", self.dram_bytes, 0, MAX_DRAM_BYTES)
        _within("--cycles", self.cycles, 1, MAX_CYCLES)
        _within("--instructions", self.instructions, 1, MAX_CYCLES)
        _within("--warmup", self.warmup, 0, MAX_CYCLES)
        _within("--epoch", self.epoch, MIN_EPOCH, MAX_EPOCH)
        _within("--seed", self.seed, 0, 2**64 - 1)
        if self.dram_bytes and self.dram_bytes < self.settings.map.page_bytes:
            raise TandemError(
                f"--dram-size of {self.dram_bytes} bytes is less than a page: add a unit"
            )

    def runs(self) -> list[Policy]:
        """The policies to run, each once; `none` goes first if it was not asked for."""
        baseline = [] if policies.NONE in self.policies else [policies.NONE]
        return list(dict.fromkeys([*baseline, *self.policies]))

    def share(self) -> float | None:
        """The share of the pages that DRAM holds, unless its size was given instead."""
        if self.dram_bytes is not None:
            return None
        return DEFAULT_DRAM_SHARE if self.dram_share is None else self.dram_share

    def dram_pages(self, pages: int) -> int:
        """How many pages DRAM holds, when the traces touch `pages`."""
        share = self.share()
        if share is None:
            return (self.dram_bytes or 0) // self.settings.map.page_bytes
        return round(pages * share)
