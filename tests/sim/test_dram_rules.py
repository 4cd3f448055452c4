"""The chip model's timing checker. The clocks here are JEDEC's for 4 Gb x8 DDR4-2400, 16-16-16."""

import re
import subprocess

import pytest

from small_programs import program
from tandem.run.streams import Stream, on_litedram

REFI = 9360
DATA = 12 + 4  # from a write to the end of its data
OPEN = "ACT 0 0, ACT 10 1, ACT 20 4"  # banks 0 and 4 are in one group


def verdict(commands):
    ran = subprocess.run(
        [program("dram_commands")], input=commands.replace(",", ""), capture_output=True, text=True
    )
    assert ran.returncode == bool(ran.stderr)
    return ran.stderr


@pytest.mark.parametrize(
    ("timing", "before", "command", "earliest", "bank"),
    [
        ("tRCD", "ACT 0 2", "RD", 16, 2),
        ("tRCD", "ACT 0 2", "WR", 16, 2),
        ("tRAS", "ACT 0 2", "PRE", 39, 2),
        ("tRAS", "ACT 0 2", "PREA", 39, 2),
        ("tRC", "ACT 0 2, PRE 39 2", "ACT", 55, 2),
        ("tRC", "ACT 0 2, RDA 16 2", "ACT", 55, 2),
        ("tRP", "ACT 0 2, PRE 100 2", "ACT", 116, 2),
        ("tRP", "ACT 0 2, RDA 100 2", "ACT", 100 + 9 + 16, 2),
        ("tRP", "ACT 0 2, WRA 100 2", "ACT", 100 + DATA + 18 + 16, 2),
        ("tRP", "ACT 0 2, RDA 16 2", "REF", 39 + 16, 2),
        ("tRP", "ACT 0 2, PRE 100 2", "ZQCS", 116, 2),
        ("tRRD_S", "ACT 0 0", "ACT", 4, 1),
        ("tRRD_L", "ACT 0 0", "ACT", 6, 4),
        ("tFAW", "ACT 0 0, ACT 4 1, ACT 8 2, ACT 12 3", "ACT", 26, 4),
        ("tCCD_S", f"{OPEN}, RD 100 0", "RD", 104, 1),
        ("tCCD_S", f"{OPEN}, WR 100 0", "WR", 104, 1),
        ("tCCD_L", f"{OPEN}, RD 100 0", "RD", 106, 4),
        ("tCCD_L", f"{OPEN}, WR 100 0", "WR", 106, 0),
        ("tWTR_S", f"{OPEN}, WR 100 0", "RD", 100 + DATA + 3, 1),
        ("tWTR_L", f"{OPEN}, WR 100 0", "RD", 100 + DATA + 9, 4),
        ("tWR", f"{OPEN}, WR 100 0", "PRE", 100 + DATA + 18, 0),
        ("tRTP", f"{OPEN}, RD 100 0", "PRE", 109, 0),
        ("the read-to-write delay", f"{OPEN}, RD 100 0", "WR", 110, 1),
        ("tRFC", "REF 0 0", "ACT", 312, 5),
        ("tRFC", "REF 0 0", "REF", 312, 0),
        ("tZQCS", "ZQCS 0 0", "ACT", 128, 5),
    ],
)
def test_a_command_passes_on_time_and_fails_a_clock_before(timing, before, command, earliest, bank):
    assert not verdict(f"{before}, {command} {earliest} {bank}")
    early = verdict(f"{before}, {command} {earliest - 1} {bank}")
    assert f"bank {bank} at clock {earliest - 1} broke {timing}:" in early


@pytest.mark.parametrize(
    ("commands", "found"),
    [
        ("RD 100 3", "no row"),
        ("ACT 0 3, PRE 50 3, WR 100 3", "no row"),
        ("ACT 0 3, PREA 50 0, RD 100 3", "no row"),
        ("ACT 0 3, RDA 50 3, RD 100 3", "no row"),
        ("ACT 0 3, ACT 100 3", "a row"),
        ("ACT 0 3, REF 100 0", "a row"),
        ("ACT 0 3, ZQCS 100 0", "a row"),
    ],
)
def test_a_command_to_a_bank_in_the_wrong_state_fails(commands, found):
    assert f"bank 3 at clock 100 found {found} open" in verdict(commands)


def refreshes(*clocks):
    return verdict(", ".join(["PREA 0 0", *(f"REF {clock} 0" for clock in clocks)]))


def test_eight_refreshes_may_be_postponed_and_no_more():
    assert not refreshes(9 * REFI, 10 * REFI)
    assert "tREFI" in refreshes(9 * REFI + 1)
    assert "tREFI" in refreshes(9 * REFI, 10 * REFI + 1)


def test_refreshes_that_are_each_a_little_late_fail_in_the_end():
    assert not refreshes(*range(REFI, 200 * REFI, REFI))
    assert "tREFI" in refreshes(*range(REFI, 200 * REFI, REFI + 500))


def test_early_refreshes_do_not_lengthen_the_longest_gap():
    early = range(400, 4000, 400)
    assert not refreshes(*early, early[-1] + 9 * REFI)
    assert "tREFI" in refreshes(*early, early[-1] + 9 * REFI + 1)


@pytest.mark.parametrize("write_percent", [0, 50, 100])
@pytest.mark.parametrize("lines", [256, 1 << 13, 1 << 29])
def test_the_controller_keeps_the_rules_under_load(lines, write_percent):
    stream = Stream(requests=8000, lines=lines, write_percent=write_percent)
    assert on_litedram(stream, print, all_ports=True).throughput > 0.1


def test_a_planted_violation_fails_a_run(tandem):
    arguments = ("zipf:size=64KiB,requests=2000", "--policy", "none", "--no-report")
    failed = tandem("run", *arguments, "--set", "check.rush_dram_at=1000", status=1)
    assert re.search(r"of DRAM bank \d+ at clock \d+ broke t\w+: it must wait", failed.stderr)
