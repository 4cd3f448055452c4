"""Text that draws on several parts. Each function gets their data by name."""

from collections.abc import Callable, Mapping
from statistics import fmean

from benchmarks.part import Data, Text
from benchmarks.parts.speedups import FIXED, IDEAL, REAL, best
from benchmarks.text import Table, number

Figures = Mapping[str, Data]


def _speedup(figures: Figures) -> str:
    rows = figures["policies"]["rows"]
    real, ideal = (rows[best(rows, among)]["mean"] for among in (REAL, IDEAL))
    return (
        "**Speed.** On three four-core mixes with half of their pages in PCM, the default policy "
        f"`adaptive` is {rows['adaptive']['mean']:.2f} times as fast as no swapping, with "
        f"{rows['adaptive']['nvm_writes']:.0%} of the NVM writes. Published policies reach "
        f"{real:.2f}, or {ideal:.2f} on a CPU that takes no time. That is from a random placement; "
        f"from first touch, `adaptive` has {figures['first-touch']['adaptive']['mean']:.2f}."
    )


def _cost(figures: Figures) -> str:
    idle = figures["bare-port"]["cycles"]["idle read, row open"]
    spans = figures["scale"]["uniform, reads"]
    near, far = (spans[span]["fresh"] / spans[span]["ceiling"] for span in ("32 MiB", "4 GiB"))
    return (
        f"**Cost.** Tandem adds {idle['tandem'] - idle['bare']:.0f} cycles to a read whose page it "
        f"has cached. Uniform random reads keep {near:.0%} of DRAM's throughput over 32 MiB, and "
        f"{far:.0%} over 4 GiB."
    )


def _wear(figures: Figures) -> str:
    rows = figures["leveling-mixes"].values()
    life = number([row["life"]["randomized"] for row in rows], ".0%")
    added = number([row["added"] for row in rows], ".0%")
    return (
        f"**Wear.** On the same mixes without swapping, leveling is projected to reach {life} of "
        f"PCM's ideal lifetime, for {added} more writes."
    )


def _area(figures: Figures) -> str:
    return (
        "**Area.** A core with 2 ports of 128 bits and 64 MiB takes {luts:,} LUT4 of an ECP5-85F, "
        "at {mhz:.0f} MHz."
    ).format_map(figures["synth"]["small"])


def _safety(figures: Figures) -> str:
    return (
        f"**Safety.** {figures['power']['cuts']['tried']:,} random power cuts on small devices, "
        f"and a soak of {figures['soak']['all']['requests'] / 1e6:.0f} million requests with "
        "media errors, gave no wrong byte."
    )


_HEADLINES = {  # with the parts that each needs
    _speedup: {"policies", "first-touch"},
    _cost: {"bare-port", "scale"},
    _wear: {"leveling-mixes"},
    _area: {"synth"},
    _safety: {"power", "soak"},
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
