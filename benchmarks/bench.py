"""Measures the figures in docs/performance.md, each beside its baseline from the same run.

The data path needs no input. The policies and the simulator's speed need the folder of public
traces that the docs list. The exit status is 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import fmean, geometric_mean

from targets import CYCLES, MIXES, Target, conclude

from tandem import devices, paths, policies, results, settings, tables
from tandem.errors import DesignError, TandemError
from tandem.experiment import Experiment
from tandem.progress import Progress
from tandem.replay import Replayed, replay
from tandem.streams import Measured, Stream, on_litedram, on_tandem

POLICIES = ["none", "top:10", "top:100", "top:300", "top:500", "queue", "all-dram"]


def data_path(progress: Progress) -> list[Target]:
    """One port of Tandem against one bare native port, on the same streams."""

    def both(stream: Stream) -> list[Measured]:
        return [run(stream, progress.say) for run in (on_litedram, on_tandem)]

    idle = both(Stream(requests=5000, outstanding=1, spacing=101))
    # The fastest reads did the same work in DRAM; the means also differ in when refreshes fell.
    fastest = [each.least_latency for each in idle]
    sequential, random, mixed = (
        [each.throughput for each in both(stream)]
        for stream in (Stream(sequential=True), Stream(), Stream(write_percent=30))
    )
    figures: dict[str, Sequence[float]] = {
        "idle read, row open, cycles": fastest,
        "idle read, mean, cycles": [each.latency for each in idle],
        "sequential reads, lines a cycle": sequential,
        "random reads, lines a cycle": random,
        "random, 30% writes, lines a cycle": mixed,
    }
    rows = [[name, *(f"{value:.3g}" for value in pair)] for name, pair in figures.items()]
    tables.show(["data path", "bare port", "Tandem"], rows, numeric=True)
    print()
    return [
        Target("cycles added to an idle read", fastest[1] - fastest[0], most=6),
        Target("sequential throughput / bare", sequential[1] / sequential[0], least=0.95),
        Target("random-read throughput / bare", random[1] / random[0], least=3),
    ]


def policy_table(mixes: dict[str, Replayed], unleveled: Iterable[Replayed]) -> list[Target]:
    """Each policy's speedups and swaps, and `queue`'s with leveling off in both runs."""
    by_policy = zip(*(results.assemble(mix)["runs"] for mix in mixes.values()), strict=True)
    rows, speedups, swaps, errors = [], {}, {}, 0
    for runs in by_policy:
        name = runs[0]["policy"]
        speedups[name] = geometric_mean(run["speedup"] for run in runs)
        swaps[name] = sum(run["swaps"] for run in runs) / len(runs)
        errors += sum(run["data_errors"] for run in runs)
        each = (f"{run['speedup']:.3f}" for run in runs)
        rows.append([name, *each, f"{speedups[name]:.3f}", f"{swaps[name]:,.0f}"])
    off = [results.assemble(mix)["runs"][-1] for mix in unleveled]
    without = geometric_mean(run["speedup"] for run in off)
    figures = [f"{speedup:.3f}" for speedup in (*(run["speedup"] for run in off), without)]
    rows.append(["queue, leveling off", *figures, f"{fmean(run['swaps'] for run in off):,.0f}"])
    tables.show(["policy", *mixes, "geomean", "mean swaps"], rows, numeric=True)
    print()
    return [
        Target("queue's speedup", speedups["queue"], least=1.289),
        Target("queue's speedup, leveling off", without, least=1.289),
        Target("queue's swaps / top:500's", swaps["queue"] / swaps["top:500"], most=0.25),
        Target("data errors", errors, most=0),
    ]


def litedram_speed(copies: int, progress: Progress) -> float:
    """Mcycles a second of LiteDRAM by itself, while this many copies of it run at once."""
    loaded = Stream(requests=400_000, write_percent=30)
    with ThreadPoolExecutor(copies) as pool:
        runs = pool.map(lambda _: on_litedram(loaded, progress.say, all_ports=True), range(copies))
        return fmean(run.mcycles_per_s for run in runs)


def simulator_speed(mixes: Iterable[Replayed], baseline: float, lone: float) -> list[Target]:
    """The simulator's rate and memory over all of the benchmark's runs.

    Those keep every core busy, which slows each of them, so the baseline is taken under the same
    load. Its rate on an otherwise idle machine is shown too.
    """
    outcomes = [outcome for mix in mixes for outcome in mix.outcomes.values()]
    cycles = sum(outcome.last("run")["simulated_cycles"] for outcome in outcomes)
    rate = cycles / sum(outcome.last("run")["microseconds"] for outcome in outcomes)
    print(f"Mcycles/s: simulator {rate:.3f}, LiteDRAM {baseline:.3f} (machine idle: {lone:.3f})\n")
    peak_mib = max(outcome.last("end")["peak_kib"] for outcome in outcomes) / 1024
    return [
        Target("simulator's speed / LiteDRAM's", rate / baseline, least=0.4),
        Target("simulator's peak memory, MiB", peak_mib, most=1024),
    ]


def benchmark(folder: Path, progress: Progress) -> list[Target]:
    """Replay the three mixes under every policy."""
    mixes, unleveled, baselines, lone_baselines = {}, [], [], []
    for name, files in MIXES.items():
        experiment = Experiment(
            traces=tuple(folder / file for file in files),
            policies=tuple(map(policies.parse, POLICIES)),
            device="pcm",
            settings=settings.resolve(devices.load("pcm"), []),
            cycles=CYCLES,
        )
        mixes[name] = replay(experiment, progress)
        if failures := [o.failure for o in mixes[name].outcomes.values() if o.failure]:
            raise DesignError(f"mix {name}: {failures[0]}")
        off = settings.resolve(devices.load("pcm"), ["wear.leveling=off"])
        unleveled.append(
            replay(replace(experiment, policies=(policies.QUEUE,), settings=off), progress)
        )
        # After each mix, so that both see the machine in the same state.
        baselines.append(litedram_speed(min(paths.cpu_count(), len(POLICIES)), progress))
        lone_baselines.append(litedram_speed(1, progress))
    return policy_table(mixes, unleveled) + simulator_speed(
        mixes.values(), fmean(baselines), fmean(lone_baselines)
    )


def main() -> None:
    """Print the tables, then every target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="?", type=Path, help="the folder of public traces")
    folder = parser.parse_args().traces
    try:
        progress = Progress()
        targets = data_path(progress)
        if folder:
            targets += benchmark(folder, progress)
        else:
            print("No folder of traces (make bench TRACES=DIR): the policies were not measured.\n")
    except TandemError as error:
        sys.exit(f"bench: {error}")
    conclude(targets)


if __name__ == "__main__":
    main()
