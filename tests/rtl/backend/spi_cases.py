"""The SPI back end against a part that is modelled at its pins."""

import json
import os
import random

import cocotb
from cocotb.triggers import RisingEdge

from backend.spi_part import SIZE, Part
from block import offer, reset

P = json.loads(os.environ["PARAMETERS"])
WORD = P["DataWidth"] // 8
WAKING, READY, ABSENT, PROTECTED = range(4)
case = cocotb.test(timeout_time=1_000_000, timeout_unit="ns")


async def power_on(dut, **kind):
    part = Part(P["HalfPeriod"], P["WakeCycles"], **kind)
    await reset(dut, req_valid=0, wdata_valid=0, rsp_ready=0, ack_ready=0)
    cocotb.start_soon(part.run(dut.clk_i, dut.cs_no, dut.sck_o, dut.mosi_o, dut.miso_i))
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
@cocotb.parametrize(fram=[False, True], asleep=[False, True])
async def a_write_is_in_the_cells_when_it_is_answered(dut, fram, asleep):
    part = await power_on(dut, fram=fram, asleep=asleep)
    expected = bytearray(part.cells)
    for _ in range(4):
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
    part = await power_on(dut)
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
    part = await power_on(dut)
    part.protection = protection
    assert not (await request(dut, 0, 1, some_words(1)))[0]
    assert dut.state_o.value == PROTECTED
