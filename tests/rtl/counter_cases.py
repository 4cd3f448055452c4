"""The counter pipeline against a dictionary: back-to-back hits, ageing and saturation."""

import json
import os
import random
from collections import defaultdict, deque

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge

STORE, FILLED, NOTIFY_PROBE, NOTIFY_ACCESS, WRITE = (1 << bit for bit in (9, 8, 7, 6, 5))
ENTRIES, LARGEST = 4, 0xFFFF


@cocotb.test(timeout_time=100_000, timeout_unit="ns")
async def every_result_is_exact_up_to_saturation(dut):
    counts = defaultdict(int)  # by epoch, entry and kind
    due = deque([None] * 4)
    saturated = set()

    async def operate(epoch, entry=None, write=0, lines=0, flags=0):
        await FallingEdge(dut.clk_i)
        expected = due.popleft()
        assert bool(dut.notify_o.value) == (expected is not None)
        assert expected is None or int(dut.history_o.value) == expected

        dut.valid_i.value = entry is not None
        dut.index_i.value = entry or 0
        dut.op_i.value = STORE | NOTIFY_ACCESS | flags | write * WRITE | lines
        counts[epoch, entry, write] += lines
        fields = [counts[age, entry, kind] for age in (epoch, epoch - 1) for kind in (0, 1)]
        if entry is not None:
            saturated.update(place for place, count in enumerate(fields) if count > LARGEST)
        history = sum(min(count, LARGEST) << 16 * place for place, count in enumerate(fields))
        due.append(None if entry is None else epoch << 64 | history)

    dut.valid_i.value = dut.fill_i.value = dut.probe_op_i.value = dut.stamp_i.value = 0
    dut.rst_i.value = 1
    Clock(dut.clk_i, 1, "ns", impl="gpi").start(start_high=False)
    await ClockCycles(dut.clk_i, 2)
    dut.rst_i.value = 0
    for entry in range(ENTRIES):
        await operate(0, entry, flags=FILLED)

    for epoch, operations in enumerate([300, 14_000, 300, 0, 300, 2, 2, 300]):
        dut.stamp_i.value, dut.last_stamp_i.value = epoch, (epoch - 1) & 0xFFFF
        for _ in range(operations):
            entry = random.choice([None, *[0] * 12, *range(ENTRIES)])
            await operate(epoch, entry, random.getrandbits(1), random.choice([0, 1, *[16] * 20]))
        for _ in range(4):
            await operate(epoch)
    assert saturated == {0, 1, 2, 3}


@cocotb.test(timeout_time=1000, timeout_unit="ns")
async def a_mark_lapses_or_is_cancelled_and_never_undoes_a_pin(dut):
    peek, pin, unpin, promoted, demoted = 0, 3, 4, 5, 6
    dut.fill_i.value = dut.index_i.value = dut.rst_i.value = 0
    Clock(dut.clk_i, 1, "ns", impl="gpi").start(start_high=False)
    await ClockCycles(dut.clk_i, 1)
    stamps = 1 << json.loads(os.environ["PARAMETERS"])["StampBits"]
    stay = min(16, stamps // 2)
    steps = [(0, promoted, 2), (stay - 1, promoted, 2), (stay - 1, demoted, 0)]
    steps += [(stay - 1, demoted, 3), (stay, peek, 0), (stay + 1, demoted, 3)]
    steps += [(stay + 1, promoted, 0), (stay + 1, demoted, 3), (2 * stay, promoted, 2)]
    steps += [(33, pin, 1), (33, promoted, 1), (33, demoted, 1), (60, peek, 1), (60, unpin, 0)]
    for epoch, op, standing in steps:
        dut.stamp_i.value, dut.probe_op_i.value = epoch % stamps, op
        dut.valid_i.value, dut.op_i.value = 1, STORE | NOTIFY_PROBE | (0 if epoch else FILLED)
        await ClockCycles(dut.clk_i, 1)
        dut.valid_i.value = 0
        await ClockCycles(dut.clk_i, 4)
        assert int(dut.history_o.value) >> 80 == standing
