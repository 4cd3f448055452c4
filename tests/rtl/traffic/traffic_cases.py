"""The traffic generator against a memory that stalls, reorders its answers and can be damaged."""

import random
from collections import Counter

import cocotb
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, RisingEdge

from block import drive, reset

RUN, SEQUENTIAL, CHECK, STROBES, SKEWED = 1, 2, 4, 8, 1 << 17
GAP_SHIFT = 18
WORD, BASE, SPAN, SALT = 8, 0x3000, 0x400, 0xA5A5_0F0F
case = cocotb.test(timeout_time=100_000, timeout_unit="ns")


class Memory:
    def __init__(self, dut):
        self.dut, self.words, self.requests, self.response = dut, {}, [], 0

    async def serve(self):
        dut, reads, beats, addresses, words, acks = self.dut, [], [], [], [], 0
        while True:
            for ready in (dut.arready_i, dut.awready_i, dut.wready_i):
                ready.value = random.random() < 0.7
            if not beats and reads and random.random() < 0.5:
                beats = reads.pop(random.randrange(len(reads)))
            dut.rvalid_i.value, dut.bvalid_i.value = bool(beats), acks > 0
            dut.rresp_i.value = dut.bresp_i.value = self.response
            acks = max(acks - 1, 0)
            if beats:
                dut.rid_i.value, address = beats.pop(0)
                dut.rdata_i.value, dut.rlast_i.value = self.words.get(address, 0), not beats
            await RisingEdge(dut.clk_i)
            for write, valid, ready in (
                (0, "arvalid_o", "arready_i"),
                (1, "awvalid_o", "awready_i"),
            ):
                if getattr(dut, valid).value and getattr(dut, ready).value:
                    burst = [
                        int(dut.addr_o.value) + WORD * n for n in range(int(dut.len_o.value) + 1)
                    ]
                    self.requests.append((write, burst[0]))
                    if write:
                        addresses += [(address, address == burst[-1]) for address in burst]
                    else:
                        reads.append([(int(dut.id_o.value), address) for address in burst])
            if dut.wvalid_o.value and dut.wready_i.value:
                words.append([int(pin.value) for pin in (dut.wdata_o, dut.wstrb_o, dut.wlast_o)])
            while addresses and words:
                (address, ends), (data, strobes, last) = addresses.pop(0), words.pop(0)
                assert last == ends and strobes in (0, 0xFF)
                self.words |= {address: data} if strobes else {}
                acks += last

    async def run(self, flags, writes, count, length=2):
        """The errors that it counted."""
        dut, self.requests = self.dut, []
        for run in (0, RUN):
            dut.control_i.value = flags | run | length << 4 | writes << 8
            if run:
                dut.count_i.value = count
            await ClockCycles(dut.clk_i, 3)
        while dut.busy_o.value:
            await RisingEdge(dut.clk_i)
        assert int(dut.done_o.value) == len(self.requests) == count
        return int(dut.errors_o.value)


def word(offset, salt):
    return (offset + 4 ^ salt) << 32 | offset ^ salt


async def filled(dut):
    await reset(dut, control=0, region=BASE // 512, span=SPAN - 1, salt=SALT)
    memory = Memory(dut)
    cocotb.start_soon(memory.serve())
    assert await memory.run(SEQUENTIAL | STROBES, 256, SPAN // WORD // 4) == 0
    return memory


@case
async def it_fills_its_region_and_then_finds_every_read_right(dut):
    memory = await filled(dut)
    assert memory.words == {BASE + at: word(at, SALT) for at in range(0, SPAN, WORD)}
    assert await memory.run(CHECK | STROBES, 64, 400, length=1) == 0
    assert 70 <= sum(write for write, _ in memory.requests) <= 130
    assert {address for _, address in memory.requests} <= set(range(BASE, BASE + SPAN, 2 * WORD))


@case
async def it_counts_a_wrong_bit_and_a_bad_response(dut):
    memory = await filled(dut)
    memory.words[BASE + 0x158] ^= 1 << 40
    assert await memory.run(SEQUENTIAL | CHECK, 0, SPAN // WORD // 4) == 1
    memory.response = 2
    assert await memory.run(0, 256, 7) == 7


@case
async def writes_without_strobes_change_nothing(dut):
    memory = await filled(dut)
    before = dict(memory.words)
    dut.salt_i.value = 0
    assert await memory.run(0, 256, 50) == 0
    assert memory.words == before


@case
async def a_skewed_run_gives_each_doubling_of_the_region_as_much(dut):
    memory = await filled(dut)
    dut.region_i.value, dut.span_i.value = 0, (512 << 10) - 1
    await memory.run(SKEWED, 0, 2400, length=0)
    steps = Counter((address >> 12).bit_length() for _, address in memory.requests)
    assert sorted(steps) == list(range(8))
    assert all(220 <= count <= 380 for count in steps.values()), steps


@case
async def the_salt_seeds_its_choices(dut):
    memory, runs = await filled(dut), []
    for salt in (1, 2, 1):
        dut.rst_i.value, dut.control_i.value, dut.salt_i.value = 1, 0, salt
        await ClockCycles(dut.clk_i, 2)
        dut.rst_i.value = 0
        await memory.run(0, 0, 20)
        runs.append(memory.requests)
    assert runs[0] == runs[2] != runs[1]


@case
async def a_gap_spaces_the_requests(dut):
    memory = await filled(dut)
    start = get_sim_time("ns")
    await memory.run(100 << GAP_SHIFT, 0, 21, length=0)
    assert 20 * 100 <= get_sim_time("ns") - start <= 21 * 106


@case
async def its_counts_stay_once_it_is_stopped(dut):
    memory = await filled(dut)
    memory.response = 2
    assert await memory.run(0, 256, 7) == 7
    dut.control_i.value = 0
    await ClockCycles(dut.clk_i, 5)
    assert int(dut.done_o.value) == int(dut.errors_o.value) == 7


@case
async def it_keeps_to_any_region_and_writes_by_the_offset_in_it(dut):
    memory = await filled(dut)
    for _ in range(12):
        span, salt = 1 << random.randint(9, 31), random.getrandbits(32)
        start, persistent = random.randrange(0, (1 << 31) - span + 1, 512), random.getrandbits(1)
        drive(dut, control=0, region=persistent << 31 | start // 512, span=span - 1, salt=salt)
        start += persistent << 31
        memory.words.clear()
        assert await memory.run(STROBES, 128, 100, length=0) == 0
        assert all(start <= address < start + span for _, address in memory.requests)
        assert max(address for _, address in memory.requests) >= start + span // 2
        assert memory.words and memory.words == {at: word(at - start, salt) for at in memory.words}
