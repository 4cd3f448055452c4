"""Runs the cocotb suites of rtl/regs."""

import pytest

from builds import BUILDS, on
from harness import run_on_block, run_on_core


@on("1x128", "4x128")
def test_control(build, tmp_path):
    run_on_core("regs.control_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
def test_counter(tmp_path):
    run_on_block("regs.counter_cases", "tandem_regs_counter", {"StepBits": 40}, tmp_path)
