"""Traces a program with valgrind's lackey, through the cache, into a Ramulator CPU trace."""

import gzip
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from select import select

import psutil

from tandem import build
from tandem.config.devices import LINE_BYTES
from tandem.config.settings import Settings
from tandem.lib import paths
from tandem.lib.errors import TandemError
from tandem.traces import spool
from tandem.traces.spool import Summary

VALGRIND_HINT = "install your system's package, such as with `apt install valgrind`"


class _Lackey:
    """The program keeps our standard streams and our terminal; the trace has a pipe of its own."""

    def __init__(self, command: Sequence[str]) -> None:
        self._log, into = os.pipe()
        self.ended = False
        self.tail = b""
        options = ["--tool=lackey", "--trace-mem=yes", "--basic-counts=no", "--vgdb=no"]
        options += ["--child-silent-after-fork=yes", "--command-line-only=yes", f"--log-fd={into}"]
        try:
            self.process = subprocess.Popen(["valgrind", *options, "--", *command], pass_fds=[into])
        finally:
            os.close(into)

    def chunks(self) -> Iterator[bytes]:
        """Until the program has exited: one of its children may hold the pipe for longer."""
        while True:
            exited = self.process.poll() is not None
            ready = select([self._log], [], [], 0 if exited else 0.2)[0]
            chunk = os.read(self._log, 1 << 16) if ready else b""
            if not chunk and (ready or exited):
                self.ended = True
                return
            self.tail = (self.tail + chunk[-64:])[-64:]
            yield chunk
            if len(chunk) < 1 << 14:
                time.sleep(0.001)  # valgrind writes line by line, and waking for each is dear

    def stop(self) -> int:
        """Its exit status, or 0 if it had to be ended."""
        os.close(self._log)
        if self.ended:
            return self.process.wait()
        with suppress(psutil.Error):
            for child in psutil.Process(self.process.pid).children(recursive=True):
                child.kill()
        self.process.kill()
        self.process.wait()
        return 0


def _write(records: Path, found: Summary, target: Path, zipped: bool) -> None:
    page_lines = 4096 // LINE_BYTES

    def address(line: int) -> int:
        page, offset = divmod(line, page_lines)
        return (found.page_numbers[page] * page_lines + offset) * LINE_BYTES

    with target.open("wb") as file, gzip.GzipFile("", "wb", 6, file, 0) if zipped else file as out:
        for gap, read, written in spool.records(records):
            if read is not None:
                writeback = "" if written is None else f" {address(written)}"
                out.write(f"{gap} {address(read)}{writeback}\n".encode())


def capture(
    command: Sequence[str], target: Path, chosen: Settings, misses: int | None, notify: build.Notify
) -> tuple[Summary, int]:
    """Write the trace, gzipped if its name ends in .gz, and return the program's status too."""
    if not shutil.which("valgrind"):
        raise TandemError(f"valgrind is not on PATH: {VALGRIND_HINT}")
    if not (program := shutil.which(command[0])):
        raise TandemError(f"{command[0]}: no such program, or it may not be run")
    if chosen.cache.size == 0:
        raise TandemError("a capture holds a cache's misses, so cache.size cannot be 0")
    if target.exists() and target.samefile(program):
        raise TandemError(f"--out {target} is the program itself")
    if target.suffix in (".xz", ".zst", ".bz2", ".zip"):
        raise TandemError(f"--out {target}: a capture is plain, or gzipped if it is named .gz")
    build.trace_reader(notify)
    with tempfile.NamedTemporaryFile(prefix="tandem-") as records, paths.draft_of(target) as draft:
        options = {
            **chosen.cache.of(0, 1),
            "format": "lackey",
            "spool": records.name,
            "records": misses,
        }
        lackey = _Lackey(command)
        try:
            counts = spool.parse("valgrind's output", lackey.chunks(), chosen, options, notify)
        finally:
            status = lackey.stop()
        with Path(program).open("rb") as file:
            is_script = file.read(2) == b"#!"
        # valgrind signs off with a line of its own, unless the program was replaced by another.
        if is_script or (lackey.ended and not status and b"==" not in lackey.tail):
            notify(
                f"Warning: only {command[0]} itself was traced, not the programs that it started"
            )
        found = Summary(**counts)
        _write(Path(records.name), found, draft, target.suffix == ".gz")
        draft.replace(target)
    return found, status
