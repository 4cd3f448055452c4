"""Runs the cocotb suites of rtl/translate."""

import pytest

from builds import BUILDS, on
from harness import run_on_block, run_on_core


@on("4x32", "4x128", "4x512")
def test_the_page_table(build, tmp_path):
    run_on_core("translate.table_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
def test_misses(tmp_path):
    run_on_block("translate.miss_cases", "tandem_translate_misses", {}, tmp_path)


@pytest.mark.slow
def test_clearing(tmp_path):
    run_on_block("translate.clear_cases", "tandem_translate_clear", {}, tmp_path)
