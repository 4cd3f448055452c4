"""Runs the cocotb suites of rtl/interleave."""

import pytest

from harness import run_on_block


@pytest.mark.slow
def test_interleaver(tmp_path):
    run_on_block("interleave.interleaver_cases", "interleaver_bench", {}, tmp_path)
