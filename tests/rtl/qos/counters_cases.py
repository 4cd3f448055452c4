"""The monitors' counters in RAM, against a list."""

import random
from collections import deque

import cocotb

from block import cycle, reset

LATENCY = 3  # cycles until an addition can be read


@cocotb.test(timeout_time=10_000, timeout_unit="ns")
async def they_start_at_zero_and_additions_in_any_cycles_are_exact(dut):
    counters = [0] * (1 << len(dut.addr_i))
    await reset(dut, add=1, addr=1, amount=1, read_addr=1)
    await cycle(dut)
    while not dut.ready_o.value:
        assert dut.value_o.value == 0
        await cycle(dut)

    coming = deque([(0, 0)] * LATENCY)
    for _ in range(3000):
        add, amount = random.random() < 0.8, random.getrandbits(len(dut.amount_i))
        addr, read = random.choices(range(len(counters)), k=2)
        await cycle(dut, add=add, addr=addr, amount=amount, read_addr=read)
        coming.append((addr, amount * add))
        addr, amount = coming.popleft()
        counters[addr] += amount
        assert int(dut.value_o.value) == counters[read] % (1 << 32)
    assert min(counters) >> 32
