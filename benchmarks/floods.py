"""What the parts on sharing have in common: tenants that contend for an `optane`."""

from collections.abc import Mapping, Sequence

from benchmarks.lab import Lab
from benchmarks.part import Data, Target, Targets, Text
from benchmarks.runs import Run, of_tenants, results
from benchmarks.text import Table


def flood(writes: float, access: int = 64, gap: int = 0, mib: int = 1) -> str:
    """Random accesses. Without a gap, as many at once as the port takes."""
    return f"uniform:size={mib}MiB,gap={gap},writes={writes},access={access},requests=60000"


def in_nvm(
    loads: Sequence[str],
    cycles: int,
    *changes: str,
    sharing: str | None = None,
    alone: bool = False,
) -> Run:
    """With every page in NVM."""
    return Run(loads, cycles, changes, "optane", dram_share=0, alone=alone, sharing=sharing)


def by_weights(lab: Lab, runs: Mapping[tuple[int, ...], Run]) -> Data:
    """For each run's weights, the tenants' shares of the device, and the worst miss of a weight."""
    rows = {}
    for weights, run in results(lab, runs).items():
        shares = of_tenants(run, "nvm_share")
        pairs = zip(shares, weights, strict=True)
        miss = max(abs(share / sum(shares) * sum(weights) / weight - 1) for share, weight in pairs)
        rows[":".join(map(str, weights))] = {"shares": shares, "miss": miss}
    return rows


def show_weights(data: Data) -> Text:
    """The table of `by_weights`."""
    columns = {"weights": "{name}", "shares of the device": "{shares:each .1%}"}
    yield Table(data, columns | {"worst miss of a weight": "{miss:.1%}"})


def check_weights(data: Data) -> Targets:
    """Its targets."""
    return [
        Target(f"the worst miss at {name}", row["miss"], most=0.05) for name, row in data.items()
    ]
