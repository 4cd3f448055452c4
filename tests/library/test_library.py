"""The simulator as a library, with clients that are built as its users build theirs."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tandem.lib import paths

HERE = Path(__file__).parent
MEMORY = 'version = 1\ndram_size = "128KiB"\nepoch = 5000\n{}\n[size]\nvolatile = "1MiB"\n{}'


def run(client, folder, options="", sizes="", status=0, text=None, **more):
    """The client's output, and the result of its run if there is one."""
    (folder / "memory.toml").write_text(text or MEMORY.format(options, sizes))
    command = [client, "memory.toml", "out"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900, **more)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    saved = folder / "out/results.json"
    return done, json.loads(saved.read_text())["runs"][0] if saved.exists() else None


@pytest.fixture(scope="module")
def replay(installed):
    return installed.client(installed.examples / "replay.c", "tandem-sim")


def trace(pages=200):
    rng = random.Random(1)
    chosen = (
        n if n < pages else pages - 1 - rng.randrange(rng.choice([8, pages])) for n in range(4000)
    )
    return "".join(f"{p * 0x13000 + rng.randrange(4096):#x} {rng.choice('RRW')}\n" for p in chosen)


@pytest.mark.parametrize(
    "options",
    [
        'placement = "first-touch"',
        'placement = "random"\nchannels = 2\npolicies = "rapp"\ndevice = "optane"',
    ],
)
def test_a_trace_takes_the_same_cycles_as_in_tandem_run(tandem, replay, options, tmp_path):
    done, own = run(replay, tmp_path, options, input=trace())
    (tmp_path / "trace").write_text(trace())
    *_, theirs = tandem.runs("trace", "--experiment=memory.toml", cwd=tmp_path).values()
    assert done.stdout == f"{theirs['cycles']} cycles\n" and own["swaps"] > 0
    for key in ("cycles", "read_latency_cycles", "swaps", "nvm_writes", "tiers", "wear", "tenants"):
        assert own[key] == theirs[key], key
    assert (tmp_path / "out/report.html").exists()


def test_pages_are_placed_at_first_touch_and_count_as_written(replay, tmp_path):
    reads = "".join(f"{page << 30:#x} R\n" for page in range(64))
    _, result = run(replay, tmp_path, 'policies = "none"', input=reads)
    assert result["dram_hit_rate"] == 0.5 and result["tiers"]["nvm"]["read_gb_per_s"] > 0
    dram, nvm = ([sum(row) for row in result["heat_map"][tier]] for tier in ("dram", "nvm"))
    assert (dram[:8], nvm[:8]) == ([8] * 4 + [0] * 4, [0] * 4 + [8] * 4)


@pytest.mark.slow
def test_data_survives_swaps_in_two_memories_at_once(installed, tmp_path):
    client = installed.client(HERE / "data_client.cpp", "tandem-sim")
    _, result = run(client, tmp_path, 'policies = "top:4"\nchannels = 3', 'persistent = "64KiB"')
    assert result["cycles"] == 30000 and result["swaps"] > 0 and len(result["tenants"]) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 1", "the library needs size.volatile"),
        (MEMORY.format("cycles = 5", ""), "memory.toml:4: cycles: the library has one run"),
        (MEMORY.format('policies = ["none", "queue"]', ""), "one policy at a time"),
        (MEMORY.format('placement = "oracle"', ""), "memory.toml:4: placement: the library places"),
        (MEMORY.format('dram = "ddr9"', ""), "unknown DRAM 'ddr9'"),
        (MEMORY.format("", 'nvm = "64KiB"'), "raise size.nvm"),
        ("[dram_structure]\nprotocol = DDR4", "memory.toml: not valid TOML"),
        (MEMORY.format("", ""), "all 256 pages are in use, and address 0x1300"),
    ],
)
def test_an_error_reaches_the_client_in_words(replay, text, message, tmp_path):
    scratch = tmp_path / "scratch"
    variables = os.environ | {"TMPDIR": str(scratch)}
    scratch.mkdir()
    done, _ = run(replay, tmp_path, text=text, status=2, input=trace(300), env=variables)
    assert message in done.stderr and not list(scratch.iterdir())


def test_what_the_wrappers_of_gem5_and_sst_assume_holds(installed, tmp_path):
    client = installed.client(HERE / "wrapper_client.cpp", "tandem-dramsim3")
    _, result = run(client, tmp_path, text=MEMORY.format("", "").replace('"1M', '"2M'))
    assert result["cycles"] == 11000 and result["reads"] > 100 < result["writes"]
    assert (
        json.loads((tmp_path / "out/memory-1/results.json").read_text())["runs"][0]["cycles"] == 0
    )


def test_systemc_moves_real_data_by_both_transports(installed, tmp_path):
    client = installed.client(HERE / "initiators.cpp", "tandem-tlm")
    done, result = run(client, tmp_path, 'placement = "nvm-first"')
    assert result["time_ns"] == pytest.approx(float(done.stdout.split()[-1]), rel=1e-3)
    assert result["swaps"] > 0


def test_a_dramsim3_of_the_users_is_not_replaced(tandem, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libdramsim3.so").write_text("theirs")
    assert "is not Tandem's" in tandem("library", "--prefix", tmp_path, status=2).stderr
    assert (tmp_path / "lib/libdramsim3.so").read_text() == "theirs"


@pytest.mark.slow
def test_the_examples_build_against_an_installed_wheel(installed_at, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", "wheel", *options, paths.ROOT], check=True)
    pip = [tmp_path / "env/bin/pip", "install", "--quiet", *tmp_path.glob("*.whl")]
    variables = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    variables |= {"TANDEM_TOOLS": str(paths.TOOLS), "TANDEM_CACHE": str(tmp_path / "cache")}
    for command in (pip, [tmp_path / "env/bin/tandem", "library", "--prefix", "here"]):
        subprocess.run(command, check=True, cwd=tmp_path, env=variables)

    installed = installed_at(tmp_path / "here", tmp_path)
    text = (installed.examples / "memory.toml").read_text()
    for example, package, output in [
        ("replay.c", "tandem-sim", " cycles"),
        ("dramsim3_client.cpp", "tandem-dramsim3", " ns a load"),
        ("tlm_client.cpp", "tandem-tlm", "Hello through the RTL"),
    ]:
        client = installed.client(installed.examples / example, package)
        done, result = run(client, tmp_path, text=text, input=trace(), env=variables)
        assert output in done.stdout and result["reads"] > 0
    assert list(tmp_path.glob("cache/engine-*/engine.so"))
