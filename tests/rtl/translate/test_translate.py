"""Runs the cocotb suites of rtl/translate."""

from builds import BUILDS, on
from harness import run_on_core


@on("4x32", "4x128", "4x512")
def test_the_page_table(build, tmp_path):
    run_on_core("translate.table_cases", BUILDS[build], tmp_path)
