"""Memories so large that start-up takes long, and the upper bits of page numbers are in use."""

import subprocess

import pytest


def test_the_forecast_counts_the_format_of_a_large_nvm(tandem):
    command = [tandem.path, "run", "zipf:requests=1", "--policy", "none", "--set", "size.nvm=60GiB"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "minutes" in next(line for line in process.stderr if "expect about" in line)
        finally:
            process.terminate()


@pytest.mark.slow
def test_both_tiers_keep_their_data_through_swaps_and_gap_moves(tandem):
    loads = ["zipf:size=5GiB", "uniform:size=5GiB,window=persistent,writes=0.7"]
    loads = [f"{each},requests=15000" for each in loads]
    options = ["--dram-share", 0.9, "--epoch", 10_000, "--policy", "top:50", "--baseline", "top:50"]
    changes = ["size.mirrors=0", "wear.interval=500", "wear.region_lines=16000000"]
    run = tandem.runs(*loads, *options, *(f"--set={each}" for each in changes))["top:50"]
    assert (run["reads"] + run["writes"], run["data_errors"]) == (30_000, 0)
    assert run["swaps"] > 100 and run["wear"]["lifetime_gap_moves"] > 10


@pytest.mark.slow
def test_policies_find_the_few_hot_pages_of_a_gigabyte(tandem):
    hot = "shift:size=512MiB,hot=0.0001,hits=1,period=2000,requests=10000"
    options = ["--device", "optane", "--epoch", 20_000, "--set=firmware.cpu=ideal"]
    options += ["--set=wear.interval=2000"]
    loads = [hot, f"{hot},window=persistent,writes=0.05"]
    runs = tandem.runs(*loads, *options, "--baseline", "rapp", "--policy", "adaptive")
    assert all(run["data_errors"] == 0 for run in runs.values()) and runs["rapp"]["swaps"] > 10
    assert max(runs["adaptive"]["timeline"]["mirrored_pages"]) > 5
