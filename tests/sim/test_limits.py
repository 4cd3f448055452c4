"""Runs that need more than the simulated memories, or the machine, can give."""

import json
import re
import resource
from contextlib import suppress
from functools import partial

import pytest

from tandem import build
from tandem.build.arguments import system_arguments
from tandem.config import devices, policies, settings
from tandem.lib import progress
from tandem.lib.errors import TandemError
from tandem.run.testbench import Launcher

SHORT = ("zipf:size=64KiB,requests=200", "--policy", "none", "--no-report")


@pytest.fixture(scope="module", autouse=True)
def built(tandem):
    """So that no limit falls on the compiler."""
    tandem("run", *SHORT)


def refusal(tandem, *arguments):
    return tandem("run", *arguments, status=2).stderr.splitlines()[-1]


def accepts(mib):
    """Whether the core takes so much DRAM. A run would have it clear its table for a minute."""
    usual = settings.resolve(devices.load("pcm"), [])
    arguments = system_arguments(usual, policies.NONE, 1000, pages=0, dram_pages=mib << 8)
    program = build.simulator(usual, False, print)
    with Launcher() as launcher, suppress(TandemError):
        return not launcher.run(program, arguments | {"sizes_only": True}).failure
    return False


def test_too_large_a_dram_size_is_named_with_one_that_works(tandem):
    line = refusal(tandem, *SHORT, "--dram-size", "63GiB")
    most = re.fullmatch(r"tandem: --dram-size asks for 64512 MiB, .* at most (\d+) MiB .*", line)[1]
    assert int(most) > 62 << 10 and accepts(int(most)) and not accepts(int(most) + 1)


@pytest.mark.parametrize("option", ["--dram-share 1", "--policy all-dram"])
def test_a_share_or_a_policy_that_asks_for_too_much_dram_is_named(tandem, option):
    line = refusal(tandem, "uniform:size=63GiB,requests=1", *option.split())
    assert f"{option.removeprefix('--policy ')} asks for 64512 MiB" in line


@pytest.mark.slow
def test_a_run_over_more_than_4_gib_takes_little_memory(tandem):
    load = ("uniform:size=4200MiB,requests=3000", "--dram-share", 1, "--set", "map.aged=true")
    limit = partial(resource.setrlimit, resource.RLIMIT_DATA, (300_000_000,) * 2)
    result = tandem("run", *load, "--policy", "none", "--json", preexec_fn=limit)
    assert int(re.search(r"expect about (\d+) s", result.stderr)[1]) > 2  # to clear the table
    (run,) = json.loads(result.stdout)["runs"]
    assert (run["reads"] + run["writes"], run["dram_hit_rate"], run["data_errors"]) == (3000, 1, 0)


def test_too_large_a_persistent_window_is_not_blamed_on_the_traces(tandem):
    line = refusal(tandem, *SHORT, "--set", "size.persistent=64GiB")
    assert line.startswith("tandem: a persistent window of 65536 MiB and 1 MiB of volatile pages")


def test_a_limit_on_the_size_of_files_is_named_when_a_trace_meets_it(tandem, skewed):
    line = tandem.limited(resource.RLIMIT_FSIZE, 16384, "run", skewed, *SHORT[1:])
    assert line.endswith("(File size limit exceeded); ulimit allows files of 16,384 bytes")


def test_results_that_meet_such_a_limit_leave_no_part_of_a_file(tandem, tmp_path):
    line = tandem.limited(resource.RLIMIT_FSIZE, 8192, "run", *SHORT, "--out", tmp_path)
    assert line.endswith("results.json: File too large; ulimit allows files of 8,192 bytes")
    assert not list(tmp_path.iterdir())


def test_a_reader_without_memory_says_so(tandem, tmp_path):
    (trace := tmp_path / "trace").write_text("I  04000000,4\n L 05000000,8\n")
    arguments = ("trace", "info", trace, "--set", "cache.size=1GiB")
    line = tandem.limited(resource.RLIMIT_DATA, 120_000_000, *arguments)
    assert line.endswith("its reader ran out of memory; ulimit allows 120,000,000 bytes of data")


@pytest.mark.slow
def test_a_simulator_without_memory_says_so(tandem, tmp_path):
    image = tmp_path / "nvm.img"  # whose persistent window the scoreboard keeps whole
    tandem("run", *SHORT, "--set", "size.persistent=192MiB", "--save-nvm", image)
    line = tandem.limited(resource.RLIMIT_DATA, 200_000_000, "run", *SHORT, "--load-nvm", image)
    image.unlink()
    assert line.startswith("tandem: the simulator ran out of memory; ulimit allows")


def test_a_slow_start_is_not_taken_for_the_pace(monkeypatch, capsys):
    clock = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    advance = progress.Progress().task("none")
    for clock[0], share in ((200, 0.01), (220, 0.2)):
        advance(share)
    assert capsys.readouterr().err == "none: about 84 s to go\n"
