"""The same cores on the same DRAM, with no Tandem core between."""

import pytest

POLICIES = ("--policy", "all-dram", "--baseline", "dram-only")
ALONE = ("--policy", "dram-only", "--baseline", "dram-only")


def test_it_does_the_same_work_and_moves_nothing_else(tandem):
    loads = [
        f"zipf:size=256KiB,requests=500,gap=0,access={size}" for size in (64, 128, 256, 64, 64)
    ]
    runs = tandem.runs(*loads, *POLICIES)
    bare, through = runs["dram-only"], runs["all-dram"]
    assert bare.keys() == through.keys()
    assert (bare["reads"], bare["writes"]) == (through["reads"], through["writes"])
    assert (bare["data_errors"], bare["dram_hit_rate"]) == (0, 1)
    assert (bare["swaps"], bare["nvm_writes"]) == (0, 0)
    read = bare["tiers"]["dram"]["read_gb_per_s"] * bare["cycles"] / (64 * 0.3)
    assert read == pytest.approx(bare["reads"]) and bare["tiers"]["nvm"]["gb_per_s"] == 0


def test_it_does_not_pay_for_table_misses(tandem):
    runs = tandem.runs(*["uniform:size=64MiB,requests=400,gap=0,writes=0"] * 4, *POLICIES)
    assert runs["all-dram"]["speedup"] < 0.55  # each of its reads needs another
    assert runs["dram-only"]["translation"]["misses"] == 0
    assert runs["dram-only"]["read_latency_parts_cycles"]["translation"] == 0


def test_limits_are_said_not_to_apply_and_do_not(tandem):
    load = ("uniform:size=64KiB,requests=300", "--no-alone", *ALONE)
    pause = ("--set", "tenant.0.pause_at=10", "--set", "tenant.0.pause_cycles=5000")
    assert "do not apply to dram-only" in tandem("run", *load, *pause).stderr
    free = tandem.runs(*load)["dram-only"]
    for sharing in (pause, ("--sharing", "fair")):
        run = tandem.runs(*load, *sharing)["dram-only"]
        assert (run["cycles"], run["firmware"]) == (free["cycles"], None)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("uniform:window=persistent",), "has no persistent window"),
        (("uniform", "--save-nvm", "nvm.img"), "has no NVM to save"),
        (("uniform:size=64GiB", "--dram-share", "0.5"), "asks for 65536 MiB"),
    ],
)
def test_what_it_cannot_do_is_refused(tandem, tmp_path, arguments, reason):
    refused = tandem("run", *arguments, "--policy", "dram-only", status=2, cwd=tmp_path)
    assert f"dram-only {reason}" in refused.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())
