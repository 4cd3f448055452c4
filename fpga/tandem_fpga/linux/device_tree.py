"""The device tree of a Linux SoC."""

from typing import Any

from tandem_fpga.aperture import SECTOR_BYTES

MEGAPAGE_BYTES = 4 << 20  # unless its RAM is a multiple, the kernel maps itself in small pages


def describe(soc: Any) -> str:
    """The source for a finalized SoC."""
    ram, registers, buffer = (
        soc.bus.regions[name] for name in ("main_ram", "tandem_registers", "aperture")
    )
    control, uart, aperture = (
        soc.csr.regions[name].origin for name in ("ctrl", "uart", "aperture")
    )
    bank = soc.csr.paging
    seed = f"rng-seed = [{soc.rng_seed.hex()}];" if hasattr(soc, "rng_seed") else ""
    return f"""/dts-v1/;

/ {{
    #address-cells = <1>;
    #size-cells = <1>;
    compatible = "litex,soc";
    model = "LiteX SoC with Tandem";

    chosen {{
        stdout-path = &uart;
        {seed}
    }};

    cpus {{
        #address-cells = <1>;
        #size-cells = <0>;
        timebase-frequency = <{int(soc.sys_clk_freq)}>;

        cpu@0 {{
            device_type = "cpu";
            compatible = "spinalhdl,vexriscv", "riscv";
            reg = <0>;
            riscv,isa = "rv32ima";
            mmu-type = "riscv,sv32";

            interrupt-controller {{
                compatible = "riscv,cpu-intc";
                interrupt-controller;
                #address-cells = <0>;
                #interrupt-cells = <1>;
            }};
        }};
    }};

    memory@{ram.origin:x} {{
        device_type = "memory";
        reg = <{ram.origin:#x} {ram.size // MEGAPAGE_BYTES * MEGAPAGE_BYTES:#x}>;
    }};

    soc-controller@{control:x} {{
        compatible = "litex,soc-controller";
        reg = <{control:#x} {bank:#x}>;
    }};

    uart: serial@{uart:x} {{
        compatible = "litex,liteuart";
        reg = <{uart:#x} {bank:#x}>;
    }};

    tandem@{registers.origin:x} {{
        compatible = "tandem,memory-controller";
        reg = <{registers.origin:#x} {registers.size:#x}>,
              <{aperture:#x} {bank:#x}>,
              <{buffer.origin:#x} {SECTOR_BYTES:#x}>;
        reg-names = "core", "aperture", "buffer";
    }};
}};
"""
