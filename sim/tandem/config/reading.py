"""The settings of how trace files are read and played."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from tandem.config.validation import Model, parse_size, suggestion
from tandem.lib.errors import TandemError

FORMATS = {
    "ramulator-cpu": "<gap> <read address> [<writeback address>]",
    "ramulator2-simpleo3": "the same; goes through a cache of 2 MiB",
    "ramulator-unfiltered": "<gap> <address> [R|W]; goes through the cache",
    "ramulator-dram": "<hex address> [R|W [<data>]]",
    "ramulator2-ls": "LD|ST <address>",
    "op-address": "R|W <hex address>",
    "dramsim": "<hex address> <operation> <cycle> [<unit>]",
    "hybridsim": "<cycle> 0|1 <address>",
    "nvmain": "<cycle> R|W <hex address> [<data> [<old data>]] [<thread>]",
    "dramsys": "<cycle>: [(<bytes>)] read|write <hex address> [<data>]",
    "usimm": "<gap> R|W <hex address> [<pc>]",
    "lackey": "I|L|S|M <hex address>,<size>; goes through the cache",
    "pin": "<pc>: R|W <hex address> [<size> <value>]; goes through the cache",
    "dynamorio": "<hex address>: <size>, r|w|<opcode>; goes through the cache",
    "champsim": "binary, 64 bytes an instruction; goes through the cache",
    "champsim-cloudsuite": "the same, of 96 bytes",
    "gem5": "binary, from a MemTraceProbe of gem5 20.1 or later",
    "gem5-19": "the same, of gem5 19 or 20.0",
    "gem5-21": "the same, of gem5 20.1 to 21.2",
    "gem5-22": "the same, of gem5 22.0 or later",
    "gem5-text": "[<id>,]r|w,<address>,<size>,[<flags>,]<tick>[,<pc>]",
}
AUTO = "auto"
MEMORY_MHZ = 1200  # of DDR4-2400
_MOST = 10**15
_LARGEST_CACHE = 1 << 30


def _formats(text: str) -> str:
    names = [name.strip().lower() for name in text.split(",")]
    for name in names:
        if name != AUTO and name not in FORMATS:
            raise ValueError(f"unknown trace format {name!r}{suggestion(name, list(FORMATS))}")
    return ",".join(names)


def _groups(text: str) -> str:
    if not re.fullmatch(r"all|[0-9]{1,2}-[0-9]{1,2}(, ?[0-9]{1,2}-[0-9]{1,2})*", text):
        raise ValueError("expected all, or ranges of traces such as 0-1,2-3")
    return text


def _each_of(*known: str) -> BeforeValidator:
    def check(given: object) -> str | None:
        text = str(given).replace(" ", "").lower()
        if given is not None and not set(text.split(",")) <= {AUTO, *known}:
            raise ValueError(f"it should be {', '.join(known)} or {AUTO}")
        return None if given is None else text

    return BeforeValidator(check)


def _cache_sizes(given: object) -> int | str | None:
    words = [AUTO] if given is None else str(given).lower().split(",")
    sizes = [None if word.strip() == AUTO else parse_size(word) for word in words]
    if any(size and size > _LARGEST_CACHE for size in sizes):
        raise ValueError("it should be at most 1GiB")
    return sizes[0] if len(sizes) == 1 else ",".join(AUTO if s is None else str(s) for s in sizes)


def _own(key: str, given: object, trace: int, traces: int) -> str | None:
    """One trace's value of a setting that has one for all of them, or one for each."""
    words = [AUTO] if given is None else str(given).split(",")
    if len(words) not in (1, traces):
        raise TandemError(f"{key} has {len(words)} values, for {traces} trace(s)")
    word = words[trace % len(words)]
    return None if word == AUTO else word


class Reading(Model):
    """How trace files are read and played."""

    format: Annotated[str, AfterValidator(_formats)] = Field(
        AUTO, description="One for all files, or one for each trace, with commas."
    )
    radix: Annotated[str, _each_of("10", "16")] = Field(
        AUTO, description="10 or 16, for addresses without 0x; likewise for all or for each."
    )
    skip: int = Field(
        0, ge=0, le=_MOST, description="Instructions, or else requests, to pass over."
    )
    limit: int | None = Field(None, ge=1, le=_MOST, description="How many to take after those.")
    times: Annotated[str | None, _each_of("absolute", "relative")] = Field(
        None, description="absolute or relative; for all or for each. DRAMSys's go by their names."
    )
    mhz: float | None = Field(
        None,
        ge=0.001,
        le=10**6,
        description=f"The clock of a trace's cycles. By default {MEMORY_MHZ}; NVMain's, core.mhz.",
    )
    loop: Literal["open", "closed"] = Field(
        "open", description="With times: open (due at its time) or closed (after the last one)."
    )
    max_idle: int | None = Field(
        None, ge=1, le=_MOST, description="With times: longer gaps are cut to this many cycles."
    )
    shared: Annotated[str, AfterValidator(_groups)] | None = Field(
        None, description="Traces that share an address space: all, or such as 0-1,2-3."
    )

    def of(self, trace: int, traces: int) -> dict[str, str | None]:
        """The format, radix and kind of times of one of so many traces, where they are given."""
        keys = ("format", "radix", "times")
        return {key: _own(f"trace.{key}", getattr(self, key), trace, traces) for key in keys}

    def spaces(self, traces: int) -> list[int]:
        """For each of so many traces, the first trace of its address space."""
        first = list(range(traces))
        text = f"0-{traces - 1}" if self.shared == "all" else self.shared or ""
        taken: set[int] = set()
        for low, high in (map(int, group.split("-")) for group in text.split(",") if group):
            members = range(low, high + 1)
            if not members or high >= traces or taken & set(members):
                raise TandemError(
                    f"trace.shared: {low}-{high} must run upwards within 0-{traces - 1}, "
                    "and overlap no other range"
                )
            taken.update(members)
            first[low : high + 1] = [low] * len(members)
        return first


class Cache(Model):
    """Each core's cache, between its trace file and the memory."""

    size: Annotated[int | str | None, BeforeValidator(_cache_sizes)] = Field(
        None, description="For all files or for each; 0 for none. By default, as the format needs."
    )
    ways: int = Field(8, ge=1, le=64, description="Its associativity.")

    def of(self, trace: int, traces: int) -> dict[str, str | None]:
        """The size for one of so many traces, where it is given."""
        return {"cache.bytes": _own("cache.size", self.size, trace, traces)}

    def check(self) -> None:
        """Refuse a size that is no whole number of sets. The formats' own are powers of two."""
        for word in str(self.size).split(","):
            if (int(word) if word.isdigit() else 512 << 10) % (64 * self.ways):
                size = (
                    f"cache.size of {int(word):,} bytes"
                    if word.isdigit()
                    else "the usual cache.size"
                )
                raise TandemError(f"{size} is no multiple of {self.ways} ways of 64 B")
