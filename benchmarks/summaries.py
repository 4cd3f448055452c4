"""Text that draws on several parts. Each function gets their data by name."""

from collections.abc import Callable, Mapping
from statistics import fmean

from benchmarks.part import Data, Text
from benchmarks.parts.speedups import FIXED, IDEAL, REAL, best
from benchmarks.runs import CYCLES
from benchmarks.text import Table, number

Figures = Mapping[str, Data]


def _speedup(figures: Figures) -> str:
    rows = figures["policies"]["rows"]
    touch = figures["first-touch"]["adaptive"]
    real, ideal = (rows[best(rows, among)]["mean"] for among in (REAL, IDEAL))
    ceilings = " and ".join(f"`{p}` {row['mean']:.2f}" for p, row in rows.items() if "dram" in p)
    return (
        f"On three four-core mixes, for {CYCLES / 1e6:g} million cycles, with half of the pages in "
        "DRAM and the rest in PCM, the default "
        f"policy `adaptive` is {rows['adaptive']['mean']:.2f} times as fast as no swapping if the "
        f"pages start at random, and {touch['mean']:.2f} times if they are placed by first touch. "
        f"From the random start it makes {rows['adaptive']['nvm_writes']:.0%} of the NVM writes; "
        f"the published policies reach {real:.2f}, or {ideal:.2f} on a CPU that takes no time, "
        f"{ceilings}."
    )


def _saturation(figures: Figures) -> str:
    rows = figures["saturation"]
    ceiling = next(policy for policy in ("dram-only", "all-dram") if policy in rows)
    return (
        "When Zipfian reads within 8 MiB saturate DRAM, it uses both tiers, for "
        f"{rows['adaptive']['lines'] / rows[ceiling]['lines']:.1f} times the throughput of "
        f"`{ceiling}`."
    )


def _data_path(figures: Figures) -> str:
    idle = figures["bare-port"]["cycles"]["idle read, row open"]
    return (
        "With its page's entry cached, Tandem adds "
        f"{idle['tandem'] - idle['bare']:.0f} cycles to an idle read. Within 8 MiB, and on 8 "
        f"LiteDRAM ports, it serves {figures['bare-port']['lines']['random reads']['ratio']:.1f} "
        "times the random reads of 1 bare port."
    )


def _scale(figures: Figures) -> str:
    spans = figures["scale"]["uniform, reads"]
    shares = [f"{row['fresh'] / row['ceiling']:.0%} over {span}" for span, row in spans.items()]
    return (
        "Beyond 32 MiB, a read may need another for its entry. With every page in DRAM, four "
        "cores' uniform random reads get this share of `dram-only`'s throughput: "
        f"{', '.join(shares)}."
    )


def _wear(figures: Figures) -> str:
    rows = figures["leveling-mixes"].values()
    life = number([row["life"]["randomized"] for row in rows], ".0%")
    added = number([row["added"] for row in rows], ".0%")
    return (
        f"On the mixes, without swapping, wear leveling is projected to reach {life} of PCM's "
        f"ideal lifetime, for {added} more writes. {figures['power']['cuts']['tried']:,} random "
        "power cuts on small devices lost no acknowledged byte."
    )


def _isolation(figures: Figures) -> str:
    rows = figures["isolation"].values()
    capped, free = (number([row[writer] for row in rows], ".0%") for writer in ("capped", "free"))
    return (
        "On `optane`, with every page in NVM, a read flood beside a write flood keeps "
        f"{capped} of its throughput if the writer is capped at 20% of the device, and {free} if "
        "it is not."
    )


def _area(figures: Figures) -> str:
    return (
        "A core with 2 ports of 128 bits and 64 MiB takes {luts:,} LUT4 of an ECP5-85F, at "
        "{mhz:.0f} MHz. The speeds above are of another, larger build: 4 ports of 512 bits, at a "
        "nominal 300 MHz."
    ).format_map(figures["synth"]["small"])


def _verification(figures: Figures) -> str:
    soak, mutation = figures["soak"], figures["mutation"]
    return (
        f"A soak of {soak['million_requests']:.0f} million requests on {soak['builds']} small "
        "builds, with power cuts and media errors, found no wrong byte. The tests cover "
        f"{figures['coverage']['line']['share']:.1%} of the hand-written RTL's lines. With the "
        f"proofs, they catch {mutation['caught']} of {mutation['mutants']} mutants, a sample that "
        "some of them were written for."
    )


_HEADLINES = {  # with the parts that each needs
    _speedup: {"policies", "first-touch"},
    _saturation: {"saturation"},
    _data_path: {"bare-port"},
    _scale: {"scale"},
    _wear: {"leveling-mixes", "power"},
    _isolation: {"isolation"},
    _area: {"synth"},
    _verification: {"soak", "coverage", "mutation"},
}


def headlines(figures: Figures) -> Text:
    """The README's. Each names its conditions, and is left out until its parts are measured."""
    lines = (f"- {line(figures)}" for line, parts in _HEADLINES.items() if parts <= figures.keys())
    yield "\n".join(lines)


def beside_jung(figures: Figures) -> Text:
    """The speedups that follow from Jung's results, and those of the mixes."""
    if "policies" not in figures:
        return
    own = {name: row["mean"] for name, row in figures["policies"]["rows"].items()}
    rows = {
        "`top:N`, the mean of N = 10, 100, 300 and 500": (1.14, fmean(own[p] for p in FIXED)),
        "`queue`": (1.29, own["queue"]),
        "`rapp`": (1.02, own["rapp"]),
    }
    yield Table(
        {name: {"jung": jung, "own": here} for name, (jung, here) in rows.items()},
        {"speedup": "{name}", "Jung": "{jung:.2f}", "here": "{own:.2f}"},
    )


BY_NAME: dict[str, Callable[[Figures], Text]] = {"headlines": headlines, "beside-jung": beside_jung}
