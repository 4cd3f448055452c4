"""Throughput as the pages in use outgrow the page table's cache."""

import math

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Text
from benchmarks.plot import Plot
from benchmarks.runs import Run, lines_a_cycle, results, streamed
from benchmarks.text import Table
from tandem.run.streams import Stream, on_litedram

CORES = 4
SPANS_MIB = {"8 MiB": 8, "64 MiB": 64, "1 GiB": 1024, "4 GiB": 4096}
LOADS = {  # the skew, and the writes' percent
    "uniform, reads": (0, 0),
    "uniform, 30% writes": (0, 30),
    "zipf, reads": (0.99, 0),
    "zipf, 30% writes": (0.99, 30),
}
CURVES = {"fresh": "fresh table", "aged": "aged table", "ceiling": "dram-only", "bare": "bare port"}


def point(lab: Lab, mib: int, skew: float, writes: int) -> Data:
    """Lines a cycle, with every page in DRAM."""
    pattern = f"zipf:skew={skew}," if skew else "uniform:"
    cores = [f"{pattern}size={mib // CORES}MiB,gap=0,writes={writes / 100}"] * CORES
    fresh = Run(cores, 1_000_000, policy="all-dram", warmup=200_000)
    aged, ceiling = fresh.but(changes=["map.aged=true"]), fresh.but(policy="dram-only")
    found = results(lab, {"fresh": fresh, "aged": aged, "ceiling": ceiling})
    lines = (mib << 20) // 64
    stream = Stream(requests=50_000, lines=lines, skew=skew, cores=CORES, write_percent=writes)
    return {
        **{name: lines_a_cycle(run) for name, run in found.items()},
        "bare": streamed(lab, on_litedram, stream)["throughput"],
        "misses": found["fresh"]["translation"]["miss_rate"],
    }


@Part
def scale(lab: Lab) -> Data:
    """Each load over each span."""
    cases = {(load, span): (mib, *LOADS[load]) for load in LOADS for span, mib in SPANS_MIB.items()}
    found = lab.each(lambda case: point(lab, *case), cases)
    return {load: {span: found[load, span] for span in SPANS_MIB} for load in LOADS}


@scale.shows
def _(data: Data) -> Text:
    panels = {
        load: {name: [row[key] for row in spans.values()] for key, name in CURVES.items()}
        for load, spans in data.items()
    }
    ticks = {span: math.log2(mib) for span, mib in SPANS_MIB.items()}
    yield Plot("scale", "Lines a cycle against the memory in use", ticks, panels)
    rows = {f"{load}, {span}": row for load, spans in data.items() for span, row in spans.items()}
    rates = {name: f"{{{key}:.3f}}" for key, name in CURVES.items()}
    yield Table(rows, {"lines a cycle": "{name}", **rates, "misses, fresh table": "{misses:.0%}"})
