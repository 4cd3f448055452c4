"""The SPI back end against a part that is modelled at its pins."""

import json
import os
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

from streams import offer

P = json.loads(os.environ["PARAMETERS"])
WORD = P["DataWidth"] // 8
WRITE, READ, DISABLE, STATUS, ENABLE, WAKE = 2, 3, 4, 5, 6, 0xAB
WAKING, READY, ABSENT, PROTECTED = range(4)
SIZE = 512 << 10
case = cocotb.test(timeout_time=1_000_000, timeout_unit="ns")


class Part:
    """An MR25H40, or with `fram` an MB85RS4MT, which clears its latch after each write."""

    def __init__(self, dut, fram=False, asleep=False):
        self.dut, self.fram, self.asleep = dut, fram, asleep
        self.cells = bytearray(random.randbytes(SIZE))
        self.latch, self.protection = False, 0
        self.floats_at = None  # MISO's level while the part is unplugged
        self.busy = P["WakeCycles"]  # cycles until it may be selected

    def _reply(self, frame):
        """Act on a frame's newest byte, and return the next one to send."""
        if self.asleep or self.floats_at is not None:
            return 0xFF
        command, address = frame[0], int.from_bytes(frame[1:4]) + len(frame) - 4
        if command == WRITE and len(frame) > 4 and self.latch and not self.protection:
            self.cells[(address - 1) % SIZE] = frame[-1]
        if command == READ and len(frame) >= 4:
            return self.cells[address % SIZE]
        return self.protection << 2 | self.latch << 1 if command == STATUS else 0xFF

    def _deselect(self, frame):
        assert frame[0] in (WRITE, READ, DISABLE, STATUS, ENABLE, WAKE)
        if frame == [WAKE]:
            self.asleep, self.busy = False, P["WakeCycles"]
        if frame in ([ENABLE], [DISABLE]) or (frame[0] == WRITE and self.fram):
            self.latch = frame == [ENABLE] and not self.asleep

    async def run(self):
        dut, bits, frame, reply, clock, steady, miso = self.dut, [], [], 0xFF, 0, 0, 1
        while True:
            await FallingEdge(dut.clk_i)
            self.busy, steady = self.busy - 1, steady + 1
            edge, clock = int(dut.sck_o.value) - clock, int(dut.sck_o.value)
            if dut.cs_no.value:
                assert not clock and not bits, "deselected in the middle of a byte"
                if frame:
                    self.busy = 3 * P["HalfPeriod"]
                    self._deselect(frame)
                frame, reply = [], 0xFF
            else:
                assert self.busy <= 0, "selected too soon"
            if edge:
                assert steady >= P["HalfPeriod"], "SCK is too fast"
                steady = 0
            if edge > 0:
                bits.append(int(dut.mosi_o.value))
            if edge > 0 and len(bits) == 8:
                frame.append(int("".join(map(str, bits)), 2))
                bits, reply = [], self._reply(frame)
            if edge < 0:
                miso = reply >> 7 - len(bits) & 1
            dut.miso_i.value = miso if self.floats_at is None else self.floats_at


async def power_on(dut, part):
    for pin in (dut.req_valid_i, dut.wdata_valid_i, dut.rsp_ready_i, dut.ack_ready_i):
        pin.value = 0
    dut.rst_i.value = 1
    Clock(dut.clk_i, 1, "ns", impl="gpi").start(start_high=False)
    await ClockCycles(dut.clk_i, 2)
    dut.rst_i.value = 0
    cocotb.start_soon(part.run())
    await RisingEdge(dut.clk_i)
    assert dut.state_o.value == WAKING
    return part


async def request(dut, address, length, words=None):
    """Whether it succeeded, and the bytes that it read. `words` are a write's data and strobes."""
    tag, write, data = random.getrandbits(10), words is not None, b""
    fields = {"req_i": (address << 8 | length - 1) << 12 | write << 11 | tag}
    cocotb.start_soon(offer(dut, dut.req_valid_i, dut.req_ready_o, [fields]))
    beats = [{"wdata_i": int.from_bytes(word, "little"), "wstrb_i": s} for word, s in words or []]
    sent = cocotb.start_soon(offer(dut, dut.wdata_valid_i, dut.wdata_ready_o, beats))
    while True:
        dut.rsp_ready_i.value = dut.ack_ready_i.value = ready = random.random() < 0.3
        await RisingEdge(dut.clk_i)
        if ready and dut.ack_valid_o.value:
            assert write and sent.done() and int(dut.ack_o.value) >> 1 == tag
            return not int(dut.ack_o.value) & 1, data
        if ready and dut.rsp_valid_o.value:
            beat, response = len(data) // WORD, int(dut.rsp_o.value)
            assert not write and response >> 1 == tag << 9 | beat << 1 | (beat == length - 1)
            data += int(dut.rdata_o.value).to_bytes(WORD, "little")
            if beat == length - 1:
                return not response & 1, data


def some_words(length):
    strobes = [0, (1 << WORD) - 1, (1 << WORD) - 1, random.getrandbits(WORD)]
    return [(random.randbytes(WORD), random.choice(strobes)) for _ in range(length)]


@case
@cocotb.parametrize(fram=[False, True])
async def a_write_is_in_the_cells_when_it_is_answered(dut, fram):
    part = await power_on(dut, Part(dut, fram, asleep=not fram))
    expected = bytearray(part.cells)
    for _ in range(8):
        length = random.randint(1, 4)
        address = random.randrange(0, SIZE, 256) + random.randint(0, 256 // WORD - length) * WORD
        words = some_words(length)
        for at in range(length * WORD):
            word, strobes = words[at // WORD]
            if strobes >> at % WORD & 1:
                expected[address + at] = word[at % WORD]
        assert await request(dut, address, length, words) == (True, b"")
        assert part.cells == expected and not part.latch
        assert await request(dut, address, length) == (True, expected[address:][: length * WORD])
    assert dut.state_o.value == READY


@case
@cocotb.parametrize(level=[0, 1], since_power_on=[False, True])
async def an_absent_part_fails_every_request_until_reset(dut, level, since_power_on):
    part = await power_on(dut, Part(dut))
    assert since_power_on or (await request(dut, 0, 1))[0]
    part.floats_at = level
    assert not (await request(dut, 256, 2, some_words(2)))[0]
    assert dut.state_o.value == ABSENT
    part.floats_at, before = None, bytes(part.cells)
    assert not (await request(dut, 256, 2))[0]
    assert not (await request(dut, 256, 2, some_words(2)))[0]
    assert part.cells == before


@case
@cocotb.parametrize(protection=[1, 2, 3])
async def a_protected_part_is_named(dut, protection):
    part = await power_on(dut, Part(dut))
    part.protection = protection
    assert not (await request(dut, 0, 1, some_words(1)))[0]
    assert dut.state_o.value == PROTECTED
