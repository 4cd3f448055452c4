"""Runs the cocotb suites of rtl/interleave."""

from harness import run_on_block


def test_interleaver(tmp_path):
    run_on_block("interleave.interleaver_cases", "interleaver_bench", {}, tmp_path)
