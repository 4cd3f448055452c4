"""Runs that need more than the simulated memories, or the machine, can give."""

import re
import resource

import pytest

SHORT = ("zipf:size=64KiB,requests=200", "--policy", "none", "--no-report")


@pytest.fixture(scope="module", autouse=True)
def built(tandem):
    """So that no limit falls on the compiler."""
    tandem("run", *SHORT)


def refusal(tandem, *arguments):
    return tandem("run", *arguments, status=2).stderr.splitlines()[-1]


def test_too_large_a_dram_size_is_named_with_one_that_works(tandem):
    line = refusal(tandem, *SHORT, "--dram-size", "4GiB")
    most = re.fullmatch(r"tandem: --dram-size asks for 4096 MiB, .* at most (\d+) MiB .*", line)[1]
    assert tandem.runs(*SHORT, "--dram-size", f"{most}MiB")["none"]["dram_hit_rate"] == 1
    assert "--dram-size asks" in refusal(tandem, *SHORT, "--dram-size", f"{int(most) + 1}MiB")


@pytest.mark.parametrize("option", ["--dram-share 1", "--policy all-dram"])
def test_a_share_or_a_policy_that_asks_for_too_much_dram_is_named(tandem, option):
    line = refusal(tandem, "uniform:size=4GiB,requests=1", *option.split())
    assert f"{option.removeprefix('--policy ')} asks for 4096 MiB" in line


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


def test_a_simulator_without_memory_says_so(tandem):
    arguments = ("run", "uniform:size=2GiB,requests=1", *SHORT[1:])
    line = tandem.limited(resource.RLIMIT_DATA, 200_000_000, *arguments)
    assert line.startswith("tandem: the simulator ran out of memory; ulimit allows")
