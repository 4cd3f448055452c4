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

Mixes = Mapping[str, Sequence[str | Path]]

FIXED = ["top:10", "top:100", "top:300", "top:500"]
IN_C = ["rapp", "hemem", "memtis", "colloid", "mempod"]
ON_IDEAL = ", ideal CPU"
REAL = [*FIXED, "queue", *IN_C]
IDEAL = [name + ON_IDEAL for name in IN_C]
STRONGEST = ["top:100", "rapp", "memtis" + ON_IDEAL, "colloid" + ON_IDEAL]  # two of each kind
USUAL = Run((), CYCLES)
CONDITIONS = {
    "`optane`": replace(USUAL, device="optane"),
    "`cxl`": replace(USUAL, device="cxl"),
    "a DRAM share of 0.25": replace(USUAL, dram_share=0.25),
    "first-touch placement": replace(USUAL, placement=Placement.FIRST_TOUCH),
    "after a warm-up of 8 million cycles": replace(USUAL, warmup=CYCLES),
}


def under(like: Run, name: str, *changes: str) -> Run:
    """The same work under a policy, on the CPU that the name gives."""
    policy = name.removesuffix(ON_IDEAL)
    cpu = () if policy == name else ("firmware.cpu=ideal",)
    return like.but(policy=policy, changes=(*like.changes, *cpu, *changes))


def label(name: str) -> str:
    """In Markdown."""
    policy = name.removesuffix(ON_IDEAL)
    return name.replace(policy, f"`{policy}`")


def scores(lab: Lab, like: Run, mixes: Mixes, names: Sequence[str]) -> Data:
    """For `none` and these policies, the speedup on each mix, and means over the mixes."""
    names = ["none", *names]
    runs = {(p, m): under(replace(like, traces=mixes[m]), p) for p in names for m in mixes}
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


def extent(lab: Lab, like: Run, mixes: Mixes) -> Data:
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
    rows = scores(lab, USUAL, mixes, [*REAL, *IDEAL, "adaptive", "all-dram", "dram-only"])
    return {"rows": rows, "extent": extent(lab, USUAL, mixes)}


def best(rows: Data, among: Sequence[str]) -> str:
    """The one with the highest mean speedup."""
    return max(among, key=lambda name: rows[name]["mean"])


def _lead(rows: Data, among: Sequence[str]) -> float:
    return float(rows["adaptive"]["mean"] / rows[best(rows, among)]["mean"])


def _share_of_gain(rows: Data, ceiling: str) -> float:
    return float((rows["adaptive"]["mean"] - 1) / (rows[ceiling]["mean"] - 1))


def _table(rows: Data) -> Table:
    columns = {"policy": "{name}", "A": "{A:.3f}", "B": "{B:.3f}", "C": "{C:.3f}"}
    columns |= {"geometric mean": "{mean:.3f}", "mean swaps": "{swaps:,.0f}"}
    named = {label(name): row for name, row in rows.items()}
    return Table(named, columns | {"NVM writes": "{nvm_writes:.2f}"})


@policies.shows
def _(data: Data) -> Text:
    rows, used = data["rows"], data["extent"]
    yield _table(rows)
    gains = [f"{_share_of_gain(rows, p):.0%} of `{p}`'s gain" for p in rows if "dram" in p]
    yield (
        f"`adaptive` is {_lead(rows, REAL):.3f} times as fast as the best rival in RTL or on the "
        f"real CPU, and {_lead(rows, IDEAL):.3f} times as fast as the best on the ideal one. It "
        f"has {' and '.join(gains)}. "
        f"The mixes' files touch {number(used['files_mib'], '.0f')} MiB. A file that ends starts "
        f"again, and the runs play {number(used['played'], '.0%')} of them. That touches "
        f"{number(used['touched'], '.1f')} times what DRAM holds."
    )


@policies.checks
def _(data: Data) -> Targets:
    rows = data["rows"]
    yield Target("`adaptive` / the best real rival", _lead(rows, REAL), least=1.03)
    yield Target("`adaptive` / the best on the ideal CPU", _lead(rows, IDEAL), least=1)
    writes = rows["adaptive"]["nvm_writes"] / rows[best(rows, IDEAL)]["nvm_writes"]
    yield Target("its NVM writes / that one's", writes, under=1)
    yield Target("its share of `all-dram`'s gain", _share_of_gain(rows, "all-dram"), least=0.85)
    yield Target("`queue`'s speedup", rows["queue"]["mean"], least=1.289)


