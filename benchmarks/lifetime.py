"""Measures the figures in docs/wear.md. The mixes need the folder of public traces.

The exit status is 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean

from runs import Run, measure, table
from targets import CYCLES, MIXES, Target, conclude

from tandem.config import devices, settings
from tandem.lib.errors import TandemError
from tandem.results import SECONDS_A_YEAR, Result, tables

OFF, PLAIN = "wear.leveling=off", "wear.leveling=plain"
HERTZ = devices.CONTROLLER_MHZ * 1e6
PIPELINE_CYCLES = 4  # the leveler's, which `off` still has


def _time(run: Result, baseline: Result) -> float:
    pairs = zip(baseline["cores"], run["cores"], strict=True)
    return geometric_mean(base["ipc"] / core["ipc"] for base, core in pairs)


def costs(loads: Mapping[str, Sequence[str]], cycles: int) -> list[Target]:
    """Each load's lifetime, and what leveling costs it."""
    without_pipeline = f"nvm.link_cycles={devices.load('pcm').link_cycles - PIPELINE_CYCLES}"
    variants = [[OFF, without_pipeline], [OFF], [PLAIN], []]
    targets, rows = [], []
    for name, names in loads.items():
        bare, *runs = measure(Run(names, cycles, changes) for changes in variants)
        for leveling, run in zip(settings.LEVELINGS, runs, strict=True):
            wear, writes = run["wear"], run["wear"]["media_writes"]
            added = (writes["gap_moves"] + writes["records"]) / writes["host"]
            one_percent = wear["one_percent_failed_years"]
            rows.append(
                [
                    f"{name}, {leveling}",
                    f"{wear['share_of_ideal']:.2%}{'?' if wear['warning'] else ''}",
                    tables.cell(one_percent and one_percent / wear["ideal_years"], ".1%"),
                    f"{added:.2%}",
                    f"{run['nvm_writes'] / run['writes']:.3f}",
                    *(f"{_time(run, baseline):.3f}" for baseline in (runs[0], bare)),
                ]
            )
        targets += [
            Target(f"{name}: media writes added", added, most=0.025),
            Target(f"{name}: run time / off's", _time(run, runs[0]), most=1.02),
            Target(f"{name}: run time / without a leveler", _time(run, bare), most=1.02),
        ]
        if name == "A":
            targets.append(Target("A: first failure / ideal", wear["share_of_ideal"], least=0.9))
    headings = ["load", "first failure", "1% failed", "writes added", "per host write"]
    table([*headings, "time / off", "time / no leveler"], rows)
    return targets


def hammers() -> list[Target]:
    """A hammered persistent line, on each profile that wears."""
    targets, rows = [], []
    for device in (name for name in devices.names() if devices.load(name).endurance):
        hammer = ["hammer:window=persistent"]
        off, on = (
            run["wear"] for run in measure(Run(hammer, 1_000_000, c, device) for c in ([OFF], []))
        )
        gain = on["lifetime_years"] / off["lifetime_years"]
        records = on["first_record_failed_years"] / on["lifetime_years"]
        lifetimes = [tables.duration(wear["lifetime_years"]) for wear in (off, on)]
        rows.append([device, str(on["regions"]), *lifetimes, f"{gain:,.0f}", f"{records:.3f}"])
        targets += [
            Target(f"{device}: hammer's lifetime / unleveled", gain, least=1000),
            Target(f"{device}: records' lifetime / first failure", records, least=1.001),
        ]
    table(["device", "regions", "off", "randomized", "gain", "records / data"], rows)
    return targets


def capacity() -> list[Target]:
    """The usable share of some devices. A test goes through all sizes by the documented rule."""
    runs = [
        Run(["uniform:size=4KiB,requests=1"], 1, [f"size.nvm={size}"], device)
        for device in ("pcm", "optane")
        for size in ("64MiB", "65MiB", "1GiB")
    ]
    shares = [run["wear"]["usable_bytes"] / run["wear"]["capacity_bytes"] for run in measure(runs)]
    rows = [[f"{r.device}, {r.changes[0]}", f"{s:.2%}"] for r, s in zip(runs, shares, strict=True)]
    table(["device", "usable"], rows)
    return [Target("least usable share", min(shares), least=0.96)]


def wear_out() -> list[Target]:
    """A short run's projection against a run to the first failure, at a scaled-down endurance."""
    small = ["size.nvm=64KiB", "nvm.endurance=15000"]
    cases = [
        ("hammer:window=persistent", [OFF]),
        ("hammer:window=persistent", []),
        ("hop:window=persistent,period=20", []),
        ("zipf:window=persistent,writes=1,skew=1.5", [PLAIN]),
        ("zipf:window=persistent,writes=1,skew=1.5", []),
        ("uniform:writes=0.7", []),
    ]

    def runs(cycles: int, more: Sequence[str]) -> list[Result]:
        return measure(
            Run([f"{name},size=48KiB"], cycles, [*small, *changes, *more], "reram", dram_share=0)
            for name, changes in cases
        )

    targets, rows = [], []
    shorts, longs = runs(300_000, []), runs(1_200_000, [])
    wholes = runs(10**9, ["wear.until_worn=true"])
    for (name, changes), *samples, whole in zip(cases, shorts, longs, wholes, strict=True):
        label, worn = " ".join([name, *changes]), whole["wear"]
        cycles = [run["wear"]["lifetime_years"] * SECONDS_A_YEAR * HERTZ for run in samples]
        writes = cycles[0] * samples[0]["wear"]["media_writes"]["host"] / samples[0]["cycles"]
        errors = [writes / worn["media_writes"]["host"] - 1]
        errors += [each / whole["cycles"] - 1 for each in cycles]
        marks = ["?" if run["wear"]["warning"] else "" for run in (samples[0], *samples)]
        records = worn["most_writes_to_a_record"] / worn["most_writes_to_a_slot"]
        shown = [f"{error:+.1%}{mark}" for error, mark in zip(errors, marks, strict=True)]
        rows.append([label, f"{whole['cycles']:,}", *shown, f"{records:.2f}"])
        targets += [
            Target(f"{label}: error in writes", abs(errors[0]), most=0.05),
            Target(f"{label}: error in time, longer run", abs(errors[2]), most=0.05),
            Target(f"{label}: record's wear / slot's", records, most=1),
        ]
    table(["workload", "cycles", "in writes", "in time", "longer run", "record / slot"], rows)
    return targets


def main() -> None:
    """Print the tables, then every target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="?", type=Path, help="the folder of public traces")
    folder = parser.parse_args().traces
    try:
        targets = capacity() + hammers() + wear_out()
        targets += costs({name: [name] for name in ("uniform", "zipf", "stream")}, CYCLES // 4)
        if folder:
            mixes = {name: [str(folder / file) for file in files] for name, files in MIXES.items()}
            targets += costs(mixes, CYCLES)
        else:
            print("No folder of traces (make lifetime TRACES=DIR): the mixes were not measured.\n")
    except TandemError as error:
        sys.exit(f"lifetime: {error}")
    conclude(targets)


if __name__ == "__main__":
    main()
