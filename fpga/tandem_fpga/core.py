"""Adds Tandem to a LiteX SoC that has LiteDRAM. docs/integration.md shows how."""

import math
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from litex.build.generic_platform import IOStandard, Misc, Pins, Subsignal
from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.axi import AXIInterface, AXILiteInterface
from litex.soc.interconnect.csr import CSR, CSRStatus, CSRStorage
from migen import Cat, ClockSignal, If, ResetInserter, ResetSignal, Signal

from tandem.errors import TandemError
from tandem.export.flatten import parameter_names
from tandem.validation import suggestion
from tandem_fpga.bridge import Bridge
from tandem_fpga.rtl import instance

WINDOW_BYTES = 256 << 20  # the volatile window's room, and then the persistent one's
REGISTER_BYTES = 1 << 16
RESET_CYCLES = 1023  # more than LiteDRAM needs to finish the commands that it has taken
SPI_HZ = 20e6  # half of what the parts can do, for a PMOD's wires
SPI_WAKE_S = 400e-6
SPI_BYTES = 512 << 10  # of the MR25H40 and the MB85RS4MT
SPI_PINS = ("cs_n", "mosi", "miso", "sck")  # a PMOD's pins 1 to 4

_OWN_PARAMETERS = (
    *("NumPorts", "DataWidth", "AddrWidth", "PortWidth", "PortAddrBits", "SpiNvm"),
    *("DramBytes", "NvmBytes", "DramBase", "NvmBase", "VolatileBase", "PersistBase"),
)
_ADDRESS = ("id", "addr", "len", "size", "burst", "lock", "cache", "prot", "qos")
_AXI = {
    "aw": _ADDRESS,
    "w": ("data", "strb", "last"),
    "b": ("id", "resp"),
    "ar": _ADDRESS,
    "r": ("id", "data", "resp", "last"),
}
_AXI_LITE = {
    "aw": ("addr", "prot"),
    "w": ("data", "strb"),
    "b": ("resp",),
    "ar": ("addr", "prot"),
    "r": ("data", "resp"),
}


def _pins(
    prefix: str, channels: Mapping[str, Sequence[str]], buses: Sequence[Any]
) -> Iterator[tuple[str, Any]]:
    for channel, fields in channels.items():
        for field in (*fields, "valid", "ready"):
            side = "o" if (channel in ("b", "r")) != (field == "ready") else "i"
            signals = [getattr(getattr(bus, channel), field) for bus in buses]
            yield f"{side}_{prefix}_{channel}{field}", Cat(signals)


def spi_pads(platform: Any, pins: Sequence[str]) -> Any:
    """Pads for an MRAM or FRAM at 3.3 V. `pins` are those of CS, MOSI, MISO and SCK."""
    pull_up = Misc("PULLUP TRUE" if platform.device.startswith("xc") else "PULLMODE=UP")
    signals = [
        Subsignal(name, Pins(pin), *([pull_up] if name == "miso" else []))
        for name, pin in zip(SPI_PINS, pins, strict=True)
    ]
    platform.add_extension([("spi_nvm", 0, *signals, IOStandard("LVCMOS33"))])
    return platform.request("spi_nvm")


