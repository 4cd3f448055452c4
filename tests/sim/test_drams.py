"""DRAM profiles, and what becomes of the NVM's times at another clock."""

import re

import pytest

from marks import slow_but_for
from tandem import api
from tandem.config import devices, dram, settings
from tandem.lib import paths
from tandem.run import loaded_latency, streams
from tandem.run.streams import Stream

# The controller's MHz, a row miss in its cycles, and the bus's GB/s, by hand from the data sheets.
BY_HAND = {
    "ddr3-1600": (200, 3 + 3 + 3 + 1, 12.8),
    "ddr4-2400": (300, 4 + 4 + 4 + 1, 19.2),
    "ddr5-4800": (300, 5 + 5 + 5 + 1, 19.2),
    "hbm2": (250, 4 + 3 + 5 + 1, 16),
}
DDR4 = (paths.DRAMS / "ddr4-2400.toml").read_text()


def changed(folder, **values):
    text = DDR4
    for key, value in values.items():
        text = re.sub(rf"(?m)^{key} = .*", f"{key} = {value}" if value else "", text)
    (folder / "mine.toml").write_text(text)
    return str(folder / "mine.toml")


@pytest.mark.parametrize("name", slow_but_for(["ddr4-2400"], BY_HAND))
def test_latency_and_bandwidth_are_within_a_tenth_of_the_timings(name):
    mhz, cycles, bus = BY_HAND[name]
    chosen = settings.resolve(devices.load("pcm"), [], dram.load(name))
    found = loaded_latency.against_timings(chosen, print)
    assert (found["controller_mhz"], found["allowed_read_ns"]) == (mhz, 1000 * cycles / mhz)
    assert 0.9 * bus < found["allowed_gb_per_s"] < 0.97 * bus
    assert 0.9 <= round(found["read_at_chips_ns"] / found["allowed_read_ns"], 3) <= 1.1
    assert 0.9 <= found["peak_gb_per_s"] / found["allowed_gb_per_s"] <= 1.01


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ddr3-1600", "ddr5-4800", "hbm2", "odd"])
def test_the_controller_keeps_each_profiles_rules_under_load(name, tmp_path):
    if name == "odd":  # LiteDRAM alone would close a row too soon after a read
        name = changed(tmp_path, mhz=1333, tRTP="{ ns = 30 }", tCCD_S="{ clocks = 5 }", banks=8)
    for lines, percent in [(256, 50), (1 << 13, 0), (1 << 13, 30), (1 << 29, 0), (1 << 29, 100)]:
        stream = Stream(requests=6000, lines=lines, write_percent=percent)
        assert streams.on_litedram(stream, print, all_ports=True, part=name).throughput > 0.05


@pytest.mark.slow
def test_an_nvm_keeps_its_nanoseconds_at_another_clock_and_can_have_64_banks():
    def run(workload, changes, **options):
        done = api.run(workload, "none", dram_share=0, settings=changes, quiet=True, **options)
        return done.runs["none"].data

    # Tandem's own cycles are longer at 200 MHz, so the difference of two devices is compared.
    idle, slow = "uniform:size=64KiB,writes=0,gap=40000,requests=50", {"nvm.open_cycles": 900}
    wide = {"nvm.banks": 64}
    for options, changes in (({}, {}), ({"dram": "ddr3-1600"}, wide)):
        times = [
            run(idle, changes | slow | {"nvm.link_cycles": link}, **options)["read_latency_ns"][
                "p50"
            ]
            for link in (30, 630)
        ]
        assert times[1] - times[0] == pytest.approx(2000, abs=10)
        assert times[0] == pytest.approx(3100, abs=100)

    flood = ["uniform:size=1MiB,writes=0,gap=0,requests=1500"] * 4
    for scheduler in ("off", "fifo"):
        changes = slow | wide | {"nvm.scheduler": scheduler}
        tiers = run(flood, changes, dram="ddr3-1600", alone=False)["tiers"]
        busy = tiers["nvm"]["read_gb_per_s"] * 3000 / 64  # banks that were at work
        assert 17 < busy <= 64


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"version": 2}, ":1: version: must be 1, but it is 2"),
        ({"width": 48}, ":6: width: 48 is not valid: it should be 32 or 64"),
        ({"burst_length": 16}, ":7: burst_length: a burst may have 64 bytes at most"),
        ({"banks": 12}, ":9: banks: 12 is not valid: it should be a power of two"),
        ({"cwl": 17}, ":12: cwl: it should be at most cl"),
        ({"tRCD": 14}, ":14: tRCD: 14 is not valid: it should be { ns = 7.5 }"),
        ({"tRCD": "{ ps = 1 }"}, ":14: tRCD: .* is not valid"),
        ({"tRP": "{ ns = -1 }"}, ":15: tRP: -1 is not valid"),
        ({"tRP": "{ ns = 13320 }"}, ":15: tRP: it comes to 15,984 clocks"),
        ({"tRAS": None}, ": tRAS: this key is missing"),
        ({"tCCD_S": "{ clocks = 2 }"}, ":21: tCCD_S: it should be at least the 4 clocks"),
        ({"tWTR_L": "{ clocks = 1 }"}, ":25: tWTR_L: it should be at least tWTR_S"),
        ({"tREFI": "{ ns = 7.8 }"}, ":28: tREFI: it leaves no time between refreshes"),
    ],
)
def test_a_bad_profile_is_refused_with_its_line(values, message, tmp_path):
    with pytest.raises(api.TandemError, match=f"mine.toml{message}"):
        api.run("zipf", dram=changed(tmp_path, **values))


def test_a_device_that_is_too_slow_for_the_clock_is_refused(tmp_path):
    with pytest.raises(api.TandemError, match=r"nvm\.open_cycles is too slow .* at 400 MHz"):
        api.run("zipf", dram=changed(tmp_path, mhz=1600), settings={"nvm.open_cycles": 4000})
