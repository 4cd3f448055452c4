"""Cycle counts of the data path, and of the NVM emulator under each profile."""

import pytest

from tandem.config import dram
from tandem.run.streams import Stream, around_tandem, beside_swaps, on_litedram, on_tandem

IDLE = Stream(requests=300, lines=4096, outstanding=1, spacing=101)
GB_PER_S = 64 * 0.3  # of one line a cycle
PIPELINE = 6  # what Tandem adds to a medium's own latency
LEVELER = 4  # and to the NVM's besides
BYPASS = 3  # what dram-only adds: a register each way, and the adapter's

CLOCKS = dram.default().clocks()
AWAKE = 1 - CLOCKS["tRFC"] / CLOCKS["tREFI"]  # the share of time that refreshes leave
PHASES = 4


def test_an_idle_dram_read_takes_six_cycles_more_than_on_a_bare_port():
    assert on_tandem(IDLE, print).least_latency == on_litedram(IDLE, print).least_latency + PIPELINE


def test_and_three_more_with_no_core():
    least = on_litedram(IDLE, print).least_latency
    assert around_tandem(IDLE, print).least_latency == least + BYPASS


@pytest.mark.parametrize("write_percent", [0, 100])
@pytest.mark.parametrize(("all_ports", "timing"), [(False, "tCCD_L"), (True, "tCCD_S")])
def test_a_stream_reaches_the_peak_only_over_bank_groups(all_ports, timing, write_percent):
    stream = Stream(requests=10_000, sequential=True, write_percent=write_percent)
    peak = AWAKE / -(-CLOCKS[timing] // PHASES)
    assert 0.94 * peak < on_litedram(stream, print, all_ports).throughput < 1.01 * peak


@pytest.mark.parametrize("sequential", [True, False])
def test_reads_go_nearly_as_fast_as_on_all_bare_ports(sequential):
    stream = Stream(requests=10_000, sequential=sequential)
    bare = on_litedram(stream, print, all_ports=True).throughput
    assert on_tandem(stream, print).throughput >= 0.93 * bare


def test_a_steep_skew_keeps_a_bare_port_in_open_rows_over_any_span():
    flat, steep = (
        on_litedram(Stream(requests=3000, lines=1 << 26, skew=skew), print) for skew in (0.01, 10)
    )
    assert flat.throughput < 0.1 and steep.throughput > 0.4


@pytest.mark.slow
@pytest.mark.parametrize("device", ["pcm", "stt-mram"])
def test_swaps_add_at_most_a_copy_window_to_the_tail_of_dram_reads(device):
    window = 2 * 8 * 4 * -(-CLOCKS["tCCD_L"] // PHASES)  # 8 media lines, read and written
    stream = Stream(requests=15_000, lines=512 * 64, spacing=10)
    quiet, busy = (beside_swaps(stream, print, device, swapping) for swapping in (False, True))
    assert busy.swaps > 20 and busy.p99_latency <= quiet.p99_latency + window


def test_writes_go_at_nearly_a_line_a_cycle():
    stream = Stream(requests=10_000, lines=4096, sequential=True, write_percent=100)
    assert on_tandem(stream, print).throughput > 0.85


@pytest.mark.parametrize(
    ("device", "link", "opening"),
    [("pcm", 11, 60), ("optane", 37, 42), ("stt-mram", 11, 14), ("reram", 11, 14), ("cxl", 56, 14)],
)
def test_an_idle_nvm_read_takes_the_link_and_once_in_four_the_opening(device, link, opening):
    stream = Stream(requests=256, lines=256, outstanding=1, sequential=True)
    measured = on_tandem(stream, print, device, ["nvm.banks=1"])
    assert measured.least_latency == PIPELINE + LEVELER + link + 1
    assert measured.latency == measured.least_latency + opening / 4


def test_a_dirty_line_is_written_back_before_the_next_is_opened():
    stream = Stream(requests=2000, lines=4096, sequential=True, write_percent=100)
    cycles = 4 / on_tandem(stream, print, "pcm", ["nvm.banks=1", "wear.leveling=off"]).throughput
    assert cycles == pytest.approx(60 + 150 + 4, rel=0.005)


def test_banks_work_in_parallel():
    stream = Stream(requests=2000, lines=4096, sequential=True)
    rates = [on_tandem(stream, print, "pcm", [f"nvm.banks={n}"]).throughput for n in (1, 4)]
    assert rates[1] / rates[0] == pytest.approx(4, rel=0.02)


@pytest.mark.parametrize(
    ("device", "changes", "write_percent", "gb_per_s"),
    [
        ("optane", [], 0, 6.6),
        ("optane", [], 100, 2.3),
        ("stt-mram", ["nvm.read_gb_per_s=3"], 0, 3),
        ("stt-mram", ["nvm.write_gb_per_s=5"], 100, 5),
    ],
)
def test_bandwidth_is_the_profiles(device, changes, write_percent, gb_per_s):
    stream = Stream(requests=4000, lines=4096, sequential=True, write_percent=write_percent)
    measured = on_tandem(stream, print, device, [*changes, "wear.leveling=off"])
    assert measured.throughput * GB_PER_S == pytest.approx(gb_per_s, rel=0.05)


def test_but_for_the_leveler_an_open_nvm_buffer_is_as_near_as_an_open_dram_row():
    stream = Stream(requests=64, lines=64, outstanding=1, sequential=True)
    nvm, dram = on_tandem(stream, print, "pcm"), on_tandem(stream, print)
    assert nvm.least_latency == dram.least_latency + LEVELER
