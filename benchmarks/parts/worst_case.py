"""A search for the load on which `adaptive` does the most harm."""

import random
from dataclasses import dataclass, replace

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.parts.no_gain import COLUMNS, harms, limits, vain_wear
from benchmarks.phases import PATTERNS, Phase, trace
from benchmarks.runs import Run
from benchmarks.text import Table
from tandem.config.placement import Placement

DRAWN, ROUNDS, PARENTS, CHILDREN = 48, 4, 2, 3  # parents and children for each kind of harm
SHOWN = 3
TRAITS: dict[str, list[object]] = {
    "device": ["pcm", "optane", "cxl", "reram", "stt-mram"],
    "cores": [1, 2, 4],
    "cycles": [30_000, 100_000, 300_000, 1_000_000],
    "share": [0.1, 0.25, 0.5, 0.75],
    "placement": [Placement.RANDOM, Placement.FIRST_TOUCH],
}
OF_A_PHASE: dict[str, list[object]] = {
    "pattern": [*PATTERNS],
    "pages": [16, 64, 256, 1024],
    "reads": [500, 2000, 8000, 30_000],
    "first": [0, 0, 64, 1024],
    "gap": [0, 5, 20, 100, 500],
    "writes": [0, 0.1, 0.5, 1],
    "stay": [8, 16, 32, 128],
}


@dataclass(frozen=True)
class Case:
    """Each core repeats the same phases, on pages of its own."""

    traits: Data
    phases: tuple[Phase, ...]

    @classmethod
    def drawn(cls, rng: random.Random) -> "Case":
        """One at random, of up to three phases."""
        each = [_draw(OF_A_PHASE, rng) for _ in range(rng.randint(1, 3))]
        return cls(_draw(TRAITS, rng), tuple(Phase(**fields) for fields in each))

    def varied(self, rng: random.Random) -> "Case":
        """With one trait drawn anew, and one of a phase."""
        own, n = list(self.phases), rng.randrange(len(self.phases))
        own[n] = replace(own[n], **_draw(dict([rng.choice([*OF_A_PHASE.items()])]), rng))
        return Case(self.traits | _draw(dict([rng.choice([*TRAITS.items()])]), rng), tuple(own))

    def run(self) -> Run:
        """Its baseline."""
        of = self.traits
        files = [trace(self.phases, seed) for seed in range(of["cores"])]
        run = Run(files, of["cycles"], device=of["device"], dram_share=of["share"])
        return replace(run, placement=of["placement"])

    def __str__(self) -> str:
        system = "{cores} × `{device}`, {share:.0%} in DRAM, {placement}, {cycles:,} cycles: "
        return system.format_map(self.traits) + "; then ".join(map(str, self.phases))


def _draw(choices: dict[str, list[object]], rng: random.Random) -> Data:
    return {name: rng.choice(values) for name, values in choices.items()}


def _worst(rows: Data, number: int) -> list[str]:
    """The names of so many that are slowest, and of as many that add most wear for no gain."""
    slowest = sorted(rows, key=lambda name: rows[name]["spared"])
    wearing = sorted(rows, key=lambda name: -vain_wear(rows[name]))
    return list(dict.fromkeys(slowest[:number] + wearing[:number]))


@Part
def worst_case(lab: Lab) -> Data:
    """Random cases, and then rounds of variants of the worst so far."""
    rng = random.Random(lab.seed or 1)
    fresh = [Case.drawn(rng) for _ in range(lab.scaled(DRAWN))]
    cases: dict[str, Case] = {}
    rows: Data = {}
    for _ in range(1 + lab.scaled(ROUNDS)):
        cases |= {str(case): case for case in fresh}
        rows |= harms(lab, {str(case): case.run() for case in fresh})
        fresh = [cases[name].varied(rng) for name in _worst(rows, PARENTS) for _ in range(CHILDREN)]
    return {
        "tried": len(rows),
        "harmed": sum(not all(t.met for t in limits({"": row})) for row in rows.values()),
        "worst": {name: rows[name] for name in _worst(rows, SHOWN)},
    }


@worst_case.shows
def _(data: Data) -> Text:
    yield Table(data["worst"], {"the worst cases": "{name}", **COLUMNS})
    yield f"Of {data['tried']} cases, {data['harmed']} were harmed."


@worst_case.checks
def _(data: Data) -> Targets:
    yield from limits(data["worst"])
    yield Target("the cases that were tried", data["tried"], least=DRAWN)
