"""How large an experiment's memories are, and where in the windows each core's pages start."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice, takewhile
from pathlib import Path, PurePath

from tandem.config.experiment import Experiment
from tandem.config.placement import PageMap, Placement, Saved, Space
from tandem.lib.errors import TandemError
from tandem.run import channels
from tandem.run.placement import place
from tandem.traces.spaces import Spaces, footprint
from tandem.traces.spool import Summary

HEAT_ROWS = 32
_NEVER = 2**64


@dataclass(frozen=True)
class Sizes:
    """In pages, over all channels."""

    pages: int  # of the volatile window, that count as written
    dram_pages: int
    persistent_pages: int
    mirror_pages: int = 0
    owned: int = 0  # by workloads, of the persistent window
    growth: int = 0  # of the volatile window, by loans
    untouched: int = 0  # of `pages`, by the traces

    @property
    def used(self) -> int:
        """The pages of both windows that may be accessed."""
        return self.pages - self.untouched + self.growth + self.owned


def heat_map(order: Iterator[int], sizes: Sizes, path: Path) -> dict[str, object]:
    """The testbench's arguments for rows of equally many of the used pages, in this order.

    The persistent window's pages are numbered after the volatile one's.
    """
    volatile, height = sizes.pages + sizes.growth, min(HEAT_ROWS, sizes.used)
    rows = bytearray(volatile + sizes.owned)
    for rank, page in enumerate(order):
        rows[page] = rank * height // sizes.used
    path.write_bytes(rows)
    return {"heat.rows": path, "heat.height": height, "heat.volatile": volatile}


class Layout:
    """Of an experiment whose traces have been read. Its files go into `scratch`."""

    def __init__(self, experiment: Experiment, traces: Sequence[Summary], scratch: Path) -> None:
        self._experiment, self._traces, self._scratch = experiment, traces, scratch
        settings, saved = experiment.settings, experiment.placement
        self._owners = settings.trace.spaces(len(traces))
        self.spaces = Spaces(traces, self._owners)
        self._footprint = footprint(traces, self._owners, settings.map.page_bytes)
        self._tables: list[Sequence[int]] = []  # by core: the window's page for each of its own
        self._restored = self._restore(saved) if isinstance(saved, Saved) else array("I")
        pages = max(self.spaces.pages, max(self._restored, default=-1) + 1)
        if isinstance(saved, Saved):
            pages, self._footprint = max(pages, saved.map.frames), saved.map.footprint_bytes
        if size := settings.size.volatile:
            if pages > settings.map.pages(size):
                raise TandemError(
                    f"the traces need {pages:,} volatile pages, and size.volatile has "
                    f"{settings.map.pages(size):,}"
                )
            pages = settings.map.pages(size)
            self._footprint = self._footprint if isinstance(saved, Saved) else size

        owned = sum(each.pages for each in traces if each.persistent)
        growth = sum(each.growth for each in traces)
        self.sizes = Sizes(
            pages,
            experiment.dram_pages(self._footprint),
            experiment.persistent_pages(owned, growth),
            experiment.mirror_pages(owned),
            owned,
            growth,
            untouched=pages - self.spaces.pages,
        )
        if isinstance(saved, Saved) and self.sizes.dram_pages != saved.map.dram_frames:
            raise TandemError(
                f"{saved} has {saved.map.dram_frames:,} pages of DRAM, and "
                f"{experiment.dram_option()} asks for {self.sizes.dram_pages:,}: leave that out"
            )

    @property
    def nvm_bytes(self) -> int:
        """The NVM's size, short of the metadata that it may grow by."""
        settings, sizes = self._experiment.settings, self.sizes
        in_nvm = max(sizes.pages - sizes.dram_pages, 0) + sizes.persistent_pages
        return settings.size.nvm or in_nvm * settings.map.page_bytes

    def file_of(self, core: int) -> Path:
        """Where `place` leaves the window's page for each of a core's."""
        return self._scratch / f"{core}.placement"

    def _numbers(self, core: int) -> Sequence[int]:
        """Its pages' numbers in its own address space. A workload's follow one another."""
        trace = self._traces[core]
        return trace.page_numbers or range(trace.pages + trace.growth)

    def _volatile_spaces(self) -> list[int]:
        return [core for core in sorted(set(self._owners)) if not self._traces[core].persistent]

    def _restore(self, saved: Saved) -> "array[int]":
        """Pages that the file does not know get the free frames, as they are first used."""
        known = {x.core: dict(zip(x.pages, x.frames, strict=True)) for x in saved.map.spaces}
        if sorted(known) != (spaces := self._volatile_spaces()):
            raise TandemError(
                f"{saved} is for the address spaces of cores {sorted(known)}, not {spaces}: give "
                "the traces in the same order, with the same trace.shared"
            )
        frames: list[int | None] = [None] * self.spaces.pages
        for core, table in enumerate(self.spaces.tables):
            for number, page in zip(self._numbers(core), table, strict=False):
                frames[page] = known[self._owners[core]].get(number)
        for space in saved.map.spaces:  # its trace may have been renamed, or cut into files
            table, trace = self.spaces.tables[space.core], self._experiment.traces[space.core]
            unknown = sum(frames[page] is None for page in table)
            if PurePath(space.trace).name != PurePath(str(trace)).name and 2 * unknown > len(table):
                raise TandemError(
                    f"{saved} was saved with {space.trace} on core {space.core}, and lacks "
                    f"{unknown:,} of the {len(table):,} pages of {trace}"
                )
        taken = {frame for space in saved.map.spaces for frame in space.frames}
        free = (frame for frame in count() if frame not in taken)
        new = [page for page, frame in enumerate(frames) if frame is None]
        for page in sorted(new, key=self.spaces.first_use.__getitem__):
            frames[page] = next(free)
        return array("I", (frame or 0 for frame in frames))

    def place(
        self, placement: Placement | Saved, accesses: Sequence[float] = ()
    ) -> dict[str, object]:
        """Write the cores' files, and give the arguments for the heat map.

        Persistent workloads follow one another, so that a later run finds them again.
        """
        sizes, persistent = self.sizes, count()
        if isinstance(placement, Saved):
            window = self._restored
        else:
            first_use = self.spaces.first_use + [_NEVER] * sizes.untouched
            window = place(placement, first_use, sizes.dram_pages, self._experiment.seed, accesses)
        self._tables = []
        for core, each in enumerate(self._traces):
            volatile = map(window.__getitem__, self.spaces.tables[core])
            table = array("I", islice(persistent, each.pages) if each.persistent else volatile)
            table.extend(range(sizes.pages, sizes.pages + each.growth))
            self.file_of(core).write_bytes(table.tobytes())
            self._tables.append(table)
        order = chain.from_iterable(map(self._by_address, sorted(set(self._owners))))
        return heat_map(order, sizes, self._scratch / "heat")

    def _pages_of(self, owner: int) -> dict[int, int]:
        """The window's page for each page of an address space."""
        return {
            number: page
            for core, table in enumerate(self._tables)
            if self._owners[core] == owner
            for number, page in zip(self._numbers(core), table, strict=True)
        }

    def _by_address(self, owner: int) -> Iterator[int]:
        trace = self._traces[owner]
        if trace.page_numbers:
            return (page for _, page in sorted(self._pages_of(owner).items()))
        first = self.sizes.pages + self.sizes.growth if trace.persistent else 0
        return (first + page for page in self._tables[owner])

    def page_map(self, frames: Sequence[int]) -> PageMap:
        """Where the pages are, from the testbench's frame for each page of the window.

        Each stays in its channel and its tier, and keeps its order among the pages there.
        """
        experiment, sizes = self._experiment, self.sizes
        moved = array("I", bytes(4 * sizes.pages))
        for channel in range(experiment.channels):
            homes = partial(channels.pages_of, experiment, channel)
            tiers = homes(0), homes(sizes.dram_pages)
            own = takewhile(lambda page: page < sizes.pages, homes(0))
            for page in sorted(own, key=frames.__getitem__):
                moved[page] = next(tiers[frames[page] >> 32])
        earlier = experiment.placement.map.spaces if isinstance(experiment.placement, Saved) else []
        spaces = []
        for owner in self._volatile_spaces():
            unused = (zip(x.pages, x.frames, strict=True) for x in earlier if x.core == owner)
            pages = dict(sorted((dict(*unused) | self._pages_of(owner)).items()))
            spaces.append(
                Space(
                    core=owner,
                    trace=str(experiment.traces[owner]),
                    pages=list(pages),
                    frames=[moved[page] for page in pages.values()],
                )
            )
        return PageMap(
            page_bytes=experiment.settings.map.page_bytes,
            footprint_bytes=self._footprint,
            dram_share=experiment.share(),
            frames=max(moved, default=-1) + 1,
            dram_frames=sizes.dram_pages,
            spaces=spaces,
        )
