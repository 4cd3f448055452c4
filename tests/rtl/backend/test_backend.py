"""Runs the cocotb suites of rtl/backend."""

import pytest

from harness import run_on_block


@pytest.mark.slow
@pytest.mark.parametrize(
    ("width", "port", "lanes"),
    [
        pytest.param(32, 32, 1, marks=pytest.mark.variant),
        pytest.param(32, 16, 2, marks=pytest.mark.variant),
        (64, 16, 2),
        (128, 128, 4),
    ],
)
def test_native_ports(width, port, lanes, tmp_path):
    """At boards' widths. `tandem run` tests 512 bits, on LiteDRAM itself."""
    parameters = {"DataWidth": width, "PortWidth": port, "Lanes": lanes, "AddrBits": 20}
    parameters |= {"BankShift": 7, "LaneCommands": 2, "LaneReads": 4, "WriteWords": 4}
    parameters |= {"WriteBatch": lanes - 1, "InterleaveBits": lanes // 2 if port == width else 0}
    run_on_block("backend.litedram_cases", "tandem_media_litedram", parameters, tmp_path)


@pytest.mark.parametrize(
    ("width", "half_period"), [(32, 1), pytest.param(128, 3, marks=pytest.mark.slow)]
)
def test_spi(width, half_period, tmp_path):
    parameters = {"DataWidth": width, "HalfPeriod": half_period, "WakeCycles": 150}
    run_on_block("backend.spi_cases", "tandem_media_spi", parameters, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("banks", [4, 64])
def test_banks(banks, tmp_path):
    parameters = {"LineAddrBits": 7, "Banks": banks, "TimeBits": 14, "Overhead": 5}
    run_on_block("backend.bank_cases", "tandem_media_banks", parameters, tmp_path)


@pytest.mark.slow
def test_emulator(tmp_path):
    parameters = {"DataWidth": 32, "AddrBits": 18, "Slots": 8, "Banks": 2}
    run_on_block("backend.emulator_cases", "tandem_media_emulator", parameters, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("spi", [0, 1])
def test_back_ends(spi, tmp_path):
    parameters = {"NumPorts": 1, "DataWidth": 32, "PageBytes": 4096, "CacheEntries": 8, "Lanes": 1}
    parameters |= {"HasSwap": 0, "HasWear": 0, "HasQos": 0}
    parameters |= {"SpiNvm": spi, "SpiHalfPeriod": 1, "SpiWakeCycles": 150}
    wide = {"DramBase": 0xFF_3000, "NvmBase": 0x1FF_D000, "PersistBase": 0x7FFF_0000}
    wide |= {"DramBytes": 0x4_0000, "NvmBytes": 0x4_0000}
    run_on_block("backend.back_end_cases", "tandem_litedram", parameters | wide, tmp_path)
