"""Where the tiers and the windows lie in a SoC's address space, and how large they are."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from litex.soc.integration.soc import SoCRegion

from tandem.config.nvm_format import USUAL_SPARES, Geometry
from tandem.lib.errors import TandemError

LEAST_ROOM = 256 << 20  # each window has at least these addresses
REGISTER_BYTES = 1 << 16
_ROOM_STEP = 32 << 20  # more room comes in these steps, which are cheap to decode
_LEAST_TIER = 256 << 10
_RECORD_BYTES = 16  # of the page table
_DEFAULTS = {"PageBytes": 4096, "MediaLineBytes": 256, "GapInterval": 100, "RegionLines": 50_000}


@dataclass(frozen=True)
class Windows:
    """The windows that the core's parameters give, in bytes from `origin`."""

    volatile_bytes: int
    persistent_bytes: int
    most_volatile_bytes: int  # on an NVM without spares, and with all loans

    @classmethod
    def of(cls, dram_bytes: int, nvm_bytes: int, parameters: Mapping[str, int]) -> "Windows":
        """The core's own checks name a bad parameter, so here it only must not divide by zero."""
        page, *leveler = (max(parameters.get(*default), 1) for default in _DEFAULTS.items())
        unit = max(page, 4096)
        for name, size in (("dram_bytes", dram_bytes), ("nvm_bytes", nvm_bytes)):
            if size < _LEAST_TIER or size % unit:
                raise TandemError(f"{name} is {size:,}: give a multiple of {unit:,}, from 256 KiB")
        spares = parameters.get("Spares", USUAL_SPARES if parameters.get("HasWear", 1) else 0)
        line, interval, region_lines = leveler
        spared, bare = (
            Geometry.of(nvm_bytes, line, interval, region_lines, count).frames(page)
            for count in (spares, 0)
        )
        dram = dram_bytes // page
        persistent = parameters.get("PersistBytes", nvm_bytes // 8 // page * page)
        aside, loans = parameters.get("MirrorBytes", 0), parameters.get("LoanBytes", 0)

        def table(nvm: int) -> int:
            return -(-(2 * dram + nvm + loans // page) * _RECORD_BYTES // page)

        def volatile(nvm: int) -> int:
            return (dram - table(nvm) + nvm) * page - persistent - aside

        if table(bare) > dram:
            needed = table(bare) * page
            raise TandemError(f"dram_bytes is too small for a page table of {needed:,} bytes")
        if not 0 <= persistent <= bare * page:
            raise TandemError(f"PersistBytes is {persistent:,}, of {bare * page:,} usable bytes")
        has_room = spared and persistent <= spared * page
        return cls(volatile(spared if has_room else bare), persistent, volatile(bare) + loans)

    @property
    def persistent_base(self) -> int:
        """The volatile window starts at 0, and the persistent one here."""
        return max(LEAST_ROOM, -(-self.most_volatile_bytes // _ROOM_STEP) * _ROOM_STEP)

    @property
    def address_bits(self) -> int:
        """Those that cover both windows."""
        return (self.persistent_base + max(self.persistent_bytes, 1) - 1).bit_length()


def claim(bus: Any, argument: str, origin: int, size: int, mode: str) -> Any:
    """A region for one of add_tandem's addresses. It is cached unless the CPU does I/O there."""
    needs = f"{argument}={origin:#x}, which takes {size:#x} addresses"
    if origin % size or not 0 <= origin < 1 << 32:
        raise TandemError(f"{needs}, must be a multiple of that below 4 GiB")
    for name, other in bus.regions.items():
        if not other.linker and -other.size_pow2 < other.origin - origin < size:
            raise TandemError(f"{name}, of {other.size:#x} at {other.origin:#x}, overlaps {needs}")
    region = SoCRegion(origin, size, mode=mode)
    region.cached = not bus.check_region_is_io(region)
    return region


def claim_registers(soc: Any, origin: int | None) -> Any:
    """A region for the registers that the CPU does not cache, at `origin` or the usual place."""
    # LiteX believes that every VexRiscv does I/O from 0x80000000 on.
    has_mmu = soc.cpu_type == "vexriscv" and soc.cpu.variant.startswith("linux")
    if origin is None:
        origin = 0xB000_0000 if has_mmu else 0x8000_0000
    region = claim(soc.bus, "registers", origin, REGISTER_BYTES, "rw")
    cached = origin >> 28 not in (0xB, 0xE, 0xF) if has_mmu else region.cached
    if cached and soc.bus.io_regions_check:
        raise TandemError(f"registers={origin:#x} is an address that the CPU caches")
    region.cached = False
    return region


def require_unclaimed(bus: Any, tiers: range) -> None:
    """Refuse a region, such as a frame buffer, in the part of main_ram that Tandem has taken."""
    for name, region in bus.regions.items():
        if tiers.start - region.size < region.origin < tiers.stop:
            raise TandemError(
                f"{name} overlaps Tandem's tiers, which are from {tiers.start:#x} up to "
                f"{tiers.stop:#x}: move it, or lower dram_bytes or nvm_bytes"
            )


def within(address: Any, span: range) -> Any:
    """Whether a signal is in `span`. Only the bits that matter are compared."""
    ends = span.start | span.stop
    low = (ends & -ends).bit_length() - 1
    high = (span.start ^ (span.stop - 1)).bit_length()
    first, beyond = (span.start % (1 << high)) >> low, ((span.stop - 1) % (1 << high) >> low) + 1
    inside = address[high:] == span.start >> high if high < len(address) else 1
    if first:
        inside &= address[low:high] >= first
    if high > low and beyond < 1 << high - low:
        inside &= address[low:high] < beyond
    return inside


def in_words(span: range, data_width: int) -> range:
    """Byte addresses, as those of words of `data_width` bits."""
    return range(span.start * 8 // data_width, span.stop * 8 // data_width)
