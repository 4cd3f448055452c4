"""`make bitstream`, `make load` and the manual's SoC, short of placing and routing."""

import json
import re
import subprocess
import sys

import pytest

from tandem.lib import paths
from tandem.lib.errors import TandemError
from tandem_fpga import bitstream, ecp5


def make(*arguments):
    command = [sys.executable, "-m", "tandem_fpga.bitstream", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("action", "board", "message"),
    [
        ("build", "", "one of arty, ecpix5, ulx3s"),
        ("build", "ecpix", "'ecpix5'"),
        ("load", "ulx3s", "run `make bitstream BOARD=ulx3s` first"),
    ],
)
def test_a_mistake_is_named(tmp_path, action, board, message):
    result = make(action, board, "--out", tmp_path)
    assert result.returncode == 1 and message in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize("mhz", [25, 2000])
def test_a_bitstream_is_written_only_if_the_clock_is_met(tmp_path, mhz):
    """A counter stands in for the SoC, with a build script like LiteX's."""
    (tmp_path / "soc.v").write_text(
        "module soc(input clk, output led); reg [31:0] n; assign led = n[31];\n"
        "always @(posedge clk) n <= n + 1; endmodule\n"
    )
    (tmp_path / "build_soc.sh").write_text(
        "nextpnr-ecp5 --json soc.json --textcfg soc.config --25k --package CABGA256"
        f" --freq {mhz} --timing-allow-fail --seed 1\necppack soc.config --bit soc.bit\n"
    )
    ecp5.run(tmp_path, "yosys.log", "yosys", "-p", "synth_ecp5 -json soc.json", "soc.v")
    (tmp_path / "soc.bit").write_text("an earlier one")
    if mhz == 25:
        area, (clock,) = bitstream.implement(tmp_path, 3)
        assert area.flip_flops == 32 and clock.wanted == pytest.approx(25) and clock.reached > 100
        assert b"LFE5U-25F" in (tmp_path / "soc.bit").read_bytes()
    else:
        with pytest.raises(TandemError, match=r"timing is not met: .* needs 2000\.0"):
            bitstream.implement(tmp_path, 3)
        assert not (tmp_path / "soc.bit").exists()


def test_a_design_with_no_timed_clock_is_not_taken_for_met(tmp_path):
    (tmp_path / "report.json").write_text(json.dumps({"fmax": {}}))
    with pytest.raises(TandemError, match="no clock was timed"):
        ecp5.require_met(ecp5.clocks(tmp_path / "report.json"), tmp_path)


@pytest.mark.slow
def test_the_manuals_litex_example_elaborates(tmp_path):
    manual = (paths.ROOT / "docs" / "litex.md").read_text()
    (example,) = re.findall(r"(?s)```python\n(.*?)```", manual)
    subprocess.run([sys.executable, "-c", example], cwd=tmp_path, check=True, capture_output=True)
    (gateware,) = tmp_path.glob("build/*/gateware")
    script = next(gateware.glob("*.ys")).read_text().partition("synth_ecp5")[0]
    (gateware / "check.ys").write_text(f"{script}\nhierarchy -auto-top\n")
    assert re.search(
        r"Used module: +\\tandem_litedram", ecp5.run(gateware, "check.log", "yosys", "check.ys")
    )
    headers = (gateware.parent / "software" / "include" / "generated" / "mem.h").read_text()
    assert "HYBRID_BASE 0x60000000" in headers and "MAIN_RAM_SIZE 0x00400000" in headers


@pytest.mark.slow
def test_the_arty_gets_a_vivado_project_that_yosys_can_map(tmp_path):
    result = make("build", "arty", "--out", tmp_path)
    assert result.returncode == 0 and "synth_xilinx" in result.stdout, result.stderr
    assert "synth_design" in (tmp_path / "arty-emulated" / "gateware" / "soc.tcl").read_text()
