"""NVM images: a device's bytes, in the format of docs/nvm-format.md.

Only the settings are read here. Recovering the device, or refusing it, is left to the RTL.
"""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from tandem.config.devices import MEDIA_LINE_BYTES
from tandem.config.nvm_format import (
    BLOCK_BYTES,
    HEAD_BYTES,
    MAGIC,
    SUPERBLOCKS,
    VERSION,
    Superblock,
)
from tandem.config.settings import LEVELINGS, MAX_SPARES
from tandem.lib.errors import TandemError, in_words

_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class Image:
    """An image as it was at one reading. Whatever becomes of its file, `copy` stays the same."""

    path: Path
    copy: Path
    sha256: str
    assignments: Sequence[str]  # the settings that it was formatted with, as --set takes them

    def __str__(self) -> str:
        return str(self.path)


def open_image(path: Path) -> BinaryIO:
    """The file, for reading."""
    try:
        if path.exists() and not path.is_file():
            raise TandemError(f"{path}: an NVM image must be a regular file")
        return path.open("rb")
    except OSError as error:
        raise TandemError(f"{path}: {error.strerror}") from None


def _marked(path: Path, head: bytes) -> list[bytes]:
    """The superblocks that have the magic. There is at least one."""
    marked = [head[at:][:BLOCK_BYTES] for at in SUPERBLOCKS if head.startswith(MAGIC, at)]
    if not marked:
        hint = ": unpack it first" if head.startswith(b"\x1f\x8b") else ""
        raise TandemError(f"{path}: this is not an NVM image of Tandem's{hint}")
    return marked


def superblock(path: Path, head: bytes, size: int) -> Superblock:
    """The first good one of an image that has `size` bytes, and begins with `head`."""
    block = next(filter(None, map(Superblock.read, _marked(path, head))), None)
    if not block:
        raise TandemError(f"{path}: both superblocks of this NVM image are damaged")
    if not 1 <= block.version <= VERSION:
        readable = f"this release reads versions 1 to {VERSION}"
        raise TandemError(f"{path}: its format is version {block.version}; {readable}")
    sized = 6 <= block.line_bits <= 10 and max(9, block.line_bits) <= block.page_bits <= 16
    if block.leveling >= len(LEVELINGS) or not (block.regions and block.interval and sized):
        raise TandemError(f"{path}: its superblock holds impossible values")
    if size != (device := block.lines << block.line_bits):
        raise TandemError(f"{path}: it has {size:,} bytes, but its device {device:,}")
    return block


def _assignments(path: Path, block: Superblock) -> list[str]:
    if 1 << block.line_bits != MEDIA_LINE_BYTES:
        raise TandemError(
            f"{path}: its media lines have {1 << block.line_bits} bytes, "
            f"and the simulated NVM's {MEDIA_LINE_BYTES}"
        )
    if block.spares > MAX_SPARES:
        raise TandemError(
            f"{path}: it has {block.spares:,} spares, and the simulator {MAX_SPARES:,}"
        )
    return [
        f"map.page_bytes={1 << block.page_bits}",
        f"size.nvm={block.lines << block.line_bits}",
        f"size.persistent={block.persistent_pages << block.page_bits}",
        f"wear.leveling={LEVELINGS[block.leveling]}",
        f"wear.interval={block.interval}",
        f"wear.region_lines={max(block.lines // block.regions, 32)}",
        f"wear.spares={block.spares}",
    ]


def recognize(path: Path) -> None:
    """Raise unless the file is an image, whole or damaged."""
    with open_image(path) as file:
        _marked(path, file.read(HEAD_BYTES))


def _read(path: Path, copy: Path) -> Image:
    with open_image(path) as file:
        before, chunk, digest = os.fstat(file.fileno()), file.read(HEAD_BYTES), hashlib.sha256()
        assignments = _assignments(path, superblock(path, chunk, before.st_size))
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
