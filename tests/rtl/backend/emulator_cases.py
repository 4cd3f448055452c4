"""The emulator alone, before a store that answers at once."""

import json
import os
import random
from collections import Counter

import cocotb
from cocotb.triggers import RisingEdge

from block import REQUEST, cycle, drive, packed, reset, unpacked

P = json.loads(os.environ["PARAMETERS"])
SLOTS, LINE = P["Slots"], 256
TAG_BITS, LAST = 10, 0b10
IDLE = dict.fromkeys(["req_valid", "wdata_valid", "store_rsp_valid", "store_ack_valid"], 0)


@cocotb.test(timeout_time=20_000, timeout_unit="ns")
@cocotb.parametrize(period=[3, 4, 7])
async def answers_that_have_to_wait_take_turns(dut, period):
    await reset(dut, timing=0, store_req_ready=1, **IDLE)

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


@cocotb.test(timeout_time=20_000, timeout_unit="ns")
async def each_write_is_answered_once_and_its_line_reaches_the_cells_once(dut):
    """One bank, so each write evicts the one before it, and the last is durable."""
    await reset(dut, timing=0, store_req_ready=1, **IDLE)
    lines = random.sample(range(0, 1 << P["AddrBits"], LINE), 1000)
    tags = random.sample(range(1 << TAG_BITS), len(lines))
    sent, stored, answered, written = 0, None, [], Counter()
    while len(answered) < len(lines):
        await cycle(dut)
        drive(dut, req_valid=sent < len(lines), ack_ready=random.random() < 0.3)
        if sent < len(lines):
            durable = sent == len(lines) - 1 or random.random() < 0.3
            fields = lines[sent], random.randrange(64), 1, durable, *divmod(tags[sent], 64)
            drive(dut, req=packed(*zip(fields, REQUEST, strict=True)))
        drive(dut, store_ack_valid=stored is not None, store_ack=(stored or 0) << 1)
        await RisingEdge(dut.clk_i)
        stored = None
        if dut.req_valid_i.value and dut.req_ready_o.value:
            (stored,), sent = unpacked(dut.store_req_o, TAG_BITS), sent + 1
        if dut.cell_write_o.value:
            written[int(dut.cell_addr_o.value)] += 1
        if dut.ack_valid_o.value and dut.ack_ready_i.value:
            answered.append(int(dut.ack_o.value) >> 1)
    assert sorted(answered) == sorted(tags) and written == Counter(lines)
