"""The benchmark's parts on loads where promoting pages gains nothing, or soon stops gaining."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from runs import Run, measure, speedup, table
from targets import CYCLES, Target, mixes_in

SHORT = CYCLES // 2
NO_GAIN = 1.02  # a speedup up to this is none
WORKLOADS = {
    "uniform": 4,
    "uniform:size=2MiB": 4,
    "stream": 1,
    "stream:writes=0": 4,
    "stream:size=1280KiB,requests=204800": 4,  # comes round in one or two epochs
    "shift:period=2000": 4,
    "shift:period=10000": 1,
    "shift:period=20000": 4,
    "zipf": 4,  # it is skewed, but waits for the page table in DRAM
}


def updating_stream(folder: Path) -> str:
    """A trace that reads 16 MiB in order, and writes each line back as a cache of 512 KiB would."""
    size, path = 16 << 20, folder / "update.trace"
    path.write_text("".join(f"20 {a} {(a - (512 << 10)) % size}\n" for a in range(0, size, 64)))
    return str(path)


def harm(folder: Path) -> list[Target]:
    """`adaptive` against `none`."""
    cases = {f"{cores} x {name}": Run([name] * cores, SHORT) for name, cores in WORKLOADS.items()}
    for name, traces in mixes_in(folder).items():
        cases[f"mix {name} on stt-mram"] = Run(traces, CYCLES, device="stt-mram")
    with TemporaryDirectory() as scratch:
        cases["1 x a stream that writes back"] = Run([updating_stream(Path(scratch))], SHORT)
        flat = measure(replace(r, policy=p) for r in cases.values() for p in ("none", "adaptive"))
    rows, speeds, added = [], [], [0.0]
    for name, none, adaptive in zip(cases, flat[::2], flat[1::2], strict=True):
        speeds.append(speedup(adaptive, none))
        writes = [run["nvm_writes"] for run in (none, adaptive)]
        if speeds[-1] <= NO_GAIN:
            added.append((writes[1] - writes[0]) / max(writes[0], 1))
        rows.append([name, f"{speeds[-1]:.3f}", *(f"{n:,}" for n in (adaptive["swaps"], *writes))])
    table(["load", "speedup", "swaps", "NVM writes: none", "adaptive"], rows)
    return [
        Target("adaptive's least speedup", min(speeds), least=0.98),
        Target("the most that it adds to NVM writes for no gain", max(added), most=0.05),
    ]


def saturation() -> list[Target]:
    """Zipfian reads, back to back, from four cores on as many pages as the table's cache holds."""
    load = Run(["zipf:size=2MiB,writes=0,gap=0"] * 4, CYCLES // 4)
    policies = ["all-dram", "none", "queue", "adaptive"]
    runs = dict(zip(policies, measure(replace(load, policy=p) for p in policies), strict=True))
    rate = {name: run["reads"] / run["cycles"] for name, run in runs.items()}
    rows = [
        [name, f"{rate[name]:.3f}", f"{run['dram_hit_rate']:.0%}", f"{run['swaps']:,}"]
        for name, run in runs.items()
    ]
    table(["DRAM saturated", "lines a cycle", "from DRAM", "swaps"], rows)
    return [
        Target("saturated: adaptive / all-dram", rate["adaptive"] / rate["all-dram"], least=1.2),
        Target("saturated: adaptive / none", rate["adaptive"] / rate["none"], least=1.1),
    ]
