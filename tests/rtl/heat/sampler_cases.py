"""When the counts fall back on a sample, how large that is, and that it biases nothing."""

import json
import os

import cocotb
import pytest

from block import cycle, reset

ALLOWANCE = json.loads(os.environ["PARAMETERS"])["Allowance"]
OVERLOAD, RELIED_ON = 64, 256  # cycles for each miss, and for each fetch

case = cocotb.test(timeout_time=200_000, timeout_unit="ns")


async def started(dut, **inputs):
    idle = dict.fromkeys(["exact", "long", "used", "fetched", "left_out", "tick"], 0)
    await reset(dut, **idle | {"busy": 1} | inputs)


async def misses(dut, count, spacing):
    """How many of so many are fetched, and how many these stand for."""
    fetched = counted = 0
    for _ in range(count):
        chosen = int(dut.chosen_o.value)
        fetched, counted = fetched + chosen, counted + (chosen << int(dut.shift_o.value))
        await cycle(dut, used=1, fetched=chosen, left_out=1 - chosen)
        for _ in range(spacing - 1):
            await cycle(dut, used=0, fetched=0, left_out=0)
    return fetched, counted


def status(dut):
    """The shift, its peak, and the accesses left out."""
    word = int(dut.status_o.value)
    return word >> 35, word >> 32 & 7, word % (1 << 32)


@case
@cocotb.parametrize(
    (("inputs", "spacing"), [({}, OVERLOAD), ({"busy": 0}, 2), ({"exact": 1, "long": 1}, 2)])
)
async def all_are_fetched_if_they_are_few_or_dram_is_idle_or_on_demand(dut, inputs, spacing):
    await started(dut, **inputs)
    assert await misses(dut, 4 * ALLOWANCE, spacing) == (4 * ALLOWANCE,) * 2


@case
async def a_burst_within_the_allowance_is_fetched_whole_each_time(dut):
    await started(dut)
    for _ in range(3):
        assert await misses(dut, ALLOWANCE, 2) == (ALLOWANCE,) * 2
        await misses(dut, 1, OVERLOAD * (ALLOWANCE + 2))


@case
@cocotb.parametrize(spacing=[4, 32])
async def an_overload_gets_its_share_of_dram_and_ends_soon_after_its_cause(dut, spacing):
    await started(dut)
    count = 200 * RELIED_ON // spacing
    early, _ = await misses(dut, count, spacing)  # while the pressure builds up
    fetched, counted = await misses(dut, count, spacing)
    assert fetched == pytest.approx(200, rel=0.1) and counted == pytest.approx(count, rel=0.2)
    shift, peak, left_out = status(dut)
    assert 1 << shift == pytest.approx(RELIED_ON / spacing, rel=1) and peak >= shift > 0
    assert left_out == 2 * count - early - fetched

    await misses(dut, 1, OVERLOAD * ALLOWANCE // 4 + 2200)
    await misses(dut, 1, 2)  # its draw has stood meanwhile
    assert await misses(dut, 8, OVERLOAD) == (8, 8)
    for remembered in (peak, 0):
        await cycle(dut, tick=1)
        await cycle(dut, tick=0)
        assert status(dut)[:2] == (0, remembered)


@case
async def a_long_backlog_brings_a_sample_even_while_dram_is_idle(dut):
    await started(dut, busy=0, long=1)
    await misses(dut, 1500, 2)
    assert status(dut)[0] == 7
