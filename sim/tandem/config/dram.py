"""The simulated DRAM: its geometry, and its timings as JEDEC's JESD79-4 states them.

The controller's settings, the chip model and its timing checker are all made from this.
"""

from dataclasses import dataclass

# The most that the core can join to 64 GiB of NVM, at the smallest page size. Beyond a rank's own
# size, the model has more rows than the part, with the same timings.
MAX_DRAM_BYTES = 63 << 30


@dataclass(frozen=True)
class Timing:
    """A least time, which is the longer of so many of the DRAM's clocks and picoseconds."""

    clocks: int = 0
    ps: int = 0


@dataclass(frozen=True)
class Part:
    """A rank of chips, at one speed."""

    name: str
    standard: str
    mhz: int  # of its clock
    width: int  # bits
    burst_length: int
    bank_groups: int
    banks: int  # in all groups together
    columns: int
    cl: int
    cwl: int
    refresh_interval_ps: int  # tREFI, which is a longest mean
    timings: dict[str, Timing]  # _S is between bank groups, and _L within one

    def clocks(self) -> dict[str, int]:
        """Every timing in whole clocks, rounded to the safe side."""
        least = {
            name: max(timing.clocks, -(-timing.ps * self.mhz // 10**6))
            for name, timing in self.timings.items()
        }
        return least | {"tREFI": self.refresh_interval_ps * self.mhz // 10**6}


DDR4_2400 = Part(
    name="MT40A512M8",  # eight chips of 4 Gb, in the speed bin 16-16-16
    standard="DDR4",
    mhz=1200,
    width=64,
    burst_length=8,
    bank_groups=4,
    banks=16,
    columns=1024,
    cl=16,
    cwl=12,
    refresh_interval_ps=7_800_000,
    timings={
        "tRCD": Timing(ps=13_320),
        "tRP": Timing(ps=13_320),
        "tRAS": Timing(ps=32_000),
        "tRC": Timing(ps=45_320),
        "tRRD_S": Timing(4, 3_300),
        "tRRD_L": Timing(4, 4_900),
        "tFAW": Timing(20, 21_000),
        "tCCD_S": Timing(4),
        "tCCD_L": Timing(5, 5_000),
        "tWR": Timing(ps=15_000),
        "tWTR_S": Timing(2, 2_500),
        "tWTR_L": Timing(4, 7_500),
        "tRTP": Timing(4, 7_500),
        "tRFC": Timing(ps=260_000),
        "tZQCS": Timing(128),
    },
)
