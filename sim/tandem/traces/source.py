"""A trace's bytes, out of whatever compression and archive they are in.

The packaging is told from the contents, not the name. Memory use does not depend on the size.
"""

import hashlib
import io
import os
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

import webencodings

from tandem.lib.errors import TandemError
from tandem.traces import packing

STANDARD_INPUT = Path("-")
_CHUNK_BYTES = 1 << 18
_HEAD_BYTES = 512
_DEEPEST = 4
_MOST_BESIDE_MIB = 16


class _Watched(io.RawIOBase):
    """A stream that shows `watch` whatever is read from it."""

    def __init__(self, stream: IO[bytes], watch: Callable[[bytes], None]) -> None:
        self._stream, self._watch = stream, watch

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._stream.read(len(buffer))
        self._watch(data)
        buffer[: len(data)] = data
        return len(data)


def _chunks(stream: IO[bytes] | io.RawIOBase) -> Iterator[bytes]:
    return iter(partial(cast(IO[bytes], stream).read, _CHUNK_BYTES), b"")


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
                yield from self._unpacked(_Watched(file, self._digest.update), 0)
                self._whole = True
        except packing.DAMAGE as error:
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
            return self.path.open("rb")
        if os.isatty(0):
            raise TandemError("-: standard input is a terminal; pipe a trace into it")
        return os.fdopen(0, "rb", closefd=False)

    def _unpacked(self, layer: IO[bytes] | io.RawIOBase, depth: int) -> Iterator[bytes]:
        if depth > _DEEPEST:
            raise TandemError(f"{self.path}: too many layers of compression")
        stream = io.BufferedReader(cast(io.RawIOBase, layer), _CHUNK_BYTES)
        head = stream.peek()[:_HEAD_BYTES]
        kind = packing.kind_of(head)
        text, encoding = webencodings.decode(head, "utf-8")
        if kind == "tar":
            yield from self._only_member(stream, depth)
        elif kind in packing.UNPACKERS:
            yield from self._unpacked(packing.UNPACKERS[kind](stream), depth + 1)
        elif kind:
            raise TandemError(f"{self.path}: {kind} files cannot be read; unpack it first")
        elif encoding is webencodings.UTF8 or "\0" in text:  # records can begin like a BOM
            yield from _chunks(stream)
        else:
            pieces, _ = webencodings.iter_decode(_chunks(stream), encoding)
            yield from map(str.encode, pieces)

    def _only_member(self, stream: IO[bytes], depth: int) -> Iterator[bytes]:
        seen, beside = None, 0

        def count(data: bytes) -> None:  # tarfile would keep headers of any size and number
            nonlocal beside
            beside += len(data)
            if beside > _MOST_BESIDE_MIB << 20:
                raise TandemError(
                    f"{self.path}: the archive holds over {_MOST_BESIDE_MIB} MiB beside its trace"
                )

        counted = _Watched(stream, count)
        with tarfile.open(fileobj=counted, mode="r|") as archive:
            for member in archive:
                # macOS adds a hidden file for each real one.
                if not member.isfile() or PurePosixPath(member.name).name.startswith("._"):
                    continue
                if seen is not None:
                    raise TandemError(
                        f"{self.path}: an archive must hold one trace, "
                        f"not both {seen!r} and {member.name!r}"
                    )
                seen, beside = member.name, beside - member.size
                self.names.append(seen)
                yield from self._unpacked(cast(IO[bytes], archive.extractfile(member)), depth + 1)
        for _ in _chunks(counted):  # a checksum is checked only at the very end
            pass


def sha256_of(path: Path) -> str:
    """A file's hash, as sha256sum gives it."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise TandemError(f"{path}: {error.strerror}") from None
