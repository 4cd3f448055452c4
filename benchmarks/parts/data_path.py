"""Latency and throughput, from synthetic streams."""

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.runs import streamed
from benchmarks.text import Table
from tandem.run import streams
from tandem.run.streams import Stream

IDLE = Stream(requests=5000, outstanding=1, spacing=101)
LATENCIES = {  # the fastest reads did the same work in DRAM; the means also differ by refreshes
    "idle read, row open": "least_latency",
    "idle read, mean": "latency",
}
LOADS = {
    "sequential reads": Stream(sequential=True),
    "random reads": Stream(),
    "random with 30% writes": Stream(write_percent=30),
}
LINES = 512 * 64  # leaves the cache room for the swaps' entries
READS = {
    "one in 100 cycles": Stream(requests=1500, lines=LINES, spacing=100),
    "one in 10 cycles": Stream(requests=15_000, lines=LINES, spacing=10),
    "32 outstanding": Stream(requests=30_000, lines=LINES),
}
DEVICES = ["pcm", "stt-mram"]  # a faster NVM makes for more swaps


@Part
def bare_port(lab: Lab) -> Data:
    """One port of Tandem against one bare native port and one of `dram-only`."""

    def both(stream: Stream, key: str) -> Data:
        return {
            "bare": streamed(lab, streams.on_litedram, stream)[key],
            "adapter": streamed(lab, streams.around_tandem, stream)[key],
            "tandem": streamed(lab, streams.on_tandem, stream)[key],
        }

    rates = {name: both(stream, "throughput") for name, stream in LOADS.items()}
    return {
        "cycles": {name: both(IDLE, key) for name, key in LATENCIES.items()},
        "lines": {
            name: row | {"ratio": row["tandem"] / row["bare"]} for name, row in rates.items()
        },
    }


@bare_port.shows
def _(data: Data) -> Text:
    yield Table(
        data["cycles"], {"cycles": "{name}", "bare port": "{bare:.3g}", "Tandem": "{tandem:.3g}"}
    )
    columns = {"lines a cycle": "{name}", "bare port": "{bare:.3f}", "`dram-only`": "{adapter:.3f}"}
    yield Table(data["lines"], columns | {"Tandem": "{tandem:.3f}", "/ bare port": "{ratio:.3g}"})


@bare_port.checks
def _(data: Data) -> Targets:
    fastest = data["cycles"]["idle read, row open"]
    yield Target("what Tandem adds to an idle read", fastest["tandem"] - fastest["bare"], most=6)
    streaming = data["lines"]["sequential reads"]
    yield Target(
        "sequential reads / `dram-only`'s", streaming["tandem"] / streaming["adapter"], 0.95
    )
    yield Target("random reads / the bare port's", data["lines"]["random reads"]["ratio"], least=4)


@Part
def beside_swaps(lab: Lab) -> Data:
    """The p99 of random reads of DRAM, without and with swaps."""

    def tails(stream: Stream, device: str) -> Data:
        quiet, busy = (
            streamed(lab, streams.beside_swaps, stream, device, on, device=device)["p99_latency"]
            for on in (False, True)
        )
        return {"quiet": quiet, "busy": busy, "ratio": busy / quiet}

    return lab.each(lambda stream: {device: tails(stream, device) for device in DEVICES}, READS)


@beside_swaps.shows
def _(data: Data) -> Text:
    columns = {
        f"`{d}`": f"{{{d}[quiet]:.0f}} → {{{d}[busy]:.0f}}, {{{d}[ratio]:.2f}}×" for d in DEVICES
    }
    yield Table(data, {"reads": "{name}", **columns})


@beside_swaps.checks
def _(data: Data) -> Targets:
    worst = max(tails["ratio"] for row in data.values() for tails in row.values())
    yield Target("the worst ratio of p99s", worst, most=1.5)
