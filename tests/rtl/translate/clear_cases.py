"""The clearing of the table, before a commit point that is often taken."""

import random

import cocotb
from cocotb.triggers import RisingEdge

from block import REQUEST, cycle, drive, packed, reset, unpacked

PAGE, LINE = 4096, 256
CLEAR, FETCH_BITS = 14, 19


@cocotb.test(timeout_time=10_000, timeout_unit="ns")
async def each_line_is_written_once_and_after_the_last_has_been_acknowledged(dut):
    table, end = 1022, 1025
    layout = packed((end, 28), (table, 28), (0, len(dut.layout_i) - 56))
    await reset(dut, layout=layout, start=0, req_ready=0, bus=0)
    await cycle(dut, start=1)
    written = []
    while not dut.done_o.value:
        drive(dut, start=0, req_ready=random.random() < 0.3)
        await RisingEdge(dut.clk_i)
        if dut.req_valid_o.value and dut.req_ready_i.value:
            written.append(unpacked(dut.req_o, *REQUEST)[0])
            await cycle(dut)
            for source in (0, CLEAR):  # the first is a tenant's
                assert not dut.req_valid_o.value and not dut.done_o.value
                await cycle(dut, bus=packed((1, 1), (source, 4), (0, 7 + FETCH_BITS)))
            drive(dut, bus=0)
    assert written == list(range(table * PAGE, end * PAGE, LINE))
