"""`make synth` and `make features`: tandem_axi's area and Fmax on an ECP5-85F, speed grade 8.

Area is that of the core alone, after packing, so it includes the LUTs in carry chains and
distributed RAM. The core has more ports than the part has pins. To time it, the same netlist is
placed between registers: a shift register feeds every input, and every output is captured.
"""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tandem.lib import paths
from tandem.lib.errors import TandemError
from tandem_fpga import ecp5

PART = ["--85k", "--speed", "8", "--package", "CABGA554"]
FOLDER = paths.ROOT / "build" / "synth"
TARGET_MHZ = 90
MAX_LUTS = 20_000
MAX_GROWTH = 0.15

# The static placer packs the registers' read multiplexer so densely that it seldom routes. With
# this one, some seeds still stall there.
SEED = 2
PLACER = ["--placer", "heap", "--placer-heap-timingweight", "30"]

MIB = 1 << 20
COMMON = {"NumPorts": 2, "DataWidth": 128}
SMALL = COMMON | {"AddrWidth": 32, "DramBytes": 16 * MIB, "NvmBytes": 48 * MIB}
LARGE = COMMON | {"AddrWidth": 38, "DramBytes": 16384 * MIB, "NvmBytes": 49152 * MIB}
FEATURES = ("HasSwap", "HasWear", "HasQos")
HEADING = f"{'':<28} {'LUT4':>8} {'flip-flops':>11} {'block RAM':>10}"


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
    (folder / "harness.v").write_text(harness(folder / "core.json"))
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


def _row(name: str, area: ecp5.Area) -> str:
    return f"{name:<28} {area.luts:>8,} {area.flip_flops:>11,} {area.block_rams:>10}"


def core(folder: Path, seed: int) -> tuple[int, float, float]:
    """Print the area at two memory sizes, and Fmax at the smaller. Return the smaller's LUT4, their
    growth and its MHz."""
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(synthesize, folder / "64GiB", LARGE)
        small = synthesize(folder / "64MiB", SMALL)
        mhz = place_and_route(folder / "64MiB", seed)
        large = pending.result()

    growth = large.luts / small.luts - 1
    print(HEADING, _row("64 MiB", small), _row("64 GiB", large), sep="\n")
    print(f"LUT4 at 64 MiB: {small.luts:,} (limit {MAX_LUTS:,})")
    print(f"LUT4 growth: {growth:.1%} (limit {MAX_GROWTH:.0%})")
    print(f"Fmax at 64 MiB, placed and routed: {mhz:.1f} MHz (target {TARGET_MHZ})")
    return small.luts, growth, mhz


def features(folder: Path) -> None:
    """Print what the default core gains or loses with each option."""
    builds = {"default": SMALL, "bare": SMALL | dict.fromkeys(FEATURES, 0)}
    builds |= {name: SMALL | {name: 0} for name in FEATURES}
    builds["EmulateNvm"] = SMALL | {"EmulateNvm": 1}
    with ThreadPoolExecutor(paths.cpu_count()) as pool:
        spi = pool.submit(synthesize, folder / "spi", {"DataWidth": 128}, "tandem_media_spi")
        found = pool.map(lambda name: synthesize(folder / name, builds[name]), builds)
        areas = dict(zip(builds, found, strict=True))
    default = areas["default"]
    print(HEADING, _row("the default core", default), sep="\n")
    for name in FEATURES:
        print(_row(f"of which {name}", default - areas[name]))
    print(_row("without those three", areas["bare"]))
    print(_row("EmulateNvm adds", areas["EmulateNvm"] - default))
    print(_row("the SPI back end, alone", spi.result()))


def main() -> None:
    """Print a report; exit with 1 if a tool fails or a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", choices=("core", "features"))
    parser.add_argument("--seed", type=int, default=SEED, help="the placer's seed")
    parser.add_argument("--out", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    print("tandem_axi, 2 ports of 128 bits, ECP5-85F speed 8", flush=True)
    try:
        if arguments.report == "core":
            luts, growth, mhz = core(arguments.out, arguments.seed)
            if mhz < TARGET_MHZ or luts > MAX_LUTS or growth >= MAX_GROWTH:
                raise TandemError(f"a target was missed: see the logs in {arguments.out}")
        else:
            features(arguments.out)
    except TandemError as error:
        sys.exit(f"synth: {error}")


if __name__ == "__main__":
    main()
