"""Parses a trace once, into its counts and a binary file that every run of it can stream.

A record of that file is the gap in 64 bits, then the read's and the writeback's lines in 32 bits
each. Pages are renumbered in the order of their first use, so that a placement is one short table.
"""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from tandem.errors import TandemError
from tandem.traces import ramulator

LINE_BYTES = 64
MAX_FOOTPRINT_BYTES = 64 << 30
_RECORD = struct.Struct("=QII")
_NO_LINE = 2**32 - 1


@dataclass(frozen=True)
class Summary:
    """What a trace holds."""

    format: str
    reads: int
    writes: int
    instructions: int
    first_use: list[int]  # for each page, the instructions before its first access

    @property
    def pages(self) -> int:
        """The number of pages that the trace touches."""
        return len(self.first_use)


def scan(path: Path, page_bytes: int, spool: BinaryIO | None = None) -> Summary:
    """Read a whole trace, and write its records to `spool` if one is given."""
    first_lines: dict[int, int] = {}
    first_use: list[int] = []
    reads = writes = instructions = 0

    def line_of(address: int) -> int:
        page, offset = divmod(address, page_bytes)
        first = first_lines.get(page)
        if first is None:
            if len(first_use) * page_bytes >= MAX_FOOTPRINT_BYTES:
                raise TandemError(f"{path}: it touches more than {MAX_FOOTPRINT_BYTES >> 30} GiB")
            first = first_lines[page] = len(first_use) * page_bytes // LINE_BYTES
            first_use.append(instructions)
        return first + offset // LINE_BYTES

    for gap, address, writeback in ramulator.read(path):
        instructions += gap + 1
        reads += 1
        read_line, writeback_line = line_of(address), _NO_LINE
        if writeback is not None:
            writes += 1
            writeback_line = line_of(writeback)
        if spool:
            spool.write(_RECORD.pack(gap, read_line, writeback_line))
    return Summary(ramulator.FORMAT, reads, writes, instructions, first_use)
