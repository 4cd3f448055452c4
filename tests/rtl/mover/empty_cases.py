"""Empty pages. The media are full of noise here, and none of it may ever be read."""

import random

import cocotb

from bench import MEDIA_LINE, PAGE, TOP, WORD, Bench, P, case, together
from manager import Burst

SWAPS, LIMITS = P.get("HasSwap", 1), P.get("HasQos", 1)
LOCK = 0x4C4B


def running(dut, *policy, **options):
    return Bench.running(dut, *policy, in_use=False, **options)


def read_page(bench, page):
    offsets = range(0, PAGE, MEDIA_LINE)
    return together(
        bench.read(Burst(bench.address(page, at), MEDIA_LINE // WORD, WORD)) for at in offsets
    )


def write_byte(bench, page, port=0):
    return bench.write(Burst(bench.address(page, random.randrange(PAGE)), 1, 1).fill(), port)


async def in_use(bench):
    return await bench.regs.value("pages.in_use")


@case
async def an_unwritten_page_reads_as_zeros_and_touches_no_medium(dut):
    bench = await running(dut)
    pages = [0, bench.frames, bench.pages - 1]
    bench.nvm.pause()
    bench.dram.bad_reads = range(bench.frames * PAGE)
    for page in pages:
        await read_page(bench, page)
        assert (await bench.regs.query(page))["empty"]
    assert await in_use(bench) == 0
    assert await bench.regs.counters("dram_reads", "nvm_reads") == [0, 0]


@case
async def the_rest_of_a_page_that_was_partly_written_is_zeros(dut):
    bench = await running(dut)
    bench.stall_everything()
    pages = [1, 2, bench.frames, bench.frames + 1]
    await together(write_byte(bench, page, page % len(bench.ports)) for page in pages)
    for page in pages:
        await read_page(bench, page)
        assert not (await bench.regs.query(page))["empty"]
    assert await in_use(bench) == len(pages)
    await bench.check_media()


@case
async def nothing_volatile_outlives_a_reset(dut):
    bench = await running(dut)
    pages = [0, bench.frames]
    await bench.traffic([*map(bench.address, pages)], bursts=40)
    secrets = bytes(bench.dram.cells)
    await bench.power_cycle()
    bench.dram.cells[:] = secrets
    await bench.start()
    assert await in_use(bench) == 0
    for page in pages:
        await read_page(bench, page)
        await write_byte(bench, page)
        await read_page(bench, page)


@case
async def software_empties_a_volatile_page_unless_that_is_locked(dut):
    bench = await running(dut)
    await bench.traffic([bench.address(3), P["PersistBase"]], bursts=40)
    assert await in_use(bench) == 1
    await bench.regs.write("lock", word=LOCK, locked=1)
    await bench.regs.empty(3)
    assert (await bench.regs.fields("irq_status"))["refused"] and await in_use(bench) == 1
    await read_page(bench, 3)

    await bench.regs.write("lock", word=LOCK, locked=0)
    assert not await bench.regs.empty(0, persistent=1)
    assert not await bench.regs.empty(bench.pages)
    for _ in range(2):
        await bench.empty(3)
        assert await in_use(bench) == 0
        await read_page(bench, 3)
    await write_byte(bench, 3)
    await read_page(bench, 3)
    await bench.check_media()


@cocotb.skipif(not SWAPS)
@case
async def a_swap_with_an_empty_page_copies_one_way_and_shows_it_nothing(dut):
    bench = await running(dut)
    await bench.traffic([bench.address(0)], bursts=40)
    assert await bench.regs.swap(0, bench.frames)
    if LIMITS:
        moved = [f"tenants.tenant[8].{name}" for name in ("nvm_reads", "nvm_writes", "dram_writes")]
        assert [await bench.regs.value(name) for name in moved] == [0, PAGE // 64, 0]
    await read_page(bench, bench.frames)
    await write_byte(bench, bench.frames)
    for page in (0, bench.frames):
        await read_page(bench, page)

    before = bytes(bench.dram.cells[: bench.frames * PAGE]), bytes(bench.nvm.cells)
    assert await bench.regs.swap(1, bench.frames + 1)
    assert before == (bench.dram.cells[: bench.frames * PAGE], bench.nvm.cells)
    await bench.check_media()


@cocotb.skipif(not (SWAPS and LIMITS))
@case
async def a_first_write_does_not_wait_for_its_pages_paused_swap(dut):
    bench = await running(dut)
    await bench.traffic([bench.address(0)], bursts=20)
    await bench.regs.write("tenants.tenant[8].control", paused=1)
    await bench.regs.start_swap(0, bench.frames)
    await bench.cycles(200)
    await write_byte(bench, bench.frames)
    await read_page(bench, bench.frames)
    assert (await bench.regs.fields("status"))["swapping"]
    await bench.regs.write("tenants.tenant[8].control", 0)
    await bench.regs.until("order_busy", 0)
    await bench.check_media()


@cocotb.skipif(not LIMITS or P["NumPorts"] == 1)
@case
async def a_paused_tenants_first_write_holds_up_no_other_tenants(dut):
    bench = await running(dut)
    await bench.regs.write("tenants.tenant[1].control", paused=1)
    held = cocotb.start_soon(write_byte(bench, bench.frames, port=1))
    await bench.cycles(200)
    await write_byte(bench, bench.frames + 1)
    assert not held.done() and await bench.regs.value("tenants.tenant[1].nvm_writes") == 0
    await bench.regs.write("tenants.tenant[1].control", 0)
    await held


@cocotb.skipif(not LIMITS)
@case
async def the_tenant_that_writes_pays_for_the_zeros(dut):
    bench = await running(dut)
    port = len(bench.ports) - 1
    for page, tier in ((0, "dram"), (bench.frames, "nvm")):
        await write_byte(bench, page, port)
        assert await bench.regs.value(f"tenants.tenant[{port}].{tier}_writes") == PAGE // 64 + 1
        assert await bench.regs.value(f"tenants.tenant[8].{tier}_writes") == 0
    costs = await bench.regs.fields("costs.write")
    whole = PAGE // MEDIA_LINE * costs["whole"]
    last = costs["whole" if MEDIA_LINE == WORD else "partial"]
    assert await bench.regs.value(f"tenants.tenant[{port}].cost_used") == whole + last


@case
async def pages_fill_and_empty_under_stalls_and_constant_swapping(dut):
    bench = await running(dut, TOP, epoch=1500)
    bench.stall_everything()
    pages = [*range(4), *range(bench.frames, bench.frames + 4)]
    stop = bench.keep_swapping(pages) if SWAPS else None
    for _ in range(5):
        await bench.traffic([*map(bench.address, random.sample(pages, 4))], bursts=48)
        for page in random.sample(pages, 3):
            await bench.empty(page)
    assert not stop or await stop() >= 2
    await bench.check_media()


@case
async def first_writes_get_through_while_their_entries_are_evicted(dut):
    bench = await running(dut)
    bench.stall_everything()
    one_set = [*range(0, bench.pages, P["CacheEntries"] // 4)]
    written, read = one_set[:12], one_set[12:24]
    ports = len(bench.ports)

    async def evict(port):
        while not writing.done():
            await together(bench.read(bench.line(bench.address(p), p % 4), port) for p in read)

    writing = cocotb.start_soon(together(write_byte(bench, p, p // 2 % ports) for p in written))
    await together(evict(port) for port in range(ports))
    assert await in_use(bench) == len(written)
