"""The benchmark's parts that compare the placement policies on mixes of traces."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, geometric_mean

from runs import Run, measure, speedup, table
from targets import CYCLES, Target, mixes_in

from tandem.config.placement import Placement
from tandem.lib import paths

IN_RTL = ["top:10", "top:100", "top:300", "top:500", "queue"]
RIVALS = [*IN_RTL, "rapp"]
USUAL = Run((), CYCLES)
CONDITIONS = {
    "optane": replace(USUAL, device="optane"),
    "cxl": replace(USUAL, device="cxl"),
    "DRAM share 0.25": replace(USUAL, dram_share=0.25),
    "first-touch placement": replace(USUAL, placement=Placement.FIRST_TOUCH),
    "after a warm-up": replace(USUAL, warmup=CYCLES),
}


@dataclass(frozen=True)
class Score:
    """A policy's speedup on each mix, and its means over them."""

    speedups: list[float]
    swaps: float
    nvm_writes: float  # against those of `none`

    @property
    def mean(self) -> float:
        """The geometric mean of the speedups."""
        return geometric_mean(self.speedups)


def scores(
    like: Run, mixes: Mapping[str, Sequence[str]], policies: Sequence[str]
) -> dict[str, Score]:
    """Run `none` and these policies on every mix."""
    names, count = ["none", *policies], len(mixes)
    flat = measure(replace(like, traces=mix, policy=p) for p in names for mix in mixes.values())
    found = {}
    for n, name in enumerate(names):
        pairs = list(zip(flat[n * count : (n + 1) * count], flat[:count], strict=True))
        found[name] = Score(
            [speedup(*pair) for pair in pairs],
            fmean(run["swaps"] for run, _ in pairs),
            fmean(run["nvm_writes"] / max(none["nvm_writes"], 1) for run, none in pairs),
        )
    return found


def show(title: str, mixes: Iterable[str], found: Mapping[str, Score]) -> None:
    """Print a row for each policy."""
    rows = [
        [
            name,
            *(f"{x:.3f}" for x in (*s.speedups, s.mean)),
            f"{s.swaps:,.0f}",
            f"{s.nvm_writes:.2f}",
        ]
        for name, s in found.items()
    ]
    table([title, *mixes, "geomean", "mean swaps", "NVM writes"], rows)


def benchmark(folder: Path) -> list[Target]:
    """The three mixes under every policy."""
    mixes = mixes_in(folder)
    found = scores(USUAL, mixes, [*RIVALS, "adaptive", "all-dram"])
    show("policy", mixes, found)
    adaptive, queue, most = found["adaptive"], found["queue"], found["top:500"]
    gap = (adaptive.mean - 1) / (found["all-dram"].mean - 1)
    return [
        *(Target(f"adaptive / {n}", adaptive.mean / found[n].mean, least=1.05) for n in IN_RTL),
        Target("adaptive / rapp", adaptive.mean / found["rapp"].mean, least=1),
        Target("adaptive's share of all-dram's gain", gap, least=0.6),
        Target("adaptive's swaps / top:500's", adaptive.swaps / most.swaps, most=0.4),
        Target("queue's speedup", queue.mean, least=1.289),
        Target("queue's swaps / top:500's", queue.swaps / most.swaps, most=0.25),
    ]


def conditions(folder: Path) -> list[Target]:
    """`adaptive` against the best of its rivals elsewhere, and on traces it was not tuned on."""
    cases = {name: (run, mixes_in(folder)) for name, run in CONDITIONS.items()}
    demos = sorted(map(str, (paths.ROOT / "sim" / "traces").glob("*.trace.gz")))
    cases["the demo traces, seed 2"] = replace(USUAL, seed=2), {"demo": demos}
    rows, targets = [], []
    for name, (run, mixes) in cases.items():
        found = scores(run, mixes, [*RIVALS, "adaptive"])
        show(name, mixes, found)
        lead = found["adaptive"].mean / max(found[rival].mean for rival in RIVALS)
        rows.append([name, *(f"{found[p].mean:.3f}" for p in [*RIVALS, "adaptive"]), f"{lead:.3f}"])
        targets.append(Target(f"adaptive / the best, {name}", lead, least=0.98))
    table(["geomean", *RIVALS, "adaptive", "/ the best"], rows)
    return targets
