"""A run's wear, lifetime and energy, from the testbench's counts. docs/wear.md has the method."""

from typing import Any

from tandem.config import devices
from tandem.config.devices import LINE_BYTES, MEDIA_LINE_BYTES, Device
from tandem.config.settings import Settings
from tandem.results import SECONDS_A_YEAR
from tandem.run.testbench import Figures

CAUSES = ("host", "swaps", "gap_moves", "records")
DRAM_PJ_PER_BIT = {"reads": 4.4, "writes": 5.5}

# A rate taken from this many writes is within 4% of the true one, 19 times in 20.
ENOUGH_WRITES = 2500

# Writes that come in long runs, or at a changing rate, are weaker evidence than their number says.
# So the first part of a run must give much the same lifetime as all of it.
MOST_DRIFT = 0.05


def _warning(figures: Figures, lifetime: Figures, settings: Settings) -> str | None:
    most = max(figures["most"], figures["most_on_a_record"])
    if settings.wear.until_worn and most < (settings.nvm.endurance or 0):
        return f"no line wore out: the run ended with at most {most:,} writes to each"
    leveled = settings.wear.leveling != "off"
    seen = lifetime.get("evidence", 0)
    if seen >= ENOUGH_WRITES:
        drift = abs(lifetime["first_data_early"] / lifetime["first_data"] - 1)
        if drift <= MOST_DRIFT:
            return None
        return f"the lifetime has not settled: it changed by {drift:.0%} in this run; run longer"
    if not figures["host"] + figures["swaps"]:
        return "no write reached the NVM's cells, so there is no lifetime to project"
    return (
        f"the lifetime rests on {seen:,.0f} writes to the {'region' if leveled else 'line'} that "
        f"fails first; run longer, until there are {ENOUGH_WRITES:,}"
    )


def wear(figures: Figures, lifetime: Figures, cycles: float, settings: Settings) -> dict[str, Any]:
    """The `wear` object of a run. The lifetime's times are in lengths of the run."""
    device = settings.nvm
    demand = figures.get("host", 0) + figures.get("swaps", 0)
    total = sum(figures.get(cause, 0) for cause in CAUSES)
    years_a_run = cycles / (devices.CONTROLLER_MHZ * 1e6) / SECONDS_A_YEAR
    ideal = None
    if device.endurance and demand:
        ideal = device.endurance * figures["bytes"] / MEDIA_LINE_BYTES / demand

    def years(runs: float | None) -> float | None:
        return None if runs is None else runs * years_a_run

    first = min(filter(None, map(lifetime.get, ("first_data", "first_record"))), default=None)
    return {
        "share_of_ideal": first / ideal if first and ideal else None,
        "lifetime_years": years(first),
        "capacity_bytes": figures.get("bytes"),
        "usable_bytes": figures.get("usable_bytes"),
        "one_percent_failed_years": years(lifetime.get("one_percent")),
        "first_record_failed_years": years(lifetime.get("first_record")),
        "ideal_years": years(ideal),
        "warning": _warning(figures, lifetime, settings)
        if "most" in figures and device.endurance
        else None,
        "media_writes": {cause: figures.get(cause) for cause in CAUSES},
        "write_amplification": total / figures["host"] if figures.get("host") else None,
        "most_writes_to_a_slot": figures.get("most"),
        "most_writes_to_a_record": figures.get("most_on_a_record"),
        "regions": figures.get("regions"),
        "lifetime_gap_moves": figures.get("moves"),
    }


def energy(figures: Figures, device: Device) -> dict[str, float | None]:
    """The dynamic energy of every access to either medium, Tandem's own included."""
    dram = nvm = None
    if "cell_reads" not in figures:  # a board does not count Tandem's own accesses
        figures = {}
    if figures:
        picojoules = sum(figures[f"dram_{kind}"] * pj for kind, pj in DRAM_PJ_PER_BIT.items())
        dram = picojoules * 8 * LINE_BYTES / 1e12
    if figures and device.read_pj_per_bit is not None and device.write_pj_per_bit is not None:
        picojoules = figures["cell_reads"] * device.read_pj_per_bit
        picojoules += figures["cell_writes"] * device.write_pj_per_bit
        nvm = picojoules * 8 * MEDIA_LINE_BYTES / 1e12
    total = None if dram is None or nvm is None else dram + nvm
    return {"dram_joules": dram, "nvm_joules": nvm, "total_joules": total}
