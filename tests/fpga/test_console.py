"""The simulated SoC's console, its self-test and its SPI part."""

import random
import re

import pytest
import serial

from marks import slow_but_for
from nvm_format import Format

STAGES = ["DRAM", "NVM", "map", "swap", "wear", "throttle", "mirror", "loan"]
VOLATILE, PERSISTENT = 0x6000_0000, 0x7000_0000
TIERS = 0x4000_0000 + (32 - 12 - 2 << 20)
SEED = 0xF000_2010  # the CSR tandem_seed


@pytest.mark.parametrize(
    "options",
    [
        pytest.param((), id="ddr3"),
        pytest.param(("--nvm-size", "16MiB"), id="whole", marks=pytest.mark.slow),
        pytest.param(("--dram", "sdr"), id="sdr", marks=pytest.mark.variant),
    ],
)
def test_the_soc_boots_and_passes_its_selftest(power_on, options):
    printed = power_on(*options).console("selftest", "stats", "wear", "bench 20000").stdout
    assert re.findall(r"(?m)^(\w+) +ok$", printed) == STAGES
    assert "selftest passed" in printed and "leveling randomized" in printed
    assert len(re.findall(r"tenant \d: [\d.]+ MB/s, .* 0 errors", printed)) == 2


@pytest.mark.parametrize("stage", slow_but_for(["swap"], STAGES))
def test_the_selftest_names_the_stage_with_a_fault(power_on, stage):
    result = power_on("--fault", stage.lower()).console("selftest", status=1)
    assert re.findall(r"(?m)^(\w+) +ok$", result.stdout) == STAGES[: STAGES.index(stage)]
    assert f"in the {stage} stage" in result.stderr


@pytest.mark.slow
def test_settings_outlast_a_restart_and_bad_ones_are_refused(soc):
    commands = ("policy top:7", "set emulator.open 99", "restart", "policy", "set emulator.open")
    assert soc.console(*commands).stdout == "top:7\nemulator.open 99\n"
    for command, reason in {
        "frobnicate": "unknown command",
        "set nvm.open 3": "unknown setting",
        "set epoch.length 1e6": "not a number",
        "set traffic.0.size 5000": "power of two",
        "policy top:0": "N is from 1 to 512",
        "peek 0x50000000": "was refused",
        "peek 0x6ffffffc": "was refused",
        "format": "expected: format erase",
    }.items():
        assert reason in soc.console(command, status=2).stderr


@pytest.mark.slow
def test_the_tiers_are_out_of_reach_before_and_after_a_selftest(soc):
    for command in ("info", "selftest"):
        soc.console(command, f"poke {VOLATILE:#x} 0x1234", f"peek {TIERS - 4:#x}")
        for access in (f"peek {TIERS:#x}", f"poke {TIERS:#x} 1", "peek 0x41fffffc"):
            assert "was refused" in soc.console(access, status=2).stderr
        assert soc.console(f"peek {VOLATILE:#x}").stdout == "0x00001234\n"


@pytest.mark.slow
def test_health_gives_the_spares_and_zero_clears_one_media_line(soc):
    assert soc.console("health").stdout == "format 2\nspares 64\nspares_left 64\nlife_percent 0\n"
    for window in (VOLATILE, PERSISTENT):
        words = (window + 0x11FC, window + 0x1200)
        soc.console(*(f"poke {at:#x} 7" for at in words), f"zero {window + 0x12F3:#x}")
        assert soc.console(*(f"peek {at:#x}" for at in words)).stdout == "0x00000007\n0x00000000\n"
    assert "in neither window" in soc.console("zero 0x5ffffff0", status=2).stderr
    assert "has no spares" in soc.console("set wear.spares 0", "restart", "health").stdout


@pytest.mark.slow
def test_a_page_is_mirrored_and_dropped(soc):
    soc.console("policy none", f"poke {PERSISTENT:#x} 7", f"mirror {PERSISTENT:#x} 3")
    printed = soc.console("stats", f"peek {PERSISTENT:#x}").stdout
    assert "of_them_mirrored 4096\n" in printed and printed.endswith("0x00000007\n")
    for command, reason in {
        f"mirror {PERSISTENT:#x} 4": "the page has a mirror",
        f"mirror {VOLATILE:#x} 4": "not in the persistent window",
        f"mirror {PERSISTENT:#x} 999999": "DRAM has",
    }.items():
        assert reason in soc.console(command, status=2).stderr
    assert "of_them_mirrored 0\n" in soc.console(f"drop {PERSISTENT:#x}", "stats").stdout


@pytest.mark.slow
def test_a_chunk_is_lent_and_comes_back_once_its_pages_are_empty(soc):
    def window():
        return int(re.search(r"volatile_bytes (\d+)", soc.console("stats").stdout)[1])

    soc.console("set size.loans 8", "restart", f"poke {PERSISTENT:#x} 7")
    assert "needs a chunk that is free" in soc.console("chunk lend 0", status=2).stderr
    end = VOLATILE + window()
    printed = soc.console("chunk free 0", "chunk lend 0", f"poke {end:#x} 9", "chunks").stdout
    assert f"chunk_bytes {VOLATILE + window() - end}\nfree 0x00000001\nlent 0x00000001" in printed
    assert f"from {end:#x} on must be emptied" in soc.console("chunk claim 0", status=2).stderr
    printed = soc.console(f"empty {end:#x}", "chunk claim 0", f"peek {PERSISTENT:#x}").stdout
    assert (printed, VOLATILE + window()) == ("0x00000000\n", end)


