"""`adaptive` in the whole system. `make bench` measures the same things at full length."""

import random

import pytest

from tandem import api


def runs(traces, *rivals, **options):
    return api.run(traces, ["adaptive", *rivals], quiet=True, **options).runs


def test_it_moves_the_hot_pages_and_few_others_before_the_first_epoch_ends(skewed):
    found = runs(skewed, placement="first-touch", cycles=150_000)
    adaptive = found["adaptive"]
    assert adaptive.speedup > 1.4 and 16 <= adaptive.swaps <= 20


@pytest.mark.parametrize(
    ("workload", "device"),
    [
        ("stream:requests=20000", "pcm"),
        pytest.param("uniform:size=256KiB,requests=20000", "pcm", marks=pytest.mark.slow),
        pytest.param("zipf:size=1MiB,requests=20000", "stt-mram", marks=pytest.mark.slow),
    ],
)
def test_it_leaves_alone_what_would_gain_nothing(workload, device):
    found = runs(workload, device=device)
    adaptive = found["adaptive"]
    assert adaptive.swaps <= 2 * (device == "stt-mram")  # before the tiers' times are known
    assert adaptive.speedup > 0.98 and adaptive.nvm_writes <= 1.05 * found["none"].nvm_writes


@pytest.mark.slow
def test_a_burst_that_saturated_dram_does_not_bar_later_promotions(tmp_path):
    rng = random.Random(1)
    lines = [f"0 {page * 4096}" for page in range(128)]  # the first half starts in DRAM
    lines += [f"0 {rng.randrange(32 * 64) * 64}" for _ in range(1500)]
    lines += [f"200 {90 * 4096 + rng.randrange(4 * 64) * 64}" for _ in range(2500)]
    trace = tmp_path / "phases.trace"
    trace.write_text("\n".join(lines) + "\n")
    adaptive = runs([trace] * 4, placement="first-touch")["adaptive"]
    assert adaptive.swaps == 16 and adaptive.speedup > 1.2


def test_it_leaves_the_nvm_a_share_when_dram_is_saturated():
    load = ["zipf:size=2MiB,writes=0,gap=0,requests=30000"] * 4
    found = runs(load, "all-dram", warmup=100_000, cycles=30_000)
    adaptive = found["adaptive"]
    assert adaptive.speedup > 1.2 * found["all-dram"].speedup
    assert adaptive.speedup > 1.1
    assert adaptive.dram_hit_rate < 0.8
