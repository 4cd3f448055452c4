"""What the bring-up SoC has besides Tandem. firmware/board/memory_map.h lists their registers."""

from collections.abc import Mapping
from typing import Any

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.axi import BURST_INCR
from litex.soc.interconnect.csr import CSR, CSRStatus, CSRStorage
from migen import Cat, ClockSignal, If, Mux, Signal

from tandem_fpga.rtl import instance
from tandem_fpga.wrapper import Tandem

PULSE_CHARACTERS = 512  # a tick comes each time that the serial line could have sent this many


class Traffic(LiteXModule):  # type: ignore[misc]
    """tandem_traffic on one of Tandem's ports."""

    def __init__(self, platform: Any, tandem: Tandem, tenant: int) -> None:
        pins, port = {}, tandem.ports[tenant]
        for name in ("control", "region", "span", "salt", "count"):
            setattr(self, name, CSRStorage(32, name=name))
            pins[f"i_{name}_i"] = getattr(self, name).storage
        for name, width in (("busy", 1), ("done", 32), ("errors", 32)):
            setattr(self, name, CSRStatus(width, name=name))
            pins[f"o_{name}_o"] = getattr(self, name).status

        for field in ("id", "addr", "len"):
            pins[f"o_{field}_o"] = getattr(port.ar, field)
            self.comb += getattr(port.aw, field).eq(getattr(port.ar, field))
        for channel, outputs, inputs in (
            ("ar", ["valid"], ["ready"]),
            ("aw", ["valid"], ["ready"]),
            ("w", ["data", "strb", "last", "valid"], ["ready"]),
            ("b", [], ["resp", "valid"]),
            ("r", [], ["id", "data", "resp", "last", "valid"]),
        ):
            for side, fields in (("o", outputs), ("i", inputs)):
                for field in fields:
                    pins[f"{side}_{channel}{field}_{side}"] = getattr(getattr(port, channel), field)
        for address in (port.ar, port.aw):
            size = len(port.w.strb).bit_length() - 1
            self.comb += [address.size.eq(size), address.burst.eq(BURST_INCR)]
        self.comb += [port.r.ready.eq(1), port.b.ready.eq(1)]

        keys = ("AddrWidth", "DataWidth", "IdWidth", "PersistBase")
        shape = {key: tandem.parameters[key] for key in keys}
        pins |= {"i_clk_i": ClockSignal(), "i_rst_i": tandem.resetting}
        self.specials += instance(platform, "tandem_traffic", shape, f"traffic{tenant}", **pins)


class _Elsewhere(SoCRegion):  # type: ignore[misc]
    def decoder(self, bus: Any) -> Any:
        others = [bus.regions[name] for name in bus.slaves if bus.regions[name] is not self]
        return lambda address: Cat(region.decoder(bus)(address) for region in others) == 0


class Supervisor(LiteXModule):  # type: ignore[misc]
    """Facts about the SoC, so that one firmware suits every board, and three interrupts: for a bus
    error, a deadline and a tick. It reports an access to an address that nothing has as Tandem's
    failed ones are reported. `hold` lets the self-test at the tiers."""

    def __init__(self, soc: Any, facts: Mapping[str, Any], baud: int) -> None:
        period = round(soc.sys_clk_freq / baud * 10 * PULSE_CHARACTERS)
        for name, value in {**facts, "tick_cycles": period}.items():
            setattr(self, name, CSRStatus(32, name=name))
            self.comb += getattr(self, name).status.eq(value)
        self.now = CSRStatus(32)
        self.deadline = CSRStorage(32)
        self.pending = CSR(4, name="pending")
        self.bad_address = CSRStatus(32)
        self.hold = CSRStorage(description="A restart leaves Tandem stopped, and its tiers open.")
        self.comb += soc.tandem.control.hold.eq(self.hold.storage)

        nowhere = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        soc.bus.add_slave("nowhere", nowhere, _Elsewhere(origin=0, size=4, linker=True))
        self.sync += nowhere.ack.eq(nowhere.cyc & nowhere.stb & ~nowhere.ack)

        errors = soc.tandem_error
        errors.watch(nowhere.ack, nowhere.adr << 2)

        now, countdown = self.now.status, Signal(max=period)
        due, timers, cleared = Signal(), Signal(2), Signal(4)
        self.sync += [
            now.eq(now + 1),
            countdown.eq(Mux(countdown == 0, period - 1, countdown - 1)),
            due.eq(now == self.deadline.storage),
            timers.eq(timers & ~cleared[2:] | Cat(due, countdown == 0)),
        ]
        self.comb += [
            If(self.pending.re, cleared.eq(self.pending.r)),
            errors.clear.eq(cleared[1]),
            self.pending.w.eq(Cat(0, errors.pending.w, timers)),
            self.bad_address.status.eq(errors.address.status),
            soc.cpu.interrupt[2:4].eq(timers),
        ]