class Tandem(LiteXModule):  # type: ignore[misc]
    """tandem_litedram on a SoC's crossbar. `ports` are the AXI4 tenants, from tenant 0. The last
    tenant is `memory`, a Wishbone bus. Whatever drives a port must follow `resetting`."""

    def __init__(self, soc: Any, ports: int, spi: Any, parameters: Mapping[str, int]) -> None:
        self.restart = CSR(name="restart")
        self.restarting = CSRStatus(description="A write to restart is still resetting the core.")
        self.use_spi = CSRStorage(description="Read by a restart, in a build with both NVMs.")
        self.spi_state = CSRStatus(2, description="Waking, ready, absent or write-protected.")
        self.seed = CSRStorage(64, reset=0x9E3779B97F4A7C15, description="For a format's keys.")
        self.ev = SimpleNamespace(irq=Signal())
        self.ready, self.resetting = Signal(), Signal(reset=1)

        crossbar, controller = soc.sdram.crossbar, soc.sdram.crossbar.controller
        lanes = [crossbar.get_port() for _ in range(parameters.get("Lanes", 2))]
        width, emulated = lanes[0].data_width, parameters["EmulateNvm"]
        self.parameters = {
            "NumPorts": ports + 1,
            "DataWidth": max(width, 32),
            "AddrWidth": WINDOW_BYTES.bit_length(),
            "IdWidth": 4,
            "PortWidth": width,
            "PortAddrBits": lanes[0].address_width,
            "BankShift": controller.settings.geom.colbits - controller.address_align,
            "SpiNvm": int(spi is not None),
            "SpiHalfPeriod": math.ceil(soc.sys_clk_freq / SPI_HZ / 2),
            "SpiWakeCycles": math.ceil(soc.sys_clk_freq * SPI_WAKE_S),
            **parameters,
        }
        shape = {key: self.parameters[key] for key in ("DataWidth", "AddrWidth", "IdWidth")}
        tenants = [
            AXIInterface(shape["DataWidth"], shape["AddrWidth"], id_width=shape["IdWidth"])
            for _ in range(ports + 1)
        ]
        self.ports = tenants[:-1]
        self.memory = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.bridge = ResetInserter()(Bridge(self.memory, tenants[-1], self.ready))

        # A register access waits out a restart.
        self.registers, registers = (
            AXILiteInterface(32, soc.bus.address_width),
            AXILiteInterface(32, 16),
        )
        self.comb += self.registers.connect(registers)
        for name in ("aw", "w", "ar"):
            outer, inner = getattr(self.registers, name), getattr(registers, name)
            self.comb += If(self.resetting, inner.valid.eq(0), outer.ready.eq(0))

        # The DRAM is usable once software has taken it over, initialised it and handed it back.
        countdown, use_spi, taken, media_ready = Signal(max=RESET_CYCLES + 1), *self._bits(3)
        in_hardware = soc.sdram.dfii._control.fields.sel
        self.comb += [
            self.restarting.status.eq(self.resetting),
            self.bridge.reset.eq(self.resetting),
        ]
        self.sync += [
            If(self.restart.re, countdown.eq(RESET_CYCLES)).Elif(
                countdown != 0, countdown.eq(countdown - 1)
            ),
            self.resetting.eq(self.restart.re | (countdown != 0) | ResetSignal()),
            If(self.resetting, use_spi.eq(self.use_spi.storage)),
            taken.eq(taken | ~in_hardware),
            media_ready.eq(taken & in_hardware),
        ]

        spi = spi or SimpleNamespace(**dict(zip(SPI_PINS, self._bits(4), strict=True)))
        self.specials += instance(
            soc.platform,
            "tandem_litedram",
            self.parameters,
            "tandem",
            i_clk=ClockSignal(),
            i_rst=self.resetting,
            i_media_ready=media_ready,
            i_seed=self.seed.storage,
            o_ready=self.ready,
            o_irq=self.ev.irq,
            i_rdata_data=lanes[0].rdata.data,
            i_use_spi=use_spi,
            o_spi_state=self.spi_state.status,
            o_spi_cs_n=spi.cs_n,
            o_spi_sck=spi.sck,
            o_spi_mosi=spi.mosi,
            i_spi_miso=spi.miso,
            **dict(_pins("s_axi", _AXI, tenants)),
            **dict(_pins("s_axil", _AXI_LITE, [registers])),
            **self._native("dram", lanes),
            **self._native("store", [crossbar.get_port()] if emulated else []),
        )

    @staticmethod
    def _bits(count: int) -> list[Any]:
        return [Signal() for _ in range(count)]

    def _native(self, prefix: str, ports: Sequence[Any]) -> dict[str, Any]:
        if not ports:
            return {f"i_{prefix}_{pin}": 0 for pin in ("cmd_ready", "wdata_taken", "rdata_valid")}
        data, strobes = Signal.like(ports[0].wdata.data), Signal.like(ports[0].wdata.we)
        for port in ports:
            self.comb += [port.wdata.data.eq(data), port.wdata.we.eq(strobes)]
            self.comb += [port.wdata.valid.eq(1), port.rdata.ready.eq(1)]
        return {
            f"o_{prefix}_cmd_valid": Cat(port.cmd.valid for port in ports),
            f"i_{prefix}_cmd_ready": Cat(port.cmd.ready for port in ports),
            f"o_{prefix}_cmd_we": Cat(port.cmd.we for port in ports),
            f"o_{prefix}_cmd_addr": Cat(port.cmd.addr for port in ports),
            f"i_{prefix}_wdata_taken": Cat(port.wdata.ready for port in ports),
            f"o_{prefix}_wdata_data": data,
            f"o_{prefix}_wdata_we": strobes,
            f"i_{prefix}_rdata_valid": Cat(port.rdata.valid for port in ports),
        }


