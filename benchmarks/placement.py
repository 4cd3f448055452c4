"""Measures the placement policies in C for docs/policies.md. The exit status is 1 on a miss."""

import argparse
import sys
from pathlib import Path
from statistics import fmean, geometric_mean

from runs import Run, measure, speedup, table
from targets import CYCLES, MIXES, Target, conclude, mixes_in

from tandem.config import devices
from tandem.lib.errors import TandemError
from tandem.results import Result

HALF = 20_000_000  # of a run under kevlar
HAMMER = ["hammer:window=persistent,size=1MiB"]


def speedups(folder: Path) -> list[Target]:
    """The policies in C beside the RTL's queuing model, on the benchmark."""
    cases = {
        "none": ("none", []),
        "queue": ("queue", []),
        "queue-c": ("queue-c", []),
        "rapp": ("rapp", []),
        "rapp, CPU 8 times as fast": ("rapp", ["firmware.speed=8"]),
    }
    flat = measure(
        Run(traces, CYCLES, changes, policy=policy)
        for policy, changes in cases.values()
        for traces in mixes_in(folder).values()
    )
    by_case = {name: flat[n * len(MIXES) : (n + 1) * len(MIXES)] for n, name in enumerate(cases)}
    rows, means = [], {}
    for name, results in by_case.items():
        each = [speedup(*pair) for pair in zip(results, by_case["none"], strict=True)]
        means[name] = geometric_mean(each)
        row = [name, *(f"{value:.3f}" for value in (*each, means[name]))]
        row.append(f"{fmean(result['swaps'] for result in results):,.0f}")
        if results[0]["firmware"]:
            row.append(f"{fmean(r['firmware']['placement']['cpu_share'] for r in results):.0%}")
            row.append(f"{fmean(r['firmware']['events_lost'] for r in results):,.0f}")
        rows.append(row)
    table(["policy", *MIXES, "geomean", "mean swaps", "of the CPU", "events lost"], rows)
    return [Target("queue-c against queue", abs(means["queue-c"] / means["queue"] - 1), most=0.05)]


def write_rate(result: Result) -> float:
    """Media lines a second, for any cause."""
    return float(result["nvm_writes"] / result["cycles"] * devices.CONTROLLER_MHZ * 1e6)


def kevlar(folder: Path) -> list[Target]:
    """Figures are of the second half of 40 million cycles, but for the steady and the unleveled."""
    loads = {"A": mixes_in(folder)["A"], "B": mixes_in(folder)["B"], "hammer": HAMMER}
    firsts = measure(
        [Run(loads[name], HALF, warmup=HALF) for name in "AB"]
        + [Run(HAMMER, CYCLES // 8)]
        + [Run(loads[name], CYCLES, ["wear.leveling=off"]) for name in "AB"]
    )
    leveled = dict(zip(loads, firsts, strict=False))
    unleveled = dict(zip("AB", firsts[len(loads) :], strict=True))
    budgets = {(name, part): write_rate(leveled[name]) / part for part in (2, 4) for name in loads}
    managed = measure(
        Run(loads[name], HALF, [f"policy.writes_per_s={budget}"], policy="kevlar", warmup=HALF)
        for (name, _), budget in budgets.items()
    )

    targets, rows = [], []
    for ((name, part), budget), result in zip(budgets.items(), managed, strict=True):
        label, used = f"{name} at 1/{part}", write_rate(result) / budget
        speed, years = speedup(result, leveled[name]), result["wear"]["lifetime_years"]
        gain = years / leveled[name]["wear"]["lifetime_years"]
        caps = [cap for at, cap in result["firmware"]["series"]["policy.cap_per_s"] if at > HALF]
        row = [label, f"{budget:,.0f}", f"{used:.1%}", f"{result['swaps']:,}"]
        row += [f"{fmean(cap > 0 for cap in caps):.0%}", f"{speed:.3f}", f"{gain:.2f}"]
        targets.append(Target(f"kevlar, {label}: writes / budget", used, most=1))
        if name in unleveled:
            over_nothing = years / unleveled[name]["wear"]["lifetime_years"]
            row.append(f"{over_nothing:,.0f}")
        if name in unleveled and part == 2:
            targets += [
                Target(f"kevlar, {label}: speedup", speed, least=1),
                Target(f"kevlar, {label}: lifetime / Start-Gap's", gain, least=2),
                Target(f"kevlar, {label}: lifetime / unleveled", over_nothing, least=18.4),
            ]
        rows.append(row)
        if result["wear"]["warning"]:
            print(f"{label}: {result['wear']['warning']}")
    headings = ["load", "budget/s", "used", "swaps", "throttling", "speedup", "life / Start-Gap's"]
    table([*headings, "life / unleveled"], rows)
    return targets


def main() -> None:
    """Print the tables, then every target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path, help="the folder of public traces")
    folder = parser.parse_args().traces
    try:
        targets = speedups(folder) + kevlar(folder)
    except TandemError as error:
        sys.exit(f"placement: {error}")
    conclude(targets)


if __name__ == "__main__":
    main()
