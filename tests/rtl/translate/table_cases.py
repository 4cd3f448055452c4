"""The page table: misses that overlap, and bits that flip."""

import cocotb
from cocotbext.axi import AxiResp

from bench import IDS, PAGE, Bench, P, case, finish, together
from page_table import CHECK_BITS

TABLE_FAULT = 2


def start_read(bench, page, id=0, offset=0):  # noqa: A002
    return cocotb.start_soon(bench.read(bench.line(bench.address(page, offset), id % IDS)))


def flip(bench, page, *bits):
    for bit in bits:
        bench.dram.cells[bench.record(page) + bit // 8] ^= 1 << bit % 8


@case
async def one_port_has_many_misses_in_flight_and_each_entry_is_fetched_once(dut):
    bench = await Bench.running(dut)
    pages = range(bench.frames, bench.frames + P["Outstanding"] // 2)
    bench.dram.r.pause = True
    reads = [start_read(bench, page, offset=offset) for page in pages for offset in (0, 64)]
    await bench.cycles(60)
    assert await bench.regs.counters("table_misses") == [len(pages)]
    assert not any(read.done() for read in reads)
    bench.dram.r.pause = False
    await finish(reads)
    if len(pages) <= P["CacheEntries"]:  # or else they replace each other before they are used
        assert await bench.regs.counters("table_misses") == [len(pages)]


@case
async def a_hit_passes_a_miss_unless_it_has_its_id(dut):
    bench = await Bench.running(dut)
    cached = bench.frames
    await start_read(bench, cached)
    await bench.cycles(50)
    bench.dram.r.pause = True
    miss, same, other = (start_read(bench, *each) for each in [(1, 0), (cached, 0), (cached, 1)])
    await other
    await bench.cycles(50)
    assert not miss.done() and not same.done()
    bench.dram.r.pause = False
    await finish([miss, same])


@case
async def a_request_outside_the_windows_keeps_its_place_among_those_of_its_id(dut):
    bench = await Bench.running(dut)
    cached, outside = bench.address(bench.frames), bench.address(bench.pages)
    await start_read(bench, bench.frames)
    await bench.cycles(50)
    bench.dram.r.pause = True
    writes = [bench.line(at).fill() for at in (bench.address(1), cached, outside, cached)]
    for write in writes:
        bench.ports[0].write(write)
    await bench.cycles(200)
    bench.dram.r.pause = False
    await finish(writes)
    assert [write.response == AxiResp.OKAY for write in writes] == [True, True, False, True]
    assert (await bench.ports[0].read(bench.line(cached))).data == writes[-1].data


@case
@cocotb.parametrize(change=["swap", "empty"])
async def a_miss_in_flight_never_brings_back_an_old_entry(dut, change):
    bench = await Bench.running(dut)
    page, others = bench.frames, range(1, 1 + 2 * P["CacheEntries"])
    for delay in range(0, 30, 3):
        await bench.write(bench.line(bench.address(page)).fill())
        await finish(start_read(bench, other) for other in others)
        bench.dram.r.pause = True
        changing = cocotb.start_soon(
            bench.regs.swap(page, 0) if change == "swap" else bench.empty(page)
        )
        await bench.cycles(delay)
        racing = bench.ports[0].read(bench.line(bench.address(page)))
        await bench.cycles(40)
        bench.dram.r.pause = False
        await finish([changing, racing])
        await start_read(bench, page)
    await bench.check_media()


@case
async def any_one_flipped_bit_of_an_entry_is_corrected_counted_and_mended(dut):
    bench = await Bench.running(dut)
    frame_bits = ((P["DramBytes"] + P["NvmBytes"]) // PAGE - 1).bit_length()
    for bit in range(CHECK_BITS + 5 + frame_bits):
        page = bench.frames - 8 + bit
        sound = bytes(bench.dram.cells[bench.record(page) :][:5])
        flip(bench, page, bit)
        await start_read(bench, page)
        await bench.cycles(100)
        assert await bench.regs.value("pages.corrected") == bit + 1
        assert bench.dram.cells[bench.record(page) :][:5] == sound
    assert dut.ready.value


@case
@cocotb.parametrize(bits=[(0, 1), (3, 12), (8, 11), (12, 13)])
async def two_flipped_bits_stop_the_core_before_the_entry_is_used(dut, bits):
    bench = await Bench.running(dut)
    flip(bench, 5, *bits)
    cells = bytes(bench.dram.cells[: bench.frames * PAGE]), bytes(bench.nvm.cells)
    line = bench.line(bench.address(5))
    bursts = [bench.ports[0].write(bench.line(line.address).fill()), bench.ports[0].read(line)]
    assert [burst.response for burst in await finish(bursts)] == [AxiResp.SLVERR] * 2
    await bench.expect_fail_stop(TABLE_FAULT)
    assert cells == (bench.dram.cells[: bench.frames * PAGE], bench.nvm.cells)


@case
async def many_pages_at_once_thrash_the_cache_and_all_get_through(dut):
    bench = await Bench.running(dut)
    bench.stall_everything()
    pages = range(0, bench.pages, P["CacheEntries"] // 4)  # all of one set
    await together(
        bench.read(bench.line(bench.address(page), n % IDS), n % len(bench.ports))
        for n, page in enumerate([*pages] * 3)
    )
    assert (await bench.regs.counters("table_misses"))[0] > 2 * len(pages)
