"""The settings of how trace files are read and played."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from tandem.errors import TandemError
from tandem.validation import Model, Size, suggestion

FORMATS = {
    "ramulator-cpu": "<gap> <read address> [<writeback address>]",
    "ramulator-unfiltered": "<gap> <address> R|W; goes through the cache",
    "ramulator-dram": "<hex address> [R|W]",
    "ramulator2-ls": "LD|ST <address>",
    "dramsim": "<hex address> <operation> <cycle>",
    "nvmain": "<cycle> R|W <hex address> [<data> [<old data>] <thread>]",
    "dramsys": "<cycle>: [(<bytes>)] read|write <hex address> [<data>]",
    "usimm": "<gap> R|W <hex address> [<pc>]",
    "lackey": "I|L|S|M <hex address>,<size>; goes through the cache",
    "champsim": "binary, 64 bytes an instruction; goes through the cache",
    "champsim-cloudsuite": "the same, of 96 bytes",
    "gem5": "binary, from a MemTraceProbe",
    "gem5-19": "the same, with the command numbers of gem5 19 and 20.0",
}
AUTO = "auto"
MEMORY_MHZ = 1200  # of DDR4-2400
_MOST = 10**15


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


def _radixes(given: object) -> str:
    text = str(given).replace(" ", "").lower()
    if not set(text.split(",")) <= {AUTO, "10", "16"}:
        raise ValueError("it should be 10, 16 or auto")
    return text


class Reading(Model):
    """How trace files are read and played."""

    format: Annotated[str, AfterValidator(_formats)] = Field(
        AUTO, description="One for all files, or one for each trace, with commas."
    )
    radix: Annotated[str, BeforeValidator(_radixes)] = Field(
        AUTO, description="10 or 16, for addresses without 0x; likewise for all or for each."
    )
    skip: int = Field(
        0, ge=0, le=_MOST, description="Instructions, or else requests, to pass over."
    )
    limit: int | None = Field(None, ge=1, le=_MOST, description="How many to take after those.")
    times: Literal["absolute", "relative"] | None = Field(
        None, description="A DRAMSys trace's: absolute or relative. By default, by its name."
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
    shared: Annotated[str, AfterValidator(_groups)] | None = Field(
        None, description="Traces that share an address space: all, or such as 0-1,2-3."
    )

    def of(self, trace: int, traces: int) -> dict[str, str | None]:
        """The format and radix of one of so many traces, where they are given."""
        chosen = {}
        for key, text in (("format", self.format), ("radix", self.radix)):
            words = text.split(",")
            if len(words) not in (1, traces):
                raise TandemError(f"trace.{key} has {len(words)} values, for {traces} trace(s)")
            chosen[key] = words[trace % len(words)]
        return {key: None if word == AUTO else word for key, word in chosen.items()}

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
    """Each core's cache, for the formats that have not been through one."""

    size: Size = Field(512 << 10, le=1 << 30, description="For unfiltered traces; 0 for none.")
    ways: int = Field(8, ge=1, le=64, description="Its associativity.")

    def check(self) -> None:
        """Refuse a size that is no whole number of sets."""
        if self.size % (64 * self.ways):
            raise TandemError(
                f"cache.size of {self.size:,} bytes is no multiple of {self.ways} ways of 64 B"
            )
