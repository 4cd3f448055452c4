"""Runs the cocotb suites of rtl/traffic."""

import pytest

from harness import run_on_block


@pytest.mark.slow
def test_traffic(tmp_path):
    run_on_block(
        "traffic.traffic_cases", "tandem_traffic", {"DataWidth": 64, "Outstanding": 4}, tmp_path
    )
