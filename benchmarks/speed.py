"""The benchmark's part on the simulator's own speed and memory."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from runs import Run, replayed, table
from targets import CYCLES, Target, mixes_in

from tandem.lib import paths
from tandem.lib.progress import Progress
from tandem.run.streams import Stream, on_litedram


def simulator_speed(folder: Path) -> list[Target]:
    """`adaptive` on each mix and LiteDRAM by itself, in turns, so that both see the machine in the
    same state. Each runs on every core at once, as a comparison of policies does."""
    copies = range(min(paths.cpu_count(), 8))
    loaded = Stream(requests=400_000, write_percent=30)
    rows, ratios, peak_kib = [], [], 0
    with ThreadPoolExecutor(len(copies)) as pool:
        for name, traces in mixes_in(folder).items():
            runs = pool.map(replayed, [Run(traces, CYCLES, policy="adaptive") for _ in copies])
            outcomes = [outcome for run in runs for outcome in run.outcomes.values()]
            figures = [outcome.last("run") for outcome in outcomes]
            whole = fmean(run["simulated_cycles"] / run["microseconds"] for run in figures)
            peak_kib = max(peak_kib, *(outcome.last("end")["peak_kib"] for outcome in outcomes))
            bare = pool.map(lambda _: on_litedram(loaded, Progress().say, all_ports=True), copies)
            alone = fmean(run.mcycles_per_s for run in bare)
            ratios.append(whole / alone)
            rows.append([name, f"{whole:.3f}", f"{alone:.3f}", f"{ratios[-1]:.2f}"])
    table(["Mcycles/s", "simulator", "LiteDRAM alone", "ratio"], rows)
    return [
        Target("simulator's speed / LiteDRAM's", fmean(ratios), least=0.5),
        Target("simulator's peak memory, MiB", peak_kib / 1024, most=1024),
    ]
