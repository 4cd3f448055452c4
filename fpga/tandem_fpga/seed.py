"""Makes the leveler's seed differ between boards that have the same bitstream."""

from typing import Any

from litex.gen import LiteXModule
from migen import Cat, If, Mux, Signal

SAMPLES = 1024
STRIDE_BYTES = 256  # so that the samples cover many rows, within the smallest DRAM tier
_POLYNOMIAL = 0b11011  # x^64 + x^4 + x^3 + x + 1


class Sampler(LiteXModule):  # type: ignore[misc]
    """DRAM cells power up with values that are particular to the chip. Once after `start`, this
    reads words from byte `base` on, and folds them into the CSR `seed` as a CRC does. It leaves a
    seed that software has written as it is. `done` then stays high."""

    def __init__(self, port: Any, base: int, start: Any, seed: Any) -> None:
        self.done = Signal()
        word_bytes = len(port.rdata.data) // 8
        count, waiting, written = Signal(max=SAMPLES + 1), Signal(), Signal()
        word = base // word_bytes + count[:-1] * (STRIDE_BYTES // word_bytes)

        folded = Cat(0, seed.storage[:-1]) ^ Mux(seed.storage[-1], _POLYNOMIAL, 0)
        for first in range(0, 8 * word_bytes, len(seed.storage)):
            folded ^= port.rdata.data[first : first + len(seed.storage)]
        self.comb += [
            self.done.eq(count[-1]),
            port.rdata.ready.eq(1),
            seed.we.eq(port.rdata.valid & ~written),
            seed.dat_w.eq(folded),
        ]
        self.sync += [
            If(seed.re, written.eq(1)),
            port.cmd.addr.eq(word),
            If(start & ~self.done & ~waiting, waiting.eq(1), port.cmd.valid.eq(1)),
            If(port.cmd.valid & port.cmd.ready, port.cmd.valid.eq(0)),
            If(port.rdata.valid, waiting.eq(0), count.eq(count + 1)),
        ]
