"""The simulator's own speed and memory."""

from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.runs import CYCLES, Run, processor, replayed, silently
from benchmarks.text import Table
from tandem.lib import paths
from tandem.run.streams import Stream, on_litedram


def timed(run: Run, stream: Stream) -> Data:
    """A run and then LiteDRAM by itself, so that both see the machine in the same state. Each runs
    on every core at once, as a comparison of policies does."""
    copies = min(paths.cpu_count(), 8)
    with ThreadPoolExecutor(copies) as pool:
        outcomes = [
            o for done in pool.map(replayed, [run] * copies) for o in done.outcomes.values()
        ]
        bare = pool.map(lambda each: on_litedram(each, silently, all_ports=True), [stream] * copies)
        alone = fmean(each.mcycles_per_s for each in bare)
    reports = [outcome.last("run") for outcome in outcomes]
    whole = fmean(report["simulated_cycles"] / report["microseconds"] for report in reports)
    peak = max(outcome.last("end")["peak_kib"] for outcome in outcomes) / 1024
    return {"whole": whole, "alone": alone, "ratio": whole / alone, "peak_mib": peak}


@Part
def simulator(lab: Lab) -> Data:
    """`adaptive` on each mix."""
    stream = Stream(requests=lab.scaled(400_000), write_percent=30)
    runs = {m: Run(mix, lab.scaled(CYCLES), policy="adaptive") for m, mix in lab.mixes().items()}
    rows = {mix: lab.step(run.sources(), timed, run, stream) for mix, run in runs.items()}
    peak = max(row.pop("peak_mib") for row in rows.values())
    return {"rows": rows, "peak_mib": peak, "processor": processor()}


@simulator.shows
def _(data: Data) -> Text:
    columns = {"Mcycles/s": "mix {name}", "simulator": "{whole:.3f}"}
    yield Table(data["rows"], columns | {"LiteDRAM alone": "{alone:.3f}", "ratio": "{ratio:.2f}"})
    yield "The processor: {processor}. A run's peak memory is {peak_mib:.0f} MiB.".format_map(data)


@simulator.checks
def _(data: Data) -> Targets:
    yield Target("the mean ratio", fmean(row["ratio"] for row in data["rows"].values()), least=0.5)
    yield Target("the peak memory in MiB", data["peak_mib"], most=1024)
