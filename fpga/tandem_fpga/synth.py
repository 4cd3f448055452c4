"""tandem_axi's area and Fmax on an ECP5-85F, speed grade 8.

Area is that of the core alone, after packing, so it includes the LUTs in carry chains and
distributed RAM. The core has more ports than the part has pins. To time it, the same netlist is
placed between registers: a shift register feeds every input, and every output is captured.
"""

import json
import shutil
from pathlib import Path

from tandem.lib import paths
from tandem_fpga import ecp5

PART = ["--85k", "--speed", "8", "--package", "CABGA554"]
TARGET_MHZ = 90

# The static placer packs the registers' read multiplexer so densely that it seldom routes.
PLACER = ["--placer", "heap", "--placer-heap-timingweight", "30"]


def synthesize(folder: Path, parameters: dict[str, int], top: str = "tandem_axi") -> ecp5.Area:
    """Write core.json and report its area."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "rtl").unlink(missing_ok=True)
    (folder / "rtl").symlink_to(paths.RTL)  # a script cannot quote a path with spaces
    overrides = " ".join(f"-G {name}=64'd{value}" for name, value in parameters.items())
    script = (
        f"read_slang -j 1 -F rtl/tandem.f --top {top} {overrides}; "
        f"{ecp5.synthesis(folder, top)}; write_json core.json"
    )
    ecp5.run(folder, "yosys.log", "yosys", "-p", script)
    pack = ["--json", "core.json", "--out-of-context", "--pack-only"]
    return ecp5.area(ecp5.run(folder, "pack.log", "nextpnr-ecp5", *PART, *pack))


def harness(netlist: Path) -> str:
    """Verilog that puts the core between registers, behind three pins."""
    ports = json.loads(netlist.read_text())["modules"]["tandem_axi"]["ports"]
    used = {"input": 0, "output": 0}
    connections = [".clk(clk)"]
    for name, port in ports.items():
        if name != "clk":
            side, width = port["direction"], len(port["bits"])
            connections.append(f".{name}({side}s[{used[side]} +: {width}])")
            used[side] += width
    return f"""
        module harness(input clk, input serial_in, output serial_out);
          reg [{used["input"] - 1}:0] inputs;
          wire [{used["output"] - 1}:0] outputs;
          reg [{used["output"] - 1}:0] captured, folded;
          always @(posedge clk) begin
            inputs <= {{inputs, serial_in}};
            captured <= outputs;
            folded <= (folded >> 1) ^ captured;
          end
          assign serial_out = folded[0];
          tandem_axi core({", ".join(connections)});
        endmodule
    """


def place_and_route(folder: Path, seed: int) -> float:
    """The clock rate, in MHz, that core.json reaches."""
    netlist, folder = folder / "core.json", folder / f"seed-{seed}"  # seeds may run side by side
    folder.mkdir(exist_ok=True)
    shutil.copy(netlist, folder)
    (folder / "harness.v").write_text(harness(netlist))
    script = (
        "read_json core.json; design -save core; design -reset; read_verilog harness.v; "
        "design -copy-from core tandem_axi; setattr -mod -set keep_hierarchy 1 tandem_axi; "
        "synth_ecp5 -top harness; setattr -mod -unset keep_hierarchy; flatten; "
        "write_json harness.json"
    )
    ecp5.run(folder, "harness.log", "yosys", "-p", script)
    options = ["--freq", str(TARGET_MHZ), "--seed", str(seed), "--timing-allow-fail"]
    options += [*PLACER, "--json", "harness.json", "--report", "timing.json"]
    ecp5.run(folder, "route.log", "nextpnr-ecp5", *PART, *options)
    return min(clock.reached for clock in ecp5.clocks(folder / "timing.json"))
