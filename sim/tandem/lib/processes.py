"""Child processes that never outlive their parent, however it ends, and how they ended."""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from tandem.lib.errors import TandemError, limits

# The command gets a process group of its own, and beside it a watcher of a pipe that only we hold.
# If we are killed, the pipe closes, and the watcher ends the group.
_TETHER = 'exec 9<&0; (read -r _ <&9; kill -TERM 0) >/dev/null 2>&1 & exec "$@" </dev/null 9<&-'
_GRACE_S = 3


def _signal(group: int, number: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, number)


@contextmanager
def tethered(command: Sequence[object], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a command. It, and all that it starts, end with the block or with this process."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _TETHER, "sh", *map(str, command)],
        stdin=subprocess.PIPE,
        start_new_session=True,
        **options,
    ) as process:
        try:
            yield process
        finally:
            try:
                _signal(process.pid, signal.SIGTERM)
                deadline = time.monotonic() + _GRACE_S
                while process.poll() is None and time.monotonic() < deadline:
                    time.sleep(0.01)
            finally:
                _signal(process.pid, signal.SIGKILL)


@contextmanager
def for_child(file: IO[bytes]) -> Iterator[int]:
    """A descriptor of the file for a tethered command's `pass_fds`. The tether itself takes 9."""
    descriptor = fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, 10)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def ending(status: int) -> str:
    """How a process with this return code ended, to follow its name."""
    if status >= 0:
        return f"exited with status {status}"
    hint = ", as when memory runs out" if -status == signal.SIGKILL else ""
    return f"was ended by signal {-status} ({signal.strsignal(-status)}{hint}){limits()}"


def check(name: str, status: int, complaints: str) -> None:
    """Raise for a child that failed and could not say why. Its own errors are the caller's."""
    last_words = complaints.strip().rpartition("\n")[2]
    if status and last_words.endswith("std::bad_alloc"):
        raise TandemError(f"{name} ran out of memory{limits()}")
    if status < 0 or (status and not last_words):
        raise TandemError(f"{name} {ending(status)}" + (f": {last_words}" if last_words else ""))


def unwind_on_termination() -> None:
    """Treat SIGTERM and a closed terminal like Ctrl-C, so that no child or scratch file is left."""

    def leave(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # a second one must not cut the clean-up short
        raise SystemExit(128 + number)

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, leave)