@Part
def seeds(lab: Lab) -> Data:
    """The closest rival again, from other random placements."""
    names = ["memtis" + ON_IDEAL, "adaptive"]
    found = {n: scores(lab, replace(USUAL, seed=n), lab.mixes(), names) for n in (1, 2, 3)}
    return {
        str(seed): {
            "own": rows["adaptive"],
            "rival": rows[names[0]],
            "lead": _lead(rows, names[:1]),
        }
        for seed, rows in found.items()
    }


@seeds.shows
def _(data: Data) -> Text:
    cell = "{{{0}[mean]:.3f}}; {{{0}[nvm_writes]:.2f}}".format
    columns = {"seed": "{name}", "`adaptive`: speedup; NVM writes": cell("own")}
    yield Table(data, columns | {"`memtis`, ideal CPU": cell("rival"), "ratio": "{lead:.3f}"})


@seeds.checks
def _(data: Data) -> Targets:
    lead = geometric_mean(row["lead"] for row in data.values())
    yield Target("`adaptive` / `memtis` on the ideal CPU, over the seeds", lead, least=1)


@Part
def first_touch(lab: Lab) -> Data:
    """The mixes, with each page placed in DRAM when it is first used, while there is room."""
    like = replace(USUAL, placement=Placement.FIRST_TOUCH)
    return scores(lab, like, lab.mixes(), ["adaptive", "all-dram"])


@first_touch.shows
def _(data: Data) -> Text:
    yield _table(data)


@first_touch.checks
def _(data: Data) -> Targets:
    yield Target("`adaptive`'s share of `all-dram`'s gain", _share_of_gain(data, "all-dram"), 0.5)


@Part
def conditions(lab: Lab) -> Data:
    """`adaptive` against its strongest rivals elsewhere, and on traces that it was not tuned on."""
    cases: dict[str, tuple[Run, Mixes]] = {n: (run, lab.mixes()) for n, run in CONDITIONS.items()}
    demos = {"demo": lab.files("sim/traces/*.trace.gz")}
    cases["the four demo traces as one mix, seed 2"] = replace(USUAL, seed=2), demos
    zipf = {"zipf": ["zipf:size=256MiB"] * 4}
    cases["4 × `zipf:size=256MiB`, a quarter in DRAM"] = replace(USUAL, dram_share=0.25), zipf
    rows, losses = {}, []
    for name, (run, mixes) in cases.items():
        found = scores(lab, run, mixes, [*STRONGEST, "adaptive"])
        means = {policy: row["mean"] for policy, row in found.items() if policy != "none"}
        rows[name] = {"means": means, "lead": _lead(found, STRONGEST) - 1}
        rows[name]["hits"] = extent(lab, run, mixes)["hits"]
        losses += [
            {
                "condition": name,
                "mix": m,
                "own": found["adaptive"][m],
                "rival": label(p),
                "its": found[p][m],
            }
            for m in mixes
            for p in STRONGEST
        ]
    return {"rows": rows, "worst": min(losses, key=lambda each: each["own"] / each["its"])}


@conditions.shows
def _(data: Data) -> Text:
    rows = {name: row | {"each": [*row["means"].values()]} for name, row in data["rows"].items()}
    names = next(iter(rows.values()))["means"]
    columns = {label(name): f"{{each[{n}]:.3f}}" for n, name in enumerate(names)}
    columns |= {"lead": "{lead:.1%}", "`none`'s DRAM hits": "{hits:.0%}"}
    yield Table(rows, {"": "{name}", **columns})
    if data["worst"]["own"] < data["worst"]["its"]:
        yield (
            "`adaptive` is furthest behind on mix {mix}, with {condition}: it gives {own:.3f}, "
            "and {rival} {its:.3f}."
        ).format_map(data["worst"])


@conditions.checks
def _(data: Data) -> Targets:
    for name, row in data["rows"].items():
        yield Target(f"`adaptive` / the best rival ({name})", 1 + row["lead"], least=0.98)
