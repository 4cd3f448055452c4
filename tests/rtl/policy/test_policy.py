"""Runs the cocotb suites of rtl/policy."""

import pytest

from builds import BUILDS, on
from harness import run_on_block, run_on_core


@pytest.mark.slow
@on("4x32", "4x128", "1x512")
def test_swapping(build, tmp_path):
    run_on_core("policy.swap_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
def test_policies_in_software(tmp_path):
    run_on_core("policy.policy_cases", BUILDS["4x128"], tmp_path)


@pytest.mark.slow
def test_adaptive(tmp_path):
    run_on_block("policy.adaptive_cases", "adaptive_bench", {"PageBytes": 1024}, tmp_path)


@pytest.mark.slow
def test_meter(tmp_path):
    run_on_block("policy.meter_cases", "tandem_policy_meter", {"MaxInFlight": 1024}, tmp_path)
