"""An AXI manager that sends bursts exactly as given, on cocotbext-axi's channels.

Its beat addresses and byte lanes come from the AXI specification's formulas. It fails the test if
a response has no request, breaks the order within its ID, or interleaves two read bursts.
"""

import random
from collections import defaultdict, deque
from dataclasses import dataclass, field

import cocotb
from cocotb.triggers import Event
from cocotb.utils import get_sim_time
from cocotbext.axi import AxiBurstType, AxiResp
from cocotbext.axi import axi_channels as ch

FIXED, INCR, WRAP = AxiBurstType.FIXED, AxiBurstType.INCR, AxiBurstType.WRAP
IGNORED = {"cache": 4, "prot": 3, "qos": 4}  # by the core, so they carry noise
NOISE = random.Random(0)


@dataclass
class Burst:
    address: int
    beats: int
    size: int  # bytes a beat
    kind: AxiBurstType = INCR
    id: int = 0
    lock: int = 0
    data: list = field(default_factory=list)  # for each beat, {address: byte}
    responses: list = field(default_factory=list)
    done: Event = field(default_factory=Event)
    done_at: int = 0

    def lanes(self):
        """For each beat, the addresses that it carries."""
        aligned = self.address - self.address % self.size
        window = self.size * self.beats
        for beat in range(self.beats):
            start = aligned + beat * self.size
            if self.kind == FIXED or beat == 0:
                yield range(self.address, aligned + self.size)
            elif self.kind == WRAP:
                start = aligned - aligned % window + start % window
                yield range(start, start + self.size)
            else:
                yield range(start, start + self.size)

    def fill(self, strobe_share=1.0, value=None):
        """Give it data to write, with this share of the strobes set."""
        self.data = [
            {
                address: random.getrandbits(8) if value is None else value
                for address in lanes
                if random.random() < strobe_share
            }
            for lanes in self.lanes()
        ]
        return self

    @property
    def response(self):
        return AxiResp(max(self.responses))

    def finish(self):
        self.done_at = get_sim_time()
        self.done.set()

    def __await__(self):
        yield from self.done.wait().__await__()
        return self


def random_burst(base, span, word_bytes, ids):
    """Any legal burst within an aligned range of at most 4 KiB."""
    size = random.choice([word_bytes, 1 << random.randrange(word_bytes.bit_length())])
    kind = random.choice([INCR, INCR, WRAP, FIXED])
    offset = random.randrange(span)
    if kind == WRAP:
        beats = random.choice([n for n in (2, 4, 8, 16) if n * size <= span])
        offset -= offset % size
    elif kind == FIXED:
        beats = random.randint(1, 16)
    else:
        longest = random.choice([1, 4, 16, 16, 256])
        beats = random.randint(1, min(longest, span // size - offset // size))
    return Burst(base + offset, beats, size, kind, random.randrange(ids))


class Manager:
    def __init__(self, dut, prefix):
        def channel(bus, driver):
            return driver(bus.from_prefix(dut, prefix), dut.clk, dut.rst)

        self.aw = channel(ch.AxiAWBus, ch.AxiAWSource)
        self.w = channel(ch.AxiWBus, ch.AxiWSource)
        self.b = channel(ch.AxiBBus, ch.AxiBSink)
        self.ar = channel(ch.AxiARBus, ch.AxiARSource)
        self.r = channel(ch.AxiRBus, ch.AxiRSink)
        self.channels = [self.aw, self.w, self.b, self.ar, self.r]
        self.word_bytes = len(self.w.bus.wstrb)
        self._reads, self._writes = defaultdict(deque), defaultdict(deque)
        cocotb.start_soon(self._take_data())
        cocotb.start_soon(self._take_responses())

    def read(self, burst):
        self._reads[burst.id].append(burst)
        self.ar.send_nowait(ch.AxiARTransaction(**self._address("ar", burst)))
        return burst

    def write(self, burst):
        self._writes[burst.id].append(burst)
        self.aw.send_nowait(ch.AxiAWTransaction(**self._address("aw", burst)))
        for number, beat in enumerate(burst.data, 1):
            word, strobes = bytearray(random.randbytes(self.word_bytes)), 0
            for address, value in beat.items():
                word[address % self.word_bytes] = value
                strobes |= 1 << address % self.word_bytes
            data = int.from_bytes(word, "little")
            self.w.send_nowait(
                ch.AxiWTransaction(wdata=data, wstrb=strobes, wlast=number == burst.beats)
            )
        return burst

    @staticmethod
    def _address(channel, burst):
        fields = {"id": burst.id, "addr": burst.address, "len": burst.beats - 1, "lock": burst.lock}
        fields |= {"size": burst.size.bit_length() - 1, "burst": burst.kind}
        fields |= {name: NOISE.getrandbits(bits) for name, bits in IGNORED.items()}
        return {channel + name: value for name, value in fields.items()}

    async def _take_data(self):
        while True:
            beat = await self.r.recv()
            assert self._reads[int(beat.rid)], "read data that nobody asked for"
            burst = self._reads[int(beat.rid)].popleft()
            for number, lanes in enumerate(burst.lanes(), 1):
                if number > 1:
                    beat = await self.r.recv()
                assert int(beat.rid) == burst.id, "two read bursts were interleaved"
                assert bool(beat.rlast) == (number == burst.beats), "RLAST on the wrong beat"
                word = int(beat.rdata).to_bytes(self.word_bytes, "little")
                burst.data.append({address: word[address % self.word_bytes] for address in lanes})
                burst.responses.append(int(beat.rresp))
            burst.finish()

    async def _take_responses(self):
        while True:
            response = await self.b.recv()
            assert self._writes[int(response.bid)], "a write response that nobody asked for"
            burst = self._writes[int(response.bid)].popleft()
            burst.responses.append(int(response.bresp))
            burst.finish()
