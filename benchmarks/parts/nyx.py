"""The sharing policies in C."""

from dataclasses import replace

from benchmarks.floods import by_weights, check_weights, flood, in_nvm, show_weights
from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.runs import Run, of_tenants, result, results
from benchmarks.text import Table
from tandem.results import Result

CYCLES = 1_500_000
SHORT = 300_000  # without a policy, there is nothing to settle
CAPS = [0.1, 0.2, 0.15, 0.3]
SECONDS = {
    "256 B reads": (0, 256),
    "50% writes": (0.5, 64),
    "256 B, 75% writes": (0.75, 256),
    "writes": (1, 64),
}


@Part
def limit(lab: Lab) -> Data:
    """The firmware's own calibration against the testbench's, and the caps that rest on it."""
    loads = [flood(0), flood(0, 256), flood(1), flood(1, 256)]
    run = in_nvm(loads, CYCLES, f"sharing.shares={CAPS}", sharing="limit")
    return {"shares": of_tenants(result(lab, run), "nvm_share")}


@limit.shows
def _(data: Data) -> Text:
    rows = {f"{cap:.0%}": {"got": got} for cap, got in zip(CAPS, data["shares"], strict=True)}
    yield Table(rows, {"cap": "{name}", "share of the device": "{got:.1%}"})


@limit.checks
def _(data: Data) -> Targets:
    miss = max(abs(share - cap) for share, cap in zip(data["shares"], CAPS, strict=True))
    yield Target("the worst miss of a cap", miss, most=0.02)


@Part
def qos(lab: Lab) -> Data:
    """A light reader with a target, a reader with more bytes, and a writer that starts later."""
    loads = [flood(0, gap=100), flood(0, 256, gap=100), flood(1)]

    def burst(at: int, *changes: str, sharing: str | None = None) -> Run:
        paused = f"tenant.2.pause_cycles={lab.scaled(at)}"
        return replace(in_nvm(loads, CYCLES, paused, *changes, sharing=sharing), warmup=SHORT)

    def row(run: Result) -> Data:
        p99 = of_tenants(run, "read_latency_cycles")[0]["p99"]
        _, second, writer = of_tenants(run, "gb_per_s")
        return {"p99": p99, "second": second, "writer": writer}

    found = results(lab, {"no writer": burst(2 * (SHORT + CYCLES)), "burst": burst(SHORT)})
    rows = {name: row(run) for name, run in found.items()}
    target = round(1.5 * rows["no writer"]["p99"])
    managed = row(result(lab, burst(SHORT, f"sharing.targets={target}", sharing="qos")))
    (most,) = of_tenants(result(lab, in_nvm(loads[2:], SHORT)), "gb_per_s")
    return {
        "rows": rows | {"burst, under `qos`": managed},
        "target": target,
        "kept": managed["second"] / rows["no writer"]["second"],
        "bytes": rows["no writer"]["second"] / most,
    }


@qos.shows
def _(data: Data) -> Text:
    columns = {"": "{name}", "the first's p99": "{p99:,}", "the second's GB/s": "{second:.2f}"}
    yield Table(data["rows"], columns | {"the writer's GB/s": "{writer:.2f}"})
    yield (
        "The target is {target} cycles. The second reader moves {bytes:.1f} times the bytes that "
        "the write flood can reach, and keeps {kept:.0%} of them."
    ).format_map(data)


@qos.checks
def _(data: Data) -> Targets:
    yield Target("the p99", data["rows"]["burst, under `qos`"]["p99"], most=data["target"])
    yield Target("what the second reader keeps", data["kept"], least=0.9)
    yield Target("its bytes / the writer's alone", data["bytes"], least=1)


@Part
def fair(lab: Lab) -> Data:
    """The larger slowdown over the smaller, over whole runs, without and with the policy."""
    firsts = {"reads": flood(0), "light reads": flood(0, gap=100)}
    firsts["256 B, 25% writes"] = flood(0.25, 256)
    runs = {
        (first, second, sharing): in_nvm([one, flood(*other)], cycles, sharing=sharing, alone=True)
        for first, one in firsts.items()
        for second, other in SECONDS.items()
        for sharing, cycles in ((None, SHORT), ("fair", CYCLES))
    }
    slowdowns = {case: of_tenants(run, "slowdown") for case, run in results(lab, runs).items()}
    ratio = {case: max(each) / min(each) for case, each in slowdowns.items()}
    return {f: {s: [ratio[f, s, None], ratio[f, s, "fair"]] for s in SECONDS} for f in firsts}


@fair.shows
def _(data: Data) -> Text:
    columns = {second: f"{{{second}[0]:.2f}} → {{{second}[1]:.3f}}" for second in SECONDS}
    yield Table(data, {"free → under `fair`": "{name}", **columns})


@fair.checks
def _(data: Data) -> Targets:
    for first, row in data.items():
        for second, (_, managed) in row.items():
            yield Target(f"the unfairness of {first} beside {second}", managed, most=1.05)


@Part
def proportional(lab: Lab) -> Data:
    """Floods' shares of the device against their shares of the weights."""
    cases = {
        (1, 1): [flood(0), flood(1)],
        (3, 1): [flood(0), flood(1)],
        (1, 4): [flood(0, 256), flood(1)],
        (1, 2, 3, 4): [flood(0), flood(1, 256), flood(0.5), flood(0, 256)],
    }
    runs = {
        each: in_nvm(loads, CYCLES, f"sharing.weights={list(each)}", sharing="proportional")
        for each, loads in cases.items()
    }
    return by_weights(lab, runs)


proportional.shows(show_weights)
proportional.checks(check_weights)


@Part
def loans(lab: Lab) -> Data:
    """The slowdown of a reader that leaves most of its half idle, and a write flood's share."""
    rows = {}
    for name, gap in (("5,000 instructions between reads", 5000), ("100 instructions", 100)):
        lent = in_nvm([flood(0, gap=gap), flood(1)], CYCLES, sharing="proportional", alone=True)
        runs = {"lent": lent, "kept": replace(lent, changes=["sharing.step=0"])}
        runs["free"] = replace(lent, sharing=None, cycles=SHORT)
        rows[name] = {
            case: [of_tenants(run, "slowdown")[0], of_tenants(run, "nvm_share")[1]]
            for case, run in results(lab, runs).items()
        }
    return rows


@loans.shows
def _(data: Data) -> Text:
    cases = {"`proportional`": "lent", "with `sharing.step=0`": "kept", "no policy": "free"}
    columns = {words: f"{{{key}[0]:.3g}}; {{{key}[1]:.0%}}" for words, key in cases.items()}
    yield Table(data, {"the reader's slowdown; the flood's share": "{name}", **columns})


@loans.checks
def _(data: Data) -> Targets:
    yield Target("the lender's slowdown", [row["lent"][0] for row in data.values()], most=2)
    idle = data["5,000 instructions between reads"]
    yield Target("the flood's share, with loans / without", idle["lent"][1] / idle["kept"][1], 1.1)
