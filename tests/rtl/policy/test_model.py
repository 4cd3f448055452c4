"""The RTL's queuing model against the published formula in floating point."""

import itertools
import math
import random
import subprocess
from collections import Counter
from typing import NamedTuple

import pytest

from tandem import build

OPTIONS = (0, 10, 100, 300, 500)
MAX_CYCLES, MAX_LINES, MAX_TIME = 2**24 - 1, 2**26 - 1, (2**20 - 1) / 64


class Epoch(NamedTuple):
    cycles: int
    dram_lines: int
    dram_time: float
    nvm_lines: int
    nvm_time: float
    gains: tuple


def access_time(epoch, swaps):
    """Jung's F. An idle epoch has no rate and no hit ratio, so nothing can be gained."""
    accesses = epoch.dram_lines + epoch.nvm_lines
    if accesses == 0:
        return 0.0
    gain = dict(zip(OPTIONS, (0, *epoch.gains), strict=True))[swaps]
    rate, extra = accesses / epoch.cycles, 128 * swaps / epoch.cycles
    alpha = min((epoch.dram_lines + gain) / accesses, 1.0)
    fast, slow = epoch.dram_time, epoch.nvm_time
    return alpha * fast * (1 + (alpha * rate + extra) * fast) + (1 - alpha) * slow * (
        1 + ((1 - alpha) * rate + extra) * slow
    )


def random_epoch(rng):
    def spread(least, most):
        return math.exp(rng.uniform(math.log(least), math.log(most)))

    cycles = rng.choice([300_000, int(spread(1000, MAX_CYCLES))])
    accesses = int(cycles * spread(0.001, 1))
    nvm_lines = int(accesses * rng.random())
    skew, reach = spread(0.05, 1), rng.uniform(0, 1.1)
    gains = tuple(int(nvm_lines * reach * (swaps / 500) ** skew) for swaps in OPTIONS[1:])
    dram_time = spread(4, 200)
    nvm_time = dram_time * spread(0.5, 50)
    return Epoch(cycles, accesses - nvm_lines, dram_time, nvm_lines, nvm_time, gains)


def corner_epochs():
    """Idle epochs, tiers without accesses, and every counter at its limit."""
    lines, times = (0, 1, 50_000, MAX_LINES), (0, 1, 40.5, MAX_TIME)
    gains = [(0,) * 4, (1,) * 4, (4000, 30_000, 45_000, 50_000), (MAX_LINES,) * 4]
    for values in itertools.product((1, 300_000, MAX_CYCLES), lines, times, lines, times, gains):
        yield Epoch(*values)


def rtl_choices(epochs):
    program = build.queuing_model(print)
    rows = [
        (e.cycles, e.dram_lines, int(e.dram_time * 64), e.nvm_lines, int(e.nvm_time * 64), *e.gains)
        for e in epochs
    ]
    text = "".join(" ".join(map(str, row)) + "\n" for row in rows)
    answer = subprocess.run([program], input=text, capture_output=True, text=True, check=True)
    return [int(choice) for choice in answer.stdout.split()]


@pytest.mark.slow
def test_the_choice_is_the_best_or_within_one_percent_of_it():
    rng = random.Random(1)
    epochs = [*(random_epoch(rng) for _ in range(10_000)), *corner_epochs()]
    choices = rtl_choices(epochs)
    same, worst = 0, 0.0
    for epoch, choice in zip(epochs, choices, strict=True):
        best = min(OPTIONS, key=lambda swaps, epoch=epoch: access_time(epoch, swaps))
        least, chosen = access_time(epoch, best), access_time(epoch, choice)
        assert choice == best or chosen <= 1.01 * least, epoch
        same += choice == best
        worst = max(worst, chosen / least - 1 if least else 0)
    print(f"{same} of {len(epochs)} choices are the same; the worst F is {worst:.4%} over the best")
    assert min(Counter(choices[:10_000])[swaps] for swaps in OPTIONS) > 100


def test_an_idle_epoch_and_one_with_nothing_to_gain_swap_nothing():
    idle = Epoch(300_000, 0, 30, 0, 200, (0,) * 4)
    no_gain = Epoch(300_000, 10_000, 30, 10_000, 200, (0,) * 4)
    nvm_is_faster = Epoch(300_000, 10_000, 200, 10_000, 30, (5000,) * 4)
    assert rtl_choices([idle, no_gain, nvm_is_faster]) == [0, 0, 0]
