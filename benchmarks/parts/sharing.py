"""The tenants' limits and the scheduler."""

from benchmarks.floods import by_weights, check_weights, flood, in_nvm, show_weights
from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.runs import of_tenants, results
from benchmarks.text import Table
from tandem.config import devices

CYCLES = 400_000
MIB = 4  # of each flood
CAPS = (0.10, 0.42, 0.75)
COSTS = {"cost": [], "bytes": ["nvm.costs=bytes"]}
AHEAD = 2 * 4 * 32 + 64 + 2  # of an overdue write: the ports' requests, the window, a bank's depth


@Part
def caps(lab: Lab) -> Data:
    """A capped tenant's throughput as a share of its own uncapped, by cost and by bytes."""
    loads = {
        f"{access} B {kind}": in_nvm([flood(writes, access, mib=MIB)], CYCLES)
        for kind, writes in (("reads", 0), ("writes", 1))
        for access in (64, 256)
    }
    runs = {
        (name, by, cap): run.but(changes=[f"tenant.0.limit={cap}", *more], cycles=int(CYCLES / cap))
        for name, run in loads.items()
        for by, more in COSTS.items()
        for cap in CAPS
    }
    capped = results(lab, runs)
    return {
        name: {
            "gb_per_s": of_tenants(free, "gb_per_s")[0],
            **{by: [capped[name, by, cap]["speedup"] for cap in CAPS] for by in COSTS},
        }
        for name, free in results(lab, loads).items()
    }


@caps.shows
def _(data: Data) -> Text:
    shares = ", ".join(f"{cap:.0%}" for cap in CAPS)
    columns = {f"caps of {shares} on {by}": f"{{{by}:each .1%}}" for by in COSTS}
    yield Table(data, {"": "{name}", "uncapped, GB/s": "{gb_per_s:.2f}", **columns})


@caps.checks
def _(data: Data) -> Targets:
    for name, row in data.items():
        miss = max(abs(share - cap) for share, cap in zip(row["cost"], CAPS, strict=True))
        yield Target(f"the worst miss of a cap on {name}", miss, most=0.02)


@Part
def isolation(lab: Lab) -> Data:
    """What a reader keeps of its throughput alone, beside a free, capped or paused writer."""
    writer = {
        "free": [],
        "capped": ["tenant.1.limit=0.2"],
        "paused": [f"tenant.1.pause_cycles={2 * lab.scaled(CYCLES)}"],
    }
    pairs = {f"{n} B": [flood(0, n, mib=MIB), flood(1, n, mib=MIB)] for n in (64, 256)}
    runs = {(n, w): in_nvm(pairs[n], CYCLES, *writer[w], alone=True) for n in pairs for w in writer}
    found = results(lab, runs)
    return {n: {w: 1 / of_tenants(found[n, w], "slowdown")[0] for w in writer} for n in pairs}


@isolation.shows
def _(data: Data) -> Text:
    columns = {"the writer is": "{name}", "free": "{free:.1%}", "capped at 20%": "{capped:.1%}"}
    yield Table(data, columns | {"paused": "{paused:.1%}"})


@isolation.checks
def _(data: Data) -> Targets:
    for writer, least in (("capped", 0.75), ("paused", 0.99)):
        kept = [row[writer] for row in data.values()]
        yield Target(f"what a reader keeps beside a {writer} flood", kept, least)


@Part
def read_first(lab: Lab) -> Data:
    """A light reader's p99 beside a write flood."""
    pair = [flood(0, gap=100, mib=MIB), flood(1, mib=MIB)]
    runs = {m: in_nvm(pair, CYCLES, f"nvm.scheduler={m}") for m in ("off", "fifo", "read-first")}
    return {
        mode: {
            "p99": of_tenants(run, "read_latency_cycles")[0]["p99"],
            "gb_per_s": of_tenants(run, "gb_per_s"),
        }
        for mode, run in results(lab, runs).items()
    }


@read_first.shows
def _(data: Data) -> Text:
    columns = {"scheduler": "`{name}`", "read p99, cycles": "{p99:,}"}
    columns |= {"reader, GB/s": "{gb_per_s[0]:.2f}", "writer, GB/s": "{gb_per_s[1]:.2f}"}
    yield Table(data, columns)


@read_first.checks
def _(data: Data) -> Targets:
    ratio = data["read-first"]["p99"] / data["fifo"]["p99"]
    yield Target("the p99 of `read-first` / that of `fifo`", ratio, most=0.65)


@Part
def deadline(lab: Lab) -> Data:
    """A write's longest wait on a single bank."""
    reads = [*[flood(0, mib=MIB)] * 3, flood(1, gap=20_000, mib=MIB)]
    writes = ["uniform:size=1MiB,gap=0,writes=1,window=persistent"] * 4
    cases = {f"three read floods, {n:,}": (reads, n) for n in (1000, 4096, 16000)}
    cases["three persistent write floods, 1,000"] = (writes, 1000)
    one_bank = ("nvm.scheduler=read-first", "nvm.banks=1")
    runs = {
        name: in_nvm(loads, CYCLES, *one_bank, f"nvm.write_deadline_cycles={cycles}")
        for name, (loads, cycles) in cases.items()
    }
    rows = {
        name: {
            "deadline": cases[name][1],
            "longest": max(each["max"] or 0 for each in of_tenants(run, "write_latency_cycles")),
        }
        for name, run in results(lab, runs).items()
    }
    device = devices.load("optane")
    access = 1 + device.open_cycles + 2 * device.write_cycles
    return {"rows": rows, "bound": AHEAD * access + device.link_cycles + 20}


@deadline.shows
def _(data: Data) -> Text:
    yield Table(
        data["rows"], {"beside, deadline": "{name}", "longest write, cycles": "{longest:,}"}
    )
    yield f"The stated bound is {data['bound']:,} cycles past the deadline."


@deadline.checks
def _(data: Data) -> Targets:
    late = max(row["longest"] - row["deadline"] for row in data["rows"].values())
    yield Target("the longest wait past a deadline", late, most=data["bound"])


@Part
def weights(lab: Lab) -> Data:
    """The scheduler `fair`. The floods are small, so that they do not wait for the page table."""
    cases = {
        (1, 1): [flood(0), flood(1)],
        (3, 1): [flood(0), flood(1)],
        (1, 10): [flood(0, 256), flood(1)],
        (1, 2, 3, 4): [flood(0), flood(1, 256), flood(0.5), flood(0, 256)],
    }
    runs = {}
    for each, loads in cases.items():
        changes = (f"tenant.{n}.weight={weight}" for n, weight in enumerate(each))
        runs[each] = in_nvm(loads, CYCLES, "nvm.scheduler=fair", *changes)
    return by_weights(lab, runs)


weights.shows(show_weights)
weights.checks(check_weights)
