"""Traces of programs that go through phases."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, islice
from pathlib import Path

from tandem import build

LINE, LINES = 64, 64  # bytes of a line, and lines of a page
PATTERNS = ("uniform", "zipf", "scan", "bursts", "hot and scan")


@dataclass(frozen=True)
class Phase:
    """So many reads of one pattern, on `pages` pages from `first` on."""

    pattern: str
    pages: int
    reads: int
    first: int = 0
    gap: int = 20  # instructions before each read
    writes: float = 0  # the share of the reads that also write a line back
    stay: int = 24  # the reads of a burst, or the hot pages beside a scan

    def __str__(self) -> str:
        kind = {
            "bursts": f"bursts of {self.stay}",
            "hot and scan": f"{self.stay} hot pages and scan",
        }
        return (
            f"{kind.get(self.pattern, self.pattern)}, {self.reads:,} reads of {self.pages} pages "
            f"from {self.first}, gap {self.gap}, {self.writes:.0%} written"
        )

    def lines(self, rng: random.Random) -> Iterator[int]:
        """Its lines, without end."""
        weights = list(accumulate(1 / n for n in range(1, self.pages + 1)))
        page = 0
        for n in count():
            match self.pattern:
                case "scan":
                    yield n % (self.pages * LINES)
                    continue
                case "hot and scan" if n % 2:
                    yield self.stay * LINES + n // 2 % (self.pages * LINES)
                    continue
                case "hot and scan":
                    page = rng.randrange(self.stay)
                case "zipf":
                    (page,) = rng.choices(range(self.pages), cum_weights=weights)
                case "uniform":
                    page = rng.randrange(self.pages)
                case "bursts" if n % self.stay == 0:
                    page = rng.randrange(self.pages)
            yield page * LINES + rng.randrange(LINES)


def text(phases: Sequence[Phase], seed: int = 1) -> str:
    """The trace, in Ramulator's format for a CPU."""
    rng, rows = random.Random(seed), []
    for phase in phases:
        for line in islice(phase.lines(rng), phase.reads):
            at = (phase.first * LINES + line) * LINE
            rows.append(f"{phase.gap} {at}" + (f" {at}" if rng.random() < phase.writes else ""))
    return "\n".join(rows) + "\n"


def trace(phases: Sequence[Phase], seed: int = 1) -> Path:
    """Its file, in the cache."""
    return build.generated("phases.trace", text(phases, seed))
