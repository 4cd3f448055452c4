"""Tandem's place on the SoC's bus: its own path from each master, and an interrupt for errors."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import axi, wishbone
from litex.soc.interconnect.csr import CSR, CSRStatus
from migen import If, Signal

_PARTS = {
    "wishbone": (wishbone.Decoder, wishbone.Arbiter),
    "axi-lite": (axi.AXILiteDecoder, axi.AXILiteArbiter),
    "axi": (axi.AXIDecoder, axi.AXIArbiter),
}


def _like(master: Any) -> Any:
    if isinstance(master, wishbone.Interface):
        return wishbone.Interface.like(master)
    more = {"id_width": master.id_width} if isinstance(master, axi.AXIInterface) else {}
    return type(master)(master.data_width, master.address_width, **more)


class Bypass(LiteXModule):  # type: ignore[misc]
    """Takes the slave `name` off the interconnect of `bus`, which is about to be built, and gives
    it each master's requests to the word addresses that `matches` picks.

    A request can wait for long: for start-up, a budget or a drain. On the interconnect it would
    meet the bus timeout, and would block the CPU that has yet to initialise the DRAM.
    """

    def __init__(self, bus: Any, name: str, matches: Callable[[Any], Any], memory: Any) -> None:
        decoder, arbiter = _PARTS[bus.standard]
        slave, branches = bus.slaves.pop(name), []
        for key, master in bus.masters.items():
            ours, bus.masters[key] = _like(master), _like(master)
            routes = [(matches, ours), (lambda word: matches(word) == 0, bus.masters[key])]
            self.submodules += decoder(master, routes, bus.interconnect_register)
            branches.append(ours)
        if branches:
            self.submodules += arbiter(branches, slave)
        if slave is not memory:
            self._pass_errors(memory, slave)

    def _pass_errors(self, memory: Any, slave: Any) -> None:
        """LiteX's adapters to another width or standard drop Wishbone's ERR."""
        failed = Signal()
        if isinstance(slave, wishbone.Interface):
            answered = slave.ack
            self.comb += slave.err.eq(slave.ack & (failed | memory.err))
        else:
            answered = (slave.r.valid & slave.r.ready) | (slave.b.valid & slave.b.ready)
            self.comb += If(failed, *(each.resp.eq(axi.RESP_SLVERR) for each in (slave.r, slave.b)))
        self.sync += failed.eq((failed | memory.err) & ~answered)


class Errors(LiteXModule):  # type: ignore[misc]
    """An interrupt for a failed access, with its address, since VexRiscv ignores bus errors."""

    def __init__(self) -> None:
        self.pending = CSR(name="pending")
        self.address = CSRStatus(32, description="Of the first failure since pending was cleared.")
        self.ev = SimpleNamespace(irq=self.pending.w)
        self.clear = Signal()  # the same as writing 1 to `pending`
        self._free = Signal()
        cleared = self.clear | (self.pending.re & self.pending.r)
        self.comb += self._free.eq(~self.pending.w | cleared)
        self.sync += If(cleared, self.pending.w.eq(0))

    def watch(self, failed: Any, address: Any) -> None:
        """Report the byte `address` when `failed` is high."""
        self.sync += If(failed & self._free, self.pending.w.eq(1), self.address.status.eq(address))
