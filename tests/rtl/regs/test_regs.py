"""Runs the cocotb suites of rtl/regs."""

import pytest

from builds import BASE, BUILDS, on
from harness import run_on_block, run_on_core

LARGE = BASE | {"NumPorts": 2, "DataWidth": 64, "AddrWidth": 40, "PersistBase": 1 << 39}
LARGE |= {"DramBytes": 64 << 30, "NvmBytes": 64 << 30, "Spares": 4096}


@on("1x128", "4x128")
def test_control(build, tmp_path):
    run_on_core("regs.control_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("build", ["4x128", "1x512", "large"])
def test_settings(build, tmp_path):
    run_on_core("regs.setting_cases", (BUILDS | {"large": LARGE})[build], tmp_path)


@pytest.mark.slow
def test_counter(tmp_path):
    run_on_block("regs.counter_cases", "tandem_regs_counter", {"StepBits": 40}, tmp_path)
