"""Mirrors and loans in `tandem run`, on short runs. The group `borrowing` has the long ones."""

from bisect import bisect
from itertools import accumulate
from statistics import fmean

import pytest

ON_OPTANE = ["--device", "optane"]
HASTY = ["--set=firmware.cpu=ideal", "--set=policy.one_in=128", "--set=policy.interval=8000"]
TIDE = "tide:size=1MiB,requests=6000,gap=200"


def persistent(writes):
    return f"zipf:window=persistent,size=256KiB,writes={writes},requests=20000"


def late(run, key):
    values = run["timeline"][key]
    return fmean(each for each in values[-len(values) // 4 :] if each is not None)


def test_adaptive_mirrors_what_is_read_and_not_what_is_only_written(tandem):
    options = [*ON_OPTANE, "--policy", "adaptive", "--cycles", 300_000]
    read, written = (tandem.runs(persistent(writes), *options)["adaptive"] for writes in (0.05, 1))
    assert read["speedup"] > 1.3 and read["swaps"] == 0
    assert late(read, "dram_hit_rate") > 0.6
    assert (written["speedup"], max(written["timeline"]["mirrored_pages"])) == (1, 0)


def test_mirrored_writes_reach_the_nvm(tandem, tmp_path):
    image, load = tmp_path / "nvm.img", persistent(0.2)
    saved = tandem.runs(load, "--policy", "adaptive", "--cycles", 150_000, "--save-nvm", image)
    assert saved["adaptive"]["timeline"]["mirrored_pages"][-1] > 0
    again = tandem.runs(persistent(0), "--policy", "none", "--cycles", 50_000, "--load-nvm", image)
    assert again["none"]["reads_from_image"] > 0


@pytest.mark.parametrize(
    ("changes", "cycles"),
    [(HASTY, 400_000), pytest.param([], 2_000_000, marks=pytest.mark.slow)],
    ids=["ideal", "vexriscv"],
)
def test_orthus_leaves_the_nvm_some_hits_when_dram_is_saturated(tandem, changes, cycles):
    core = "shift:window=persistent,size=256KiB,hot=0.1,hits=1,writes=0,gap=0,period=1000000"
    options = [*ON_OPTANE, "--baseline", "cache", "--policy", "orthus", "--cycles", cycles]
    runs = tandem.runs(*[core] * 4, *options, *changes)
    assert late(runs["cache"], "dram_hit_rate") == 1
    assert 0.85 < late(runs["orthus"], "dram_hit_rate") < 0.96  # DRAM serves ten times as many
    assert runs["orthus"]["speedup"] > 1.02  # `cache` has 0.9 of the core's one read a cycle


def test_a_load_larger_than_the_volatile_window_runs_on_borrowed_frames(tandem):
    runs = tandem.runs(
        TIDE, "--policy", "adaptive", "--policy", "memorage", "--set=policy.interval=4000"
    )
    waited = {name: sum(run["timeline"]["cycles_short"]) for name, run in runs.items()}
    for run in runs.values():
        assert run["data_errors"] == 0
        assert run["timeline"]["volatile_pages"][0] < 256 <= max(run["timeline"]["volatile_pages"])
    assert waited["memorage"] < waited["adaptive"] / 2
    lent = runs["memorage"]["timeline"]["lent_pages"]
    assert lent[-1] < max(lent) / 2


@pytest.mark.slow
def test_chunks_that_were_lent_come_back_from_an_image_as_zeros(tandem, tmp_path):
    image = tmp_path / "nvm.img"
    tandem("run", TIDE, "--policy", "none", "--save-nvm", image)
    reader = "stream:window=persistent,size=512KiB,writes=0,requests=8192"
    run = tandem.runs(reader, "--policy", "none", "--load-nvm", image)["none"]
    assert (run["reads"], run["data_errors"], run["reads_from_image"]) == (8192, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([TIDE, TIDE], "one tide at most"),
        ([TIDE, "--policy", "dram-only"], "no persistent window to lend"),
        ([TIDE, "--set", "size.persistent=64KiB"], "must grow by"),
        ([TIDE, "--set", "wear.spares=0"], "needs an NVM with spares"),
        (["tide:window=persistent"], "window"),
    ],
)
def test_a_loan_that_cannot_be_made_is_explained(tandem, arguments, reason):
    assert reason in tandem("run", *arguments, status=2).stderr


@pytest.mark.slow
def test_orthus_follows_a_change_of_the_load_and_of_the_hot_set(tandem):
    """The load is heavy, light and heavy again, and then the hot set moves."""
    core = "shift:window=persistent,size=512KiB,hot=0.1,hits=1,writes=0,gap=0,lull=48"
    core += ",phase=120000,period=340000,requests=400000"
    options = [*ON_OPTANE, "--baseline", "orthus", "--policy", "orthus", *HASTY]
    timeline = tandem.runs(*[core] * 4, *options)["orthus"]["timeline"]
    done = list(accumulate(map(sum, zip(*timeline["tenant_lines"], strict=True))))

    def hits(before):
        return fmean(timeline["dram_hit_rate"][before - 3 : before])

    mirrored = timeline["mirrored_pages"]
    heavy, light = bisect(done, 4 * 115_000), bisect(done, 4 * 220_000)
    moved = bisect(mirrored, mirrored[light])  # the fastest core gets there first
    assert hits(heavy) < 0.95 and hits(light) > 0.99 and hits(moved - 1) < 0.97
    assert mirrored[-1] > 1.8 * mirrored[light] and hits(len(done)) > 0.8


@pytest.mark.parametrize(
    ("load", "title"), [(persistent(0), "Mirrored"), (TIDE, "adaptive: the windows")]
)
def test_the_report_charts_them(tandem, tmp_path, load, title):
    tandem("run", load, "--policy", "adaptive", "--cycles", 60_000, "--out", tmp_path / "out")
    assert title in (tmp_path / "out" / "report.html").read_text()
