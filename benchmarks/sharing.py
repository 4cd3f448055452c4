"""Measures the figures in docs/sharing.md, on `optane`. The exit status is 1 if one is missed."""

import sys
from collections.abc import Sequence
from functools import partial

from runs import Run, measure, table
from targets import Target, conclude

from tandem.config import devices
from tandem.lib.errors import TandemError
from tandem.results import Result

CYCLES = 400_000
SHARES = (0.10, 0.42, 0.75)
AHEAD = 2 * 4 * 32 + 64 + 2  # of an overdue write: the ports' requests, the window, a bank's depth


def flood(writes: float, access: int = 64, gap: int = 0, mib: int = 4) -> str:
    """Random accesses, as many at once as the port takes."""
    return f"uniform:size={mib}MiB,gap={gap},writes={writes},access={access},requests=60000"


def run(traces: Sequence[str], *changes: str, alone: bool = False) -> Run:
    """With every page in NVM."""
    return Run(traces, CYCLES, changes, "optane", dram_share=0, alone=alone)


def rate(result: Result, tenant: int = 0) -> float:
    """A tenant's throughput."""
    return float(result["tenants"][tenant]["gb_per_s"])


def caps() -> list[Target]:
    """A capped tenant's throughput as a share of its own uncapped, by cost and by bytes."""
    targets, rows = [], []
    for kind, writes in (("reads", 0), ("writes", 1)):
        for access in (64, 256):
            traces = [flood(writes, access)]
            limits = [[f"tenant.0.limit={share}"] for share in SHARES]
            variants = [[], *limits, *([*limit, "nvm.costs=bytes"] for limit in limits)]
            free, *capped = map(rate, measure(run(traces, *changes) for changes in variants))
            name, shares = f"{access} B {kind}", [each / free for each in capped]
            rows.append([name, f"{free:.2f}", *(f"{share:.1%}" for share in shares)])
            miss = max(abs(got - wanted) for got, wanted in zip(shares, SHARES, strict=False))
            targets.append(Target(f"{name}: worst miss of a cap", miss, most=0.02))
    table(["", "GB/s", *(f"{by} {s:.0%}" for by in ("cost", "bytes") for s in SHARES)], rows)
    return targets


def beside_a_flood() -> list[Target]:
    """What a reader keeps of its throughput alone, beside a free, capped or paused writer."""
    cases = {
        "free": [],
        "capped at 20%": ["tenant.1.limit=0.2"],
        "paused": [f"tenant.1.pause_cycles={2 * CYCLES}"],
    }
    targets, rows = [], []
    for access in (64, 256):
        traces = [flood(0, access), flood(1, access)]
        results = measure(run(traces, *changes, alone=True) for changes in cases.values())
        _, capped, paused = kept = [1 / each["tenants"][0]["slowdown"] for each in results]
        rows.append([f"{access} B", *(f"{share:.1%}" for share in kept)])
        targets += [
            Target(f"{access} B reader beside a capped flood", capped, least=0.75),
            Target(f"{access} B reader beside a paused flood", paused, least=0.99),
        ]
    table(["the writer is", *cases], rows)
    return targets


def read_first() -> list[Target]:
    """Reads' p99 beside a write flood, and a write's longest wait beside a read flood."""
    modes = ("off", "fifo", "read-first")
    mixed = measure(run([flood(0, gap=100), flood(1)], f"nvm.scheduler={mode}") for mode in modes)
    p99 = [result["tenants"][0]["read_latency_cycles"]["p99"] for result in mixed]
    rows = [
        [mode, f"{tail:,}", f"{rate(result, 0):.2f}", f"{rate(result, 1):.2f}"]
        for mode, tail, result in zip(modes, p99, mixed, strict=True)
    ]
    table(["scheduler", "read p99", "reader, GB/s", "writer, GB/s"], rows)
    targets = [Target("read p99, read-first / fifo", p99[2] / p99[1], most=0.65)]

    device, deadlines = devices.load("optane"), (1000, 4096, 16000)
    access = 1 + device.open_cycles + 2 * device.write_cycles
    bound = AHEAD * access + device.link_cycles + 20
    traces = [flood(0), flood(0), flood(0), flood(1, gap=20_000)]
    waits = measure(
        run(
            traces, "nvm.scheduler=read-first", "nvm.banks=1", f"nvm.write_deadline_cycles={cycles}"
        )
        for cycles in deadlines
    )
    rows = []
    for deadline, result in zip(deadlines, waits, strict=True):
        longest = result["tenants"][3]["write_latency_cycles"]["max"]
        rows.append([f"{deadline:,}", f"{longest:,}"])
        targets.append(Target(f"write's wait past {deadline}", longest - deadline, most=bound))
    floods = ["uniform:size=1MiB,gap=0,writes=1,window=persistent"] * 4
    changes = ("nvm.scheduler=read-first", "nvm.banks=1", "nvm.write_deadline_cycles=1000")
    (crowded,) = measure([run(floods, *changes)])
    longest = max(tenant["write_latency_cycles"]["max"] for tenant in crowded["tenants"])
    rows.append(["1,000, four persistent floods", f"{longest:,}"])
    targets.append(Target("write's wait past 1000, four floods", longest - 1000, most=bound))
    table(["deadline", "longest write"], rows)
    return targets


def fair() -> list[Target]:
    """Each tenant's share of the device against its share of the weights."""
    # Weights share the NVM among those that wait for it, so here the page table must keep up.
    small = partial(flood, mib=1)
    cases = [
        ([small(0), small(1)], (1, 1)),
        ([small(0), small(1)], (3, 1)),
        ([small(0, 256), small(1)], (1, 10)),
        ([small(0), small(1, 256), small(0.5), small(0, 256)], (1, 2, 3, 4)),
    ]
    results = measure(
        run(
            traces, "nvm.scheduler=fair", *(f"tenant.{n}.weight={w}" for n, w in enumerate(weights))
        )
        for traces, weights in cases
    )
    targets, rows = [], []
    for (_, weights), result in zip(cases, results, strict=True):
        shares = [tenant["nvm_share"] for tenant in result["tenants"]]
        pairs = zip(shares, weights, strict=True)
        miss = max(abs(share / sum(shares) * sum(weights) / weight - 1) for share, weight in pairs)
        name = ":".join(map(str, weights))
        rows.append([name, ", ".join(f"{share:.1%}" for share in shares), f"{miss:.1%}"])
        targets.append(Target(f"fair at {name}: worst miss", miss, most=0.05))
    table(["weights", "shares of the device", "worst miss"], rows)
    return targets


def main() -> None:
    """Print the tables, then every target."""
    try:
        targets = fair() + read_first() + beside_a_flood() + caps()
    except TandemError as error:
        sys.exit(f"sharing: {error}")
    conclude(targets)


if __name__ == "__main__":
    main()