def _check_names(parameters: Mapping[str, int]) -> None:
    known = parameter_names("tandem_litedram")
    for name in parameters:
        if name in _OWN_PARAMETERS:
            raise TandemError(f"{name} follows from the SoC and from add_tandem's arguments")
        if name not in known:
            raise TandemError(f"{name}: unknown parameter{suggestion(name, known)}")


def add_tandem(
    soc: Any,
    dram_bytes: int,
    nvm_bytes: int,
    *,
    ports: int = 0,
    spi: Any = None,
    spi_bytes: int = SPI_BYTES,
    origin: int = 0x6000_0000,
    registers: int = 0x8000_0000,
    **parameters: int,
) -> Tandem:
    """Make the SoC's bus a tenant, with the windows from `origin`, beside `ports` AXI4 tenants.

    The DRAM tier and an emulated NVM come off the top of main_ram. With `spi`, the NVM is that part
    instead. Parameters of tandem_litedram can be given by name.
    """
    if not hasattr(soc, "sdram") or "main_ram" not in soc.bus.regions:
        raise TandemError("Tandem needs LiteDRAM: call add_sdram first")
    _check_names(parameters)
    # DRAM keeps most of its bits through a reload, so an earlier format may be there, damaged.
    emulated = int(spi is None)
    parameters = {"EmulateNvm": emulated, "AutoFormat": 2 if emulated else 1, **parameters}
    if not parameters["EmulateNvm"] and nvm_bytes > spi_bytes:
        raise TandemError(f"nvm_bytes is {nvm_bytes:,}, but the SPI part's spi_bytes {spi_bytes:,}")
    main_ram = soc.bus.regions["main_ram"]
    taken = dram_bytes + nvm_bytes * parameters["EmulateNvm"]
    if taken >= main_ram.size:
        raise TandemError(f"Tandem would take {taken:,} of main_ram's {main_ram.size:,} bytes")
    if main_ram.origin - 2 * WINDOW_BYTES < origin < main_ram.origin + main_ram.size:
        raise TandemError(f"main_ram, of {main_ram.size >> 20} MiB, overlaps origin={origin:#x}")
    main_ram.size -= taken

    sizes = {"DramBase": main_ram.size, "DramBytes": dram_bytes, "NvmBytes": nvm_bytes}
    soc.tandem = tandem = Tandem(soc, ports, spi, sizes | parameters)
    soc.bus.add_slave("hybrid", tandem.memory, SoCRegion(origin, 2 * WINDOW_BYTES, mode="rwx"))
    region = SoCRegion(registers, REGISTER_BYTES, cached=False)
    soc.bus.add_slave("tandem_registers", tandem.registers, region)
    if soc.irq.enabled:
        soc.irq.add("tandem", use_loc_if_exists=True)
    return tandem
