"""A buffer through which a CPU reads and writes the persistent window in whole sectors."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.axi import BURST_INCR, RESP_OKAY
from litex.soc.interconnect.csr import CSRField, CSRStatus, CSRStorage
from migen import Array, Cat, If, Memory, Mux, Replicate, Signal

SECTOR_BYTES = 512


class Aperture(LiteXModule):  # type: ignore[misc]
    """Each store of a CPU to the persistent window is made durable by itself, so it wears a whole
    media line, and its failure is only an interrupt. Here a sector is one burst on the tenant's
    port `axi`: it writes each line once, replaces poison, and has a status.

    `bus` has the buffer, in whole words. A write to `command` moves it to or from a sector of
    `window`, a range of the port's addresses. Both are to be left alone while the status is busy.
    """

    def __init__(self, axi: Any, window: range, resetting: Any) -> None:
        self.command = CSRStorage(fields=[CSRField("sector", 31), CSRField("write")])
        done = "The last command has succeeded. A written sector is then durable."
        self.status = CSRStatus(fields=[CSRField("busy"), CSRField("done", description=done)])
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        command, status = self.command.fields, self.status.fields

        width = len(axi.w.data)
        lanes, beats = width // 32, SECTOR_BYTES * 8 // width
        buffer = Memory(width, beats)
        port = buffer.get_port(write_capable=True, async_read=True, we_granularity=32)
        self.specials += buffer, port
        lane_bits = lanes.bit_length() - 1
        lane = bus.adr[:lane_bits] if lanes > 1 else 0
        beat, address, failed = Signal(max=beats), Signal(len(axi.ar.addr)), Signal()

        for channel in (axi.aw, axi.ar):
            self.comb += [channel.addr.eq(address), channel.len.eq(beats - 1)]
            self.comb += [channel.size.eq(lane_bits + 2), channel.burst.eq(BURST_INCR)]
            self.sync += If(channel.ready, channel.valid.eq(0))
        stored = bus.ack & bus.we & ~status.busy
        self.comb += [
            port.adr.eq(Mux(status.busy, beat, bus.adr[lane_bits:])),
            port.dat_w.eq(Mux(status.busy, axi.r.data, Replicate(bus.dat_w, lanes))),
            port.we.eq(Cat(axi.r.valid | (stored & (lane == n)) for n in range(lanes))),
            axi.w.data.eq(port.dat_r),
            axi.w.strb.eq(-1),
            axi.w.last.eq(beat == beats - 1),
            axi.r.ready.eq(1),
            axi.b.ready.eq(1),
        ]

        sent = axi.w.valid & axi.w.ready
        fails = Mux(axi.b.valid, axi.b.resp, axi.r.resp) != RESP_OKAY
        ends = axi.b.valid | (axi.r.valid & axi.r.last)
        self.sync += [
            bus.ack.eq(bus.cyc & bus.stb & ~bus.ack),
            bus.dat_r.eq(Array(port.dat_r[32 * n :][:32] for n in range(lanes))[lane]),
            If(sent | axi.r.valid, beat.eq(beat + 1)),
            If(sent & axi.w.last, axi.w.valid.eq(0)),
            If(axi.r.valid & fails, failed.eq(1)),
            If(ends, status.busy.eq(0), status.done.eq(~failed & ~fails)),
            If(
                self.command.re & ~status.busy,
                *(each.eq(0) for each in (status.done, beat, failed)),
                address.eq(window.start + command.sector * SECTOR_BYTES),
                If(
                    command.sector < len(window) // SECTOR_BYTES,
                    status.busy.eq(1),
                    axi.ar.valid.eq(~command.write),
                    *(each.valid.eq(command.write) for each in (axi.aw, axi.w)),
                ),
            ),
            If(resetting, status.busy.eq(0), *(c.valid.eq(0) for c in (axi.ar, axi.aw, axi.w))),
        ]
