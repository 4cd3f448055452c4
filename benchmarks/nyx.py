"""Measures the sharing policies for docs/policies.md, on `optane` with every page in NVM.

The exit status is 1 if a target is missed.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace

from runs import Run, measure, table
from targets import Target, conclude

from tandem.lib.errors import TandemError
from tandem.results import Result

CYCLES = 1_500_000
BURST_AT = 300_000


def load(writes: float, access: int = 64, gap: int = 0) -> str:
    """Random accesses. Without a gap, as many at once as the port takes."""
    return f"uniform:size=1MiB,gap={gap},writes={writes},access={access},requests=60000"


def run(traces: Sequence[str], sharing: str | None, *changes: str, alone: bool = False) -> Run:
    """With every page in NVM."""
    return Run(traces, CYCLES, changes, "optane", dram_share=0, alone=alone, sharing=sharing)


def column(result: Result, key: str) -> list[float]:
    """One figure of every tenant."""
    return [tenant[key] for tenant in result["tenants"]]


def limit() -> list[Target]:
    """The firmware's own calibration against the testbench's, and the caps that rest on it."""
    loads = [load(0), load(0, 256), load(1), load(1, 256)]
    (result,) = measure([run(loads, "limit", "sharing.shares=0.1,0.2,0.15,0.3")])
    caps, shares = (0.1, 0.2, 0.15, 0.3), column(result, "nvm_share")
    table(["cap", "share"], [[f"{c:.0%}", f"{s:.1%}"] for c, s in zip(caps, shares, strict=True)])
    miss = max(abs(share - cap) for cap, share in zip(caps, shares, strict=True))
    return [Target("limit: worst miss of a cap", miss, most=0.02)]


def fair() -> list[Target]:
    """The larger slowdown over the smaller, over whole runs, with and without the policy."""
    firsts = {"reads": load(0), "light reads": load(0, gap=100), "25% writes": load(0.25, 256)}
    seconds = {
        "256 B reads": load(0, 256),
        "50% writes": load(0.5),
        "256 B, 75% writes": load(0.75, 256),
        "writes": load(1),
    }
    targets, rows = [], []
    for first, one in firsts.items():
        pairs = [[one, other] for other in seconds.values()]
        managed = measure(run(pair, "fair", alone=True) for pair in pairs)
        free = measure(replace(run(pair, None, alone=True), cycles=300_000) for pair in pairs)
        for second, *results in zip(seconds, free, managed, strict=True):
            before, after = (column(result, "slowdown") for result in results)
            unfairness = [max(each) / min(each) for each in (before, after)]
            shown = ", ".join(f"{slowdown:.2f}" for slowdown in after)
            rows.append([f"{first} | {second}", *(f"{each:.3f}" for each in unfairness), shown])
            targets.append(Target(f"fair: {first} | {second}", unfairness[1], most=1.05))
    table(["pair", "unfairness, free", "under fair", "slowdowns"], rows)
    return targets


def qos() -> list[Target]:
    """A light reader with a target, a reader with more bytes, and a writer that starts later.

    Only the burst is measured, from its first cycle. The target is 1.5 times the p99 before it.
    """
    traces = [load(0, gap=100), load(0, 256, gap=100), load(1)]

    def burst(sharing: str | None, at: int, *changes: str) -> Run:
        paused = f"tenant.2.pause_cycles={at}"
        return replace(run(traces, sharing, paused, *changes), warmup=BURST_AT)

    quiet, free = measure([burst(None, BURST_AT + CYCLES + 1000), burst(None, BURST_AT)])
    target = round(1.5 * quiet["tenants"][0]["read_latency_cycles"]["p99"])
    (managed,) = measure([burst("qos", BURST_AT, f"sharing.targets={target}")])
    (flood,) = measure([replace(run(traces[2:], None), cycles=300_000)])
    cases = {"no writer": quiet, "burst": free, f"burst, qos at {target}": managed}
    p99 = {name: each["tenants"][0]["read_latency_cycles"]["p99"] for name, each in cases.items()}
    rows = [
        [name, f"{p99[name]:,}", *(f"{rate:.3f}" for rate in column(result, "gb_per_s"))]
        for name, result in cases.items()
    ]
    table(["", "p99", "its GB/s", "reader's GB/s", "writer's GB/s"], rows)
    reader, kept = column(quiet, "gb_per_s")[1], column(managed, "gb_per_s")[1]
    return [
        Target("qos: p99 / target", list(p99.values())[-1] / target, most=1),
        Target("qos: the reader keeps", kept / reader, least=0.9),
        Target("qos: its bytes / the writer's alone", reader / column(flood, "gb_per_s")[0], 1),
    ]


def proportional() -> list[Target]:
    """Floods' shares of the device against their shares of the weights."""
    cases = [
        ([load(0), load(1)], (1, 1)),
        ([load(0), load(1)], (3, 1)),
        ([load(0, 256), load(1)], (1, 4)),
        ([load(0), load(1, 256), load(0.5), load(0, 256)], (1, 2, 3, 4)),
    ]
    results = measure(
        run(traces, "proportional", f"sharing.weights={list(weights)}") for traces, weights in cases
    )
    targets, rows = [], []
    for (_, weights), result in zip(cases, results, strict=True):
        shares = column(result, "nvm_share")
        pairs = zip(shares, weights, strict=True)
        miss = max(abs(share / sum(shares) * sum(weights) / weight - 1) for share, weight in pairs)
        name = ":".join(map(str, weights))
        rows.append([name, ", ".join(f"{share:.1%}" for share in shares), f"{miss:.1%}"])
        targets.append(Target(f"proportional at {name}: worst miss", miss, most=0.05))
    table(["weights", "shares of the device", "worst miss"], rows)
    return targets


def loans() -> list[Target]:
    """A reader that leaves most of its half idle, beside a write flood. Its bound is 2."""
    targets, rows = [], []
    for name, gap in (("computes between reads", 5000), ("only waits for reads", 100)):
        pair = [load(0, gap=gap), load(1)]
        results = measure(
            [
                run(pair, "proportional", alone=True),
                run(pair, "proportional", "sharing.step=0", alone=True),
                replace(run(pair, None, alone=True), cycles=300_000),
            ]
        )
        figures = [(column(r, "slowdown")[0], column(r, "nvm_share")[1]) for r in results]
        rows.append([name, *(f"{slowdown:.2f}, {share:.1%}" for slowdown, share in figures)])
        targets.append(Target(f"lender that {name}: slowdown", figures[0][0], most=2))
        if gap > 100:
            gain = figures[0][1] / figures[1][1]
            targets.append(Target("the flood's share, with loans / without", gain, least=1.1))
    table(["lender's slowdown, flood's share", "loans", "no loans", "no policy"], rows)
    return targets


def main() -> None:
    """Print the tables, then every target."""
    try:
        targets = limit() + qos() + proportional() + loans() + fair()
    except TandemError as error:
        sys.exit(f"nyx: {error}")
    conclude(targets)


if __name__ == "__main__":
    main()
