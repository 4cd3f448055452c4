"""Makes a 32-bit Wishbone bus a tenant."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect.axi import BURST_INCR, RESP_OKAY
from litex.soc.interconnect.wishbone import CTI_BURST_INCREMENTING
from migen import FSM, Array, Cat, If, Mux, NextState, NextValue, Replicate, Signal

LINE_WORDS = 8  # VexRiscv's cache line


class Bridge(LiteXModule):  # type: ignore[misc]
    """LiteX's own bridge would make a cache refill eight accesses, each with the NVM's latency and
    each counted. Here a read burst is one AXI burst to the end of its line; the rest is dropped.

    A write is acknowledged on B, so a persistent one is durable by then. An access that the core
    fails, or one that is `forbidden`, ends with both ERR and ACK, since VexRiscv waits for ACK
    alone. A failed read gives zeros.
    """

    def __init__(self, bus: Any, axi: Any, forbidden: Any) -> None:
        lanes = len(axi.w.data) // 32
        word = Signal(len(axi.ar.addr) - 2)
        data, select = Signal(32), Signal(4)
        more = Signal(max=LINE_WORDS)
        failed, last = Signal(), Signal()
        listening = Signal()  # the manager still wants what was asked for
        lane = word[: lanes.bit_length() - 1] if lanes > 1 else 0
        place = bus.adr[: LINE_WORDS.bit_length() - 1]
        asking = bus.cyc & bus.stb & ~bus.ack
        bursting = (bus.cti == CTI_BURST_INCREMENTING) & (bus.bte == 0) & ~bus.we

        for channel in (axi.aw, axi.ar):
            self.comb += [
                channel.addr.eq(word << 2),
                channel.size.eq(2),
                channel.burst.eq(BURST_INCR),
            ]
        self.comb += [
            axi.ar.len.eq(more),
            axi.w.data.eq(Replicate(data, lanes)),
            axi.w.strb.eq(Cat(Mux(lane == n, select, 0) for n in range(lanes))),
            axi.w.last.eq(1),
            axi.b.ready.eq(1),
        ]

        def answer(error: Any) -> list[Any]:
            return [NextValue(bus.ack, 1), NextValue(bus.err, error)]

        def act(state: str, *statements: Any) -> None:
            always = [NextValue(bus.ack, 0), NextValue(bus.err, 0)]
            self.fsm.act(state, *always, If(~bus.cyc, NextValue(listening, 0)), *statements)

        self.fsm = FSM()
        act(
            "idle",
            NextValue(word, bus.adr),
            NextValue(select, bus.sel),
            NextValue(more, Mux(bursting, ~place, 0)),
            NextValue(listening, 1),
            NextValue(data, bus.dat_w),
            NextValue(bus.dat_r, 0),
            If(
                asking,
                If(forbidden, *answer(1)).Elif(bus.we, NextState("aw")).Else(NextState("ar")),
            ),
        )
        act("aw", axi.aw.valid.eq(1), If(axi.aw.ready, NextState("w")))
        act("w", axi.w.valid.eq(1), If(axi.w.ready, NextState("b")))
        act(
            "b",
            If(
                axi.b.valid,
                If(listening & bus.cyc, *answer(axi.b.resp != RESP_OKAY)),
                NextState("idle"),
            ),
        )
        act("ar", axi.ar.valid.eq(1), If(axi.ar.ready, NextState("r")))
        act(
            "r",
            axi.r.ready.eq(1),
            NextValue(bus.dat_r, Array(axi.r.data[32 * n :][:32] for n in range(lanes))[lane]),
            NextValue(failed, axi.r.resp != RESP_OKAY),
            NextValue(last, axi.r.last),
            If(axi.r.valid, NextValue(word, word + 1), NextState("deliver")),
        )
        act(
            "deliver",
            If(listening & asking, NextValue(listening, bursting), *answer(failed)),
            If(~listening | asking, If(last, NextState("idle")).Else(NextState("r"))),
        )
