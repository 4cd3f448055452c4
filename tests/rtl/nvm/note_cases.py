"""The reader and writer of notes, beside a codec and a medium that take their time."""

import random

import cocotb
from cocotb.triggers import RisingEdge

from block import cycle, drive, packed, reset, unpacked

MARKS = 3
CHECK, LOAD, EMIT = 1, 2, 3
SEALED, SAME = 1 << 7, 1 << 6


async def call(dut, number, write):
    """The medium's addresses, in order, for one note of marks."""
    order = packed((MARKS, 2), (not write, 1), (0, 1), (write, 1), (0, 3), (number, 4))
    steps, done = [], False
    while not done:
        coding = random.random() < 0.6
        await cycle(dut, order=order, solo_done=0, coding=coding)
        *_, done, _ = unpacked(dut.status_o, 1, 7)
        operation, _ = unpacked(dut.pass_o, 3, 3)
        assert not (coding and (operation or int(dut.solo_o.value)))
        drive(dut, order=0 if done else order)
        if int(dut.solo_o.value):
            assert unpacked(dut.solo_o, 1) == [write]
            steps.append(int(dut.addr_o.value))
            await cycle(dut, solo_done=1)
    await cycle(dut)
    return steps


async def passes(dut, seen):
    while True:
        await RisingEdge(dut.clk_i)
        seen += filter(None, unpacked(dut.pass_o, 3, 3)[:1])


@cocotb.test(timeout_time=10_000, timeout_unit="ns")
async def each_step_waits_for_the_codec_and_the_copy_that_counts_is_written_last(dut):
    idle = dict.fromkeys(["order", "solo_done", "error", "coding", "load"], 0)
    await reset(dut, spares=16, finding=SEALED | SAME, **idle)
    cocotb.start_soon(passes(dut, seen := []))
    for number in range(1, 15):
        first, second = 64 * number, 1024 + 64 * number
        assert await call(dut, number, write=0) == [first, second]
        assert await call(dut, number, write=1) == [second, first]
        assert seen == [CHECK, LOAD, CHECK, EMIT] * number
