"""`tandem board` on the simulated SoC."""

import json

import pytest
from typer.testing import CliRunner

from tandem.board.link import Link
from tandem.cli.app import app
from tandem.lib import paths

EXAMPLES = paths.FIRMWARE / "examples"
QUICK = ("--cycles", 150_000, "--epoch", 20_000)
# Null on a board, or null in simulation.
ONE_SIDED = {"board", "trace_info", "timeline", "model", "wear_map", "read_latency_histogram"}
ONE_SIDED |= {"translation", "read_latency_parts_cycles", "tiers", "counts"}
ONE_SIDED |= {"dram_profile", "migrations", "heat_map"}


def shape(value):
    if isinstance(value, dict):
        return {key: shape(each) for key, each in value.items()} | dict.fromkeys(
            ONE_SIDED & value.keys()
        )
    return shape(value[0]) if isinstance(value, list) and value else None


def test_an_experiment_gives_the_results_of_a_simulation(soc, tandem):
    experiment = ("zipf:size=128KiB", "uniform:size=16KiB,gap=400", "--policy", "queue", *QUICK)
    result = soc.json(*experiment)
    assert shape(result) == shape(tandem.json("run", *experiment))
    assert result["config"]["board"] == {"name": "the simulated SoC", "mhz": 75}
    none, queue = result["runs"]
    assert none["data_errors"] == queue["data_errors"] == none["swaps"] == 0
    assert queue["swaps"] > 0 and queue["dram_hit_rate"] > none["dram_hit_rate"]
    assert 150_000 <= none["cycles"] < 152_000
    for own, base in zip(queue["cores"], none["cores"], strict=True):
        assert own["requests"] == base["requests"] > 0
        assert own["work_cycles"] <= queue["cycles"]
    assert 0 <= queue["cycles"] - max(core["work_cycles"] for core in queue["cores"]) < 2000
    assert queue["speedup"] is not None


@pytest.mark.slow
def test_a_rom_that_cannot_count_requests_gets_todays_console(soc, monkeypatch):
    asked, ask = [], Link.ask

    def ask_old_rom(link, command, *rest):
        asked.append(command.split()[0])
        return ask(link, command if "boot" in asked else command.replace(".requests", ".x"), *rest)

    monkeypatch.setattr(Link, "ask", ask_old_rom)
    command = f"board --port {soc.port} --timeout 30 zipf:size=32KiB --cycles 20000 --json"
    none, adaptive = json.loads(CliRunner().invoke(app, command).stdout)["runs"]
    assert asked.count("boot") == 1
    assert adaptive["cores"][0]["requests"] == none["cores"][0]["requests"]


@pytest.mark.slow
def test_a_device_with_small_regions_fits(soc):
    soc.console("set wear.region_lines 5000", "format erase")
    assert "regions 1\n" not in soc.console("wear").stdout


@pytest.mark.slow
def test_wrong_data_fails_an_experiment(power_on):
    result = power_on("--fault", "swap").board("zipf:size=32KiB", *QUICK, status=1)
    assert "wrong data" in result.stderr


@pytest.mark.slow
def test_a_policy_in_c_is_loaded_over_the_line(soc):
    mine = str(EXAMPLES / "mine.c")
    long_epochs = ("--cycles", 200_000, "--epoch", 50_000)  # the CPU shares the loaded DRAM
    run = soc.runs("zipf:size=128KiB", "--policy", mine, *long_epochs)[mine]
    assert run["swaps"] > 0 and run["data_errors"] == 0 and run["firmware"]["fault"] is None
    assert run["speedup"] is not None  # it did the baseline's work, no more and no less
    assert "firmware rom" in soc.console("info").stdout
    assert "firmware loaded" in soc.board("--load", "-c", "info").stdout


@pytest.mark.slow
def test_a_program_in_hybrid_memory_is_right_and_faster_with_swaps(soc):
    composite = {m for n in range(2, 174) for m in range(2 * n, 30_000, n)}
    primes = set(range(2, 30_000)) - composite
    ways = sum(30_000 - prime in primes for prime in primes if prime < 15_000)

    policies = ("--policy", "queue", "--policy", "adaptive")
    runs = soc.runs("--program", EXAMPLES / "primes.c", "--epoch", 50_000, *policies)
    for run in runs.values():
        assert run["program"]["exit_status"] == 0
        assert run["program"]["output"].startswith(f"{len(primes)} primes below 30000;")
        assert run["program"]["output"].endswith(f"30000 is the sum of two primes in {ways} ways\n")
    for policy in ("queue", "adaptive"):
        assert runs[policy]["swaps"] > 0
        assert runs[policy]["cycles"] < runs["none"]["cycles"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("for (;;) {}", "had not finished"),
        ("*(volatile int*)0x50000000 = 1; for (;;) {}", "0x50000000"),
        ("volatile int a[8192], n = 0; for (;;) a[n] = 1;", "a stack overflow, past 16,384 bytes"),
    ],
)
@pytest.mark.slow
def test_a_program_that_fails_is_reported_and_the_console_lives(soc, tmp_path, code, message):
    (tmp_path / "bad.c").write_text(f"int main(void) {{ {code} }}\n")
    options = ("--policy", "none", "--cycles", 20_000)
    result = soc.board("--program", tmp_path / "bad.c", *options, status=2)
    assert message in result.stderr and "main" in result.stderr
    assert "version 1" in soc.console("info").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["zipf:size=300KiB"], "size must be a power of two"),
        (["zipf", "zipf", "zipf"], "2 traffic generators"),
        ([paths.ROOT / "sim/traces/sort.trace.gz"], "a board's generators make"),
        (["--set", "map.page_bytes=2048"], "a board does not have this setting"),
        (["-c", "info", "--cycles", 50_000], "`set` has the settings"),
        (["hammer:window=persistent", "--device", "spi"], "would overwrite the SPI part"),
    ],
)
def test_what_a_board_cannot_do_is_refused_before_the_port_is_used(tandem, arguments, message):
    assert message in tandem("board", "--port", "unused", *arguments, status=2).stderr
