"""Runs the cocotb suites of rtl/qos."""

import pytest

from builds import BUILDS
from harness import run_on_block, run_on_core


def test_throttling(tmp_path):
    run_on_core("qos.qos_cases", BUILDS["4x128"], tmp_path)


@pytest.mark.slow
def test_quota(tmp_path):
    parameters = {"NumPorts": 2, "Outstanding": 8, "Window": 16}
    run_on_block("qos.quota_cases", "tandem_qos_quota", parameters, tmp_path)


@pytest.mark.slow
def test_counters(tmp_path):
    parameters = {"AddrBits": 2, "AmountBits": 28}
    run_on_block("qos.counters_cases", "tandem_qos_counters", parameters, tmp_path)


@pytest.mark.slow
def test_latency(tmp_path):
    parameters = {"NumPorts": 8, "Outstanding": 8}
    run_on_block("qos.latency_cases", "tandem_qos_latency", parameters, tmp_path)
