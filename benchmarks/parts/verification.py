"""The long tests. A failure of the design gives no figures, but its message."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import campaign
import measure as counting
import mutate
import pin_bench
import soak as soaking
from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.runs import CYCLES, READER, RTL, SIMULATOR, Run, results, silently
from benchmarks.text import Table
from tandem.build.arguments import Arguments
from tandem.lib.errors import DesignError

PINS = [*RTL, "tests/pins/*", "sim/bench/*.hpp", "sim/tandem/build/tools.py"]
SOAK = [*PINS, "tests/soak/soak.py", "tests/soak/*.?pp"]
SUITES = [
    *SIMULATOR,
    *READER,
    *PINS,
    "tests/rtl/**/*.py",
    "tests/rtl/*/*.sv",
    "tests/sim/*",
    "tests/soak/*",
    "tests/power/*",
]
FIRST_SAMPLE = 200  # of the mutants
SCENARIOS = {
    "cuts": "at random, on random devices, half of which get bad lines, under traffic, swaps, "
    "mirrors, loans and every scheduler; also in recovery and formatting",
    "move": "at every cycle of a gap move: an ordinary one, and the wrap of the gap, of Start and "
    "of the ring",
    "format": "at every cycle of a format",
    "repair": "at every cycle of retiring a slot, and of poisoning and healing a line; also with a "
    "bad spare, or a dead line of notes",
    "borrow": "at every cycle of a mirror's fill, of freeing, lending, reclaiming and claiming a "
    "chunk, and of a swap into it",
    "bad_lines": "a bad line under each kind of access, on devices with and without spares",
    "wake": "a part that wakes at each access of start-up: blank, in use or foreign",
    "foreign": "one foreign byte, at each place of the head and at the ends' edges",
    "small": "a part that is smaller than the core is told",
    "bytes": "each byte of the superblocks and records, damaged in turn",
    "torn": "a torn record, a recovery, and then a damaged byte",
    "lines": "any one line of the head, or one or two of a ring, lost",
    "newest": "a region's two newest records lost, with and without spares",
}


def _counts(found: pin_bench.Result) -> dict[str, int]:
    if found.failures:
        raise DesignError(found.failures[0])
    return found.counts


def _sum(counts: Iterable[dict[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter())


def _cut(job: Arguments) -> dict[str, int]:
    return _counts(pin_bench.run(campaign.bench(silently, for_long=True), [job]))


@Part
def power(lab: Lab) -> Data:
    """The cuts and the damage of `make power`."""
    plan, rows = campaign.plan(0, campaign.CUTS), {}
    for name in SCENARIOS:
        jobs = dict(enumerate(plan[name][: lab.scaled(len(plan[name]))]))
        found = lab.each(lambda job: lab.step([*PINS, "tests/power/*"], _cut, job), jobs)
        counts = _sum(found.values())
        refused = counts["refused"] + counts["woke_too_late"]
        served = (
            counts["correct"] + counts["formatted"] + counts["woke_in_time"] + counts["stories"]
        )
        damage = {"tried": served + refused, "refused": refused}
        rows[name] = {"tried": counts["cuts"]} if counts["cuts"] else damage
    return rows


@power.shows
def _(data: Data) -> Text:
    rows = {SCENARIOS[name]: row for name, row in data.items()}
    yield Table(rows, {"cuts or damage": "{name}", "tried": "{tried:,}", "refused": "{refused:,}"})
    yield "None gave a wrong byte, or lost more than its bad lines explain."


def _soak(build: int, requests: int) -> dict[str, int]:
    return _counts(soaking.soak(build, 0, requests))


@Part
def soak(lab: Lab) -> Data:
    """The builds of `make soak`."""
    each = soaking.shares(range(lab.scaled(soaking.CONFIGURATIONS)), lab.scaled(soaking.REQUESTS))
    found = lab.each(lambda n: lab.step(SOAK, _soak, n, each[n]), {n: n for n in each})
    builds = {n: soaking.configuration(n) for n in found}
    kinds = {
        "all": list(builds),
        "on LiteDRAM": [n for n, build in builds.items() if build["Lanes"]],
        "of gigabytes": [n for n, build in builds.items() if build["NewNvm"]],
    }
    return {kind: {"builds": len(of), **_sum(found[n] for n in of)} for kind, of in kinds.items()}


@soak.shows
def _(data: Data) -> Text:
    counts = ["builds", "requests", "swaps", "gap_moves", "power_cuts", "media_errors", "bad_lines"]
    yield Table(data, {"": "{name}"} | {key.replace("_", " "): f"{{{key}:,}}" for key in counts})
    yield "There was no wrong byte and no hang."


@Part
def assertions(lab: Lab) -> Data:
    """A failed assertion ends its run. They must not change a run's course either."""
    usual = {
        f"{name}, {policy}": Run(mix, CYCLES).but(policy=policy)
        for name, mix in lab.mixes().items()
        for policy in ("queue", "adaptive")
    }
    checked = {name: replace(run, changes=["check.assertions=true"]) for name, run in usual.items()}
    without, found = results(lab, usual), results(lab, checked)
    if any(found[name]["cycles"] != run["cycles"] for name, run in without.items()):
        raise DesignError("a run takes other cycles with the assertions on")
    return {"runs": len(found), "million_cycles": sum(r["cycles"] for r in found.values()) / 1e6}


