"""Runs the cocotb suites of rtl/heat."""

import pytest

from builds import BUILDS
from harness import run_on_block, run_on_core


@pytest.mark.slow
@pytest.mark.parametrize("build", ["4x128", "1x512"])  # only the second has records share a word
def test_counting_under_overload(build, tmp_path):
    run_on_core("heat.heat_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("stamp_bits", [3, 16])
def test_counters(tmp_path, stamp_bits):
    run_on_block("heat.counter_cases", "counter_bench", {"StampBits": stamp_bits}, tmp_path)


@pytest.mark.slow
def test_sampler(tmp_path):
    run_on_block("heat.sampler_cases", "tandem_heat_sampler", {"Allowance": 64}, tmp_path)


@pytest.mark.slow
def test_cold_candidates(tmp_path):
    run_on_block("heat.cold_cases", "tandem_heat_cold", {"PageBits": 25}, tmp_path)
