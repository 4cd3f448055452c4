"""Runs the cocotb suites of rtl/commit. tests/rtl/top has the stage within the core."""

import pytest

from harness import run_on_block


@pytest.mark.slow
def test_merge(tmp_path):
    run_on_block("commit.merge_cases", "tandem_commit_merge", {"Sources": 3}, tmp_path)
