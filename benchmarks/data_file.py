"""The data file: each part's figures, and the hash of what they were measured on."""

import json
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from benchmarks.part import Data
from tandem.lib import paths
from tandem.lib.errors import TandemError

PUBLISHED = paths.ROOT / "benchmarks" / "figures.json"
_LINE = 200


class Entry(BaseModel, extra="forbid"):
    """One part's."""

    hash: str
    sources: list[str] = []
    data: Data


class _File(BaseModel, extra="forbid"):
    version: Literal[1] = 1
    parts: dict[str, Entry]


def load(path: Path) -> dict[str, Entry]:
    """The entries by part. A file that is not there has none."""
    try:
        return _File.model_validate_json(path.read_bytes()).parts if path.exists() else {}
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise TandemError(": ".join(filter(None, [str(path), where, first["msg"]]))) from None


def rounded(data: Data) -> Data:
    """To six digits, which is more than any table shows."""
    return dict(json.loads(json.dumps(data), parse_float=lambda text: float(f"{float(text):.6g}")))


def _layout(value: object, indent: str = "") -> str:
    """JSON with a line for each row of a table, so that a diff shows which rows have changed."""
    flat, inner = json.dumps(value), indent + "  "
    if not isinstance(value, dict) or len(flat) <= _LINE:
        return flat
    lines = (f"{inner}{json.dumps(key)}: {_layout(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def store(path: Path, name: str, entry: Entry, lock: Path) -> None:
    """Replace one part's entry. Another process may be measuring the others."""
    with FileLock(lock):
        entries = sorted((load(path) | {name: entry}).items())
        parts = {key: each.model_dump(exclude_defaults=True) for key, each in entries}
        paths.write_whole(path, _layout({"version": 1, "parts": parts}) + "\n")
