"""The emulator alone, before a store that answers at once."""

import json
import os
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

SLOTS = json.loads(os.environ["PARAMETERS"])["Slots"]
TAG_BITS, LAST = 10, 0b10


@cocotb.test(timeout_time=20_000, timeout_unit="ns")
@cocotb.parametrize(period=[3, 4, 7])
async def answers_that_have_to_wait_take_turns(dut, period):
    for pin in (
        "timing_i",
        "req_valid_i",
        "wdata_valid_i",
        "store_rsp_valid_i",
        "store_ack_valid_i",
    ):
        getattr(dut, pin).value = 0
    dut.rst_i.value = dut.store_req_ready_i.value = 1
    Clock(dut.clk_i, 1, "ns", impl="gpi").start(start_high=False)
    await ClockCycles(dut.clk_i, 2)

    tag, stored, answers, waiting = 0, None, 0, {}
    while answers < 400:
        await FallingEdge(dut.clk_i)
        dut.rst_i.value, dut.req_valid_i.value, dut.req_i.value = 0, 1, tag
        dut.store_rsp_valid_i.value = stored is not None
        dut.store_rsp_i.value = (stored or 0) << 10 | LAST
        dut.rsp_ready_i.value = random.randrange(period) == 0
        await RisingEdge(dut.clk_i)
        stored = None
        if dut.req_ready_o.value:
            stored, waiting[tag] = int(dut.store_req_o.value) % (1 << TAG_BITS), answers
            tag += 1
        if dut.rsp_valid_o.value and dut.rsp_ready_i.value:
            del waiting[int(dut.rsp_o.value) >> 10]
            answers += 1
        assert all(answers - since <= 2 * SLOTS for since in waiting.values())
