"""The placement policies on mixes of traces."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, geometric_mean

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.runs import CYCLES, Run, results
from benchmarks.text import Table, number
from tandem.config.placement import Placement

FIXED = ["top:10", "top:100", "top:300", "top:500"]
RIVALS = [*FIXED, "queue", "rapp"]
USUAL = Run((), CYCLES)
CONDITIONS = {
    "`optane`": replace(USUAL, device="optane"),
    "`cxl`": replace(USUAL, device="cxl"),
    "a DRAM share of 0.25": replace(USUAL, dram_share=0.25),
    "first-touch placement": replace(USUAL, placement=Placement.FIRST_TOUCH),
    "after a warm-up of 8 million cycles": replace(USUAL, warmup=CYCLES),
}


def scores(lab: Lab, like: Run, mixes: Mapping[str, Sequence[Path]], names: Sequence[str]) -> Data:
    """For `none` and these policies, the speedup on each mix, and means over the mixes."""
    names = ["none", *names]
    runs = {(p, m): replace(like, traces=mixes[m]).but(policy=p) for p in names for m in mixes}
    found = results(lab, runs)
    return {
        p: {
            **{m: found[p, m]["speedup"] for m in mixes},
            "mean": geometric_mean(found[p, m]["speedup"] for m in mixes),
            "swaps": fmean(found[p, m]["swaps"] for m in mixes),
            "nvm_writes": fmean(
                found[p, m]["nvm_writes"] / max(found["none", m]["nvm_writes"], 1) for m in mixes
            ),
        }
        for p in names
    }


def extent(lab: Lab, like: Run, mixes: Mapping[str, Sequence[Path]]) -> Data:
    """For each mix under `none`: how much of it is played, and how well that fits DRAM."""
    runs = results(lab, {name: replace(like, traces=mix) for name, mix in mixes.items()}).values()
    return {
        "files_mib": [run["config"]["footprint_bytes"] / 2**20 for run in runs],
        "played": [fmean(core["played"] for core in run["cores"]) for run in runs],
        "touched": [run["touched_bytes"] / run["config"]["dram_bytes"] for run in runs],
        "hits": [run["dram_hit_rate"] for run in runs],
    }


@Part
def policies(lab: Lab) -> Data:
    """The three mixes under every policy."""
    mixes = lab.mixes()
    rows = scores(lab, USUAL, mixes, [*RIVALS, "adaptive", "all-dram", "dram-only"])
    return {"rows": rows, "extent": extent(lab, USUAL, mixes)}


def _lead(rows: Data, rival: str) -> float:
    return float(rows["adaptive"]["mean"] / rows[rival]["mean"])


def _share_of_gain(rows: Data, ceiling: str) -> float:
    return float((rows["adaptive"]["mean"] - 1) / (rows[ceiling]["mean"] - 1))


@policies.shows
def _(data: Data) -> Text:
    rows, used = data["rows"], data["extent"]
    columns = {"policy": "`{name}`", "A": "{A:.3f}", "B": "{B:.3f}", "C": "{C:.3f}"}
    columns |= {"geometric mean": "{mean:.3f}", "mean swaps": "{swaps:,.0f}"}
    yield Table(rows, columns | {"NVM writes": "{nvm_writes:.2f}"})
    gains = [f"{_share_of_gain(rows, p):.0%} of `{p}`'s gain" for p in rows if "dram" in p]
    yield (
        f"`adaptive` is {min(_lead(rows, p) for p in FIXED):.3f} times as fast as the best fixed N "
        f"and {_lead(rows, 'queue'):.3f} times as fast as `queue`, and has {' and '.join(gains)}. "
        f"The mixes' files touch {number(used['files_mib'], '.0f')} MiB. A file that ends starts "
        f"again, and the runs play {number(used['played'], '.0%')} of them. That touches "
        f"{number(used['touched'], '.1f')} times what DRAM holds."
    )


@policies.checks
def _(data: Data) -> Targets:
    rows = data["rows"]
    for rival in RIVALS:
        yield Target(f"`adaptive` / `{rival}`", _lead(rows, rival), 1 if rival == "rapp" else 1.05)
    yield Target("`adaptive`'s share of `all-dram`'s gain", _share_of_gain(rows, "all-dram"), 0.6)
    yield Target("`queue`'s speedup", rows["queue"]["mean"], least=1.289)
    for name, most in (("adaptive", 0.4), ("queue", 0.25)):
        swaps = rows[name]["swaps"] / max(rows["top:500"]["swaps"], 1)
        yield Target(f"`{name}`'s swaps / `top:500`'s", swaps, most=most)


@Part
def conditions(lab: Lab) -> Data:
    """`adaptive` against its rivals elsewhere, and on traces that it was not tuned on."""
    cases = {name: (run, lab.mixes()) for name, run in CONDITIONS.items()}
    demos = {"demo": lab.files("sim/traces/*.trace.gz")}
    cases["the four demo traces as one mix, seed 2"] = replace(USUAL, seed=2), demos
    rows, losses = {}, []
    for name, (run, mixes) in cases.items():
        found = scores(lab, run, mixes, [*RIVALS, "adaptive"])
        means = {policy: found[policy]["mean"] for policy in [*RIVALS, "adaptive"]}
        rows[name] = {"means": means, "lead": min(_lead(found, rival) for rival in RIVALS) - 1}
        rows[name]["hits"] = extent(lab, run, mixes)["hits"]
        losses += [
            {
                "condition": name,
                "mix": m,
                "own": found["adaptive"][m],
                "rival": p,
                "its": found[p][m],
            }
            for m in mixes
            for p in RIVALS
        ]
    return {"rows": rows, "worst": min(losses, key=lambda each: each["own"] / each["its"])}


@conditions.shows
def _(data: Data) -> Text:
    columns = {f"`{policy}`": f"{{means[{policy}]:.3f}}" for policy in [*RIVALS, "adaptive"]}
    columns |= {"lead": "{lead:.1%}", "`none`'s DRAM hits": "{hits:.0%}"}
    yield Table(data["rows"], {"": "{name}", **columns})
    if data["worst"]["own"] < data["worst"]["its"]:
        yield (
            "It does not win every mix: on {mix} ({condition}) it gives {own:.3f}, and `{rival}` "
            "{its:.3f}."
        ).format_map(data["worst"])


@conditions.checks
def _(data: Data) -> Targets:
    for name, row in data["rows"].items():
        yield Target(f"`adaptive` / the best rival ({name})", 1 + row["lead"], least=0.98)
