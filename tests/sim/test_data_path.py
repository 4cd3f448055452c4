"""What a result says of translation, of the reads' time, of the tiers and of what was run."""

import pytest

from tandem.config import devices, settings
from tandem.config.experiment import Experiment
from tandem.traces import spool
from tandem.traces.spaces import footprint

NONE = ("--policy", "none")
SERIAL = "uniform:size=64KiB,writes=0,gap=127,requests=2000"  # one read at a time, of 16 pages


def none(tandem, *options):
    run = tandem.runs(*options, *NONE)["none"]
    parts = run["read_latency_parts_cycles"]
    assert list(parts) == ["translation", "queueing", "dram", "nvm"] and min(parts.values()) >= 0
    assert sum(parts.values()) == pytest.approx(run["read_latency_cycles"]["mean"])
    return run, parts


@pytest.mark.slow
def test_a_lone_read_spends_its_time_in_its_own_tier(tandem):
    in_dram, fast = none(tandem, SERIAL, "--dram-share", 1)
    in_nvm, slow = none(tandem, SERIAL, "--dram-share", 0)
    _, slower = none(tandem, SERIAL, "--dram-share", 0, "--set", "nvm.open_cycles=500")
    assert fast["nvm"] == slow["dram"] == 0 and fast["dram"] > 10
    assert fast["queueing"] < 8 and slow["queueing"] == pytest.approx(slower["queueing"], abs=0.1)
    added = (500 - devices.load("pcm").open_cycles) * (1 - in_nvm["tiers"]["nvm"]["row_hit_rate"])
    assert slower["nvm"] - slow["nvm"] == pytest.approx(added, 0.01)
    assert in_dram["translation"] == {"misses": 16, "miss_rate": 16 / 2000}
    assert 0 < fast["translation"] < 0.5


def test_pages_beyond_the_table_cache_show_as_misses_and_as_time(tandem):
    load = "uniform:size=64MiB,writes=0,gap=0,requests=3000"
    run, parts = none(tandem, load, "--dram-share", 1)
    assert run["translation"]["miss_rate"] > 1 - 2048 / 16384
    assert parts["translation"] > parts["queueing"] + parts["dram"]


def test_a_warm_cache_does_not_miss(tandem):
    run, parts = none(tandem, SERIAL, "--dram-share", 1, "--set", "map.warm=true")
    assert run["translation"]["misses"] == parts["translation"] == 0
    assert run["counts"] == {"left_out": 0, "error": 0}


@pytest.mark.slow
def test_an_overload_of_the_counts_shows_as_a_sample_with_an_error(tandem):
    loads = ["uniform:size=64MiB,writes=0,gap=0"] * 4
    run, _ = none(tandem, *loads, "--dram-share", 1, "--cycles", 60_000)
    assert run["counts"]["left_out"] > 0.5 and run["counts"]["error"] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("tier", "share", "hits"), [("dram", 1, 0.9), ("nvm", 0, 0.74)])
def test_a_stream_hits_its_tiers_row_buffers_and_moves_its_bytes(tandem, tier, share, hits):
    stream, _ = none(tandem, "stream:size=256KiB,writes=0,requests=4096", "--dram-share", share)
    assert stream["tiers"][tier]["row_hit_rate"] > hits
    records = 2 * 64 * (tier == "dram")  # each page's entry and counts
    moved = (stream["reads"] + records) * 64 * 0.3 / stream["cycles"]
    assert stream["tiers"][tier]["read_gb_per_s"] == pytest.approx(moved, 0.02)
    scattered, _ = none(tandem, "uniform:size=4MiB,writes=0,requests=1000", "--dram-share", share)
    assert scattered["tiers"][tier]["row_hit_rate"] < 0.6  # the table's reads mostly hit


def test_a_run_says_how_little_it_played_and_that_all_of_it_fits_dram(tandem):
    load = "stream:size=4MiB,writes=0,gap=9,requests=65536"
    options = (load, "--placement", "first-touch", "--instructions", 65_536)
    run, _ = none(tandem, *options)
    assert run["cores"][0]["played"] == 0.1
    assert run["touched_bytes"] == 103 * 4096  # a tenth of its 1,024 pages
    said = tandem("run", *options, *NONE).stdout
    assert "played 10.0% of their traces, and touched 412 KiB" in said and "fits DRAM" in said
    assert "fits DRAM" not in tandem("run", "uniform:size=1MiB,requests=2000", *NONE).stdout


@pytest.mark.parametrize("page_bytes", [512, 4096, 65536])
def test_the_size_of_dram_does_not_depend_on_the_size_of_a_page(tmp_path, page_bytes):
    trace = tmp_path / "sparse.trace"
    trace.write_text("".join(f"0 {n * 5 * 4096 + n % 2 * 512}\n" for n in range(64)))
    chosen = settings.resolve(devices.load("pcm"), [f"map.page_bytes={page_bytes}"])
    summary = spool.scan(trace, chosen, print)
    assert footprint([summary] * 2, [0, 0], page_bytes) == 64 * 4096  # in one address space
    touched = footprint([summary] * 2, [0, 1], page_bytes)
    assert Experiment((trace,) * 2, (), "pcm", chosen).dram_pages(touched) * page_bytes == 64 * 4096
