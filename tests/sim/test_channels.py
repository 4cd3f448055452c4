"""Several cores behind the interleaver."""

import pytest

from marks import slow_but_for
from tandem import api

FLOOD = ["uniform:size=1MiB,gap=0,writes=0.3,requests=4000"] * 8


def runs(workloads, policies, **options):
    done = api.run(workloads, policies, quiet=True, **{"epoch": 10_000} | options)
    return {name: run.data for name, run in done.runs.items()}


def test_two_channels_give_at_least_1_8_times_the_throughput_of_one():
    options = {"baseline": "all-dram", "cycles": 15_000, "warmup": 3000}
    one, two = (runs(FLOOD, "all-dram", channels=n, **options)["all-dram"] for n in (1, 2))
    assert two["reads"] + two["writes"] >= 1.8 * (one["reads"] + one["writes"])


@pytest.mark.parametrize("channels", [3, pytest.param(8, marks=pytest.mark.slow)])
def test_results_are_the_sums_of_the_channels_which_each_swap(channels):
    workloads = [
        "zipf:size=2MiB,requests=5000",
        "uniform:window=persistent,size=64KiB,requests=900",
    ]
    run = runs(workloads, "top:4", channels=channels)["top:4"]
    assert len(run["channels"]) == channels and all(each["swaps"] for each in run["channels"])
    for key in ("swaps", "nvm_writes"):
        assert sum(each[key] for each in run["channels"]) == run[key]
    assert sum(each["lines"] for each in run["channels"]) == run["reads"] + run["writes"]
    assert run["wear"]["lifetime_years"] == min(x["lifetime_years"] for x in run["channels"])
    assert sum(run["wear_map"]["writes"]) == run["nvm_writes"] and run["data_errors"] == 0


def test_a_page_stays_in_its_channel():
    run = runs("hammer:requests=4000", "adaptive", channels=2, dram_share=0.5)["adaptive"]
    assert sorted(each["lines"] for each in run["channels"]) == [0, 4000]


@pytest.mark.parametrize("cpu", slow_but_for(["vexriscv"], ["vexriscv", "ideal"]))
def test_each_channel_has_its_own_instance_of_a_policy_in_c(cpu, tmp_path):
    (tmp_path / "count.c").write_text("""#include "tandem.h"
        static unsigned starts;
        static void start(void) {
            tandem_metric("starts", ++starts);
            tandem_metric("frames", tandem_system()->dram_pages);
        }
        TANDEM_POLICY(.start = start);
    """)
    options = {"channels": 2, "dram_size": "20KiB", "settings": {"firmware.cpu": cpu}}
    found = runs("zipf:size=1MiB,requests=3000", [tmp_path / "count.c", "rapp"], **options)
    metrics = [each["firmware"]["metrics"] for each in found[str(tmp_path / "count.c")]["channels"]]
    assert metrics == [{"policy.starts": 1, "policy.frames": frames} for frames in (3, 2)]
    assert all(each["swaps"] for each in found["rapp"]["channels"])


def tenant(workload, changes):
    options = {"placement": "first-touch", "dram_share": 0, "alone": False, "settings": changes}
    run = runs(workload, "none", channels=3, **options)["none"]
    return run["tenants"][0], run["time_ns"]


def test_a_tenants_range_holds_across_channels():
    got, _ = tenant(
        "stream:size=64KiB,requests=1024,writes=0", {"tenant.0.volatile": "12KiB..40KiB"}
    )
    assert (got["reads"], got["refused"]) == (7 * 64, 9 * 64)


def test_a_tenants_writes_a_second_are_for_all_channels_together():
    got, ns = tenant("uniform:size=1MiB,writes=1,requests=900", {"tenant.0.writes_per_s": 6e6})
    assert 0.8 * 6e6 < got["writes"] / ns * 1e9 < 1.05 * 6e6


@pytest.mark.parametrize(
    ("workload", "policy", "channels", "message"),
    [
        ("zipf", "none", 9, "--channels must be from 1 to 8"),
        ("zipf", "dram-only", 2, "dram-only has a single channel"),
        ("tide", "none", 2, "tide needs a single channel"),
    ],
)
def test_what_channels_cannot_do_is_refused(workload, policy, channels, message):
    with pytest.raises(api.TandemError, match=message):
        api.run(workload, policy, channels=channels)
