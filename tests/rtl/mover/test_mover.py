"""Runs the cocotb suites of rtl/mover."""

import pytest

from builds import BUILDS, on
from harness import run_on_core


@pytest.mark.slow
@on("1x32", "4x128", "1x512")
def test_empty_pages(build, tmp_path):
    run_on_core("mover.empty_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
@on("1x32", "4x128", "1x512")
def test_mirrors(build, tmp_path):
    run_on_core("mover.mirror_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
@on("1x32", "4x128", "1x512")
def test_loans(build, tmp_path):
    run_on_core("mover.loan_cases", BUILDS[build], tmp_path)
