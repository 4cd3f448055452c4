"""The kinds of compressed file, and the library that opens each."""

import bz2
import gzip
import io
import lzma
import re
import sys
import tarfile
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO, Any

import filetype

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_LIBRARIES_ERRORS = (zlib.error, lzma.LZMAError, zstd.ZstdError, tarfile.TarError)
DAMAGE = (OSError, EOFError, ValueError, RecursionError, *_LIBRARIES_ERRORS)
_XZ_MEMORY = 2 << 30
_ZSTD_OPTIONS: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_SKIPPABLE_FRAME = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")  # it may be longer than the head
_READ_BYTES = 1 << 16


class _Streams(io.RawIOBase):
    """Compressed streams, end to end. lzma.open and bz2.open take padding or damage between two
    of them for the file's end, and would silently lose the rest; zstd.open refuses padding."""

    def __init__(self, decompressor: Callable[[], Any], stream: IO[bytes]) -> None:
        self._stream, self._new, self._current = stream, decompressor, decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = b""
        while not data:
            packed = b""
            if self._current.eof:
                packed = self._current.unused_data.lstrip(b"\0")
                while not packed and (more := self._stream.read(_READ_BYTES)):
                    packed = more.lstrip(b"\0")
                if not packed:
                    return 0
                self._current = self._new()
            elif self._current.needs_input and not (packed := self._stream.read(_READ_BYTES)):
                raise EOFError("Compressed file ended before the end of its stream")
            data = self._current.decompress(packed, len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _whole(decompressor: Callable[[], Any]) -> Callable[[IO[bytes]], Any]:
    return lambda stream: io.BufferedReader(_Streams(decompressor, stream))


UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gz": gzip.open,
    "zst": _whole(partial(zstd.ZstdDecompressor, options=_ZSTD_OPTIONS)),
    "xz": _whole(partial(lzma.LZMADecompressor, lzma.FORMAT_XZ, _XZ_MEMORY)),
    "bz2": _whole(bz2.BZ2Decompressor),
}
# Only these are looked for, because a ChampSim trace may begin with any two or three bytes.
_KINDS = [filetype.get_type(ext=each) for each in ("tar", *UNPACKERS, "zip", "7z", "lz4")]


def kind_of(head: bytes) -> str | None:
    """The usual suffix of a packed file that begins so."""
    if _SKIPPABLE_FRAME.match(head):
        return "zst"
    found = filetype.match(head, _KINDS)
    if found is None or (found.extension == "bz2" and not head[3:4].isdigit()):  # its block size
        return None
    return str(found.extension)
