"""The built-in policies in C, on short runs. `make placement` and `make nyx` have the long ones."""

from statistics import fmean

import pytest

ON_OPTANE = ["--device", "optane", "--dram-share", 0, "--policy", "none"]


def load(writes, gap=0, access=64):
    return f"uniform:size=256KiB,gap={gap},writes={writes},access={access},requests=9000"


def shared(tandem, name, loads, cycles, *changes, warmup=0, alone=False):
    options = [word for change in changes for word in ("--set", change)]
    options += ["--cycles", cycles, "--warmup", warmup, "--alone" if alone else "--no-alone"]
    result = tandem.json("run", *loads, *ON_OPTANE, "--sharing", name, *options)
    return result["config"], result["runs"][0]


def test_the_queuing_model_in_c_keeps_up_with_the_rtl_and_rapp_finds_the_hot_pages(tandem, skewed):
    policies = [word for name in ("queue", "queue-c", "rapp") for word in ("--policy", name)]
    policies += ["--set", "firmware.speed=4"]  # the epochs are a fifth of their usual length
    runs = tandem.runs(
        skewed, *policies, "--placement", "first-touch", "--epoch", 60_000, "--cycles", 200_000
    )
    assert runs["queue"]["speedup"] > 1.1
    assert runs["queue-c"]["speedup"] == pytest.approx(runs["queue"]["speedup"], rel=0.05)
    hits = runs["rapp"]["timeline"]["dram_hit_rate"]
    assert fmean(filter(None, hits[len(hits) // 2 :])) > 0.85


@pytest.mark.parametrize("cpu", ["ideal", pytest.param("vexriscv", marks=pytest.mark.slow)])
def test_the_rivals_find_the_hot_pages(tandem, skewed, cpu):
    names = ["hemem", "memtis", "colloid", "mempod"]
    options = [word for name in names for word in ("--policy", name)]
    options += ["--set", f"firmware.cpu={cpu}", "--placement", "first-touch"]
    runs = tandem.runs(skewed, *options, "--cycles", 200_000 if cpu == "ideal" else 600_000)
    for name in names:
        hits = runs[name]["timeline"]["dram_hit_rate"]
        assert fmean(filter(None, hits[-len(hits) // 4 :])) > 0.85, name
        assert runs[name]["speedup"] > 1.1, name


@pytest.mark.slow
def test_colloid_demotes_when_dram_is_the_slower_tier(tandem):
    options = ["--device", "cxl", "--dram-share", 0.75, "--cycles", 150_000, "--epoch", 20_000]
    options += ["--policy", "colloid", "--set", "firmware.cpu=ideal"]
    runs = tandem.runs("uniform:size=256KiB,gap=0", *options)
    assert runs["colloid"]["speedup"] > 1.05
    assert runs["colloid"]["dram_hit_rate"] < runs["none"]["dram_hit_rate"] - 0.1


def kevlar(tandem, workload, part):
    arguments = [workload, "--epoch", 10_000, "--warmup", 220_000, "--cycles", 80_000]
    arguments += ["--set", "firmware.speed=3"]
    free = tandem.runs(workload, "--policy", "none", "--cycles", 40_000)["none"]
    budget = free["nvm_writes"] / 40_000 / part
    options = ["--policy", "kevlar", "--set", f"policy.writes_per_s={budget * 300e6}"]
    run = tandem.runs(*arguments, *options)["kevlar"]
    return run["nvm_writes"] / run["cycles"] / budget, run


@pytest.mark.slow
def test_kevlar_promotes_volatile_pages_to_meet_its_budget(tandem):
    used, run = kevlar(tandem, "zipf:size=512KiB,skew=1.5,writes=0.5,gap=20,requests=20000", 2)
    metrics = run["firmware"]["metrics"]
    assert used < 1 and run["speedup"] > 1
    assert metrics["policy.promoted"] > 0 and metrics["policy.cap_per_s"] == 0


@pytest.mark.slow
def test_kevlar_throttles_a_persistent_hammer(tandem):
    used, run = kevlar(tandem, "hammer:window=persistent,size=4KiB,requests=9000", 4)
    assert 0.6 < used < 1 and run["swaps"] == 0


def test_kevlar_demotes_pages_that_are_no_longer_written(tandem, tmp_path):
    written = [
        f"200 {(40 + n % 4) * 4096 + n * 64 % 4096} {n % 8 * 4096 + n * 448 % 4096}"
        for n in range(1000)
    ]
    read = [f"2000 {(8 + n % 32) * 4096}" for n in range(1500)]
    trace = tmp_path / "phases.trace"
    trace.write_text("\n".join(written + read) + "\n")
    options = ["--placement", "nvm-first", "--epoch", 4000, "--set", "policy.writes_per_s=2e6"]
    options += ["--set", "firmware.speed=8"]
    metrics = tandem.runs(trace, "--policy", "kevlar", *options)["kevlar"]["firmware"]["metrics"]
    assert 0 < metrics["policy.demoted"] <= metrics["policy.promoted"]


def test_limit_calibrates_as_the_testbench_does_and_keeps_its_caps(tandem):
    config, run = shared(tandem, "limit", [load(0), load(1)], 100_000, "sharing.shares=0.3,0.1")
    for kind, cycles in config["nvm_cost_cycles"].items():
        found = run["firmware"]["metrics"][f"sharing.cost.{kind[:-1]}"]
        assert found == pytest.approx(cycles, rel=0.04)
    assert [each["nvm_share"] for each in run["tenants"]] == pytest.approx([0.3, 0.1], abs=0.02)


@pytest.mark.slow
def test_fair_evens_out_a_reader_and_a_write_flood(tandem):
    steady = "wear.leveling=off"  # gap moves make a writer's one short timing up to 10% off
    _, run = shared(tandem, "fair", [load(0), load(1)], 400_000, steady, alone=True)
    slowdowns = [each["slowdown"] for each in run["tenants"]]
    assert max(slowdowns) / min(slowdowns) < 1.08 and run["weighted_speedup"] > 0.9


@pytest.mark.slow
def test_qos_throttles_the_writer_and_not_the_reader_with_more_bytes(tandem):
    loads = [load(0, gap=100), load(0, gap=100, access=256), load(1)]
    _, run = shared(tandem, "qos", loads, 150_000, "sharing.targets=300", warmup=200_000)
    critical, reader, writer = run["tenants"]
    assert critical["read_latency_cycles"]["p99"] <= 300
    assert reader["gb_per_s"] > 1.2 and 0 < writer["nvm_share"] < 0.2


@pytest.mark.slow
def test_proportional_lends_idle_share_within_the_lenders_bound(tandem):
    loads = [load(0, gap=5000), load(1)]
    _, run = shared(tandem, "proportional", loads, 100_000, warmup=150_000, alone=True)
    lender, flood = run["tenants"]
    assert lender["slowdown"] <= 2 and flood["nvm_share"] > 0.57
