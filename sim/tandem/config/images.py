"""NVM images: a device's bytes, in the format of docs/nvm-format.md.

Only the settings are read here. Recovering the device, or refusing it, is left to the RTL.
"""

import hashlib
import os
import struct
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from tandem.config.devices import MEDIA_LINE_BYTES
from tandem.config.settings import LEVELINGS
from tandem.lib.errors import TandemError, in_words

FORMAT_VERSION = 1
_MAGIC = b"TANDEMNV"
_SUPERBLOCKS = (0, 1024)
_HEAD_BYTES = 2048
_CHUNK_BYTES = 1 << 20
_FIELDS = struct.Struct("<8sHBBHHQQIII16xI")


@dataclass(frozen=True)
class Image:
    """An image as it was at one reading. Whatever becomes of its file, `copy` stays the same."""

    path: Path
    copy: Path
    sha256: str
    assignments: Sequence[str]  # the settings that it was formatted with, as --set takes them

    def __str__(self) -> str:
        return str(self.path)


def _open(path: Path) -> BinaryIO:
    try:
        if path.exists() and not path.is_file():
            raise TandemError(f"{path}: an NVM image must be a regular file")
        return path.open("rb")
    except OSError as error:
        raise TandemError(f"{path}: {error.strerror}") from None


def _marked(path: Path, head: bytes) -> list[bytes]:
    """The superblocks that have the magic. There is at least one."""
    marked = [head[at:][: _FIELDS.size] for at in _SUPERBLOCKS if head.startswith(_MAGIC, at)]
    if not marked:
        hint = ": unpack it first" if head.startswith(b"\x1f\x8b") else ""
        raise TandemError(f"{path}: this is not an NVM image of Tandem's{hint}")
    return marked


def _superblock(path: Path, head: bytes) -> bytes:
    for block in _marked(path, head):
        if len(block) == _FIELDS.size and zlib.crc32(block[:-4]) == _FIELDS.unpack(block)[-1]:
            return block
    raise TandemError(f"{path}: both superblocks of this NVM image are damaged")


def _assignments(path: Path, head: bytes, size: int) -> list[str]:
    fields = _FIELDS.unpack(_superblock(path, head))
    _, version, line_bits, page_bits, leveling, interval, lines, _, regions, _, persistent, _ = (
        fields
    )
    if version != FORMAT_VERSION:
        raise TandemError(f"{path}: its format is version {version}; this release reads version 1")
    if 1 << line_bits != MEDIA_LINE_BYTES:
        raise TandemError(
            f"{path}: its media lines have {1 << line_bits} bytes, "
            f"and the simulated NVM's {MEDIA_LINE_BYTES}"
        )
    if leveling >= len(LEVELINGS) or not (regions and interval and 9 <= page_bits <= 16):
        raise TandemError(f"{path}: its superblock holds impossible values")
    if size != lines << line_bits:
        raise TandemError(f"{path}: it has {size:,} bytes, but its device {lines << line_bits:,}")
    return [
        f"map.page_bytes={1 << page_bits}",
        f"size.nvm={size}",
        f"size.persistent={persistent << page_bits}",
        f"wear.leveling={LEVELINGS[leveling]}",
        f"wear.interval={interval}",
        f"wear.region_lines={max(lines // regions, 32)}",
    ]


def recognize(path: Path) -> None:
    """Raise unless the file is an image, whole or damaged."""
    with _open(path) as file:
        _marked(path, file.read(_HEAD_BYTES))


def _read(path: Path, copy: Path) -> Image:
    with _open(path) as file:
        before, chunk, digest = os.fstat(file.fileno()), file.read(_HEAD_BYTES), hashlib.sha256()
        assignments = _assignments(path, chunk, before.st_size)
        try:
            with copy.open("wb") as target:
                while chunk:
                    digest.update(chunk)
                    target.write(chunk)
                    chunk = file.read(_CHUNK_BYTES)
        except OSError as error:
            where = f"TMPDIR, {tempfile.gettempdir()}"
            raise TandemError(f"{path}: cannot copy it to {where}: {in_words(error)}") from None
        after = os.fstat(file.fileno())
    if (after.st_size, after.st_mtime_ns) != (before.st_size, before.st_mtime_ns):
        raise TandemError(f"{path}: it was changed while it was being read")
    return Image(path, copy, digest.hexdigest(), assignments)


@contextmanager
def loaded(path: str | os.PathLike[str] | None) -> Iterator[Image | None]:
    """The image in this file, if one is named, for the length of the block."""
    if path is None:
        yield None
        return
    with tempfile.TemporaryDirectory(prefix="tandem-") as scratch:
        yield _read(Path(path), Path(scratch) / "nvm.img")
