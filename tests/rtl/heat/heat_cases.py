"""Counting under overload: many pages at once, with a tiny cache of counts and a slow DRAM."""

import random

import cocotb
import pytest

from bench import IDS, WORD, Bench, case, finish, together
from manager import Burst

ACCESSES = 1600
STEPS = 512  # accesses that can wait behind a miss, ahead of the backlog


async def overload(bench, pages, write_share=0.0):
    """Gives what the core counted of these pages, and the truth, each as (reads, writes)."""
    bench.dram.b.set_pause_generator(n % 24 for n in range(10**6))

    async def work(port, offset):
        for n in range(ACCESSES // 4 // len(bench.ports)):
            burst = Burst(bench.address(random.choice(pages), offset), 1, WORD, id=n % IDS)
            if random.random() < write_share:
                await bench.write(burst.fill(), port)
            else:
                await bench.read(burst, port)

    ports = range(len(bench.ports))
    await together(work(port, 64 * (4 * port + n)) for port in ports for n in range(4))
    counted = [(await bench.regs.query(page))["now"] for page in pages]
    return counted, [tuple(bench.counts[bench.address(page)]) for page in pages]


@case
async def an_overload_is_sampled_and_scaled_back_and_a_register_says_so(dut):
    bench = await Bench.running(dut)
    assert await bench.regs.value("heat.sampling") == 0
    counted, true = await overload(bench, range(bench.frames, bench.frames + 40))
    assert counted != true
    assert sum(map(sum, counted)) == pytest.approx(ACCESSES, rel=0.4)
    assert (await bench.regs.fields("heat.sampling"))["peak"] > 0
    assert ACCESSES // 10 < await bench.regs.value("heat.left_out") < ACCESSES


@case
async def writes_to_the_nvm_are_counted_exactly_while_reads_are_sampled(dut):
    bench = await Bench.running(dut)
    counted, true = await overload(bench, range(bench.frames, bench.frames + 40), write_share=0.03)
    assert [writes for _, writes in counted] == [writes for _, writes in true]
    assert await bench.regs.value("heat.left_out") > 0


@case
async def software_can_have_all_accesses_counted_exactly(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("heat.mode", exact=1)
    counted, true = await overload(bench, range(bench.frames - 4, bench.frames + 36), 0.03)
    assert counted == true
    assert await bench.regs.value("heat.left_out") == 0


@case
async def counts_go_back_to_their_own_records_while_drams_writes_queue_up(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("heat.mode", exact=1)
    bench.dram.w.set_pause_generator(n % 12 for n in range(10**6))
    pages = range(40)

    async def flood():
        while True:
            await together(bench.write(bench.line(bench.address(40)).fill()) for _ in range(8))

    cocotb.start_soon(flood())
    for page in random.choices(pages, k=150):
        await bench.read(bench.line(bench.address(page)))
    for page in pages:
        assert (await bench.regs.query(page))["now"] == tuple(bench.counts[bench.address(page)])


@case
async def a_query_waits_for_the_counts_that_are_on_their_way(dut):
    bench = await Bench.running(dut)
    pages = range(bench.frames, bench.frames + 2)
    for page in pages:  # so that their entries are cached, and their counts are not
        await bench.regs.query(page)
    bench.dram.r.pause = True
    for page in [*pages] * 5:
        await bench.read(bench.line(bench.address(page)))
    await bench.regs.write("query.page", page=pages[-1])
    await bench.regs.write("command", query=1)
    await bench.cycles(100)
    bench.dram.r.pause = False
    await bench.regs.until("query_busy", 0)
    assert (await bench.regs.fields("query.now"))["reads"] == 5


@case
@cocotb.parametrize((("write", "backlog"), [(True, 32), (False, 496)]))
async def requests_wait_only_once_the_backlog_has_no_room_for_their_kind(dut, write, backlog):
    bench = await Bench.running(dut, settings={"wear.leveling": 0})
    await bench.regs.query(bench.frames)  # so that its entry is cached, and its counts are not
    bench.dram.r.pause = True
    bursts = [Burst(bench.nvm_address(), 1, WORD) for _ in range(STEPS + backlog + 30)]
    requests = [bench.write(burst.fill()) if write else bench.read(burst) for burst in bursts]
    tasks = [cocotb.start_soon(request) for request in requests]
    await bench.cycles(12 * len(tasks))
    assert sum(task.done() for task in tasks) == pytest.approx(STEPS + backlog, abs=8)

    if write:  # reads go on, also those that have had to wait for the NVM
        bench.nvm.pause()
        ports = [n % len(bench.ports) for n in range(32)]
        reads = [bench.read(bench.line(bench.nvm_address(0, 64)), port) for port in ports]
        reading = cocotb.start_soon(together(reads))
        await bench.cycles(200)
        bench.nvm.pause(False)
        await reading
    bench.dram.r.pause = False
    await finish(tasks)
    assert (await bench.regs.query(bench.frames))["now"][write] == len(tasks)
