"""The L2 cache in front of the volatile window."""

import random

import pytest
from litex.soc.interconnect.axi import AXIInterface
from migen import Signal, passive, run_simulation

from axi_memory import AxiMemory
from tandem_fpga.l2 import L2

SIZE = 128  # bytes


class Bench:
    def __init__(self, width=128):
        self.resetting, axi = Signal(), AXIInterface(width, 10)
        self.l2, self.memory, self.lost = L2(SIZE, axi, self.resetting), AxiMemory(axi), []

    def access(self, address, word=None):
        """What was read, or "failed"."""
        bus = self.l2.bus
        yield [bus.adr.eq(address // 4), bus.dat_w.eq(word or 0), bus.sel.eq(0b1111)]
        yield [bus.we.eq(word is not None), bus.cyc.eq(1), bus.stb.eq(1)]
        yield
        while not (yield bus.ack):
            yield
        yield bus.cyc.eq(0)
        return "failed" if (yield bus.err) else (yield bus.dat_r)

    @passive
    def _watch(self):
        while True:
            if (yield self.l2.bridge.lost):
                self.lost.append((yield self.l2.bridge.written))
            yield

    def run(self, master):
        run_simulation(self.l2, [master, self._watch(), *self.memory.processes()])


@pytest.mark.parametrize(("width", "line_bytes"), [(32, 32), (128, 32), (512, 64)])
def test_it_keeps_data_and_moves_each_line_as_one_burst(width, line_bytes):
    bench, words, dice = Bench(width), {}, random.Random(2)

    def master():
        for _ in range(60):  # few lines, so that one is often wanted back as it is being written
            address = dice.choice([0, SIZE, line_bytes]) + dice.choice([0, line_bytes - 4])
            if dice.random() < 0.5:
                words[address] = dice.getrandbits(32)
                yield from bench.access(address, words[address])
            else:
                assert (yield from bench.access(address)) == words.get(address, 0)

    bench.run(master())
    assert {(kind, size) for kind, _, size in bench.memory.bursts} == {
        ("read", line_bytes),
        ("write", line_bytes),
    }


def test_a_failed_fill_fails_its_access_and_a_failed_write_back_is_reported():
    bench = Bench()

    def master():
        yield from bench.access(32, 7)
        bench.memory.bad = {0, 32}
        assert (yield from bench.access(28)) == "failed"  # though only the first beat did
        assert (yield from bench.access(32 + SIZE)) == 0
        for _ in range(80):
            yield

    bench.run(master())
    assert bench.lost == [32]


def test_a_failed_fill_leaves_no_zeros_to_be_read_or_written_back():
    bench = Bench()
    bench.memory.data[64:96] = b"\x11" * 32

    def master():
        yield from bench.access(96, 5)  # the next line, which must stay
        bench.memory.bad = {64}
        for word in (7, None, 7):
            assert (yield from bench.access(68, word)) == "failed"
        bench.memory.bad = set()
        assert (yield from bench.access(68)) == 0x1111_1111
        assert (yield from bench.access(96)) == 5

    bench.run(master())
    assert all(kind == "read" for kind, *_ in bench.memory.bursts)


def test_a_reset_of_the_core_leaves_nothing_in_the_cache():
    bench = Bench()

    def master():
        for address in range(0, SIZE, 32):
            yield from bench.access(address, 7)
        yield bench.resetting.eq(1)
        yield
        yield bench.resetting.eq(0)
        for address in range(0, SIZE, 32):
            assert (yield from bench.access(address)) == 0

    bench.run(master())
    assert not any(bench.memory.data)
