"""What happens as the pages in use outgrow the caches of the page table and of the counts."""

import math
from dataclasses import replace
from pathlib import Path

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.plot import Plot
from benchmarks.runs import CYCLES, Run, lines_a_cycle, result, results, streamed
from benchmarks.text import Table
from tandem.run.streams import Stream, on_litedram

CORES = 4
SPANS_MIB = {"8 MiB": 8, "32 MiB": 32, "64 MiB": 64, "1 GiB": 1024, "4 GiB": 4096}
LOADS = {  # the skew, and the writes' percent
    "uniform, reads": (0, 0),
    "uniform, 30% writes": (0, 30),
    "zipf, reads": (0.99, 0),
    "zipf, 30% writes": (0.99, 30),
}
CURVES = {"fresh": "fresh table", "aged": "aged table", "ceiling": "dram-only", "bare": "bare port"}
LEAST = {"uniform, reads": 0.11, "uniform, 30% writes": 0.08, "zipf, reads": 0.15}  # from 1 GiB on
EPOCH = 300_000  # cycles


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
    rows = {
        load: {
            span: f"{row['fresh'] / row['ceiling']:.0%} ({row['misses']:.0%})"
            for span, row in spans.items()
        }
        for load, spans in data.items()
    }
    spans = {span: f"{{{span}}}" for span in SPANS_MIB}
    yield Table(rows, {"a fresh table's share of `dram-only` (its misses)": "{name}", **spans})


@scale.checks
def _(data: Data) -> Targets:
    shares = [spans["8 MiB"]["fresh"] / spans["8 MiB"]["ceiling"] for spans in data.values()]
    yield Target("the share of `dram-only` within 8 MiB", shares, least=0.97)
    for load, least in LEAST.items():
        rows = [data[load][span] for span in ("1 GiB", "4 GiB")]
        yield Target(f"{load} from 1 GiB", min(min(r["fresh"], r["aged"]) for r in rows), least)


@Part
def beyond_dram(lab: Lab) -> Data:
    """Placement with 1 GiB in use, of which DRAM holds a quarter."""
    none = Run(["zipf:size=256MiB"] * CORES, CYCLES, dram_share=0.25)
    found = results(lab, {p: none.but(policy=p) for p in ("none", "adaptive", "all-dram")})
    return {
        policy: {
            "lines": lines_a_cycle(run),
            "hits": run["dram_hit_rate"],
            "swaps": run["swaps"],
            "misses": run["translation"]["miss_rate"],
        }
        for policy, run in found.items()
    }


@beyond_dram.shows
def _(data: Data) -> Text:
    columns = {"policy": "`{name}`", "lines a cycle": "{lines:.3f}", "from DRAM": "{hits:.0%}"}
    yield Table(data, columns | {"swaps": "{swaps:,}", "table misses": "{misses:.0%}"})


@beyond_dram.checks
def _(data: Data) -> Targets:
    yield Target("`adaptive`'s lines a cycle", data["adaptive"]["lines"], least=0.13)
    yield Target("its swaps", data["adaptive"]["swaps"], least=1)
    yield Target("`adaptive` / `none`", data["adaptive"]["lines"] / data["none"]["lines"], least=1)


@Part
def misses(lab: Lab) -> Data:
    """What the table's misses cost `all-dram` on the mixes."""

    def cost(mix: list[Path]) -> Data:
        none = Run(mix, CYCLES)
        large = ["map.cache_entries=131072"]
        usual, cold, best = (
            result(lab, none.but(policy="all-dram", changes=changes))
            for changes in ((), large, [*large, "map.warm=true"])
        )
        return {
            "rate": usual["translation"]["miss_rate"],
            "speed": usual["speedup"] / best["speedup"],
            "cold": cold["speedup"] / best["speedup"],
            "ideal_misses": best["translation"]["misses"],
        }

    return lab.each(cost, lab.mixes())


@misses.shows
def _(data: Data) -> Text:
    columns = {"mix": "{name}", "misses": "{rate:.2%}", "speed / ideal": "{speed:.3f}"}
    yield Table(data, columns | {"the same, with large caches that start empty": "{cold:.3f}"})


@misses.checks
def _(data: Data) -> Targets:
    yield Target("the speed / the ideal's", [row["speed"] for row in data.values()], least=0.96)
    yield Target("the ideal's misses", sum(row["ideal_misses"] for row in data.values()), most=0)


@Part
def counts(lab: Lab) -> Data:
    """How much `adaptive` samples: on the mixes, and in one epoch of a long overload."""
    runs = {f"mix {m}": Run(mix, CYCLES).but(policy="adaptive") for m, mix in lab.mixes().items()}
    overload = Run(["zipf:size=256MiB,gap=0"] * CORES, EPOCH, policy="adaptive", warmup=4 * EPOCH)
    runs |= {f"overload, DRAM share {s:g}": replace(overload, dram_share=s) for s in (0.25, 1.0)}
    runs["overload, DRAM share 0.25, after 16 epochs"] = replace(
        overload, dram_share=0.25, warmup=16 * EPOCH
    )
    return {name: run["counts"] for name, run in results(lab, runs).items()}


@counts.shows
def _(data: Data) -> Text:
    columns = {
        "accesses left out": "{left_out:.1%}",
        "worst error of the hottest 100": "{error:.1%}",
    }
    yield Table(data, {"": "{name}", **columns})


@counts.checks
def _(data: Data) -> Targets:
    on_mixes = [row["left_out"] for name, row in data.items() if name.startswith("mix")]
    yield Target("the share left out on the mixes", on_mixes, most=0)
    yield Target("the hottest pages' error", max(row["error"] for row in data.values()), most=0.1)
