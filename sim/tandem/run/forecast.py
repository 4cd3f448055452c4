"""How long an experiment's runs will be, as far as that can be told before they start."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tandem.config.devices import MEDIA_LINE_BYTES
from tandem.config.experiment import Experiment
from tandem.config.settings import Settings
from tandem.lib.progress import in_words
from tandem.traces.timing import Played

_CYCLES_A_SECOND = 230_000  # roughly, on a server's core
_CYCLES_A_LINE = 20  # roughly, when the default device is what limits a run
# Before cycle 0, the core clears each DRAM frame's records, and formats and mounts the NVM.
_CYCLES_A_DRAM_FRAME, _CYCLES_A_RING_LINE, _CYCLES_A_REGION = 1, 32, 6000
_IDLE_CYCLES_A_LINE = 1000
_WORTH_SHORTENING = 60 * _CYCLES_A_SECOND


def start_up_cycles(settings: Settings, dram_frames: int, nvm_bytes: int) -> float:
    """What a run takes before its cycle 0."""
    lines, wear = nvm_bytes / MEDIA_LINE_BYTES, settings.wear
    assert wear.region_lines
    return (
        dram_frames * _CYCLES_A_DRAM_FRAME
        + lines / (wear.interval + 1) * _CYCLES_A_RING_LINE
        + lines / wear.region_lines * _CYCLES_A_REGION
    )


@dataclass(frozen=True)
class Forecast:
    """Of one run, in the controller's cycles."""

    cycles: int
    exact: bool
    mostly_idle: bool
    channels: int

    @classmethod
    def of(cls, experiment: Experiment, cores: Sequence[Played]) -> "Forecast":
        """A run takes as long as its slowest trace's own pace, or as the memory needs."""
        if experiment.cycles:
            exact = not experiment.settings.wear.until_worn
            return cls(experiment.cycles + experiment.warmup, exact, False, experiment.channels)
        core = experiment.settings.core
        instructions_a_cycle = core.width * core.mhz / experiment.settings.mhz
        by_times = by_instructions = lines = 0.0
        regions = experiment.regions.each if experiment.regions else ()
        played = experiment.instructions or max((x.warmup + x.length for x in regions), default=0)
        for each in cores:
            summary = each.summary
            repeats = (played or summary.length) / summary.length
            lines += repeats * (summary.lines_read + summary.lines_written)
            paced = repeats * each.span + max(repeats - 1, 0) * each.pause
            by_times = max(by_times, each.delay + paced)
            instructions = repeats * (summary.instructions or 0)
            by_instructions = max(by_instructions, instructions / instructions_a_cycle)
        cycles = max(by_times, by_instructions, lines * _CYCLES_A_LINE)
        cycles += experiment.warmup if experiment.instructions else 0
        idle = by_times > max(lines * _IDLE_CYCLES_A_LINE, _WORTH_SHORTENING)
        return cls(math.ceil(cycles), False, idle, experiment.channels)

    def announcement(self, runs: int, by_themselves: int, at_once: int, start_up: float) -> str:
        """For so many runs: first those that the rest must wait for, then several at once."""
        cycles = f"{self.cycles:,}" if self.exact else f"roughly {float(f'{self.cycles:.2g}'):,.0f}"
        rounds = by_themselves + math.ceil((runs - by_themselves) / at_once)
        seconds = rounds * (self.cycles * self.channels + start_up) / _CYCLES_A_SECOND
        text = f"Simulating {runs} run(s) of {cycles} cycles: expect about {in_words(seconds)}"
        if self.mostly_idle:
            text += "\n  Most of that is idle; --set trace.max_idle=1000 cuts longer gaps to 1,000"
        return text
