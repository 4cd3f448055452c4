"""A memory so large that the upper bits of its page and line numbers are in use."""

import pytest


@pytest.mark.slow
def test_gigabytes_of_both_tiers_keep_their_data_through_swaps_and_gap_moves(tandem):
    loads = ["zipf:size=5GiB,requests=20000", "uniform:size=5GiB,window=persistent,requests=10000"]
    options = ["--dram-share", 0.9, "--epoch", 10_000, "--set", "wear.interval=2"]
    run = tandem.runs(*loads, *options, "--policy", "top:50", "--no-baseline")["top:50"]
    assert (run["reads"] + run["writes"], run["data_errors"]) == (30_000, 0)
    assert run["swaps"] > 100 and run["wear"]["gap_moves"] > 100
