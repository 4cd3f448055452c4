"""The core's own requests on their way to the commit point, while DRAM's queue fills and drains."""

import random

import cocotb
from cocotb.triggers import RisingEdge

from block import REQUEST, cycle, drive, reset

SOURCES = 3


@cocotb.test(timeout_time=10_000, timeout_unit="ns")
async def a_full_queue_holds_back_only_the_requests_for_dram(dut):
    await reset(dut, valid=0, nvm=0, dram_full=0, free=0)
    for _ in range(2000):
        valid, nvm = random.getrandbits(SOURCES), random.getrandbits(SOURCES)
        full, free = random.getrandbits(1), random.getrandbits(1)
        requests = [random.getrandbits(sum(REQUEST)) for _ in range(SOURCES)]
        drive(dut, valid=valid, nvm=nvm, dram_full=full, free=free, reqs=requests)
        await RisingEdge(dut.clk_i)

        able = [n for n in range(SOURCES) if valid >> n & 1 and (nvm >> n & 1 or not full)]
        assert dut.valid_o.value == bool(able)
        if able:
            chosen = requests.index(int(dut.req_o.value))
            assert chosen in able and dut.nvm_o.value == nvm >> chosen & 1
        assert dut.ready_o.value == (free << chosen if able else 0)
        await cycle(dut)
