"""`tandem run`, through the RTL."""

import json
import os
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from tandem import build
from tandem.config import devices, settings

QUICK = ("--epoch", 10_000)
CYCLE_PS = 3334


def test_a_whole_trace_is_replayed_and_reported_in_the_released_schema(tandem, skewed, tmp_path):
    result = tandem.json("run", skewed, *QUICK, "--out", tmp_path / "new")
    assert json.loads((tmp_path / "new" / "results.json").read_text()) == result
    assert result["schema"] == 1
    assert (result["config"]["footprint_bytes"], result["config"]["dram_bytes"]) == (819200, 409600)
    assert [run["policy"] for run in result["runs"]] == ["none", "adaptive"]
    for run in result["runs"]:
        assert (run["reads"], run["writes"], run["data_errors"]) == (6000, 2000, 0)
        assert 0 < run["nvm_writes"] <= 1.02 * (run["writes"] + 16 * run["swaps"])
        latency = run["read_latency_cycles"]
        assert 18 <= latency["p50"] <= latency["p99"] <= latency["p999"] and latency["mean"] > 20
        (core,) = run["cores"]
        assert (core["trace"], core["tenant"], core["instructions"]) == (str(skewed), 0, 306_000)
        assert core["ipc"] == pytest.approx(306_000 / (run["cycles"] * 3200 / 300), rel=0.01)
        assert set(run["wear"]) >= {"share_of_ideal", "lifetime_years", "capacity_bytes"}


def test_swapping_lands_between_no_swapping_and_all_dram(tandem, skewed):
    policies = ("--policy", "top:10", "--policy", "queue", "--policy", "all-dram")
    length = ("--epoch", 30_000, "--cycles", 300_000)  # in a shorter epoch, `queue` sees no gain
    runs = tandem.runs(skewed, *policies, *length, "--placement", "first-touch")
    assert (runs["none"]["speedup"], runs["none"]["swaps"]) == (1, 0)
    assert runs["none"]["dram_hit_rate"] < 0.15
    assert (runs["all-dram"]["dram_hit_rate"], runs["all-dram"]["nvm_writes"]) == (1, 0)
    # One round of ten swaps moves 10/16 of the hot 90%, for nine tenths of the work.
    for policy in ("top:10", "queue"):
        assert 1.3 < runs[policy]["speedup"] < runs["all-dram"]["speedup"]
        assert runs[policy]["dram_hit_rate"] > 10 / 16 * 0.9 * 0.9
        assert runs[policy]["cycles"] == pytest.approx(300_000 / runs[policy]["speedup"], 0.01)
    assert 10 <= runs["queue"]["swaps"] < runs["top:10"]["swaps"] <= 90


def test_the_same_seed_gives_the_same_bytes_and_another_does_not(tandem, skewed):
    def output(seed):
        return tandem("run", skewed, *QUICK, "--cycles", 30_000, "--seed", seed, "--json").stdout

    first = output(7)
    assert output(7) == first
    assert json.loads(output(8))["runs"] != json.loads(first)["runs"]


@pytest.mark.slow
def test_cores_go_round_robin_onto_tenants_with_their_own_address_spaces(tandem, skewed):
    result = tandem.json(
        "run", *[skewed] * 5, *QUICK, "--instructions", 400_000, "--policy", "none"
    )
    assert result["config"]["footprint_bytes"] == 5 * 200 * 4096
    cores = result["runs"][0]["cores"]
    assert [core["tenant"] for core in cores] == [0, 1, 2, 3, 0]
    assert [core["instructions"] for core in cores] == [400_000] * 5  # more than the trace holds


@pytest.mark.slow
def test_the_warmup_is_left_out_of_every_figure(tandem, skewed):
    def figures(*limits):
        run = tandem.runs(skewed, *QUICK, *limits, "--baseline", "adaptive")["adaptive"]
        counts = [run[key] for key in ("cycles", "reads", "writes", "swaps", "nvm_writes")]
        return [*counts, run["cores"][0]["instructions"]]

    first, second = figures("--cycles", 15_000), figures("--warmup", 15_000, "--cycles", 20_000)
    assert [a + b for a, b in zip(first, second, strict=True)] == figures("--cycles", 35_000)


def test_a_warmup_longer_than_the_trace_leaves_nulls(tandem, skewed):
    run = tandem.runs(skewed, "--warmup", 10**9, "--policy", "none")["none"]
    assert run["speedup"] is run["read_latency_cycles"]["p99"] is run["cores"][0]["ipc"] is None


