"""The emulator alone, before a store that answers at once."""

import json
import os
import random

import cocotb
from cocotb.triggers import RisingEdge

from block import cycle, drive, reset

SLOTS = json.loads(os.environ["PARAMETERS"])["Slots"]
TAG_BITS, LAST = 10, 0b10


@cocotb.test(timeout_time=20_000, timeout_unit="ns")
@cocotb.parametrize(period=[3, 4, 7])
async def answers_that_have_to_wait_take_turns(dut, period):
    idle = dict.fromkeys(["req_valid", "wdata_valid", "store_rsp_valid", "store_ack_valid"], 0)
    await reset(dut, timing=0, store_req_ready=1, **idle)

    tag, stored, answers, waiting = 0, None, 0, {}
    while answers < 400:
        await cycle(dut)
        drive(dut, req_valid=1, req=tag, rsp_ready=random.randrange(period) == 0)
        drive(dut, store_rsp_valid=stored is not None, store_rsp=(stored or 0) << 10 | LAST)
        await RisingEdge(dut.clk_i)
        stored = None
        if dut.req_ready_o.value:
            stored, waiting[tag] = int(dut.store_req_o.value) % (1 << TAG_BITS), answers
            tag += 1
        if dut.rsp_valid_o.value and dut.rsp_ready_i.value:
            del waiting[int(dut.rsp_o.value) >> 10]
            answers += 1
        assert all(answers - since <= 2 * SLOTS for since in waiting.values())
