"""The buffer through which Linux reads and writes sectors."""

import random
import struct

import pytest
from litex.soc.interconnect.axi import AXIInterface
from migen import Signal, run_simulation

from axi_memory import AxiMemory
from tandem_fpga.aperture import Aperture

WINDOW = range(1024, 2048)


class Bench:
    def __init__(self, width=128):
        self.resetting, axi = Signal(), AXIInterface(width, 12)
        self.aperture, self.memory = Aperture(axi, WINDOW, self.resetting), AxiMemory(axi)

    def start(self, sector, write):
        command = self.aperture.command
        yield [command.fields.sector.eq(sector), command.fields.write.eq(write), command.re.eq(1)]
        yield
        yield command.re.eq(0)
        yield

    def outcome(self):
        while (yield self.aperture.status.fields.busy):
            yield
        return (yield self.aperture.status.fields.done)

    def transfer(self, sector, write=False):
        yield from self.start(sector, write)
        return (yield from self.outcome())

    def run(self, cpu):
        run_simulation(self.aperture, [cpu, *self.memory.processes()])


@pytest.mark.parametrize("width", [32, 128])
def test_a_sector_is_one_burst_and_is_done_only_once_it_is_answered(width):
    bench, dice = Bench(width), random.Random(1)
    bench.memory.data[1024:1536] = stored = dice.randbytes(512)

    def cpu():
        assert (yield from bench.transfer(0))
        for n in (0, 1, 6, 127):
            assert (yield from bench.aperture.bus.read(n)) == struct.unpack("<128I", stored)[n]
        yield from bench.aperture.bus.write(6, 0x6463_6261)
        assert (yield from bench.transfer(1, write=True))
        assert bench.memory.data[1536:2048] == stored[:24] + b"abcd" + stored[28:]

    bench.run(cpu())
    assert bench.memory.bursts == [("read", 1024, 512), ("write", 1536, 512)]


def test_an_error_a_sector_beyond_the_window_and_a_reset_are_not_done():
    bench = Bench()
    bench.memory.bad = {1024 + 40}

    def cpu():
        for write in (False, True):
            assert not (yield from bench.transfer(0, write))
            assert (yield from bench.transfer(1, write))
            assert not (yield from bench.transfer(6, write))  # whose address would wrap to 0
        yield from bench.start(1, write=True)
        yield bench.resetting.eq(1)
        assert not (yield from bench.outcome())

    bench.run(cpu())
    assert all(address in WINDOW for _, address, _ in bench.memory.bursts)
