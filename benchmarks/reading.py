"""Measures what it costs to read a trace: its share of a run, and its growth with the length.

Every format gets the same program, the start of the demo trace of `sort`. For the unfiltered
formats, a third of its other instructions are made loads that hit. The exit status is 1 if a target
is missed.
"""

import argparse
import gzip
import lzma
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from runs import table
from targets import CYCLES, MIXES, Target, conclude

from tandem import api
from tandem.lib import paths
from trace_writers import WRITERS, Access

MISSES = 20_000
UNFILTERED = {
    "ramulator-unfiltered",
    "lackey",
    "pin",
    "dynamorio",
    "champsim",
    "champsim-cloudsuite",
}
# Through a small launcher, because a process inherits its parent's peak.
PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work: Callable[[], object]) -> float:
    """The time that it took."""
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def reading(traces: Sequence[Path]) -> float:
    """The seconds that it takes to read these."""
    return seconds(lambda: [api.trace_info(each) for each in traces])


def program(unfiltered: bool) -> list[Access]:
    """Its accesses."""
    rng, accesses = random.Random(1), []
    with gzip.open(paths.ROOT / "sim" / "traces" / "sort.trace.gz") as lines:
        for line in islice(lines, MISSES):
            gap, address, *writeback = map(int, line.split())
            hits = gap // 3 if unfiltered else 0
            accesses += [Access(2, 2**46 + 8 * rng.randrange(512), False) for _ in range(hits)]
            accesses.append(Access(gap - 3 * hits, address, False))
            accesses += [Access(0, each, True) for each in writeback]
    return accesses


def share_of_a_run(traces: Sequence[Path], cycles: int | None = None) -> float:
    """Of a run under `none` and `queue`, on as many cores."""
    run = seconds(lambda: api.run(traces, ["queue"], cycles=cycles, quiet=True))
    return reading([*traces] * 3) / 3 / run


def peak_mib(trace: Path) -> float:
    """Of the largest process of a short run, which still reads the whole trace."""
    command = [f"{Path(sys.executable).parent}/tandem", "run", str(trace), "--cycles=1000"]
    return (
        int(subprocess.check_output([sys.executable, "-c", PEAK_OF, *command, "--no-report"]))
        / 1024
    )


def one_format(name: str, folder: Path) -> tuple[list[str], list[Target]]:
    """ChampSim's traces come in xz, and the others are gzipped."""
    data = WRITERS[name](program(name in UNFILTERED))
    packed = lzma.compress(data, preset=1) if "champsim" in name else gzip.compress(data, 6)
    once, tenfold = folder / "once.stl", folder / "tenfold.stl"
    once.write_bytes(packed)
    head = len(WRITERS[name]([])) if name == "gem5" else 0
    tenfold.write_bytes(packed + (gzip.compress(data[head:], 6) if head else packed) * 9)

    # In turns, and in spans of one length, so that the host's moods hit both alike.
    rounds = [(reading([once] * 10) / 10, reading([tenfold])) for _ in range(3)]
    short, long = map(min, zip(*rounds, strict=True))
    memory, share = peak_mib(tenfold) / peak_mib(once), share_of_a_run([once])
    row = [name, f"{10 * len(data) / long / 1e6:,.0f}", f"{share:.1%}"]
    return [*row, f"{long / short:.1f}", f"{memory:.2f}"], [
        Target(f"{name}: share of a run", share, most=0.1),
        Target(f"{name}: time, ten times as long", long / short, most=11),
        Target(f"{name}: memory, ten times as long", memory, most=1.05),
    ]


def main() -> None:
    """Print the table, then every target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="?", type=Path, help="the folder of public traces")
    public = parser.parse_args().traces
    api.run("zipf:requests=1")  # so that no build is timed
    with tempfile.TemporaryDirectory() as folder:
        measured = [one_format(name, Path(folder)) for name in WRITERS]
    headings = ["format", "MB/s,\nunpacked", "share of\na run", "ten times:\ntime", "\nmemory"]
    table(headings, [row for row, _ in measured])
    targets = [target for _, each in measured for target in each]
    for mix, files in MIXES.items() if public else ():
        share = share_of_a_run([public / file for file in files], CYCLES)
        targets.append(Target(f"mix {mix}: share of a run", share, most=0.1))
    conclude(targets)


if __name__ == "__main__":
    main()
