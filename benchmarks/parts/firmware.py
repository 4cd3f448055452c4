"""What the policy API's calls cost."""

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Text
from benchmarks.runs import Run, result
from benchmarks.text import Table


@Part
def calls(lab: Lab) -> Data:
    """As a policy times them, beside a light load."""
    (policy,) = lab.files("benchmarks/parts/calls.c")
    run = Run(["zipf:size=4MiB,gap=200"], 2_000_000, policy=str(policy))
    metrics = result(lab, run)["firmware"]["metrics"]
    return {name.removeprefix("policy."): cycles for name, cycles in metrics.items()}


@calls.shows
def _(data: Data) -> Text:
    rows = {name: {"cycles": round(cycles, -1)} for name, cycles in data.items()}
    yield Table(rows, {"call": "`tandem_{name}`", "cycles, about": "{cycles:,.0f}"})
