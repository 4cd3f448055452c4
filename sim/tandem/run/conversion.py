"""Gives spares to an NVM image that has none, such as one of format 1.

They take the place of some volatile frames, so every persistent line moves to another slot. The
keys, the poison and each region's count of gap moves stay.
"""

import mmap
import os
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from tandem.config import images
from tandem.config.nvm_format import (
    BLOCK_BYTES,
    HEAD_BYTES,
    SUPERBLOCKS,
    VERSION,
    Geometry,
    Record,
    Slots,
    Superblock,
    note_addresses,
)
from tandem.config.settings import LEVELINGS
from tandem.lib.errors import TandemError
from tandem.run.image_saving import Destination


class _Old:
    """The image that is converted."""

    def __init__(self, path: Path, cells: mmap.mmap, block: Superblock) -> None:
        self.path, self.cells, self.block = path, cells, block
        self.geometry = Geometry(
            block.lines, 1 << block.line_bits, block.interval, block.regions, 0
        )
        sizes = self.geometry.data_lines, self.geometry.granule
        fits = block.persistent_pages <= self.geometry.frames(1 << block.page_bits)
        if sizes != (block.data_lines, block.granule) or not (fits and block.data_lines):
            raise TandemError(f"{path}: its superblock holds impossible values")
        self.records = [self._newest(region) for region in range(block.regions)]

    def _records_at(self, address: int) -> list[Record]:
        return Record.read(self.cells[address : address + BLOCK_BYTES])

    def _newest(self, region: int) -> Record:
        """A line without a record may have held the newest, and only the core can tell."""
        ring = [self._records_at(n * self.geometry.line_bytes) for n in self.geometry.ring(region)]
        newest = max((record for line in ring for record in line), default=None)
        head = next((n for n, line in enumerate(ring) if newest in line), 0)
        leveled = LEVELINGS[self.block.leveling] != "off"
        if not newest or (leveled and not ring[(head + 1) % len(ring)]):
            raise TandemError(
                f"{self.path}: the newest gap record of region {region} may be torn or lost; "
                "let the core recover it first, by a run with --load-nvm and --save-nvm"
            )
        if newest.start >= self.block.data_lines or newest.gap > self.block.data_lines:
            raise TandemError(f"{self.path}: a gap record points outside its region")
        return newest

    def poisoned(self) -> list[int]:
        """Lines of the data."""
        notes = (
            max((each for at in note_addresses(n) for each in self._records_at(at)), default=None)
            for n in self.geometry.poison_notes
        )
        return [note.start for note in notes if note and note.moves % 2]


def _write(old: _Old, new: Geometry, file: BinaryIO) -> None:
    def put(address: int, data: bytes) -> None:
        os.pwrite(file.fileno(), data, address)

    block, line_bytes, page_bytes = old.block, new.line_bytes, 1 << old.block.page_bits
    keys = block.keys if LEVELINGS[block.leveling] == "randomized" else None
    records = [new.record_after(record.moves) for record in old.records]
    old_slots, new_slots = Slots(old.geometry, keys, old.records), Slots(new, keys, records)
    old_end, new_end = (
        each.frames(page_bytes) * page_bytes // line_bytes for each in (old.geometry, new)
    )
    persistent = range(old_end - block.persistent_pages * page_bytes // line_bytes, old_end)

    file.truncate(len(old.cells))
    for line in persistent:
        at = old_slots[line] * line_bytes
        put(new_slots[line - old_end + new_end] * line_bytes, old.cells[at : at + line_bytes])
    for region, record in enumerate(records):
        for line in new.ring(region):
            put(line * line_bytes, record.block())
    poisoned = [line - old_end + new_end for line in old.poisoned() if line in persistent]
    for number, line in zip(new.poison_notes, poisoned, strict=False):
        for at in note_addresses(number):
            put(at, Record(1, line, 0).block())
    changed = block._replace(version=VERSION, data_lines=new.data_lines, spares=new.spares)
    for at in SUPERBLOCKS:
        put(at, changed.block())


def convert(source: Path, target: Path, spares: int) -> Path:
    """Write the converted image, which may replace the source. Gives its real path."""
    with Destination(target, "--out") as destination, images.open_image(source) as file:
        size = os.fstat(file.fileno()).st_size
        block = images.superblock(source, file.read(HEAD_BYTES), size)
        if block.spares:
            raise TandemError(f"{source}: it is of format {VERSION}, and has {block.spares} spares")
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as cells:
            old = _Old(source, cells, block)
            new = replace(old.geometry, spares=spares)
            frames = new.frames(1 << block.page_bits)
            if frames < max(block.persistent_pages, 1):
                raise TandemError(
                    f"{source}: with {spares} spares it would hold {frames:,} pages, and its "
                    f"persistent window has {block.persistent_pages:,}; ask for fewer, or use it "
                    "as it is"
                )
            destination.check_room(size)
            with destination.draft.open("wb") as draft:
                _write(old, new, draft)
        destination.put_in_place()
        return destination.path
