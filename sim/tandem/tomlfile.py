"""Reads users' TOML files, and finds the line of a key for messages about it."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from tandem.errors import TandemError

_MAX_BYTES = 1 << 16


def text_of(path: Path, kind: str) -> str:
    """The file's text, whichever way it was saved."""
    try:
        with path.open("rb") as stream:
            data = stream.read(_MAX_BYTES + 1)
    except OSError as error:
        raise TandemError(f"{path}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise TandemError(f"{path}: {kind} is at most {_MAX_BYTES >> 10} KiB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    return re.sub(r"\r\n?", "\n", text)


class TomlFile:
    """A file of one `kind`, whose `version` key has been checked and taken out of its values."""

    def __init__(self, path: Path, kind: str, version: int) -> None:
        self.path, text = path, text_of(path, kind)
        self._lines = text.split("\n")
        try:
            self.values: dict[str, Any] = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, ValueError, RecursionError) as error:
            raise TandemError(f"{path}: not valid TOML: {error}") from None
        if huge := re.search(r"[0-9a-fA-F_]{1000}", text):  # Python refuses to print such a number
            line = text.count("\n", 0, huge.start()) + 1
            raise TandemError(f"{path}:{line}: this number is far too long")
        given = self.values.pop("version", None)
        if type(given) is not int or given != version:
            found = "it is missing" if given is None else f"it is {given!r}"
            raise TandemError(f"{self.where('version')}: must be {version}, but {found}")

    def where(self, key: str) -> str:
        """The file, the line if it can be told, and the key, which may be dotted."""
        table = ""
        for number, line in enumerate(self._lines, 1):
            name = re.sub(r"[\s\[\]\"']", "", re.split("[=#]", line)[0])
            if line.lstrip().startswith("["):
                table, name = f"{name}.", name
            else:
                name = table + name
            if f"{name}.".startswith(f"{key}."):
                return f"{self.path}:{number}: {key}"
        return f"{self.path}: {key}"
