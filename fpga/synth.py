"""Area and Fmax of tandem_axi on an ECP5-85F, speed grade 8, from Yosys and nextpnr.

Area is that of the core alone, after packing, so it includes the LUTs in carry chains and
distributed RAM. The core has more ports than the part has pins. To time it, the same netlist is
placed between registers: a shift register feeds every input, and every output is captured.
"""

import argparse
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools" / "bin"
PART = ["--85k", "--speed", "8", "--package", "CABGA554"]
TARGET_MHZ = 75
MAX_GROWTH = 0.15

MIB = 1 << 20
COMMON = {"NumPorts": 2, "DataWidth": 128}
SMALL = COMMON | {"AddrWidth": 32, "DramBytes": 16 * MIB, "NvmBytes": 48 * MIB}
LARGE = COMMON | {"AddrWidth": 38, "DramBytes": 16384 * MIB, "NvmBytes": 49152 * MIB}


@dataclass(frozen=True)
class Area:
    """What a packed design uses."""

    luts: int
    flip_flops: int
    block_rams: int


def run(folder: Path, log: str, tool: str, *arguments: str) -> str:
    """Run a tool in `folder` and return its log. The WebAssembly tools need relative paths."""
    with (folder / log).open("w") as stream:
        result = subprocess.run(
            [TOOLS / tool, *arguments], cwd=folder, stdout=stream, stderr=stream, check=False
        )
    if result.returncode:
        sys.exit(f"{tool} failed: see {folder / log}")
    return (folder / log).read_text()


def last_number(pattern: str, log: str) -> str:
    """The group in the last match of `pattern`."""
    return str(re.findall(pattern, log)[-1])


def synthesize(folder: Path, parameters: dict[str, int]) -> Area:
    """Write core.json and report its area."""
    folder.mkdir(parents=True, exist_ok=True)
    overrides = " ".join(f"-G {name}=64'd{value}" for name, value in parameters.items())
    script = (
        f"read_slang -j 1 -F {ROOT / 'rtl' / 'tandem.f'} --top tandem_axi {overrides}; "
        "synth_ecp5 -nowidelut -top tandem_axi -json core.json"  # wide LUTs cost a tenth more area
    )
    run(folder, "yosys.log", "yosys", "-p", script)
    pack = ["--json", "core.json", "--out-of-context", "--pack-only"]
    log = run(folder, "pack.log", "nextpnr-ecp5", *PART, *pack)
    return Area(
        luts=int(last_number(r"Total LUT4s:\s+(\d+)", log)),
        flip_flops=int(last_number(r"Total DFFs:\s+(\d+)", log)),
        block_rams=int(last_number(r"DP16KD:\s+(\d+)", log)),
    )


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
    (folder / "harness.v").write_text(harness(folder / "core.json"))
    script = (
        "read_json core.json; design -save core; design -reset; read_verilog harness.v; "
        "design -copy-from core tandem_axi; setattr -mod -set keep_hierarchy 1 tandem_axi; "
        "synth_ecp5 -top harness; setattr -mod -unset keep_hierarchy; flatten; "
        "write_json harness.json"
    )
    run(folder, "harness.log", "yosys", "-p", script)
    options = ["--freq", str(TARGET_MHZ), "--seed", str(seed), "--timing-allow-fail"]
    log = run(folder, "route.log", "nextpnr-ecp5", *PART, "--json", "harness.json", *options)
    return float(last_number(r"Max frequency for clock .*: ([\d.]+) MHz", log))


def main() -> None:
    """Print the report; exit with 1 if a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the placer's seed")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "synth")
    arguments = parser.parse_args()

    with ThreadPoolExecutor() as pool:
        pending = pool.submit(synthesize, arguments.out / "64GiB", LARGE)
        small = synthesize(arguments.out / "64MiB", SMALL)
        mhz = place_and_route(arguments.out / "64MiB", arguments.seed)
        large = pending.result()

    growth = large.luts / small.luts - 1
    print("tandem_axi, 2 ports of 128 bits, ECP5-85F speed 8")
    print(f"{'memory':>8} {'LUT4':>8} {'flip-flops':>11} {'block RAM':>10}")
    for name, area in (("64 MiB", small), ("64 GiB", large)):
        print(f"{name:>8} {area.luts:>8} {area.flip_flops:>11} {area.block_rams:>10}")
    print(f"LUT4 growth: {growth:.1%} (limit {MAX_GROWTH:.0%})")
    print(f"Fmax at 64 MiB, placed and routed: {mhz:.1f} MHz (target {TARGET_MHZ})")
    if mhz < TARGET_MHZ or growth >= MAX_GROWTH:
        sys.exit(f"a target was missed: see the logs in {arguments.out}")


if __name__ == "__main__":
    main()
