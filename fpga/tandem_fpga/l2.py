"""LiteX's L2 cache in front of the volatile window, when that is the SoC's main RAM."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.axi import BURST_INCR, RESP_OKAY
from migen import Cat, If, Mux, ResetInserter, Signal
from migen.fhdl.simplify import FullMemoryWE

from tandem_fpga.bridge import LINE_WORDS


class LineBridge(LiteXModule):  # type: ignore[misc]
    """Makes each access of `bus`, which is as wide as a cache line, one burst on `axi`.

    A write-back is acknowledged at once, so that the fill behind it overlaps it. If it fails later,
    `lost` pulses, with its byte address in `written`. A failed fill gives zeros and ERR.
    """

    def __init__(self, bus: Any, axi: Any) -> None:
        width, line_bytes = len(axi.w.data), len(bus.sel)
        beats = len(bus.dat_w) // width
        self.lost, self.written = Signal(), Signal(len(axi.aw.addr))
        address = Signal.like(self.written)
        line = Signal.like(bus.dat_w, reset_less=True)  # shifts out to W, and in from R
        unsent, writing, reading = Signal(max=beats + 1), Signal(), Signal()
        write, read, filled = Signal(), Signal(), Signal()

        for channel in (axi.aw, axi.ar):
            size = (width // 8).bit_length() - 1
            self.comb += [channel.len.eq(beats - 1), channel.size.eq(size)]
            self.comb += channel.burst.eq(BURST_INCR)
        self.comb += [
            address.eq(bus.adr * line_bytes),
            write.eq(bus.stb & bus.we & ~writing),
            # AXI orders a read after a write only once that has been answered.
            read.eq(bus.stb & ~bus.we & ~reading & ~(writing & (address == self.written))),
            bus.ack.eq(write | filled),
            bus.dat_r.eq(line),
            axi.aw.addr.eq(self.written),
            axi.w.valid.eq(unsent != 0),
            axi.w.last.eq(unsent == 1),
            axi.w.data.eq(line),
            axi.w.strb.eq(-1),
            axi.b.ready.eq(1),
            axi.r.ready.eq(unsent == 0),
        ]
        sent, received = axi.w.valid & axi.w.ready, axi.r.valid & axi.r.ready
        self.sync += [
            If(sent | received, line.eq(Cat(line, axi.r.data)[width:])),
            If(sent, unsent.eq(unsent - 1)),
            If(axi.aw.ready, axi.aw.valid.eq(0)),
            If(axi.b.valid, writing.eq(0)),
            self.lost.eq(axi.b.valid & (axi.b.resp != RESP_OKAY)),
            If(write, writing.eq(1), axi.aw.valid.eq(1), self.written.eq(address)),
            If(write, line.eq(bus.dat_w), unsent.eq(beats)),
            If(axi.ar.ready, axi.ar.valid.eq(0)),
            If(~reading, axi.ar.addr.eq(address)),
            If(read, reading.eq(1), axi.ar.valid.eq(1)),
            filled.eq(received & axi.r.last),
            If(received & (axi.r.resp != RESP_OKAY), bus.err.eq(1)),
            If(filled, reading.eq(0), bus.err.eq(0)),
        ]


class L2(LiteXModule):  # type: ignore[misc]
    """A write-back cache of `size` bytes between the 32-bit Wishbone `bus` and `axi`. Its lines are
    at least the CPU's, so that the CPU's miss is one access to Tandem and not several.

    An access whose fill fails gets ERR, and leaves nothing in the cache. The core starts empty
    after `resetting`, so the cache is emptied too.
    """

    def __init__(self, size: int, axi: Any, resetting: Any) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        line_words = max(LINE_WORDS, len(axi.w.data) // 32)
        lines = max(size // 4 // line_words, 2)
        inside = len(axi.ar.addr) - 2  # bits of a word's address; one more makes a tag of no line
        offset_bits = line_words.bit_length() - 1
        line_bits = inside + 1 - offset_bits
        words = wishbone.Interface(data_width=32, adr_width=inside + 1, addressing="word")
        cached, fetched = (
            wishbone.Interface(data_width=32 * line_words, adr_width=line_bits, addressing="word")
            for _ in range(2)
        )
        cache = wishbone.Cache(lines * line_words, words, cached, reverse=False)
        self.cache = FullMemoryWE()(cache)
        self.bridge = ResetInserter()(LineBridge(fetched, axi))

        # LiteX's cache has no valid bits. A line is dropped by a read of one that no address has.
        dropping, dropping_all = Signal(reset=1), Signal(reset=1)
        line, failed = Signal(max=lines), Signal()
        self.sync += [
            failed.eq((failed | (fetched.ack & fetched.err)) & ~words.ack),
            If(~dropping, line.eq(bus.adr[offset_bits:]), dropping_all.eq(0), dropping.eq(bus.err)),
            If(
                dropping & words.ack,
                line.eq(line + 1),
                dropping.eq(dropping_all & (line != lines - 1)),
            ),
            If(resetting, line.eq(0), dropping_all.eq(1), dropping.eq(1)),
        ]
        self.comb += [
            self.bridge.reset.eq(resetting),
            bus.connect(words, keep={"dat_w", "dat_r", "sel"}),
            words.adr.eq(Mux(dropping, 1 << inside | line << offset_bits, bus.adr[:inside])),
            words.cyc.eq(1),
            words.stb.eq((bus.cyc & bus.stb) | dropping),
            words.we.eq(bus.we & ~dropping & ~failed),
            bus.ack.eq(words.ack & ~dropping),
            bus.err.eq(bus.ack & failed),
            cached.connect(fetched, omit={"stb", "ack"}),
            fetched.stb.eq(cached.stb & ~dropping),
            cached.ack.eq(fetched.ack | dropping),
        ]
