"""Yields a trace's lines, whether it is plain, gzipped or the one file of a tar archive.

The packaging is told from the contents, not the name. Memory use does not depend on the size.
"""

import codecs
import gzip
import io
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, cast

from tandem.errors import TandemError

MAX_LINE_CHARACTERS = 4096
_HEAD_BYTES = 512
_UNSUPPORTED = {
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"BZh": "bzip2",
    b"PK\x03\x04": "zip",
}


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were read to identify it put back, so that pipes work."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head[: len(buffer)] or self._rest.read(len(buffer))
        self._head = self._head[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def _sniff(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    head = stream.read(_HEAD_BYTES)
    return head, io.BufferedReader(_Rewound(head, stream), 1 << 16)


def _unpacked(stream: IO[bytes], path: Path, depth: int = 0) -> Iterator[str]:
    head, stream = _sniff(stream)
    if depth > 3:
        raise TandemError(f"{path}: too many layers of compression")
    if head.startswith(b"\x1f\x8b"):
        yield from _unpacked(cast(IO[bytes], gzip.GzipFile(fileobj=stream)), path, depth + 1)
    elif head[257:262] == b"ustar":
        yield from _only_member(stream, path, depth)
    else:
        for magic, name in _UNSUPPORTED.items():
            if head.startswith(magic):
                raise TandemError(f"{path}: {name} files cannot be read; unpack it, or use gzip")
        wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = io.TextIOWrapper(stream, "utf-16" if wide else "utf-8-sig", errors="replace")
        yield from iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), "")


def _only_member(stream: IO[bytes], path: Path, depth: int) -> Iterator[str]:
    seen = None
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            # macOS adds a ._ file for each real one.
            if not member.isfile() or PurePosixPath(member.name).name.startswith("._"):
                continue
            if seen is not None:
                raise TandemError(
                    f"{path}: an archive must hold one trace, not both {seen} and {member.name}"
                )
            seen = member.name
            yield from _unpacked(cast(IO[bytes], archive.extractfile(member)), path, depth + 1)
    while stream.read(1 << 16):  # gzip checks its CRC only at the very end
        pass


def lines(path: Path) -> Iterator[str]:
    """Each line with its ending; a line over the limit comes cut off one character past it."""
    try:
        with path.open("rb") as stream:
            yield from _unpacked(stream, path)
    except (EOFError, gzip.BadGzipFile, zlib.error, tarfile.TarError) as error:
        raise TandemError(f"{path}: the file is damaged or cut short ({error})") from error
    except OSError as error:
        raise TandemError(f"{path}: {error.strerror}") from error
