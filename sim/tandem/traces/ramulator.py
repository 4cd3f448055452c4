"""Ramulator's CPU trace format: `<gap> <read address> [<writeback address>]` on each line."""

import re
from collections.abc import Iterator
from pathlib import Path

from tandem.errors import TandemError
from tandem.traces import source

FORMAT = "ramulator-cpu"
MAX_GAP = 10**12

# Other instructions before the read, the read's address, and the writeback's if there is one.
Miss = tuple[int, int, int | None]

# Nearly every line matches this, and 19 digits cannot overflow an address.
_PLAIN = re.compile(r"([0-9]{1,12}) ([0-9]{1,19})(?: ([0-9]{1,19}))? ?\n")
_NUMBER = re.compile(r"-?(0[xX][0-9a-fA-F]+|[0-9]+)")


def _number(field: str, what: str, least: int, most: int) -> int:
    shown = ascii(field[:40])
    if not _NUMBER.fullmatch(field):
        raise ValueError(f"the {what} {shown} is not a decimal or 0x number")
    value = int(field, 16 if "x" in field.lower() else 10)
    if not least <= value <= most:
        raise ValueError(f"the {what} {shown} is out of range")
    return value


def _address(field: str, what: str) -> int:
    # Some tracers print addresses as signed numbers.
    return _number(field, what, -(2**63), 2**64 - 1) % 2**64


def _parse(line: str) -> Miss | None:
    if "\0" in line:
        raise ValueError("this is binary data, not a text trace")
    if len(line) > source.MAX_LINE_CHARACTERS:
        raise ValueError(f"the line is longer than {source.MAX_LINE_CHARACTERS} characters")
    fields = line.partition("#")[0].split()
    if not fields:
        return None
    if len(fields) not in (2, 3):
        raise ValueError(
            f"expected `<gap> <read address> [<writeback address>]`, got {line.strip()[:60]!a}"
        )
    return (
        _number(fields[0], "gap", 0, MAX_GAP),
        _address(fields[1], "read address"),
        _address(fields[2], "writeback address") if len(fields) == 3 else None,
    )


def read(path: Path) -> Iterator[Miss]:
    """Every miss of the trace. There must be at least one."""
    empty = True
    for number, line in enumerate(source.lines(path), 1):
        if plain := _PLAIN.fullmatch(line):
            gap, address, writeback = plain.groups()
            empty = False
            yield int(gap), int(address), int(writeback) if writeback else None
            continue
        try:
            miss = _parse(line)
        except ValueError as error:
            raise TandemError(f"{path}:{number}: {error}") from None
        if miss:
            empty = False
            yield miss
    if empty:
        raise TandemError(f"{path}: the trace holds no requests")
