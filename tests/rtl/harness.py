"""Builds RTL for cocotb, through the same cache as the simulator, and runs cocotb modules on it.

SEED in the environment changes their random choices.
"""

import json
import os
from pathlib import Path

import cocotb_tools.config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from tandem import build
from tandem.lib import paths

ADDRESS = {"id": "IdWidth", "addr": "AddrWidth", "len": 8, "size": 3, "burst": 2}
ADDRESS |= {"lock": 1, "cache": 4, "prot": 3, "qos": 4}
AXI = {
    "aw": ADDRESS,
    "w": {"data": "DataWidth", "strb": "StrbWidth", "last": 1},
    "b": {"id": "IdWidth", "resp": 2},
    "ar": ADDRESS,
    "r": {"id": "IdWidth", "data": "DataWidth", "resp": 2, "last": 1},
}
AXI_LITE = {
    "aw": {"addr": 16, "prot": 3},
    "w": {"data": 32, "strb": 4},
    "b": {"resp": 2},
    "ar": {"addr": 16, "prot": 3},
    "r": {"data": 32, "resp": 2},
}


def wrapper(parameters):
    """tandem_axi with one named bus for each tenant, and the stream contract on every output."""
    widths = parameters | {"StrbWidth": parameters["DataWidth"] // 8}
    tenants = [f"s{port}_axi" for port in range(parameters["NumPorts"])]
    ports = ["input clk, rst, media_ready", "input [63:0] seed", "output ready, irq"]
    rules, joined = [], {}
    for bus in [*tenants, "s_axil", "m_axi_dram", "m_axi_nvm"]:
        for channel, fields in (AXI_LITE if bus == "s_axil" else AXI).items():
            outward = (channel in "br") != bus.startswith("m_")
            sizes = {field: widths.get(width, width) for field, width in fields.items()}
            for field, size in (sizes | {"valid": 1, "ready": 1}).items():
                direction = "output" if outward != (field == "ready") else "input"
                vector = f"[{size - 1}:0] " if size > 1 else ""
                ports.append(f"{direction} {vector}{bus}_{channel}{field}")
                if bus in tenants:
                    joined.setdefault(channel + field, []).insert(0, f"{bus}_{channel}{field}")
            if outward:
                name = f"{bus}_{channel}"
                payload = ", ".join(name + field for field in fields)
                rules.append(
                    f"tandem_stream_contract #({sum(sizes.values())}) u_{name}"
                    f" (clk, rst, {name}valid, {{{payload}}}, {name}ready);"
                )
    sized = {name: f"64'd{value}" for name, value in parameters.items() if value >> 31}
    overrides = ", ".join(f".{name}({value})" for name, value in (parameters | sized).items())
    pins = ", ".join(f".s_axi_{name}({{{', '.join(parts)}}})" for name, parts in joined.items())
    lines = [
        "module top (",
        ",\n".join(ports),
        f"); tandem_axi #({overrides}) dut ({pins}, .*);",
        *rules,
        "endmodule\n",
    ]
    return "\n".join(lines)


def run(module, top, sources, more_flags, parameters, folder):
    """Run a module's cocotb tests on these sources. They find `parameters` in the environment."""
    libs = cocotb_tools.config.libs_dir
    # Only the top's pins are visible to cocotb, which makes for a much faster model.
    visible = build.generated(
        "top.vlt", f'`verilator_config\npublic_flat_rw -module "{top}" -port "*"\n'
    )
    flags = [
        *("--vpi", "--prefix", "Vtop", "--x-initial", "unique"),
        *("-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"),
        *("-LDFLAGS", f"-Wl,-rpath,{libs} -L{libs} -lcocotbvpi_verilator"),
        *more_flags,
    ]
    main = Path(cocotb_tools.config.share_dir) / "lib" / "verilator" / "verilator.cpp"
    program = build.verilate("cocotb", top, [visible, *sources, main], flags, print)
    # Registers and RAMs start out random, so nothing can lean on an initial value.
    plusargs = ["+verilator+rand+reset+2", "+verilator+seed+1"]
    options = {"build_dir": program.parent, "plusargs": plusargs}
    run_cases(get_runner("verilator"), module, top, parameters, folder, **options)


def run_cases(runner, module, top, parameters, folder, **options):
    """Run a module's cocotb tests on a model that has been built. All must pass."""
    results = runner.test(
        test_module=module,
        hdl_toplevel=top,
        hdl_toplevel_lang="verilog",
        test_dir=folder,
        seed=int(os.environ.get("SEED", "1")),
        extra_env={"PARAMETERS": json.dumps(parameters), "COCOTB_LOG_LEVEL": "INFO"},
        **options,
    )
    ran, failed = get_results(results)
    assert ran > 0 and failed == 0


def run_on_core(module, parameters, folder):
    """Run a module's cocotb tests on tandem_axi."""
    sources = [*paths.rtl_sources(), build.generated("top.sv", wrapper(parameters))]
    run(module, "top", sources, [], parameters, folder)


def run_on_block(module, block, parameters, folder):
    """Run a module's cocotb tests on one block, or on a bench of that name beside its tests."""
    overrides = [f"-G{name}={value}" for name, value in parameters.items()]
    sources = [*paths.rtl_sources(), *Path(__file__).parent.glob(f"*/{block}.sv")]
    run(module, block, sources, [build.BLOCK_WAIVER, *overrides], parameters, folder)
