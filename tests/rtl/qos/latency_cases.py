"""The timing of reads, from a few cycles to the millions at which its clock wraps."""

import json
import os
import random

import cocotb
from cocotb.simtime import get_sim_time

from block import cycle, hold, packed, reset

P = json.loads(os.environ["PARAMETERS"])
READS = [(port, slot) for port in range(P["NumPorts"]) for slot in range(P["Outstanding"])]
LAST_BIN = 127


def bin_of(cycles):
    doublings = max(cycles.bit_length() - 4, 0)
    return min(8 * doublings + (cycles >> doublings), LAST_BIN)


@cocotb.test(timeout_time=30, timeout_unit="ms")
async def each_read_falls_in_the_bin_of_its_time(dut):
    none = [0] * P["NumPorts"]
    await reset(dut, arrivals=none, rsp_valid=0)
    bins = set()
    for wait in [*(round(1.2**n) for n in range(76)), *[1 << 21] * 6]:  # 2**24 in all, and more
        random.shuffle(READS)
        arrived = {}
        for port, slot in READS:
            arrived[port, slot] = get_sim_time("ns")
            await cycle(dut, arrivals=[*none[:port], packed((1, 1), (slot, 6)), *none[port + 1 :]])
        await cycle(dut, arrivals=none)
        await hold(dut, wait)

        for port, slot in reversed(READS):
            expected = bin_of(round(get_sim_time("ns") - arrived[port, slot]))
            await cycle(dut, rsp_valid=1, rsp=packed((port, 4), (slot, 6), (0, 8), (1, 1), (0, 1)))
            for _ in range(2):
                await cycle(dut, rsp_valid=0)
            assert (dut.valid_o.value, dut.port_o.value, dut.bin_o.value) == (1, port, expected)
            bins.add(expected)
    assert LAST_BIN in bins and {each // 8 for each in bins} == set(range(16))  # each doubling
