"""Loads where promoting pages gains nothing, or soon stops gaining."""

from pathlib import Path

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.runs import CYCLES, Run, lines_a_cycle, results
from benchmarks.text import Table
from tandem import build

NO_GAIN = 1.02  # a speedup up to this is none
WORKLOADS = {
    "4 × `uniform`": ["uniform"] * 4,
    "4 × `uniform:size=2MiB`": ["uniform:size=2MiB"] * 4,
    "1 × `stream`": ["stream"],
    "4 × `stream:writes=0`": ["stream:writes=0"] * 4,
    "4 × `stream` of 1,280 KiB": ["stream:size=1280KiB,requests=204800"] * 4,  # it soon comes round
    "4 × `shift:period=2000`": ["shift:period=2000"] * 4,
    "1 × `shift:period=10000`": ["shift:period=10000"],
    "4 × `shift:period=20000`": ["shift:period=20000"] * 4,
    "4 × `zipf`": ["zipf"] * 4,
}


def updating_stream() -> Path:
    """A trace that reads 16 MiB in order, and writes each line back as a cache of 512 KiB would."""
    size = 16 << 20
    lines = (f"20 {at} {(at - (512 << 10)) % size}\n" for at in range(0, size, 64))
    return build.generated("update.trace", "".join(lines))


@Part
def harm(lab: Lab) -> Data:
    """`adaptive` against `none`."""
    mixes = lab.mixes()
    loads = {name: Run(cores, CYCLES // 2) for name, cores in WORKLOADS.items()}
    loads["1 × a stream that writes back each line"] = Run([updating_stream()], CYCLES // 2)
    loads |= {f"mix {m} on `stt-mram`": Run(mixes[m], CYCLES, device="stt-mram") for m in mixes}
    none = results(lab, loads)
    adaptive = results(lab, {name: run.but(policy="adaptive") for name, run in loads.items()})
    return {
        name: {
            "speedup": run["speedup"],
            "swaps": run["swaps"],
            "added": (run["nvm_writes"] - none[name]["nvm_writes"])
            / max(none[name]["nvm_writes"], 1),
        }
        for name, run in adaptive.items()
    }


@harm.shows
def _(data: Data) -> Text:
    columns = {"cores × load": "{name}", "speedup": "{speedup:.3f}", "swaps": "{swaps:,}"}
    yield Table(data, columns | {"NVM writes": "{added:+.1%}"})


@harm.checks
def _(data: Data) -> Targets:
    yield Target("`adaptive`'s least speedup", min(row["speedup"] for row in data.values()), 0.98)
    added = max((row["added"] for row in data.values() if row["speedup"] <= NO_GAIN), default=0)
    yield Target("the most that it adds to NVM writes for no gain", added, most=0.05)


@Part
def saturation(lab: Lab) -> Data:
    """Zipfian reads, back to back, from four cores on pages that all fit both caches."""
    load = Run(["zipf:size=2MiB,writes=0,gap=0"] * 4, CYCLES // 4)
    names = ["dram-only", "all-dram", "none", "queue", "adaptive"]
    return {
        name: {"lines": lines_a_cycle(run), "hits": run["dram_hit_rate"], "swaps": run["swaps"]}
        for name, run in results(lab, {name: load.but(policy=name) for name in names}).items()
    }


@saturation.shows
def _(data: Data) -> Text:
    columns = {"policy": "`{name}`", "lines a cycle": "{lines:.3f}", "from DRAM": "{hits:.0%}"}
    yield Table(data, columns | {"swaps": "{swaps:,}"})


@saturation.checks
def _(data: Data) -> Targets:
    for other, least in (("all-dram", 1.2), ("none", 1.1)):
        ratio = data["adaptive"]["lines"] / data[other]["lines"]
        yield Target(f"`adaptive` / `{other}`", ratio, least)
