"""`adaptive` in the whole system. `make bench` measures the same things at full length."""

import random
from statistics import fmean

import pytest

from benchmarks.lab import Lab
from benchmarks.parts.no_gain import hard_cases, harm_of, harms, limits
from benchmarks.phases import Phase, trace
from marks import slow_but_for
from tandem import api


def runs(traces, *rivals, **options):
    return api.run(traces, ["adaptive", *rivals], quiet=True, **options).runs


def test_it_moves_the_hot_pages_and_few_others_before_the_first_epoch_ends(skewed):
    found = runs(skewed, placement="first-touch", cycles=150_000)
    adaptive = found["adaptive"]
    assert adaptive.speedup > 1.4 and 16 <= adaptive.swaps <= 20


HARD_CASES = {
    "one pass over a scan": ("stream:requests=20000", {}),
    "one short pass, in bursts": ([Phase("bursts", 256, 3000, gap=0, writes=0.5)], {}),
    "a scan that competes with hot pages for a few frames": (
        [Phase("hot and scan", 64, 16_000, gap=5, writes=0.1, stay=32)],
        {"device": "optane", "placement": "first-touch", "dram_share": 0.2},
    ),
    "a flood before the NVM's time is known": (
        [
            Phase("uniform", 24, 20_000, gap=0, writes=0.1),
            Phase("scan", 8, 512, first=24, writes=1),
        ],
        {"device": "optane", "placement": "first-touch", "dram_share": 0.75},
    ),
    "one slow pass of writes": ("stream:size=1MiB,requests=16384,writes=1,gap=400", {}),
    "no hot pages": ("uniform:size=256KiB,requests=20000", {}),
    "an NVM as fast as DRAM": ("zipf:size=1MiB,requests=20000", {"device": "stt-mram"}),
}


@pytest.mark.parametrize("name", slow_but_for([*HARD_CASES][:2], HARD_CASES))
def test_it_does_no_harm(name):
    load, options = HARD_CASES[name]
    found = runs(trace(load) if isinstance(load, list) else load, **options)
    harm = harm_of(found["adaptive"].data, found["none"].data)
    assert all(target.met for target in limits({name: harm})), harm


@pytest.mark.slow
def test_nor_on_the_hard_cases_of_the_manual(tmp_path):
    lab = Lab(tmp_path, traces=None, fraction=1, seed=None)
    found = harms(lab, hard_cases(lab))
    assert all(target.met for target in limits(found)), found


@pytest.mark.slow
def test_a_phase_that_briefly_uses_every_victim_loses_no_more_than_the_manual_says():
    phases = [
        Phase("hot and scan", 64, 30_000, first=1024, writes=0.1, stay=128),
        Phase("hot and scan", 64, 8000, gap=100, writes=1, stay=128),
        Phase("scan", 16, 30_000, writes=0.1),
    ]
    found = runs([trace(phases, seed) for seed in range(2)], cycles=1_000_000)
    harm = harm_of(found["adaptive"].data, found["none"].data)
    assert harm["speedup"] > 0.79 and harm["wear"] < 1, harm


@pytest.mark.slow
def test_it_demotes_when_a_flood_makes_dram_the_slower_tier():
    light, heavy = Phase("uniform", 128, 2500), Phase("uniform", 128, 40_000, gap=0, writes=1)
    adaptive = runs(trace([light, heavy]), device="cxl", dram_share=0.9)["adaptive"]
    hits = adaptive.data["timeline"]["dram_hit_rate"]
    assert hits[-2] < 0.75 and hits[0] > 0.85 and adaptive.speedup > 1.1


def test_hot_pages_that_a_scan_has_pushed_out_come_back():
    load = trace([Phase("hot and scan", 256, 16_000, gap=5, writes=0.1, stay=32)])
    found = runs([load] * 2, device="optane", placement="first-touch", dram_share=0.3)
    none, adaptive = (found[name].data["timeline"]["dram_hit_rate"] for name in found)
    assert fmean(filter(None, adaptive[-20:])) > fmean(filter(None, none[-20:])) - 0.02


@pytest.mark.slow
def test_it_follows_a_program_through_its_phases():
    phases = [Phase("uniform", 16, 6000, first=16 * n, gap=100) for n in range(8)]
    adaptive = runs(trace(phases), placement="nvm-first", dram_share=0.25, epoch=50_000)["adaptive"]
    assert adaptive.dram_hit_rate > 0.85 and 128 - 32 <= adaptive.swaps <= 128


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


@pytest.mark.slow
def test_it_leaves_the_nvm_a_share_when_dram_is_saturated():
    load = ["zipf:size=2MiB,writes=0,gap=0,requests=30000"] * 4
    found = runs(load, "all-dram", warmup=100_000, cycles=30_000)
    adaptive = found["adaptive"]
    assert adaptive.speedup > 1.2 * found["all-dram"].speedup
    assert adaptive.speedup > 1.1
    assert adaptive.dram_hit_rate < 0.8