def test_a_core_runs_at_its_width_until_a_load_holds_its_window(tandem, tmp_path):
    (tmp_path / "idle").write_text("100000000 0\n")
    (tmp_path / "serial").write_text("127 0\n")
    options = ("--cycles", 30_000, "--dram-share", 1, "--policy", "none")
    assert tandem.runs(tmp_path / "idle", *options)["none"]["cores"][0]["ipc"] == pytest.approx(
        4, 1e-4
    )
    serial = tandem.runs(tmp_path / "serial", *options)["none"]
    assert serial["cycles"] / serial["reads"] == pytest.approx(
        serial["read_latency_cycles"]["mean"], abs=1.1
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "hit_rate"),
    [(("--dram-share", 0), 0), (("--dram-share", 1), 1), (("--dram-size", "8MiB"), 1)],
)
def test_a_tier_may_be_empty(tandem, skewed, options, hit_rate):
    run = tandem.runs(skewed, *options, *QUICK, "--cycles", 40_000, "--policy", "top:5")["top:5"]
    assert (run["dram_hit_rate"], run["swaps"], run["data_errors"]) == (hit_rate, 0, 0)


def test_the_oracle_puts_the_hot_pages_in_dram(tandem, skewed):
    options = ("--placement", "oracle", "--dram-size", "64KiB", "--policy", "none")
    assert tandem.runs(skewed, *options)["none"]["dram_hit_rate"] > 0.85


def test_the_scoreboard_catches_a_flipped_bit(tandem, skewed):
    result = tandem("run", skewed, "--set", "check.corrupt_nvm_at=5000", "--json", status=1)
    assert "wrong data from address 0x" in result.stderr
    assert all(run["data_errors"] > 0 for run in json.loads(result.stdout)["runs"])


def test_the_watchdog_names_the_stuck_request(tandem, skewed):
    settings = ("--set", "check.stall_nvm_at=5000", "--set", "check.watchdog_cycles=3000")
    result = tandem("run", skewed, *settings, status=1)
    assert "tenant 0 is stuck: its read of address 0x" in result.stderr


@pytest.mark.slow
def test_waves_are_saved_for_each_policy_and_change_no_result(tandem, skewed, tmp_path):
    options = (skewed, "--cycles", 2000, "--policy", "top:1")
    span = ("--set", "waves.start=100", "--set", "waves.cycles=1000")
    assert tandem.runs(*options, *span, "--waves", "--out", tmp_path) == tandem.runs(*options)
    for name in ("none.fst", "top-1.fst"):
        waves = (tmp_path / name).read_bytes()
        kind, length, first_ps, last_ps = struct.unpack_from(">BQQQ", waves)
        assert (kind, length) == (0, 329)  # an FST header
        assert (first_ps, last_ps) == (100 * CYCLE_PS, 1100 * CYCLE_PS - CYCLE_PS // 2)


@pytest.mark.slow
def test_the_rtls_assertions_are_built_in_on_request_and_change_no_result(tandem, skewed):
    options = (skewed, "--cycles", 20_000, "--epoch", 2000, "--policy", "top:4")
    assert tandem.runs(*options, "--set", "check.assertions=true") == tandem.runs(*options)
    for changes in ([], ["check.assertions=true"]):
        program = build.simulator(settings.resolve(devices.load("pcm"), changes), False, print)
        assert (b"Assertion failed in" in program.read_bytes()) == bool(changes)


def test_the_table_has_a_row_for_each_policy_and_names_stay_text(tandem, skewed, tmp_path):
    trace = tmp_path / "[bold]a=b :smile:"
    trace.write_bytes(skewed.read_bytes())
    result = tandem("run", trace, "--cycles", 2000, "--policy", "all-dram")
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["none", "1.000"] in [row[:2] for row in rows]
    assert ["all-dram", "100.0%"] in [row[:3:2] for row in rows]
    assert str(trace) in result.stderr and "all-dram: 100%" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process_and_no_file(tandem, skewed, tmp_path, number):
    command = [tandem.path, "run", skewed, "--cycles", "400000", "--out", tmp_path / "out"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": tmp_path},
        text=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # a background job ignores it
    ) as run:
        next(line for line in run.stderr if "25%" in line)
        tasks = Path(f"/proc/{run.pid}/task").glob("*/children")
        children = [pid for task in tasks for pid in task.read_text().split()]
        run.send_signal(number)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode == 128 + number
    assert children and not any(Path("/proc", pid).exists() for pid in children)
    assert [path.name for path in tmp_path.rglob("*")] == ["out"]
