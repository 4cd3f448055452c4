"""The LiteDRAM adapter against native ports that keep only the rules that LiteDRAM keeps."""

import json
import os
import random
from collections import defaultdict, deque

import cocotb
from cocotb.triggers import FallingEdge, RisingEdge

from block import offer, reset

P = json.loads(os.environ["PARAMETERS"])
WORD, LANES = P["DataWidth"] // 8, P["Lanes"]
WORDS = 256 // WORD  # of a media line
PARTS = P["DataWidth"] // P["PortWidth"]


def merge(old, data, strobes):
    mask = sum(0xFF << 8 * lane for lane in range(WORD) if strobes >> lane & 1)
    return old & ~mask | data & mask


async def native_ports(dut):
    """Each port is in order; one word moves each way a cycle, and neither can be stalled."""
    cells, queues = defaultdict(int), [deque() for _ in range(LANES)]
    while True:
        await FallingEdge(dut.clk_i)
        ready = random.getrandbits(LANES)
        lane = random.randrange(LANES)
        write, address = queues[lane].popleft() if queues[lane] else (None, 0)
        dut.cmd_ready_i.value = ready
        dut.wdata_ready_i.value = (write == 1) << lane
        dut.rdata_valid_i.value = (write == 0) << lane
        dut.rdata_data_i.value = cells[address]
        await RisingEdge(dut.clk_i)
        if write:
            data, strobes = int(dut.wdata_data_o.value), int(dut.wdata_we_o.value)
            cells[address] = merge(cells[address], data, strobes)
        for lane in range(LANES):
            if (int(dut.cmd_valid_o.value) & ready) >> lane & 1:
                address = (int(dut.cmd_addr_o.value) >> lane * P["AddrBits"]) % (1 << P["AddrBits"])
                assert (address >> P["BankShift"]) % LANES == lane, "not steered by bank"
                queues[lane].append((int(dut.cmd_we_o.value) >> lane & 1, address))


@cocotb.test(timeout_time=200_000, timeout_unit="ns")
async def requests_to_one_address_take_effect_in_order(dut):
    requests, words, cells, reads, writes = [], [], defaultdict(int), {}, set()
    lines = [random.randrange(1 << P["AddrBits"]) // PARTS // WORDS * WORDS for _ in range(6)]
    for tag in range(400):
        first = random.randrange(WORDS)
        length, write = random.randint(1, min(WORDS - first, 8)), random.getrandbits(1)
        start = random.choice(lines) + first
        requests.append({"req_i": (start * WORD << 8 | length - 1) << 12 | write << 11 | tag})
        for beat in range(length):
            if write:
                data, strobes = random.getrandbits(8 * WORD), random.getrandbits(WORD)
                words.append({"wdata_i": data, "wstrb_i": strobes})
                cells[start + beat] = merge(cells[start + beat], data, strobes)
                writes.add(tag)
            else:
                reads[tag << 10 | beat << 2 | (beat == length - 1) << 1] = cells[start + beat]

    await reset(dut, req_valid=0, wdata_valid=0, wdata_ready=0, rdata_valid=0)
    cocotb.start_soon(native_ports(dut))
    cocotb.start_soon(offer(dut, dut.req_valid_i, dut.req_ready_o, requests))
    cocotb.start_soon(offer(dut, dut.wdata_valid_i, dut.wdata_ready_o, words))
    while reads or writes:
        await RisingEdge(dut.clk_i)
        if dut.rsp_valid_o.value:
            assert reads.pop(int(dut.rsp_o.value)) == int(dut.rdata_o.value)
        if dut.ack_valid_o.value:
            writes.remove(int(dut.ack_o.value) >> 1)
