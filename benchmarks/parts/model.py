"""Whether the queuing model behind `adaptive` predicts what is measured."""

from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.plot import Plot
from benchmarks.runs import Run, results
from tandem.results import Result

TIERS = ("dram", "nvm")
EPOCHS = 9
CURVES = {"measured": "measured", "own": "adaptive's model", "jung": "queue's model"}


def _epochs(run: Result) -> list[Data]:
    series = run["firmware"]["series"]
    names = [f"{tier}_{what}" for tier in TIERS for what in ("time", "rate")]
    rows = zip(*([value for _, value in series[f"sharing.{name}"]] for name in names), strict=True)
    return [dict(zip(names, row, strict=True)) for row in rows][:EPOCHS]


def _mean_time(before: Data, now: Data) -> Data:
    """From the last epoch's times, for this one's split of the accesses."""
    total = sum(now[f"{tier}_rate"] for tier in TIERS)
    rate = sum(before[f"{tier}_rate"] for tier in TIERS)
    found = dict.fromkeys(CURVES, 0.0)
    for tier in TIERS:
        share, time = now[f"{tier}_rate"] / total, before[f"{tier}_time"]
        found["measured"] += share * now[f"{tier}_time"]
        found["own"] += share * time
        found["jung"] += share * time * (1 + share * rate * time)
    return found


@Part
def model(lab: Lab) -> Data:
    """The mean access time, epoch by epoch, under `adaptive`."""
    (observer,) = lab.files("benchmarks/parts/observer.c")
    like = Run((), 3_000_000, ["firmware.cpu=ideal"], policy="adaptive", sharing=str(observer))
    demos = {path.name.split(".")[0]: path for path in lab.files("sim/traces/*.trace.gz")}
    runs = {name: replace(like, traces=[path]) for name, path in demos.items()}
    return {
        name: [_mean_time(*pair) for pair in pairwise(_epochs(run))]
        for name, run in results(lab, runs).items()
    }


def _error(data: Data, curve: str) -> float:
    return fmean(abs(e[curve] / e["measured"] - 1) for epochs in data.values() for e in epochs)


@model.shows
def _(data: Data) -> Text:
    panels = {
        name: {words: [epoch[key] for epoch in epochs] for key, words in CURVES.items()}
        for name, epochs in data.items()
    }
    ticks = {str(n): n for n in range(2, EPOCHS + 1)}
    yield Plot("model", "Mean access time in cycles, by epoch", ticks, panels)
    yield (
        f"The mean error is {_error(data, 'own'):.0%}. That of `queue`'s model, which adds a wait "
        f"to times that include one, is {_error(data, 'jung'):.0%}."
    )


@model.checks
def _(data: Data) -> Targets:
    yield Target("the model's mean error", _error(data, "own"), most=0.15)
