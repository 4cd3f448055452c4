"""The benchmark's part on latency and throughput, from synthetic streams."""

from collections.abc import Sequence

from runs import table
from targets import Target

from tandem.lib.progress import Progress
from tandem.run.streams import Measured, Stream, beside_swaps, on_litedram, on_tandem


def against_bare(progress: Progress) -> list[Target]:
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
    table(["data path", "bare port", "Tandem"], rows)
    return [
        Target("cycles added to an idle read", fastest[1] - fastest[0], most=6),
        Target("sequential throughput / bare", sequential[1] / sequential[0], least=0.95),
        Target("random-read throughput / bare", random[1] / random[0], least=4),
    ]


def under_swaps(progress: Progress) -> list[Target]:
    """Random reads of DRAM with and without swaps. A faster NVM makes for more of those."""
    lines = 512 * 64  # leaves the cache room for the swaps' entries
    loads = {
        "a read in 100 cycles": Stream(1500, lines, spacing=100),
        "a read in 10 cycles": Stream(15_000, lines, spacing=10),
        "32 outstanding": Stream(30_000, lines),
    }
    rows, ratios = [], []
    for device in ("pcm", "stt-mram"):
        for name, stream in loads.items():
            quiet, busy = (beside_swaps(stream, progress.say, device, on) for on in (False, True))
            ratios.append(busy.p99_latency / quiet.p99_latency)
            figures = [f"{each.p99_latency:.0f}" for each in (quiet, busy)]
            rows.append([f"{device}, {name}", *figures, f"{ratios[-1]:.2f}", str(busy.swaps)])
    table(["p99 of DRAM reads", "alone", "beside swaps", "ratio", "swaps"], rows)
    return [Target("DRAM read p99 beside swaps / alone", max(ratios), most=1.5)]


def data_path() -> list[Target]:
    """Print the tables."""
    progress = Progress()
    return against_bare(progress) + under_swaps(progress)
