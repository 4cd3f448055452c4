"""The data-integrity test on gates: `tandem export`, Yosys's plain reader, then ECP5 cells."""

import json
import re
from functools import partial
from pathlib import Path

import pytest

from builds import BASE
from harness import run
from tandem import build
from tandem.export.files import export
from tandem.lib import paths
from tandem_fpga import ecp5

PARAMETERS = BASE | {"NumPorts": 2, "DataWidth": 128}
LIBRARY = paths.TOOLS / "share" / "yosys" / "lattice"
# Models replace all cells but the block RAMs, which spares Verilator 30,000 instances. Yosys has
# none of the multiplier, which it uses without registers, and a slow one of the LUT.
A, B, C = (", ".join(f"{bus}{n}" for n in reversed(range(18))) for bus in "ABC")
P = ", ".join(f"P{n}" for n in reversed(range(36)))
MODELS = f"""
    module LUT4 #(parameter [15:0] INIT = 0) (input A, B, C, D, output Z);
      assign Z = INIT >> {{D, C, B, A}};
    endmodule
    module MULT18X18D (input {A}, {B}, {C}, SIGNEDA, SIGNEDB, SOURCEA, SOURCEB, output {P});
      assign {{{P}}} = $signed({{SIGNEDA & A17, {A}}}) * $signed({{SIGNEDB & B17, {B}}});
    endmodule
"""
SCRIPT = f"""
    tee -o cells.json stat -json
    techmap -map models.v
    techmap -wb -autoproc -map {LIBRARY / "cells_sim_ecp5.v"} t:* t:DP16KD %d
    opt_expr; rename -hide w:* x:* %d; opt_clean -purge; splitnets
    write_verilog -noattr netlist.v
"""
WAIVED = ["-Wno-lint", "-Wno-style", "-Wno-UNOPTFLAT", "-Wno-MULTIDRIVEN"]  # for generated code


def pins(name, bits):
    return "{" + ", ".join(f"{name}{p}{n}" for p in "BA" for n in reversed(range(bits))) + "}"


def dp16kd():
    """Yosys's declaration of the cell, around the model."""
    text = (LIBRARY / "cells_sim_ecp5.v").read_text()
    declaration = re.search(r"(?s)module DP16KD\(.*?(?=endmodule)", text)[0]
    return f"""{declaration}
        block_ram #(DATA_WIDTH_A, DATA_WIDTH_B) ram (CLKA | CLKB, {{CEB, CEA}}, {{WEB, WEA}},
            {{RSTB, RSTA}}, {pins("AD", 14)}, {pins("DI", 18)}, {pins("DO", 18)});
        endmodule
    """


def synthesize(verilog, folder):
    (folder / "top.v").write_text(verilog.read_text())
    (folder / "models.v").write_text(MODELS)
    (folder / "netlist.ys").write_text(
        f"read_verilog top.v; {ecp5.synthesis(folder, 'top')}{SCRIPT}"
    )
    ecp5.run(folder, "yosys.log", "yosys", "netlist.ys")


@pytest.mark.slow
def test_the_netlist_keeps_data_intact(tmp_path):
    verilog, *_ = export(PARAMETERS, "top", tmp_path, print)
    inputs = [verilog, Path(ecp5.__file__), ecp5.COMPARE]
    folder = build.cached("netlist", [SCRIPT, MODELS], inputs, print, partial(synthesize, verilog))
    cells = json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"]
    assert cells["LUT4"] > 10_000 and cells["DP16KD"] > 0
    sources = [Path(__file__).with_name("block_ram.sv")]
    sources += [build.generated("dp16kd.sv", dp16kd()), folder / "netlist.v"]
    run("top.data_cases", "top", sources, WAIVED, PARAMETERS, tmp_path)
