"""Adds Tandem to a LiteX SoC that has LiteDRAM. docs/litex.md shows how."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from litex.build.generic_platform import IOStandard, Misc, Pins, Subsignal
from litex.build.tools import write_to_file
from litex.soc.integration.soc import SoCRegion

from tandem.config.validation import suggestion
from tandem.export.flatten import parameter_names
from tandem.lib import paths
from tandem.lib.errors import TandemError
from tandem_fpga import layout
from tandem_fpga.bus import Bypass, Errors
from tandem_fpga.control import RESET_CYCLES
from tandem_fpga.guard import Guard
from tandem_fpga.layout import Windows, in_words, within
from tandem_fpga.rewiring import before, disconnect_main_ram, main_rams_port
from tandem_fpga.wrapper import SPI_PINS, Tandem

ORIGIN = 0x6000_0000
SPI_BYTES = 512 << 10  # of the MR25H40 and the MB85RS4MT
BIOS_TEST_BYTES = 2 << 20  # of main_ram, whatever its size
_OWN_PARAMETERS = (
    *("NumPorts", "DataWidth", "AddrWidth", "PortWidth", "PortAddrBits", "SpiNvm"),
    *("DramBytes", "NvmBytes", "DramBase", "NvmBase", "VolatileBase", "PersistBase"),
)


def spi_pads(platform: Any, pins: Sequence[str]) -> Any:
    """Pads for an MRAM or FRAM at 3.3 V. `pins` are those of CS, MOSI, MISO and SCK."""
    pull_up = Misc("PULLUP TRUE" if platform.device.startswith("xc") else "PULLMODE=UP")
    signals = [
        Subsignal(name, Pins(pin), *([pull_up] if name == "miso" else []))
        for name, pin in zip(SPI_PINS, pins, strict=True)
    ]
    platform.add_extension([("spi_nvm", 0, *signals, IOStandard("LVCMOS33"))])
    return platform.request("spi_nvm")


def _check(soc: Any, parameters: Mapping[str, int]) -> None:
    if not hasattr(soc, "sdram") or "main_ram" not in soc.bus.regions:
        raise TandemError("Tandem needs LiteDRAM: call add_sdram first")
    if soc.cpu.memory_buses:
        raise TandemError(
            f"{soc.cpu_type} has its own bus to LiteDRAM, which would take its accesses past "
            "Tandem: use a CPU that has only the SoC's bus, such as vexriscv"
        )
    if not hasattr(soc, "wishbone_bridge"):
        raise TandemError(
            "Tandem's tiers come out of main_ram, which is not LiteDRAM's in this SoC"
        )
    known = parameter_names("tandem_litedram")
    for name in parameters:
        if name in _OWN_PARAMETERS:
            raise TandemError(f"{name} follows from the SoC and from add_tandem's arguments")
        if name not in known:
            raise TandemError(f"{name}: unknown parameter{suggestion(name, known)}")


def _connect_bus(soc: Any, windows: range, tiers: range | None) -> None:
    """The windows are Tandem's, and so are any addresses that the tiers have in main_ram, which it
    fails. That keeps them out of the L2 cache too."""
    bus, tandem = soc.bus, soc.tandem
    memory, closed = tandem.memory, ~tandem.control.open
    if tiers:
        tandem.comb += tandem.forbidden.eq(within(memory.adr, in_words(tiers, 32)))
    soc.tandem_error.watch(memory.err, memory.adr << 2)

    def matches(word: Any) -> Any:
        served = within(word, in_words(windows, bus.data_width))
        if not tiers:
            return served
        return served | (within(word, in_words(tiers, bus.data_width)) & closed)

    def bypass() -> None:
        if tiers:
            layout.require_unclaimed(bus, tiers)
        bus.submodules += Bypass(bus, "hybrid", matches, memory)
        if bus.timeout is not None:  # a register access waits out a restart
            bus.timeout = max(bus.timeout, 2 * RESET_CYCLES)

    before(bus, "do_finalize", bypass)


def _guard_ports(soc: Any, origin: int, tiers: range) -> None:
    """A port's addresses are the chips' own, so no alias on a bus gets round its guard."""
    crossbar, width = soc.sdram.crossbar, soc.tandem.parameters["PortWidth"]
    words = in_words(range(tiers.start - origin, tiers.stop - origin), width)

    # The bus already keeps the tiers from main_ram's own port, where a guard would lengthen the
    # path from the PHY to the CPU. But an AXI bus decodes only where a burst begins.
    trusted = [*soc.tandem.dram_ports]
    if soc.bus.standard != "axi":
        trusted.append(main_rams_port(soc))

    def guard_all() -> None:
        for n, port in enumerate(crossbar.masters):
            if port not in trusted:
                guard = Guard(crossbar, port, words, soc.tandem.control.open)
                crossbar.submodules += guard
                crossbar.masters[n] = guard.guarded
                soc.tandem_error.watch(guard.refused, origin + guard.address * (width // 8))

    before(crossbar, "do_finalize", guard_all)


def _describe(soc: Any, origin: int, windows: Windows) -> None:
    """What software needs, for the generated headers."""
    for name, base, size in (
        ("tandem_volatile", origin, windows.volatile_bytes),
        ("tandem_persistent", origin + windows.persistent_base, windows.persistent_bytes),
    ):
        cached = soc.bus.regions["hybrid"].cached
        soc.bus.add_region(name, SoCRegion(base, size, "rwx", cached, linker=True))
    parameters = soc.tandem.parameters
    soc.add_constant("TANDEM_DRAM_BYTES", parameters["DramBytes"])
    soc.add_constant("TANDEM_NVM_BYTES", parameters["NvmBytes"])
    soc.add_constant("TANDEM_BUS_TENANT", parameters["NumPorts"] - 1)
    left = soc.bus.regions["main_ram"].size
    if soc.constants.get("MEMTEST_DATA_SIZE", BIOS_TEST_BYTES) > left:
        soc.add_constant("MEMTEST_DATA_SIZE", left, check_duplicate=False)

    def copy_header() -> None:
        if hasattr(soc, "builder"):
            header = Path(soc.builder.generated_dir) / "tandem_regs.h"
            header.parent.mkdir(parents=True, exist_ok=True)
            write_to_file(header, (paths.DRIVER / header.name).read_text())

    before(soc, "finalize", copy_header)


def add_tandem(
    soc: Any,
    dram_bytes: int,
    nvm_bytes: int,
    *,
    ports: int = 0,
    spi: Any = None,
    spi_bytes: int = SPI_BYTES,
    main_ram: bool = False,
    origin: int | None = None,
    registers: int | None = None,
    seed: int | None = None,
    **parameters: int,
) -> Tandem:
    """Make the SoC's bus a tenant, with the windows from `origin`, beside `ports` AXI4 tenants.

    The DRAM tier and an emulated NVM come off the top of main_ram. With `spi`, the NVM is that part
    instead. With `main_ram`, the volatile window takes the place of what is left. `seed` fixes the
    leveler's seed. Parameters of tandem_litedram can be given by name.
    """
    _check(soc, parameters)
    if seed is not None and not 0 <= seed < 1 << 64:
        raise TandemError(f"seed is {seed}: give a number of up to 64 bits")
    # DRAM keeps most of its bits through a reload, so an earlier format may be there, damaged.
    emulated = int(spi is None)
    parameters = {"EmulateNvm": emulated, "AutoFormat": 2 if emulated else 1, **parameters}
    if not parameters["EmulateNvm"] and nvm_bytes > spi_bytes:
        raise TandemError(f"nvm_bytes is {nvm_bytes:,}, but the SPI part's spi_bytes {spi_bytes:,}")
    dram = soc.bus.regions["main_ram"]
    taken = dram_bytes + nvm_bytes * parameters["EmulateNvm"]
    if taken > dram.size or (taken == dram.size and not main_ram):
        raise TandemError(f"Tandem would take {taken:,} of main_ram's {dram.size:,} bytes")
    if main_ram and origin not in (None, dram.origin):
        raise TandemError(f"origin={origin:#x}, but main_ram=True puts it at {dram.origin:#x}")
    origin = dram.origin if main_ram else ORIGIN if origin is None else origin

    windows = Windows.of(dram_bytes, nvm_bytes, parameters)
    if main_ram and windows.volatile_bytes <= 0:
        raise TandemError("these sizes leave no volatile window to be main_ram")
    dram.linker = main_ram  # it is then only a name for the volatile window
    hybrid = layout.claim(soc.bus, "origin", origin, 1 << windows.address_bits, "rwx")
    region = layout.claim_registers(soc, registers)
    if origin <= region.origin < origin + hybrid.size:
        raise TandemError(
            f"registers={region.origin:#x} is among the windows, from origin={origin:#x}"
        )

    parameters |= {"DramBytes": dram_bytes, "NvmBytes": nvm_bytes}
    parameters |= {"DramBase": dram.size - taken, "PersistBase": windows.persistent_base}
    parameters |= {"AddrWidth": windows.address_bits}
    tiers = range(dram.origin + dram.size - taken, dram.origin + dram.size)
    l2_bytes = disconnect_main_ram(soc) if main_ram else 0
    dram.size = windows.volatile_bytes if main_ram else dram.size - taken
    cached = windows.volatile_bytes + parameters.get("LoanBytes", 0)
    soc.tandem = tandem = Tandem(soc, ports, spi, seed, parameters, l2_bytes, cached)
    soc.tandem_error = Errors()
    if l2_bytes:
        soc.tandem_error.watch(tandem.l2.bridge.lost, origin + tandem.l2.bridge.written)

    soc.bus.add_slave("hybrid", tandem.memory, hybrid)
    soc.bus.add_slave("tandem_registers", tandem.registers, region)
    _connect_bus(soc, range(origin, origin + hybrid.size), None if main_ram else tiers)
    _guard_ports(soc, dram.origin, tiers)
    _describe(soc, origin, windows)
    if soc.irq.enabled:
        soc.irq.add("tandem", use_loc_if_exists=True)
        soc.irq.add("tandem_error", use_loc_if_exists=True)
    return tandem
