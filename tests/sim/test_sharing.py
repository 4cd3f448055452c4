"""Tenants' limits, the scheduler and experiment files in `tandem run`."""

import pytest

OPTANE = ("--device", "optane", "--dram-share", 0, "--policy", "none")


def flood(writes, access=64, gap=0):
    return f"uniform:size=1MiB,gap={gap},writes={writes},access={access},requests=20000"


def shared(tandem, traces, *assignments, cycles=60_000, warmup=0, alone=False):
    options = [part for assignment in assignments for part in ("--set", assignment)]
    options += ["--cycles", cycles, "--warmup", warmup, "--alone" if alone else "--no-alone"]
    return tandem.runs(*traces, *OPTANE, *options)["none"]


@pytest.mark.parametrize(("writes", "access", "limit"), [(0, 64, 0.42), (1, 256, 0.1)])
def test_a_cap_is_that_share_of_the_throughput_alone(tandem, writes, access, limit):
    run = shared(
        tandem, [flood(writes, access)], f"tenant.0.limit={limit}", warmup=20_000, alone=True
    )
    (tenant,) = run["tenants"]
    assert 1 / tenant["slowdown"] == pytest.approx(limit, abs=0.02)
    assert tenant["nvm_share"] == pytest.approx(limit, abs=0.01)
    assert (run["weighted_speedup"], run["max_slowdown"]) == (
        1 / tenant["slowdown"],
        tenant["slowdown"],
    )


@pytest.mark.slow
def test_a_cap_on_bytes_lets_small_writes_take_the_whole_device(tandem):
    run = shared(tandem, [flood(1)], "tenant.0.limit=0.1", "nvm.costs=bytes")
    assert run["tenants"][0]["nvm_share"] > 0.9


def test_a_write_budget_and_a_tiny_rate_are_kept_to(tandem):
    limits = ("tenant.0.writes_per_s=1e6", "tenant.1.limit=0.002", "tenant.1.burst=2")
    writer, reader = shared(tandem, [flood(1), flood(0)], *limits)["tenants"]
    assert 200 <= writer["writes"] <= 208 and 8 <= reader["reads"] <= 18


def test_a_pause_holds_a_tenant_for_its_length(tandem):
    run = shared(
        tandem, [flood(1, gap=3000)], "tenant.0.pause_at=5000", "tenant.0.pause_cycles=20000"
    )
    assert 19_500 < run["tenants"][0]["write_latency_cycles"]["max"] < 21_000


def test_swaps_keep_to_their_own_limit(tandem):
    options = ("zipf:size=1MiB,requests=20000", "--policy", "top:50", "--epoch", 10_000)
    options += ("--device", "optane", "--cycles", 100_000, "--no-alone")
    free, held = (
        tandem.runs(*options, "--set", f"swap.limit={limit}")["top:50"] for limit in (1, 0.05)
    )
    assert 0.04 < held["swap_nvm_share"] < 0.055 < free["swap_nvm_share"] / 2


def test_requests_outside_a_range_are_refused_and_counted(tandem):
    workload = "stream:size=64KiB,requests=1024,writes=0.5,window=persistent"
    (tenant,) = shared(tandem, [workload], "tenant.0.persistent=16KiB..32KiB", alone=True)[
        "tenants"
    ]
    assert tenant["refused"] == pytest.approx(3 * (tenant["reads"] + tenant["writes"]), abs=768)
    assert tenant["slowdown"] is None
    assert tenant["reads"] > 0 < tenant["writes"]


@pytest.mark.slow
def test_read_first_cuts_the_tail_and_a_write_waits_only_for_its_deadline(tandem):
    def p99(mode):
        run = shared(tandem, [flood(0, gap=100), flood(1)], f"nvm.scheduler={mode}")
        return run["tenants"][0]["read_latency_cycles"]["p99"]

    assert p99("read-first") < 0.65 * p99("fifo")
    starving = ("nvm.scheduler=read-first", "nvm.banks=1", "nvm.write_deadline_cycles=8000")
    writer = shared(tandem, [flood(0), flood(0), flood(1, gap=20_000)], *starving)["tenants"][2]
    assert 6000 < writer["write_latency_cycles"]["max"] < 8000 + 3000


@pytest.mark.slow
def test_the_fair_scheduler_shares_by_weight(tandem):
    run = shared(
        tandem, [flood(0), flood(1)], "nvm.scheduler=fair", "tenant.0.weight=3", cycles=150_000
    )
    reader, writer = (tenant["nvm_share"] for tenant in run["tenants"])
    assert reader / writer == pytest.approx(3, rel=0.05) and reader + writer > 0.9


@pytest.mark.slow
def test_the_scheduler_combines_a_stream_of_persistent_writes(tandem):
    stream = ["stream:window=persistent,size=256KiB,writes=1,gap=0,requests=4096"]
    off, fifo = (shared(tandem, stream, f"nvm.scheduler={mode}") for mode in ("off", "fifo"))
    assert off["nvm_writes"] / off["writes"] > 0.99 and fifo["nvm_writes"] / fifo["writes"] < 0.8


def test_without_sharing_settings_nothing_runs_alone(tandem):
    run = tandem.runs(flood(0), flood(1), *OPTANE, "--cycles", 5000)["none"]
    assert [tenant["reads"] for tenant in run["tenants"]] == [run["reads"], 0]
    assert run["tenants"][0]["slowdown"] is run["weighted_speedup"] is None


EXPERIMENT = """version = 1
traces = ["a.trace", "hammer:size=4KiB"]
policies = ["top:3"]
device = "optane"
placement = "first-touch"
cycles = 2000
alone = false

[core]
width = 2

[tenant.1]
limit = 0.5
burst = 2
"""


def test_an_experiment_file_sets_what_the_command_line_does_not(tandem, tmp_path):
    (tmp_path / "a.trace").write_text("10 0\n")
    (tmp_path / "e.toml").write_text(EXPERIMENT)
    more = ("--instructions", 3000, "--set", "tenant.1.burst=5")
    result = tandem.json("run", "--experiment", tmp_path / "e.toml", *more)
    config, settings = result["config"], result["config"]["settings"]
    assert config["traces"] == [str(tmp_path / "a.trace"), "hammer:size=4KiB"]
    assert (config["device"], config["placement"], config["instructions"]) == (
        "optane",
        "first-touch",
        3000,
    )
    assert [settings[key] for key in ("core.width", "tenant.1.limit", "tenant.1.burst")] == [
        2,
        0.5,
        5,
    ]
    assert [run["policy"] for run in result["runs"]] == ["none", "top:3"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("version = 1", "version = 2", "e.toml:1: version: must be 1"),
        ("cycles =", "cylces =", "e.toml:6: cylces: unknown key; did you mean 'cycles'"),
        ("2000", '"many"', "e.toml:6: cycles: 'many' is not valid"),
        ("limit = 0.5", "limit = 42", "e.toml:13: tenant.1.limit: '42' is not valid"),
        ("burst", "brust", "e.toml:14: tenant.1.brust: unknown setting; did you mean"),
        ("[core]", "[core", "not valid TOML"),
    ],
)
def test_a_mistake_in_an_experiment_file_is_placed(tandem, tmp_path, old, new, complaint):
    (tmp_path / "e.toml").write_text(EXPERIMENT.replace(old, new))
    assert complaint in tandem("run", "--experiment", tmp_path / "e.toml", status=2).stderr
