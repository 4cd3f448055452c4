"""Gives every volatile page of every address space a number, for the placement to work on."""

from array import array
from collections.abc import Sequence

from tandem.traces.spool import Summary

_PART = 4096


class Spaces:
    """`owners` has, for each core, the first core of its address space."""

    def __init__(self, summaries: Sequence[Summary], owners: Sequence[int]) -> None:
        self.first_use: list[int] = []
        self.tables: list[Sequence[int]] = []  # by core, then by its own page; persistent: empty
        known: dict[int, dict[int, int]] = {}
        for summary, owner in zip(summaries, owners, strict=True):
            if summary.persistent:
                self.tables.append(())
            elif owners.count(owner) == 1:
                self.tables.append(range(self.pages, self.pages + summary.pages))
                self.first_use += summary.first_use
            else:
                self.tables.append(self._merge(summary, known.setdefault(owner, {})))

    @property
    def pages(self) -> int:
        """How many there are in all."""
        return len(self.first_use)

    def _merge(self, summary: Summary, known: dict[int, int]) -> Sequence[int]:
        table = array("I")
        for address, time in zip(summary.page_numbers, summary.first_use, strict=True):
            page = known.setdefault(address, self.pages)
            if page == self.pages:
                self.first_use.append(time)
            self.first_use[page] = min(self.first_use[page], time)
            table.append(page)
        return table


def footprint(summaries: Sequence[Summary], owners: Sequence[int], page_bytes: int) -> int:
    """The volatile bytes that the traces touch, in parts of 4 KiB whatever the page size."""
    parts: dict[int, set[int]] = {}
    for summary, owner in zip(summaries, owners, strict=True):
        parts.setdefault(owner, set()).update(
            number * page_bytes // _PART + part
            for number, used in zip(summary.page_numbers, summary.parts, strict=True)
            for part in range(used.bit_length())
            if used >> part & 1
        )
    owned = sum(-(-each.size // _PART) for each in summaries if not each.persistent)
    return (owned + sum(map(len, parts.values()))) * _PART
