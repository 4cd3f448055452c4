"""Drives one block's pins: its clock and reset, and its valid-ready streams."""

import random

from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, Timer

REQUEST = 40, 8, 1, 1, 4, 6  # req_t's widths: address, length, write, durable, source, slot


def drive(dut, **inputs):
    for pin, value in inputs.items():
        getattr(dut, f"{pin}_i").value = value


def packed(*fields):
    """A struct's bits from its fields, each a value and its width, in the order of the source."""
    bits = 0
    for value, width in fields:
        bits = bits << width | value
    return bits


def unpacked(pin, *widths):
    """The last fields of a struct, which have these widths."""
    bits = int(pin.value)
    return [bits >> sum(widths[n + 1 :]) & (1 << width) - 1 for n, width in enumerate(widths)]


async def reset(dut, **inputs):
    """Start the clock, and reset the block with these inputs. It ends at a falling edge."""
    drive(dut, rst=1, **inputs)
    Clock(dut.clk_i, 1, "ns", impl="gpi").start(start_high=False)
    await ClockCycles(dut.clk_i, 2)
    await cycle(dut)
    drive(dut, rst=0)


async def reset_top(dut):
    """Start the clock, and reset a whole core whose media are not ready yet."""
    dut.rst.value, dut.media_ready.value = 1, 0
    Clock(dut.clk, 1, "ns", impl="gpi").start(start_high=False)
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0


async def cycle(dut, **inputs):
    """Set these inputs, and wait for the outputs that follow from them."""
    drive(dut, **inputs)
    await FallingEdge(dut.clk_i)


async def hold(dut, cycles, **inputs):
    """`cycle` so many times over, without waking at each edge."""
    drive(dut, **inputs)
    await Timer(cycles - 0.25, "ns")
    await cycle(dut)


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
