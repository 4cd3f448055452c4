"""Runs the cocotb suites of rtl/host."""

from builds import BUILDS, on
from harness import run_on_core


@on("1x128", "4x128", "4x512")
def test_axi(build, tmp_path):
    run_on_core("host.axi_cases", BUILDS[build], tmp_path)
