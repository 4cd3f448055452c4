"""Keeps LiteDRAM's other native ports out of the tiers."""

from typing import Any

from litedram.common import LiteDRAMNativePort
from litex.gen import LiteXModule
from migen import If, Signal
from migen.genlib.fifo import SyncFIFO

from tandem_fpga.layout import within


class Guard(LiteXModule):  # type: ignore[misc]
    """Stands between a master's `port` and the crossbar, which gets `guarded` in its place. Unless
    `opened`, a write to the words of `tiers` loses its strobes, and a read of them gives zeros.
    `refused` then pulses, with the word in `address`.

    Commands pass at once and unchanged, so nothing is added to their path, which is LiteDRAM's
    longest. A queue holds the verdicts until the data moves, two or more cycles later.
    """

    def __init__(self, crossbar: Any, port: Any, tiers: range, opened: Any) -> None:
        self.guarded = guarded = LiteDRAMNativePort(
            port.mode, port.address_width, len(port.wdata.data), id=port.id
        )
        self.refused, self.address = Signal(), Signal(port.address_width, reset_less=True)
        self.comb += [
            port.cmd.connect(guarded.cmd),
            port.wdata.connect(guarded.wdata, omit={"we"}),
            guarded.rdata.connect(port.rdata, omit={"data"}),
        ]

        taken, write, allowed = Signal(), Signal(), Signal()
        self.sync += [
            taken.eq(port.cmd.valid & port.cmd.ready),
            write.eq(port.cmd.we),
            self.address.eq(port.cmd.addr),
        ]
        self.comb += [
            allowed.eq(opened | (within(self.address, tiers) == 0)),
            self.refused.eq(taken & ~allowed),
        ]

        # A port's commands wait in one bank's queue, and then in the pipeline to the chips.
        waiting = crossbar.cmd_buffer_depth + 4
        strobes = guarded.wdata.we.eq(port.wdata.we)
        data = port.rdata.data.eq(guarded.rdata.data)
        for kind, latency, moves, passed in (
            (write, crossbar.write_latency, guarded.wdata.ready, strobes),
            (~write, crossbar.read_latency, guarded.rdata.valid, data),
        ):
            verdicts = SyncFIFO(1, 1 << (waiting + latency - 1).bit_length())
            self.submodules += verdicts
            self.comb += [
                verdicts.we.eq(taken & kind),
                verdicts.din.eq(allowed),
                verdicts.re.eq(moves),
                If(moves & verdicts.dout, passed),  # all ports share the crossbar's read data
            ]
