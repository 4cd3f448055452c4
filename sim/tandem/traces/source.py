"""A trace's bytes, out of whatever compression and archive they are in.

The packaging is told from the contents, not the name. Memory use does not depend on the size.
"""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import os
import re
import sys
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from tandem.errors import TandemError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STANDARD_INPUT = Path("-")
_CHUNK_BYTES = 1 << 18
_HEAD_BYTES = 512
_DEEPEST = 4
_LARGEST_TAR_HEADER = 1 << 20
_XZ_MEMORY = 2 << 30
_ZSTD_OPTIONS: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}


class _Streams(io.RawIOBase):
    """Compressed streams, end to end. LZMAFile and BZ2File would silently stop at a damaged one."""

    def __init__(self, stream: IO[bytes], decompressor: Callable[[], Any]) -> None:
        self._stream, self._new, self._current = stream, decompressor, decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = b""
        while not data:
            packed = b""
            if self._current.eof:
                packed = self._current.unused_data.lstrip(b"\0")  # padding
                while not packed and (more := self._stream.read(_CHUNK_BYTES)):
                    packed = more.lstrip(b"\0")
                if not packed:
                    return 0
                self._current = self._new()
            elif self._current.needs_input and not (packed := self._stream.read(1 << 16)):
                raise EOFError("Compressed file ended before the end of its stream")
            data = self._current.decompress(packed, len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _each_stream(decompressor: Callable[[], Any]) -> Callable[[IO[bytes]], Any]:
    return lambda stream: io.BufferedReader(_Streams(stream, decompressor))


# The magics are taken at length, because a ChampSim trace may begin with any few bytes.
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08[\x00-\x1f]": lambda stream: gzip.GzipFile(fileobj=stream),
    rb"\xfd7zXZ\x00": _each_stream(lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ, _XZ_MEMORY)),
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _each_stream(
        lambda: zstd.ZstdDecompressor(options=_ZSTD_OPTIONS)
    ),
    rb"BZh[1-9](1AY&SY|\x17rE8P)": _each_stream(bz2.BZ2Decompressor),
}
_REFUSED = {b"PK\x03\x04": "zip", b"7z\xbc\xaf\x27\x1c": "7z", b"\x04\x22\x4d\x18": "lz4"}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, tarfile.TarError, RecursionError)


class _Stream(io.RawIOBase):
    """A stream with the bytes that were read to identify it put back, so that pipes work."""

    def __init__(self, head: bytes, read: Callable[[int], bytes]) -> None:
        self._head, self._read = head, read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head[: len(buffer)] or self._read(len(buffer))
        self._head = self._head[len(data) :]
        buffer[: len(data)] = data
        return len(data)


class _Member(tarfile.TarInfo):
    """tarfile would read a long name or an extended header into memory, whatever its size."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        stream: Any = archive.fileobj
        read = stream.read

        def bounded(size: int) -> Any:
            if size > _LARGEST_TAR_HEADER:
                raise tarfile.ReadError("a header is larger than 1 MiB")
            return read(size)

        stream.read = bounded
        try:
            return super().fromtarfile(archive)
        finally:
            stream.read = read


def _is_utf16(head: bytes) -> bool:
    marked = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return marked and "\0" not in head.decode("utf-16", errors="replace")


class Source:
    """One trace file or pipe, which is read once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names = [path.name]  # and the archive's member's, once the first chunk has come
        self._digest = hashlib.sha256()
        self._whole = False

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes. Text in UTF-16 comes as UTF-8."""
        try:
            with self._open() as file:

                def read(size: int) -> bytes:
                    data = file.read(size)
                    self._digest.update(data)
                    return data

                stored = io.BufferedReader(_Stream(b"", read), _CHUNK_BYTES)
                yield from self._unpacked(stored, 0)
                while stored.read(_CHUNK_BYTES):
                    pass
                self._whole = True
        except (*_DAMAGE, OSError, ValueError) as error:
            if isinstance(error, OSError) and error.strerror:
                raise TandemError(f"{self.path}: {error.strerror}") from None
            raise TandemError(f"{self.path}: the file is damaged or cut short ({error})") from None

    def sha256(self) -> str | None:
        """Of the bytes as they are stored. None for a pipe that was not read to its end."""
        if self._whole:
            return self._digest.hexdigest()
        return sha256_of(self.path) if self.path != STANDARD_INPUT and self.path.is_file() else None

    def _open(self) -> IO[bytes]:
        if self.path != STANDARD_INPUT:
            return self.path.open("rb", buffering=0)
        if os.isatty(0):
            raise TandemError("-: standard input is a terminal; pipe a trace into it")
        return os.fdopen(0, "rb", buffering=0, closefd=False)

    def _unpacked(self, stream: IO[bytes], depth: int) -> Iterator[bytes]:
        if depth > _DEEPEST:
            raise TandemError(f"{self.path}: too many layers of compression")
        head = stream.read(_HEAD_BYTES)
        for magic, name in _REFUSED.items():
            if head.startswith(magic):
                raise TandemError(f"{self.path}: {name} files cannot be read; unpack it first")
        rewound = io.BufferedReader(_Stream(head, stream.read), _CHUNK_BYTES)
        if head[257:262] == b"ustar":
            yield from self._only_member(rewound, depth)
        elif unpack := next((v for k, v in _UNPACKERS.items() if re.match(k, head)), None):
            yield from self._unpacked(unpack(rewound), depth + 1)
        elif _is_utf16(head):
            text = io.TextIOWrapper(rewound, "utf-16", errors="replace", newline="")
            yield from iter(lambda: text.read(_CHUNK_BYTES).encode(), b"")
        else:
            yield head
            yield from iter(lambda: stream.read(_CHUNK_BYTES), b"")

    def _only_member(self, stream: IO[bytes], depth: int) -> Iterator[bytes]:
        seen = None
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_Member) as archive:
            while member := archive.next():
                cast(Any, archive).members.clear()
                # macOS adds a ._ file for each real one.
                if not member.isfile() or PurePosixPath(member.name).name.startswith("._"):
                    continue
                if seen is not None:
                    raise TandemError(
                        f"{self.path}: an archive must hold one trace, "
                        f"not both {seen!r} and {member.name!r}"
                    )
                seen = member.name
                self.names.append(seen)
                yield from self._unpacked(cast(IO[bytes], archive.extractfile(member)), depth + 1)
        while stream.read(_CHUNK_BYTES):  # a checksum is checked only at the very end
            pass


def sha256_of(path: Path) -> str:
    """A file's hash, as sha256sum gives it."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise TandemError(f"{path}: {error.strerror}") from None
