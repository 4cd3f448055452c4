"""Saves an NVM image so that neither this run's data nor anyone else's is lost.

Runs keep each other out by locks, which end with their process. Another program heeds no lock, so
the file is also looked at again just before it is replaced.
"""

import fcntl
import hashlib
import os
import resource
import secrets
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from tandem.config import images
from tandem.lib.errors import TandemError, limits


def _version(path: Path) -> tuple[int, ...] | None:
    """It differs after any change to the file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _lock(file: IO[bytes]) -> bool:
    """False on a file system without locks. BlockingIOError if another process has the lock."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError:
        return False
    return True


def _lock_file(path: Path, held: ExitStack) -> bool:
    """Lock a file that is made for it, and removed afterwards."""
    while True:
        file = held.enter_context(path.open("ab"))
        locked = _lock(file)
        with suppress(FileNotFoundError):  # its last holder may have removed it since we opened it
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                held.callback(path.unlink, missing_ok=True)
                return locked


def _check_replaceable(path: Path, option: str) -> None:
    """Only an image, or an empty file, is replaced."""
    status = path.stat()
    try:
        if status.st_size or not path.is_file():
            images.recognize(path)
    except TandemError as error:
        raise TandemError(f"{option} would replace {error}") from None
    if not status.st_mode & 0o200:
        raise TandemError(f"{option} {path}: the file is read-only")


class Destination:
    """The file that an option names, which is this run's alone within a `with` block. Enter that
    before loading any image, as it may be the same one."""

    def __init__(self, path: Path, option: str = "--save-nvm") -> None:
        self.path = Path(os.path.realpath(path))
        self._option, self._name = option, f"{option} {self.path}"
        # The name itself may be too long to add to.
        self._stem = f".tandem-{hashlib.sha256(os.fsencode(self.path.name)).hexdigest()[:16]}"
        self._token = secrets.token_hex(4)
        self.draft = self.path.parent / f"{self._stem}-{self._token}.img"

    def __enter__(self) -> "Destination":
        with ExitStack() as held:
            try:
                self._claim(held)
            except BlockingIOError:
                raise TandemError(f"{self._name}: another run is saving to it") from None
            except OSError as error:
                raise TandemError(f"{self._name}: {error.strerror}") from None
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def _claim(self, held: ExitStack) -> None:
        with suppress(FileNotFoundError):
            _check_replaceable(self.path, self._option)
            _lock(held.enter_context(self.path.open("rb")))  # against its hard links
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if _lock_file(self.path.with_name(f"{self._stem}.lock"), held):
            for stale in self.path.parent.glob(f"{self._stem}-*.img"):  # a killed run's
                stale.unlink()
        self._found = _version(self.path)
        held.callback(self.draft.unlink, missing_ok=True)

    def check_room(self, size: int) -> None:
        """Find out now, not after the run, whether an image of this size can be written."""
        most, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
        needs = f"{self._name}: the image takes at least {size:,} bytes"
        if most != resource.RLIM_INFINITY and size > most:
            raise TandemError(needs + limits())
        if size > (free := shutil.disk_usage(self.path.parent).free):
            raise TandemError(f"{needs}, and its disk has {free:,} free")

    def put_in_place(self) -> None:
        """Make the finished draft the image. If that cannot be, keep it under another name."""
        with self.draft.open("rb") as stream:
            os.fsync(stream.fileno())  # it may be replacing the only copy
        try:
            with suppress(FileNotFoundError):
                shutil.copymode(self.path, self.draft)
            if _version(self.path) in (None, self._found):
                self.draft.replace(self.path)
                return
            reason = "it was changed during the run, and is left as it is"
        except OSError as error:
            reason = str(error.strerror)
        kept = self.draft.replace(self.path.with_name(f"unsaved-{self._token}.img"))
        raise TandemError(f"{self._name}: {reason}; this run's image is {kept}")