@assertions.shows
def _(data: Data) -> Text:
    yield (
        "In {runs} runs under `queue` and `adaptive`, of {million_cycles:.0f} million cycles in "
        "all, none failed, and each run took the same cycles as without them."
    ).format_map(data)


def _cover() -> Data:
    passed = counting.collect(counting.FOLDER)
    found = counting.report(counting.merge(counting.FOLDER))
    if not (passed and counting.is_explained(found["line"])):
        raise DesignError("a test failed, or a line is missed for no reason: see `make coverage`")
    shares = counting.shares(found)
    return {kind: tally._asdict() | {"share": shares[kind]} for kind, tally in found.items()}


@Part
def coverage(lab: Lab) -> Data:
    """That of `make coverage`."""
    return dict(lab.step([*SUITES, "tests/coverage/*"], _cover))


@coverage.shows
def _(data: Data) -> Text:
    titles = {"line": "lines and branches", "toggle": "toggles", "bin": "functional bins"}
    rows = {titles[kind]: row | {"raw": row["hit"] / row["of"]} for kind, row in data.items()}
    counts = {"hit": "{hit:,}", "of": "{of:,}", "share": "{raw:.1%}", "waived": "{waived:,}"}
    yield Table(rows, {"": "{name}"} | counts)
    yield f"Of the toggles that are not waived, {data['toggle']['share']:.1%} are hit."


@coverage.checks
def _(data: Data) -> Targets:
    for kind, least in counting.TARGETS.items():
        yield Target(f"the share of {kind}s", data[kind]["share"], least)


def _first_contact(lab: Lab, share: slice) -> Data:
    """A verdict stands while the RTL does: tests that were written in view of it do not count."""
    seed = mutate.own_seed()
    mutate.prepare(prepared := mutate.drawn(mutate.MUTANTS, seed))
    sample = prepared[share]
    mutants = {mutant.name: mutant for mutant in sample[: lab.scaled(len(sample))]}

    def catcher(name: str) -> str | None:
        return mutate.catcher(mutants[name], prepared, only_likely=True)

    sources = [*RTL, "tests/mutation/mutants.py"]
    found = lab.each(lambda mutant: lab.step(sources, catcher, mutant.name), mutants)
    survivors = [name for name, by in found.items() if not by]
    return {"seed": seed, "mutants": len(found), "survivors": survivors}


def _caught(data: Data) -> float:
    return float(1 - len(data["survivors"]) / data["mutants"])


@Part
def mutation(lab: Lab) -> Data:
    """The first mutants of `make mutate`."""
    return _first_contact(lab, slice(FIRST_SAMPLE))


@Part
def mutation_again(lab: Lab) -> Data:
    """The others, for when the gaps that the first ones showed have been closed."""
    return _first_contact(lab, slice(FIRST_SAMPLE, None))


@mutation.shows
@mutation_again.shows
def _(data: Data) -> Text:
    equivalent = len(mutate.equivalents().keys() & data["survivors"])
    yield (
        f"Of the {data['mutants']} mutants of seed {data['seed']}, **{_caught(data):.1%} were "
        f"caught**. Of the {len(data['survivors'])} others, {equivalent} are equivalent."
    )


@mutation_again.checks
def _(data: Data) -> Targets:
    yield Target("the share that is caught", _caught(data), mutate.TARGET)