@pytest.mark.slow
def test_each_board_has_its_own_seed_until_one_is_set(power_on):
    boards = [power_on("--seed", n) for n in (1, 2)]
    peek = f"peek {SEED:#x}"
    assert len({each.console(peek).stdout for each in boards}) == 2
    assert len({each.console("set seed 5", "restart", peek).stdout for each in boards}) == 1


@pytest.mark.slow
def test_bench_keeps_the_persistent_window_and_its_data(soc):
    printed = soc.console(
        f"poke {PERSISTENT:#x} 0x1234", "bench 20000", "stats", f"peek {PERSISTENT:#x}"
    ).stdout
    assert "\npersistent_bytes 262144\n" in printed and printed.endswith("\n0x00001234\n")


def test_a_person_gets_an_echo_and_a_prompt_and_can_interrupt(soc):
    with serial.Serial(soc.port, timeout=60) as terminal:
        assert b"Ready. Try help, or selftest.\r\n" in terminal.read_until(b"tandem> ")
        terminal.write(b"polix\x7fcy\r\n")
        assert terminal.read_until(b"tandem> ") == b"polix\b \bcy\r\nadaptive\r\ntandem> "
        terminal.write(b"selftest\r\nstats\r\n\x03")
        assert b"FAILED: interrupted" in terminal.read_until(b"tandem> ")


def formatted(pages, persistent, spares=0):
    """The cells of a part that the console would accept."""
    cells = bytearray(pages * 4096)
    settings = {"line": 256, "page": 4096, "leveling": 2, "interval": 100, "limit": 50_000}
    made = Format(cells, pages=pages, persistent=persistent, seed=1, spares=spares, **settings)
    for address, start in made.new_lines().items():
        cells[address : address + len(start)] = start
    return cells


@pytest.mark.slow
@pytest.mark.parametrize("part", ["mr25h40", pytest.param("mb85rs4mt", marks=pytest.mark.variant)])
def test_data_in_the_spi_part_survives_a_power_cut(power_on, tmp_path, part):
    (tmp_path / "cells").write_bytes(formatted(128, 64, spares=64))
    options = ("--nvm", "spi", "--spi", tmp_path / "cells", "--part", part)
    words = {PERSISTENT + 0x1234 * n: f"{0x9E3779B9 * n % 2**32:#010x}" for n in range(1, 13)}
    first = power_on(*options)
    first.console(*(f"poke {address:#x} {word}" for address, word in words.items()))
    assert "has 128 pages" in first.console("set size.nvm 256", "format erase", status=2).stderr
    first.cut_power()

    second = power_on(*options, "--seed", 2)
    assert second.console(*(f"peek {at:#x}" for at in words)).stdout.split() == [*words.values()]
    assert "selftest passed" in second.console("selftest").stdout
    assert second.console(*(f"peek {at:#x}" for at in words)).stdout.split() == [*words.values()]


@pytest.mark.slow
def test_format_erase_forgets_a_word_and_shows_its_progress(soc):
    peek = f"peek {PERSISTENT:#x}"
    result = soc.console(f"poke {PERSISTENT:#x} 0x1234", "restart", peek, "format erase", peek)
    progress = [f"erased {share}%" for share in range(10, 101, 10)]
    assert result.stdout.splitlines() == ["0x00001234", *progress, "0x00000000"]
    assert "Erasing: 100%" in result.stderr


@pytest.mark.slow
def test_format_erase_overwrites_all_of_a_part_whatever_size_is_set(power_on, tmp_path):
    """The part has 32 KiB, of which a format takes the first 16."""
    cells = tmp_path / "cells"
    cells.write_bytes(formatted(4, 1) + random.Random(1).randbytes(16 << 10))
    soc, peek = power_on("--nvm", "spi", "--spi", cells), f"peek {PERSISTENT:#x}"
    sizes = ("set size.nvm 4", "set size.persistent 1")
    soc.console(*sizes, "restart", f"poke {PERSISTENT:#x} 0x64726f77")
    assert b"word" in cells.read_bytes()

    assert soc.console("format erase", peek).stdout.endswith("erased 100%\n0x00000000\n")
    wiped = cells.read_bytes()
    assert wiped[2048:] == (formatted(4, 1) + formatted(8, 0)[16 << 10 :])[2048:]  # past the keys
    assert "smaller than size.nvm" in soc.console("defaults", "format erase", status=2).stderr


@pytest.mark.slow
def test_a_part_with_foreign_data_is_named_and_left_untouched(power_on, tmp_path):
    cells, foreign = tmp_path / "cells", random.Random(1).randbytes(512 << 10)
    cells.write_bytes(foreign)
    soc = power_on("--nvm", "spi", "--spi", cells)
    for command in ("stats", "restart", "bench 20000"):
        assert "holds data that is not Tandem's" in soc.console(command, status=2).stderr
    assert "was refused" in soc.console(f"poke {PERSISTENT:#x} 1", status=2).stderr
    assert cells.read_bytes() == foreign


def test_an_absent_spi_part_is_named(power_on):
    result = power_on("--nvm", "spi").console("selftest", status=1)
    assert "no SPI part answers" in result.stderr and "in the NVM stage" in result.stderr
