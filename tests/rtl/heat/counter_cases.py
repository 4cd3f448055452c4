"""The records of counts against a dictionary: back-to-back hits, ageing, saturation and marks."""

import json
import os
import random
from collections import defaultdict, deque

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge

from block import drive, reset

STAMPS = 1 << json.loads(os.environ["PARAMETERS"])["StampBits"]
WAYS, LARGEST, LATENCY = 4, 0xFFFF, 5
PINS = ("access", "probe", "tick", "fill", "way", "write", "lines", "shift")
READ, PROMOTE, DEMOTE = 0, 5, 6
UNMARKED, PROMOTED, DEMOTED = range(3)
USED = 0b1000  # by tenant 0


async def step(dut, **values):
    await FallingEdge(dut.clk_i)
    drive(dut, **dict.fromkeys(PINS, 0) | values)


async def start(dut):
    await reset(dut, op=READ, **dict.fromkeys(PINS, 0))
    for way in range(WAYS):
        await step(dut, fill=1, way=way)


@cocotb.test(timeout_time=100_000, timeout_unit="ns")
async def every_result_is_exact_up_to_saturation(dut):
    counts = defaultdict(int)  # by epoch, way and kind
    due = deque([None] * LATENCY)
    saturated = set()

    async def count(epoch, way=None, write=0, lines=0, shift=0, tick=0):
        access = way is not None
        await step(
            dut, access=access, way=way or 0, write=write, lines=lines, shift=shift, tick=tick
        )
        expected = due.popleft()
        assert bool(dut.counted_o.value) == (expected is not None)
        assert expected is None or int(dut.history_o.value) == expected

        counts[epoch, way, write] += lines << shift
        fields = [counts[age, way, kind] for age in (epoch, epoch - 1) for kind in (0, 1)]
        if access:
            saturated.update(place for place, count in enumerate(fields) if count > LARGEST)
        history = sum(min(count, LARGEST) << 16 * place for place, count in enumerate(fields))
        due.append(epoch << 70 | USED << 66 | history if access else None)

    await start(dut)
    for epoch, steps in enumerate([300, 3000, 300, 1, 300, 2, 2, 300]):
        for left in reversed(range(steps)):
            way = random.choice([None, *[0] * 12, *range(WAYS)])
            lines, shift = random.choice([0, 1, 16]), random.choice([0, 0, 0, 1, 7])
            await count(epoch, way, random.getrandbits(1), lines, shift, tick=left == 0)
    assert saturated == {0, 1, 2, 3}


@cocotb.test(timeout_time=1000, timeout_unit="ns")
async def a_mark_lapses_or_is_cancelled_by_its_opposite(dut):
    await start(dut)
    stay = min(16, STAMPS // 2)
    script = [(0, PROMOTE, PROMOTED), (stay - 1, PROMOTE, PROMOTED), (stay - 1, DEMOTE, UNMARKED)]
    script += [(stay - 1, DEMOTE, DEMOTED), (stay, READ, UNMARKED), (stay + 1, DEMOTE, DEMOTED)]
    script += [(stay + 1, PROMOTE, UNMARKED), (stay + 1, DEMOTE, DEMOTED)]
    script += [(2 * stay, PROMOTE, PROMOTED)]
    now = 0
    for epoch, op, mark in script:
        for _ in range(epoch - now):
            await step(dut, tick=1)
        now, dut.op_i.value = epoch, op
        await step(dut, probe=1)
        await step(dut)
        await ClockCycles(dut.clk_i, LATENCY - 1, rising=False)
        assert dut.probed_o.value and int(dut.history_o.value) >> 64 & 3 == mark
