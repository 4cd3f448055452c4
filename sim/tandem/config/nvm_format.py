"""The NVM's format, as docs/nvm-format.md defines it."""

import struct
import zlib
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

VERSION = 2
MAGIC = b"TANDEMNV"
HEAD_BYTES = 2048
BLOCK_BYTES = 64
SUPERBLOCKS = (0, 1024)
USUAL_SPARES = 64
MOST_SPARES = 4096

_SPARE_NOTES_FROM = 64
_SUPERBLOCK = struct.Struct("<8sHBBHHQQIII6sI6x")
_RECORD = struct.Struct("<QQQ4x")


def _sealed(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4, "little")


class Superblock(NamedTuple):
    """Its fields, in their order."""

    magic: bytes
    version: int
    line_bits: int
    page_bits: int
    leveling: int
    interval: int
    lines: int
    data_lines: int
    regions: int
    granule: int
    persistent_pages: int
    keys: bytes
    spares: int

    @classmethod
    def read(cls, block: bytes) -> "Superblock | None":
        """None unless its CRC is right."""
        whole = len(block) == BLOCK_BYTES and _sealed(block[:-4]) == block
        return cls(*_SUPERBLOCK.unpack(block[:-4])) if whole else None

    def block(self) -> bytes:
        """As it is stored."""
        return _sealed(_SUPERBLOCK.pack(*self))


class Record(NamedTuple):
    """A gap record. In a note, `moves` is the generation and `start` the key."""

    moves: int
    start: int
    gap: int

    @classmethod
    def read(cls, block: bytes) -> "list[Record]":
        """Those of a block's two copies whose CRC is right."""
        copies = block[:32], block[32:BLOCK_BYTES]
        return [cls(*_RECORD.unpack(each[:-4])) for each in copies if _sealed(each[:-4]) == each]

    def block(self) -> bytes:
        """As it is stored."""
        return 2 * _sealed(_RECORD.pack(*self))


def note_addresses(number: int) -> tuple[int, int]:
    """Those of a note's two copies."""
    first = number // 16 * HEAD_BYTES + number % 16 * BLOCK_BYTES
    return first, first + HEAD_BYTES // 2


@dataclass(frozen=True)
class Geometry:
    """How a device is divided."""

    lines: int
    line_bytes: int
    interval: int
    regions: int
    spares: int

    @classmethod
    def of(
        cls, nvm_bytes: int, line_bytes: int, interval: int, region_lines: int, spares: int
    ) -> "Geometry":
        """From the settings that a format is given."""
        lines, regions = nvm_bytes // line_bytes, 1
        while lines // regions > region_lines:
            regions *= 2
        return cls(lines, line_bytes, interval, regions, spares)

    @property
    def poison_notes(self) -> range:
        """Their numbers."""
        return range(16, _SPARE_NOTES_FROM) if self.spares else range(1, 15)

    @property
    def base(self) -> int:
        """The first slot."""
        heads = -(-(_SPARE_NOTES_FROM + self.spares) // 16) if self.spares else 1
        reserved = heads * HEAD_BYTES // self.line_bytes + self.spares
        return -(-reserved // self.regions) * self.regions

    @property
    def granule(self) -> int:
        """G."""
        return max(self.regions, 32, (1 << self.lines.bit_length()) // 512)

    @property
    def data_lines(self) -> int:
        """D."""
        left = self.lines - self.base - 3 * self.regions - self.lines // (self.interval + 1)
        return max(left, 0) // self.granule * self.granule

    def frames(self, page_bytes: int) -> int:
        """The whole pages of data."""
        return self.data_lines * self.line_bytes // page_bytes

    def ring(self, region: int) -> range:
        """The lines of a region's ring."""
        return range(self.base + self.data_lines + self.regions + region, self.lines, self.regions)

    def record_after(self, moves: int) -> Record:
        """A region's state once its gap has moved so often."""
        rows = self.data_lines // self.regions
        tours, left = divmod(moves, rows + 1)
        return Record(moves, tours % rows * self.regions, (rows - left) * self.regions)


@cache
def _hashes() -> list[int]:
    digits = str.maketrans("0123456789abcdef", "c56b90ad3ef84712")
    box = [int(f"{h:04x}".translate(digits), 16) for h in range(1 << 16)]
    return [box[(h ^ (h * 0x10001) >> 11 ^ (h * 0x10001) >> 6) & 0xFFFF] for h in box]


class Slots:
    """Finds the slot of each line of the data."""

    def __init__(self, geometry: Geometry, keys: bytes | None, records: list[Record]) -> None:
        """Without `keys`, the lines are not permuted."""
        self._keys, self._records = keys and struct.unpack("<3H", keys), records
        self._size, self._base = geometry.data_lines, geometry.base
        self._regions, self._granule = geometry.regions, geometry.granule - 1
        self._low = max(geometry.regions, 16) - 1

    def _permuted(self, x: int, keys: tuple[int, ...]) -> int:
        def hashed(key: int, value: int) -> int:
            return _hashes()[(key ^ value ^ value >> 16 ^ value >> 32) & 0xFFFF]

        low, middle, spread = self._low, self._granule & ~self._low, 0x1_0001_0001
        x ^= hashed(keys[0], x & ~low) * spread & low
        x = (
            x + (hashed(keys[1], x & self._granule) * self._size >> 16 & ~self._granule)
        ) % self._size
        return x ^ hashed(keys[2], x & ~middle) * spread & middle

    def __getitem__(self, line: int) -> int:
        x = self._permuted(line, self._keys) if self._keys else line
        record = self._records[x % self._regions]
        y = (x + record.start) % self._size
        return self._base + y + (self._regions if y >= record.gap else 0)
