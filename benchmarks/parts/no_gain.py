"""Loads where promoting pages gains nothing, or soon stops gaining."""

from pathlib import Path

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.phases import Phase, trace
from benchmarks.runs import CYCLES, Run, lines_a_cycle, results
from benchmarks.text import Table
from tandem import build
from tandem.results import Result

NO_GAIN = 1.05  # a speedup below this is none
FREE_SWAPS = 10  # `adaptive` may risk these
FREE_CYCLES, FREE_WRITES = 400 * FREE_SWAPS, 16 * FREE_SWAPS
COLUMNS = {"speedup": "{speedup:.3f}", "swaps": "{swaps:,}", "NVM writes": "{added:+,}"}
COLUMNS |= {f"beyond {FREE_SWAPS} swaps'": "{wear:+.1%}"}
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


def hard_cases(lab: Lab) -> dict[str, Run]:
    """Loads that saturate DRAM, change their pages, or use each only for a moment."""
    (sort,) = lab.files("sim/traces/sort.trace.gz")
    light_then_heavy = [Phase("uniform", 32, 6000), Phase("uniform", 32, 300_000, gap=0, writes=1)]
    hot_and_scan = [Phase("hot and scan", 1200, 150_000, writes=0.5)]
    return {
        "a light phase, then a flood of the same pages, on `cxl`": Run(
            [trace(light_then_heavy)], 1_500_000, device="cxl", seed=2
        ),
        "`zipf:size=1MiB,gap=0` on `cxl`": Run(
            ["zipf:size=1MiB,gap=0"], 400_000, device="cxl", seed=3
        ),
        "`zipf:size=4MiB,gap=0` on `cxl`": Run(["zipf:size=4MiB,gap=0"], 600_000, device="cxl"),
        "`shift:size=4MiB,period=5000`": Run(["shift:size=4MiB,period=5000"], CYCLES // 2),
        "the demo trace `sort` on `cxl`": Run([sort], 6_000_000, device="cxl"),
        "24 hot pages beside a scan": Run([trace(hot_and_scan)], 2_000_000),
    }


def harm_of(own: Result, none: Result) -> Data:
    """`spared` and `wear` are what is left of it without the cost of the swaps that it may risk."""
    added = own["nvm_writes"] - none["nvm_writes"]
    return {
        "speedup": own["speedup"],
        "swaps": own["swaps"],
        "added": added,
        "spared": own["speedup"] * own["cycles"] / max(own["cycles"] - FREE_CYCLES, 1),
        "wear": max(added - FREE_WRITES, 0) / max(none["nvm_writes"], 1),
    }


def harms(lab: Lab, loads: dict[str, Run]) -> Data:
    """That of `adaptive` on each load."""
    adaptive = results(lab, {name: run.but(policy="adaptive") for name, run in loads.items()})
    return {name: harm_of(adaptive[name], none) for name, none in results(lab, loads).items()}


def vain_wear(row: Data) -> float:
    """What a run added to the NVM's writes, unless it gained by that."""
    return float(row["wear"]) if row["speedup"] < NO_GAIN else 0


def limits(rows: Data) -> Targets:
    """Of the harm in any of these runs."""
    least = min(row["spared"] for row in rows.values())
    yield Target(f"the least speedup, but for {FREE_SWAPS} swaps", least, least=0.97)
    most = max(map(vain_wear, rows.values()))
    yield Target("the most that is added to NVM writes for no gain", most, most=0.1)


@Part
def harm(lab: Lab) -> Data:
    """`adaptive` against `none`."""
    mixes = lab.mixes()
    loads = {name: Run(cores, CYCLES // 2) for name, cores in WORKLOADS.items()}
    loads["1 × a stream that writes back each line"] = Run([updating_stream()], CYCLES // 2)
    loads |= hard_cases(lab)
    for device in ("reram", "stt-mram"):
        loads |= {f"mix {m} on `{device}`": Run(mixes[m], CYCLES, device=device) for m in mixes}
    return harms(lab, loads)


@harm.shows
def _(data: Data) -> Text:
    yield Table(data, {"load": "{name}", **COLUMNS})


@harm.checks
def _(data: Data) -> Targets:
    yield from limits(data)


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
