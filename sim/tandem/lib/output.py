"""Standard output and standard error. No text that is printed can command a terminal, and no
failure to print stops the work."""

import io
import os
import re
import sys
from typing import TextIO, cast

# Control characters but for tab and newline, those that reorder or break a line, and the
# surrogates that stand for a file name's undecodable bytes.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text, with whatever a terminal would obey spelled out."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def in_one_line(text: str) -> str:
    """The same for a table's cell or a label, where tabs and newlines are spelled out too."""
    return printable(text).replace("\t", r"\t").replace("\n", r"\n")


class _Stream(io.TextIOBase):
    """Writes to another stream, and keeps that one's errors in a list instead of raising them."""

    def __init__(self, target: TextIO, errors: list[OSError], escaped: bool) -> None:
        self.target, self.failures, self._escaped = target, errors, escaped

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self.target.encoding

    def isatty(self) -> bool:
        return self.target.isatty()

    def fileno(self) -> int:
        return self.target.fileno()

    def write(self, text: str) -> int:
        try:
            self.target.write(printable(text) if self._escaped else text)
        except OSError as error:
            self.failures[:] = [error]
        return len(text)

    def flush(self) -> None:
        try:
            self.target.flush()
        except OSError as error:
            self.failures[:] = [error]


def guard() -> None:
    """Take over this process's streams, so that every `print` is safe."""
    # A closed stream gets a stand-in that cannot be written, or the next file would take its place.
    while (descriptor := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(descriptor)
    for number, name in ((1, "stdout"), (2, "stderr")):
        target = getattr(sys, name) or os.fdopen(number, "w", closefd=False)
        target.reconfigure(errors="backslashreplace")
        setattr(sys, name, _Stream(target, [], escaped=True))


def for_drawing(stream: TextIO | None) -> TextIO:
    """The stream as rich needs it, which draws with escape sequences. Give that printable text."""
    if isinstance(stream, _Stream):
        return cast(TextIO, _Stream(stream.target, stream.failures, escaped=False))
    return cast(TextIO, _Stream(stream or io.StringIO(), [], escaped=False))


def failure() -> OSError | None:
    """Why something that was printed on the guarded standard output did not arrive."""
    sys.stdout.flush()
    return next(iter(sys.stdout.failures), None) if isinstance(sys.stdout, _Stream) else None
