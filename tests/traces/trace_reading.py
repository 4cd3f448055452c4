"""Puts bytes through the real reader, and gives back what the testbench would play."""

import tempfile
from pathlib import Path

from tandem.config import devices, settings
from tandem.traces import spool

Record = tuple[int, int | None, int | None]


def read(data: bytes, *changes: str, name: str = "t") -> tuple[spool.Summary, list[Record]]:
    """Each record is a gap, and the addresses of the lines that are read and written."""
    with tempfile.TemporaryDirectory() as folder:
        path, records = Path(folder) / name, Path(folder) / "records"
        path.write_bytes(data)
        summary = spool.scan(path, settings.resolve(devices.load("pcm"), changes), print, records)

        def address(line: int | None) -> int | None:
            return (
                None if line is None else (summary.page_numbers[line // 64] * 64 + line % 64) * 64
            )

        return summary, [(gap, address(r), address(w)) for gap, r, w in spool.records(records)]


def played(data: bytes, *changes: str, name: str = "t") -> list[Record]:
    """The records alone."""
    return read(data, *changes, name=name)[1]
