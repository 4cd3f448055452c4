"""Whether the rivals' defaults are their best settings."""

from statistics import geometric_mean

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.parts.speedups import ON_IDEAL, under
from benchmarks.runs import CYCLES, Run, results
from benchmarks.text import Table

SWEPT = {
    "hemem": {"real": ["one_in", "hot_reads"], "ideal": ["hot_reads", "hot_writes"]},
    "memtis": {"real": ["one_in", "least"], "ideal": ["least", "cool"]},
    "colloid": {"real": ["one_in", "hot"], "ideal": ["hot", "cool"]},
    "mempod": {"real": ["one_in", "interval"], "ideal": ["least", "interval"]},
}


def _sweep(lab: Lab, policy: str, cpu: str, parameter: str) -> Data:
    """At half the default, at the default and at twice it, on the mixes A and B."""

    def runs(*changes: str) -> Data:
        name = policy + ON_IDEAL * (cpu == "ideal")
        return results(lab, {m: under(Run(lab.mixes()[m], CYCLES), name, *changes) for m in "AB"})

    usual = runs()
    value = int(usual["A"]["firmware"]["parameters"][f"policy.{parameter}"])
    found = [runs(f"policy.{parameter}={max(value // 2, 1)}") if value > 1 else usual, usual]
    found.append(runs(f"policy.{parameter}={2 * value}"))
    means = [geometric_mean(run["speedup"] for run in each.values()) for each in found]
    return {"default": value, **dict(zip(("half", "usual", "twice"), means, strict=True))}


@Part
def tuning(lab: Lab) -> Data:
    """The two parameters of each that matter most, one at a time."""
    return {
        f"`{policy}`, {cpu} CPU: `{parameter}`": _sweep(lab, policy, cpu, parameter)
        for policy, cpus in SWEPT.items()
        for cpu, parameters in cpus.items()
        for parameter in parameters
    }


@tuning.shows
def _(data: Data) -> Text:
    columns = {"parameter": "{name}", "default": "{default:,}", "at half": "{half:.3f}"}
    yield Table(data, columns | {"at the default": "{usual:.3f}", "at twice": "{twice:.3f}"})


@tuning.checks
def _(data: Data) -> Targets:
    lead = max(max(row["half"], row["twice"]) / row["usual"] for row in data.values())
    yield Target("the best other setting / the default", lead, most=1.01)
