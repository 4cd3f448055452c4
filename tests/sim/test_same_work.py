"""Runs are compared on the same work, however their length is given."""

import random

import pytest

QUICK = ("--epoch", 10_000)
COUNTS = ("reads", "writes", "swaps", "nvm_writes", "energy", "cycles", "cores")


@pytest.fixture(scope="module")
def phases(tmp_path_factory):
    """First reads of 8 hot pages, which swaps speed up; then writes all over 256 pages."""
    rng = random.Random(1)
    hot = [f"50 {rng.randrange(8 << 12)}" for _ in range(3000)]
    cold = [f"50 {rng.randrange(1 << 20)} {rng.randrange(1 << 20)}" for _ in range(3000)]
    path = tmp_path_factory.mktemp("traces") / "phases.trace"
    path.write_text("\n".join(hot + cold) + "\n")
    return path


def test_a_run_by_cycles_agrees_with_one_by_the_same_instructions(tandem, phases):
    options = (phases, *QUICK, "--placement", "nvm-first")
    by_cycles = tandem.runs(*options, "--cycles", 60_000)
    work = by_cycles["none"]["cores"][0]["instructions"]
    by_work = tandem.runs(*options, "--instructions", work)
    assert by_cycles["none"]["cycles"] == 60_000
    assert by_cycles["adaptive"]["speedup"] > 1.3  # so 60,000 cycles of it would be another phase
    assert by_cycles["adaptive"]["speedup"] == pytest.approx(by_work["adaptive"]["speedup"], 1e-3)
    for key in COUNTS:
        assert by_cycles["adaptive"][key] == by_work["adaptive"][key]


@pytest.mark.parametrize(
    "length",
    [("--cycles", 20_000), ("--instructions", 30_000), ("--warmup", 9000, "--cycles", 9000)],
    ids=["cycles", "instructions", "warm-up"],
)
def test_every_core_does_the_same_work_under_every_policy(tandem, phases, skewed, length):
    policies = ("--policy", "adaptive", "--policy", "all-dram")
    none, adaptive, in_dram = tandem.runs(phases, skewed, *QUICK, *policies, *length).values()
    for key in ("instructions", "played"):
        assert (
            len({tuple(core[key] for core in run["cores"]) for run in (none, adaptive, in_dram)})
            == 1
        )
    for key in ("reads", "writes", "touched_bytes"):
        assert [adaptive[key], in_dram[key]] == pytest.approx([none[key]] * 2, abs=16, rel=0.02)
    assert in_dram["cycles"] < none["cycles"]
    assert [run["timeline"]["work_done"][-1] for run in (none, in_dram)] == [1, 1]


def test_a_policy_that_changes_nothing_has_no_speedup_even_across_idle_time(tandem, tmp_path):
    (tmp_path / "idle.trace").write_text("0x0 READ 0\n0x40 READ 400\n0x80 READ 4000000\n")
    runs = tandem.runs(tmp_path / "idle.trace", "--cycles", 20_000)
    assert (runs["adaptive"]["reads"], runs["adaptive"]["speedup"]) == (2, 1)


@pytest.mark.slow
def test_a_warm_up_leaves_every_run_the_same_backlog_of_writes(tandem):
    hammer = ("hammer:window=persistent,size=64KiB", "--warmup", 10_000, "--cycles", 10_000)
    assert tandem.runs(*hammer)["adaptive"]["speedup"] == pytest.approx(1, 0.02)


@pytest.mark.slow
def test_a_core_that_warms_up_sooner_does_not_wait_until_its_pages_are_cold(tandem):
    """The first core makes most of the requests, and its pages fit DRAM."""
    cores = ("uniform:size=64KiB,gap=100", "uniform:size=512KiB,gap=3000", "--dram-size", "96KiB")
    length = ("--epoch", 10_000, "--warmup", 200_000, "--cycles", 5000)
    assert tandem.runs(*cores, *length, "--policy", "top:8")["top:8"]["dram_hit_rate"] > 0.5


def test_any_policy_can_be_the_baseline(tandem, skewed):
    options = (skewed, *QUICK, "--cycles", 20_000, "--policy", "none")
    result = tandem.json("run", *options, "--baseline", "all-dram")
    baseline, none = result["runs"]
    assert result["config"]["baseline"] == baseline["policy"] == "all-dram"
    assert (baseline["speedup"], baseline["cycles"]) == (1, 20_000)
    assert none["speedup"] == pytest.approx(20_000 / none["cycles"], 0.02) and none["speedup"] < 0.8


@pytest.mark.slow
def test_a_run_that_is_too_slow_to_finish_the_work_is_not_compared(tandem):
    slow = ("--set", "nvm.open_cycles=4000", "--dram-share", 0, "--cycles", 2000)
    options = ("uniform:size=1MiB,writes=0", "--baseline", "all-dram", "--policy", "none", *slow)
    none = tandem.runs(*options)["none"]
    assert (none["speedup"], none["cycles"]) == (None, 20_000)
    assert "none did not do the same work as all-dram" in tandem("run", *options).stdout


@pytest.mark.slow
def test_weighted_speedup_has_a_term_for_each_core_also_where_they_share_a_tenant(tandem):
    idle = "uniform:size=64KiB,writes=0,gap=20000"  # so that they hardly meet
    run = tandem.runs(*[idle] * 5, "--cycles", 20_000, "--policy", "none", "--alone")["none"]
    assert run["weighted_speedup"] == pytest.approx(5, 0.02)
    assert run["weighted_speedup"] == pytest.approx(sum(1 / c["slowdown"] for c in run["cores"]))
    assert [tenant["slowdown"] for tenant in run["tenants"]] == pytest.approx([1] * 4, 0.02)
