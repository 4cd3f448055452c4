"""The exported core in Icarus, where a bit that nothing has set is X."""

import pytest
from cocotb_tools.runner import get_runner

from builds import BASE
from harness import run_cases
from tandem.export.files import export
from tandem.lib import paths

SHAPES = [
    {"NumPorts": 1, "DataWidth": 32, "PageBytes": 1024},
    pytest.param({"NumPorts": 2, "DataWidth": 128, "EmulateNvm": 1}, marks=pytest.mark.variant),
]


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES, ids=["1x32", "2x128"])
def test_no_x_reaches_a_pin_of_the_exported_core(shape, tmp_path, monkeypatch):
    verilog, *_ = export(BASE | shape, "top", tmp_path, print)
    monkeypatch.setenv("PATH", paths.tool_environment()["PATH"])
    icarus = get_runner("icarus")
    icarus.build(
        sources=[verilog], hdl_toplevel="top", build_dir=tmp_path, timescale=("1ns", "1ps")
    )
    run_cases(icarus, "top.four_state_cases", "top", BASE | shape, tmp_path)
