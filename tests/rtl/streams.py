"""Drives a block's valid-ready stream."""

import random

from cocotb.triggers import RisingEdge


async def offer(dut, valid, ready, items):
    for values in items:
        while random.random() < 0.2:
            await RisingEdge(dut.clk_i)
        for pin, value in values.items():
            getattr(dut, pin).value = value
        valid.value = 1
        await RisingEdge(dut.clk_i)
        while not ready.value:
            await RisingEdge(dut.clk_i)
        valid.value = 0
