"""An event counter alone, with steps so large that it reaches its upper word and wraps."""

import random

import cocotb
from cocotb.triggers import FallingEdge

from block import reset


@cocotb.test(timeout_time=10_000, timeout_unit="ns")
async def both_words_of_a_snapshot_are_of_one_moment_and_stay(dut):
    await reset(dut, step=0, snapshot=0)

    steps, shown = [0], 0
    for _ in range(1000):
        snapshot = dut.snapshot_i.value = random.random() < 0.3
        shown = sum(steps[:-1]) % (1 << 48) if snapshot else shown
        steps.append(random.getrandbits(len(dut.step_i)))
        dut.step_i.value = steps[-1]
        await FallingEdge(dut.clk_i)
        assert int(dut.high_o.value) << 32 | int(dut.low_o.value) == shown
    assert sum(steps) >> 48
