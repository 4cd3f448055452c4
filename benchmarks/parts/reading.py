"""What it costs to read a trace: its share of a run, and its growth with the length."""

import gzip
import lzma
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from timeit import timeit

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.runs import CYCLES, Run, processor
from benchmarks.text import Table, number
from tandem import api
from trace_writers import WRITERS, Access

MISSES = 20_000
UNFILTERED = [
    "ramulator-unfiltered",
    "lackey",
    "pin",
    "dynamorio",
    "champsim",
    "champsim-cloudsuite",
]
# Through a small launcher, because a process inherits its parent's peak.
PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds_to_read(traces: Sequence[Path]) -> float:
    """All of these, one after the other."""
    return timeit(lambda: [api.trace_info(each) for each in traces], number=1)


def program(demo: Path, misses: int, unfiltered: bool) -> list[Access]:
    """The start of a trace. Unfiltered, a third of its other instructions are loads that hit."""
    rng, accesses = random.Random(1), []
    with gzip.open(demo) as lines:
        for line in islice(lines, misses):
            gap, address, *writeback = map(int, line.split())
            hits = gap // 3 if unfiltered else 0
            accesses += [Access(2, 2**46 + 8 * rng.randrange(512), False) for _ in range(hits)]
            accesses.append(Access(gap - 3 * hits, address, False))
            accesses += [Access(0, each, True) for each in writeback]
    return accesses


def share_of_a_run(traces: Sequence[Path], cycles: int | None = None) -> float:
    """Of a run under `none` and `queue`."""
    api.run("zipf:size=4KiB,requests=1", quiet=True)  # so that no build is timed
    run = timeit(lambda: api.run(traces, ["queue"], cycles=cycles, quiet=True), number=1)
    return seconds_to_read([*traces] * 3) / 3 / run


def peak_memory(trace: Path) -> int:
    """Of the largest process of a short run, which still reads the whole trace."""
    command = [f"{Path(sys.executable).parent}/tandem", "run", str(trace), "--cycles=1000"]
    return int(subprocess.check_output([sys.executable, "-c", PEAK_OF, *command, "--no-report"]))


def one_format(name: str, demo: Path, misses: int) -> Data:
    """ChampSim's traces come in xz, and the others are gzipped."""
    data = WRITERS[name](program(demo, misses, name in UNFILTERED))
    packed = lzma.compress(data, preset=1) if "champsim" in name else gzip.compress(data, 6)
    head = len(WRITERS[name]([])) if name == "gem5" else 0
    with tempfile.TemporaryDirectory() as folder:
        once, tenfold = Path(folder, "once.stl"), Path(folder, "tenfold.stl")
        once.write_bytes(packed)
        tenfold.write_bytes(packed + (gzip.compress(data[head:], 6) if head else packed) * 9)
        share = share_of_a_run([once])
        # In turns, and in spans of one length, so that the host's moods hit both alike.
        rounds = [(seconds_to_read([once] * 10), seconds_to_read([tenfold])) for _ in range(3)]
        short, long = map(min, zip(*rounds, strict=True))
        return {
            "mb_per_s": 10 * len(data) / long / 1e6,
            "share": share,
            "time": 10 * long / short,
            "memory": peak_memory(tenfold) / peak_memory(once),
        }


@Part
def reading_formats(lab: Lab) -> Data:
    """The same program in each format, one at a time, as they are timed."""
    sources = [*Run((), 0).sources(), "tests/traces/trace_writers.py"]
    (demo,), misses = lab.files("sim/traces/sort.trace.gz"), lab.scaled(MISSES)
    rows = {f"`{name}`": lab.step(sources, one_format, name, demo, misses) for name in WRITERS}
    return {"rows": rows, "processor": processor()}


@reading_formats.shows
def _(data: Data) -> Text:
    columns = {"format": "{name}", "MB/s, unpacked": "{mb_per_s:.0f}"}
    columns |= {"share of a run": "{share:.1%}", "ten times as long: time": "{time:.1f}×"}
    yield Table(data["rows"], columns | {"memory": "{memory:.2f}×"})
    yield f"The processor: {data['processor']}."


@reading_formats.checks
def _(data: Data) -> Targets:
    for name, row in data["rows"].items():
        yield Target(f"the share of a run for {name}", row["share"], under=0.1)
        yield Target(f"the growth in time for {name}", row["time"], most=11)
        yield Target(f"the growth in memory for {name}", row["memory"], most=1.05)


@Part
def reading_mixes(lab: Lab) -> Data:
    """The public traces."""
    sources, cycles = Run((), 0).sources(), lab.scaled(CYCLES)
    return {"shares": [lab.step(sources, share_of_a_run, m, cycles) for m in lab.mixes().values()]}


@reading_mixes.shows
def _(data: Data) -> Text:
    yield f"Reading takes {number(data['shares'], '.1%')} of a run of one of the benchmark's mixes."


@reading_mixes.checks
def _(data: Data) -> Targets:
    yield Target("the share of a mix's run", data["shares"], under=0.1)
