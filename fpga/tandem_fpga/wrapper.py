"""tandem_litedram as a LiteX module."""

import math
import secrets
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.axi import AXIArbiter, AXIInterface, AXILiteInterface
from litex.soc.interconnect.csr import CSR, CSRStatus, CSRStorage
from migen import Cat, ClockSignal, If, ResetInserter, Signal

from tandem_fpga.bridge import Bridge
from tandem_fpga.control import Control
from tandem_fpga.l2 import L2
from tandem_fpga.layout import within
from tandem_fpga.rtl import instance
from tandem_fpga.seed import Sampler

SPI_HZ = 20e6  # half of what the parts can do, for a PMOD's wires
SPI_WAKE_S = 400e-6
SPI_PINS = ("cs_n", "mosi", "miso", "sck")  # a PMOD's pins 1 to 4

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


class Tandem(LiteXModule):  # type: ignore[misc]
    """tandem_litedram on a SoC's crossbar. `ports` are the AXI4 tenants, from tenant 0. The last
    tenant is `memory`, a Wishbone bus. Whatever drives a port must follow `resetting`.
    With no `seed`, each build and each board gets its own. An L2 of `l2_bytes` serves the first
    `cached` bytes of `memory`."""

    def __init__(
        self,
        soc: Any,
        ports: int,
        spi: Any,
        seed: int | None,
        parameters: Mapping[str, int],
        l2_bytes: int,
        cached: int,
    ) -> None:
        self.restart = CSR(name="restart")
        self.restarting = CSRStatus(description="A write to restart is still resetting the core.")
        self.use_spi = CSRStorage(description="Read by a restart, in a build with both NVMs.")
        self.spi_state = CSRStatus(2, description="Waking, ready, absent or write-protected.")
        self.seed = CSRStorage(
            64,
            reset=secrets.randbits(64) if seed is None else seed,
            write_from_dev=seed is None,
            description="For a format's keys.",
        )
        self.ev = SimpleNamespace(irq=Signal(name="irq"))  # or it may take the instance's name
        self.ready = Signal()
        self.forbidden = Signal()  # the access on `memory` is to fail
        self.control = Control(soc.sdram.dfii)
        self.resetting = self.control.resetting

        crossbar, controller = soc.sdram.crossbar, soc.sdram.crossbar.controller
        first_port = len(crossbar.masters)
        lanes = [crossbar.get_port() for _ in range(parameters.get("Lanes", 2))]
        width, emulated = lanes[0].data_width, parameters["EmulateNvm"]
        self.parameters = {
            "NumPorts": ports + 1,
            "DataWidth": max(width, 32),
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
        self._connect_memory(tenants[-1], l2_bytes, cached)

        # A register access waits out a restart.
        self.registers, registers = (
            AXILiteInterface(32, soc.bus.address_width),
            AXILiteInterface(32, 16),
        )
        self.comb += self.registers.connect(registers)
        for name in ("aw", "w", "ar"):
            outer, inner = getattr(self.registers, name), getattr(registers, name)
            self.comb += If(self.resetting, inner.valid.eq(0), outer.ready.eq(0))

        use_spi, media_ready = Signal(), self.control.media_ready
        self.comb += [
            self.control.restart.eq(self.restart.re),
            self.restarting.status.eq(self.resetting),
        ]
        self.sync += If(self.resetting, use_spi.eq(self.use_spi.storage))
        if seed is None:
            port, base = crossbar.get_port("read"), parameters["DramBase"]
            self.sampler = Sampler(port, base, self.control.dram_ready, self.seed)
            media_ready = media_ready & self.sampler.done

        spi = spi or SimpleNamespace(**{pin: Signal(name=pin) for pin in SPI_PINS})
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
        self.dram_ports = crossbar.masters[first_port:]

    def _connect_memory(self, tenant: Any, l2_bytes: int, cached: int) -> None:
        bus, port = self.memory, tenant
        if l2_bytes:
            bus = wishbone.Interface.like(bus)
            port, lines = (
                AXIInterface(tenant.data_width, tenant.address_width, id_width=tenant.id_width)
                for _ in range(2)
            )
            self.l2 = L2(l2_bytes, lines, self.resetting)
            self.arbiter = ResetInserter()(AXIArbiter([lines, port], tenant))
            in_l2 = Signal()
            self.comb += [
                self.arbiter.reset.eq(self.resetting),
                in_l2.eq(within(self.memory.adr[: tenant.address_width - 2], range(cached // 4))),
            ]
            routes = [(lambda _: in_l2, self.l2.bus), (lambda _: ~in_l2, bus)]
            self.decoder = wishbone.Decoder(self.memory, routes, register=True)
        self.bridge = ResetInserter()(Bridge(bus, port, self.forbidden))
        self.comb += self.bridge.reset.eq(self.resetting)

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
