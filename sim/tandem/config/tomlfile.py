"""Reads users' TOML files, and finds the line of a key for messages about it."""

import re
import tomllib
from pathlib import Path
from typing import Any

import webencodings

from tandem.lib.errors import TandemError

_MAX_BYTES = 1 << 16
_DEEPEST = 32
# The parser's time and memory grow with the square of a key's parts, so these are found first.
_LONG_KEY = re.compile(
    rf"""(\.[ \t]*([\w-]++|"(\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*){{{_DEEPEST}}}"""
)


def text_of(path: Path, kind: str) -> str:
    """The file's text, whichever way it was saved."""
    try:
        with path.open("rb") as stream:
            data = stream.read(_MAX_BYTES + 1)
    except OSError as error:
        raise TandemError(f"{path}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise TandemError(f"{path}: {kind} is at most {_MAX_BYTES >> 10} KiB")
    text, _ = webencodings.decode(data, "utf-8")
    return re.sub(r"\r\n?", "\n", text)


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(each, levels - 1) for each in inside)


class TomlFile:
    """A file of one `kind`, whose `version` key has been checked and taken out of its values."""

    def __init__(self, path: Path, kind: str, version: int) -> None:
        self.path, text = path, text_of(path, kind)
        self._lines = text.split("\n")

        def place(found: re.Match[str]) -> str:
            line = text.count("\n", 0, found.start()) + 1
            return f"{path}:{line}"

        too_deep = f"keys and values may be nested at most {_DEEPEST} deep"
        if key := _LONG_KEY.search(text):
            raise TandemError(f"{place(key)}: {too_deep}")
        try:
            self.values: dict[str, Any] = tomllib.loads(text)
        except RecursionError:
            raise TandemError(f"{path}: {too_deep}") from None
        except ValueError as error:
            raise TandemError(f"{path}: not valid TOML: {error}") from None
        if _is_deeper(self.values, _DEEPEST):
            raise TandemError(f"{path}: {too_deep}")
        if huge := re.search(r"[0-9a-fA-F_]{1000}", text):  # Python refuses to print such a number
            raise TandemError(f"{place(huge)}: this number is far too long")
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
