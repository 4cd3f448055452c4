"""Per-page counters, epochs, the policies and the swap engine."""

import itertools
import random

import cocotb
import pytest

from bench import MEDIA_LINE, NONE, PAGE, QUEUE, TOP, WORD, Bench, P, case, together
from manager import FIXED, Burst


async def touch(bench, page, times):
    """Read one line of a page this many times."""
    bursts = [min(16, times - done) for done in range(0, times, 16)]
    await together(bench.read(Burst(bench.address(page), beats, 1, FIXED)) for beats in bursts)


async def settle(bench):
    """Wait until the plan has run out."""
    quiet = 0
    while quiet < 12:
        quiet = 0 if (await bench.regs.fields("status"))["swapping"] else quiet + 1
        await bench.cycles(200)


async def in_dram(bench, pages):
    return {page for page in pages if not (await bench.regs.query(page))["nvm"]}


@case
async def page_counters_equal_the_testbench_counts_through_evictions_and_swaps(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("heat.mode", exact=1)
    pages = [*range(10), *range(bench.frames, bench.frames + 10)]
    keys = {bench.address(page): (page, 0) for page in pages} | {P["PersistBase"] + PAGE: (1, 1)}
    last, lines = {}, [0, 0]
    for _ in range(3):
        bench.counts.clear()
        stop = bench.keep_swapping(pages)
        await bench.traffic(random.sample(list(keys), 16), bursts=200)
        assert await stop() >= 2
        for address, key in keys.items():
            entry = await bench.regs.query(*key)
            assert entry["now"] == tuple(bench.counts[address])
            assert entry["last"] == last.get(address, (0, 0))
        last = {address: tuple(counts) for address, counts in bench.counts.items()}
        lines = [lines[kind] + sum(counts[kind] for counts in last.values()) for kind in (0, 1)]
        await bench.regs.end_epoch()
    names = ["dram_reads", "nvm_reads", "dram_writes", "nvm_writes", "table_misses"]
    totals = await bench.regs.counters(*names)
    assert [sum(totals[:2]), sum(totals[2:4])] == lines
    assert totals[4] > 3 * P["CacheEntries"]


@case
async def old_counts_never_come_back_when_the_stamp_wraps(dut):
    bench = await Bench.running(dut)
    await touch(bench, 7, 5)
    await bench.read(bench.line(P["PersistBase"]))
    for _ in range(2):
        for _ in range(1 << P["StampBits"]):
            await bench.regs.end_epoch()
        for key in [(7, 0), (0, 1)]:
            entry = await bench.regs.query(*key)
            assert entry["now"] == entry["last"] == (0, 0)


async def requests(bench, tier, kind):
    """How many the last epoch had, and their cycles."""
    return tuple([await bench.regs.value(f"requests.{tier}_{kind}{end}") for end in ("s", "_time")])


@case
@cocotb.parametrize(tier=["dram", "nvm"])
async def an_epoch_times_each_tiers_writes_apart(dut, tier):
    bench = await Bench.running(dut)
    medium, address = (
        (bench.dram, bench.address(0)) if tier == "dram" else (bench.nvm, bench.nvm_address())
    )
    await bench.write(bench.line(address).fill())
    await bench.regs.end_epoch()
    await bench.cycles(3000)  # the stamp walk uses DRAM too
    medium.b.pause = True
    slow = cocotb.start_soon(bench.write(bench.line(address).fill()))
    await getattr(dut, f"m_axi_{tier}_awvalid").rising_edge
    await bench.cycles(300)
    medium.b.pause = False
    await slow
    await bench.regs.end_epoch()
    for kind in itertools.product(("dram", "nvm"), ("read", "write")):
        expected = (1, pytest.approx(310, abs=10)) if kind == (tier, "write") else (0, 0)
        assert await requests(bench, *kind) == expected


@case
async def an_epoch_measures_its_length_accesses_and_access_times(dut):
    bench = await Bench.running(dut)
    await touch(bench, 0, 3)
    await bench.regs.end_epoch()
    await bench.cycles(3000)  # the stamp walk uses DRAM too
    for _ in range(3):
        await touch(bench, 0, 1)
    bench.nvm.r.pause = True
    slow = cocotb.start_soon(touch(bench, bench.frames, 1))
    await dut.m_axi_nvm_arvalid.rising_edge
    await bench.cycles(500)
    bench.nvm.r.pause = False
    await slow
    await bench.regs.end_epoch()
    assert [await bench.regs.value(f"epoch.{tier}_lines") for tier in ("dram", "nvm")] == [3, 1]
    times = [await bench.regs.value(f"epoch.{tier}_time") / 64 for tier in ("dram", "nvm")]
    assert 3 <= times[0] <= 12 and 500 <= times[1] <= 515
    for tier, reads, time in zip(("dram", "nvm"), (3, 1), times, strict=True):
        assert await requests(bench, tier, "read") == (reads, pytest.approx(reads * time, abs=1))
        assert await requests(bench, tier, "write") == (0, 0)

    await bench.regs.write("epoch.length", 5000)
    await bench.cycles(10_500)
    assert await bench.regs.value("epoch.elapsed") == 5000
    assert await bench.regs.value("epoch.nvm_lines") == 0
    assert await bench.regs.value("epoch.nvm_time") == times[1] * 64


@case
async def top_promotes_the_hottest_pages_in_place_of_unused_ones(dut):
    bench = await Bench.running(dut, TOP, top=3)
    heat = {bench.frames + n: times for n, times in enumerate([2, 70, 5, 17, 1, 33])}
    for page, times in [*heat.items(), (0, 1), (2, 1)]:
        await touch(bench, page, times)
    await bench.regs.end_epoch()
    await settle(bench)
    assert await in_dram(bench, heat) == {page for page, times in heat.items() if times >= 17}
    assert await in_dram(bench, range(6)) == {0, 2, 5}
    await bench.check_media()


@case
async def top_leaves_alone_persistent_pages_and_pages_no_hotter_than_dram(dut):
    bench = await Bench.running(dut, TOP, top=3)
    for page in [*range(16), bench.frames]:
        await touch(bench, page, 2)
    await touch(bench, bench.frames + 1, 3)
    await together(bench.read(bench.line(P["PersistBase"])) for _ in range(20))
    await bench.regs.end_epoch()
    await settle(bench)
    assert await in_dram(bench, [bench.frames, bench.frames + 1]) == {bench.frames + 1}
    assert await bench.regs.counters("swaps") == [1]
    await bench.check_media()


async def write_lines(bench, address, times):
    await together(bench.write(bench.line(address + 64 * (n % 16)).fill()) for n in range(times))


@case
@cocotb.parametrize((("write_shift", "promoted"), [(0, 0), (3, 1)]))
async def writes_can_weigh_more_than_reads(dut, write_shift, promoted):
    bench = await Bench.running(dut)
    await bench.regs.write("policy", kind=TOP, top=1, write_shift=write_shift)
    await touch(bench, bench.frames, 20)
    await write_lines(bench, bench.nvm_address(1), 5)
    await bench.regs.end_epoch()
    await settle(bench)
    assert await in_dram(bench, [bench.frames, bench.frames + 1]) == {bench.frames + promoted}


@case
async def software_gets_the_most_written_nvm_pages_of_both_windows(dut):
    bench = await Bench.running(dut)
    assert await bench.regs.most_written() == []
    await touch(bench, bench.frames, 40)
    for address, times in [
        (bench.address(1), 16),
        (bench.nvm_address(0), 1),
        (bench.nvm_address(3), 16),
        (P["PersistBase"] + PAGE, 9),
        (bench.nvm_address(2), 5),
    ]:
        await write_lines(bench, address, times)
    await bench.regs.end_epoch()
    await write_lines(bench, bench.nvm_address(4), 2)
    first = bench.frames
    expected = [(0, first + 3, 16), (1, 1, 9), (0, first + 2, 5), (0, first, 1)]
    assert await bench.regs.most_written() == expected
    assert await bench.regs.most_written() == []
    await bench.regs.end_epoch()
    assert await bench.regs.most_written() == [(0, first + 4, 2)]


@case
async def none_never_swaps(dut):
    bench = await Bench.running(dut, NONE)
    await touch(bench, bench.frames, 100)
    await bench.regs.end_epoch()
    await settle(bench)
    assert await bench.regs.counters("swaps") == [0]


@case
async def queue_swaps_nothing_when_the_gain_is_too_small(dut):
    bench = await Bench.running(dut, QUEUE)
    for page in range(40):  # of 160 accesses, ten swaps would move 40
        await touch(bench, bench.frames + page, 4)
    await bench.regs.end_epoch()
    await settle(bench)
    assert await bench.regs.value("epoch.choice") == 0
    assert await bench.regs.counters("swaps") == [0]


@cocotb.skipif(not P["AutoStart"])
@case
async def from_reset_with_no_register_written_a_hot_page_moves_to_dram(dut):
    bench = Bench(dut)
    await bench.reset()
    bench.nvm.r.set_pause_generator(n % 4 for n in range(10**6))
    await bench.start()
    for _ in range(P["EpochCycles"] // 100):
        await touch(bench, bench.frames + 3, 64)
    assert bench.expected[bench.nvm_address(3)] in bench.dram.cells
    await bench.check_media()


@case
async def a_page_in_mid_swap_is_served_except_for_the_lines_in_flight(dut):
    bench = await Bench.running(dut)
    await touch(bench, 0, 1)
    bench.nvm.pause()
    await bench.regs.start_swap(0, bench.frames)
    await bench.cycles(400)
    window = P["CopyWindow"] * MEDIA_LINE
    await bench.write(Burst(bench.address(0, window), 1, WORD).fill())
    await bench.read(Burst(bench.address(0, PAGE - WORD), 1, WORD))
    locked = cocotb.start_soon(bench.write(Burst(bench.address(0, window - WORD), 1, WORD).fill()))
    await bench.cycles(200)
    assert not locked.done()
    bench.nvm.pause(False)
    await locked
    await bench.regs.until("order_busy", 0)
    assert (await bench.regs.query(0))["now"] == (2, 2)  # counted once, however often retried
    await bench.check_media()


@case
async def bad_orders_and_queries_are_refused_and_move_nothing(dut):
    bench = await Bench.running(dut)
    for pair in [(3, 3), (bench.pages, 0), (0, bench.pages), (1 << 27, 1), (1, (1 << 28) - 1)]:
        assert not await bench.regs.swap(*pair)
    for key in [(bench.pages, 0), (bench.persistent_pages, 1), (1 << 27, 0)]:
        assert await bench.regs.query(*key) is None
    assert await bench.regs.counters("swaps") == [0]
    assert await bench.regs.swap(0, bench.pages - 1)
    await bench.check_media()


@case
async def a_refused_query_touches_no_entry_and_shows_nothing_of_an_earlier_answer(dut):
    bench = await Bench.running(dut)
    answer = ["query.frame", "query.now", "query.last", "query_user", "query_link"]
    assert not any([await bench.regs.value(register) for register in answer])
    await touch(bench, bench.frames + 1, 3)
    assert (await bench.regs.query(bench.frames + 1))["now"] == (3, 0)
    await bench.drain()
    bench.dram.pause()  # so that a call of the table would hang
    assert await bench.regs.query(bench.pages) is None
    assert not await bench.regs.empty(bench.pages)
    assert not any([await bench.regs.value(register) for register in answer])


@case
async def a_small_dram_whose_pages_are_all_in_use_still_gives_enough_cold_ones(dut):
    wanted = P["DramBytes"] // PAGE // 8 + 2
    bench = await Bench.running(dut, TOP, top=wanted)
    await together(touch(bench, page, 1) for page in range(bench.frames))
    for page in range(wanted):
        await touch(bench, bench.frames + page, 4)
    await bench.regs.end_epoch()
    await settle(bench)
    assert await bench.regs.counters("swaps") == [wanted]


@case
@cocotb.parametrize((("reads", "swaps"), [(210, 0), (10, 1)]))
async def queue_sees_no_gain_in_a_page_that_only_its_writes_weight_makes_hot(dut, reads, swaps):
    bench = await Bench.running(dut)
    await bench.regs.write("policy", kind=QUEUE, top=1, write_shift=3)
    bench.nvm.b.set_pause_generator(n % 16 for n in range(10**6))
    await together(touch(bench, page, reads) for page in range(9))
    await write_lines(bench, bench.nvm_address(), 200)
    await bench.regs.end_epoch()
    await settle(bench)
    assert await bench.regs.counters("swaps") == [swaps]


def misses_of(pages, most_uses):
    """In one set of four ways, of which the least used is replaced."""
    ways, uses, misses = [None] * 4, [0] * 4, 0
    for page in pages:
        if page in ways:
            way = ways.index(page)
            uses[way] = min(uses[way] + 1, most_uses)
        else:
            way = uses.index(min(uses))
            uses = [count - (0 not in uses) for count in uses]
            ways[way], uses[way], misses = page, 1, misses + 1
    return misses


@case
async def the_caches_of_entries_and_of_counts_replace_their_least_used_ways(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("heat.mode", exact=1)
    sets = P["CacheEntries"] // 4
    pages = random.choices(range(bench.frames, bench.frames + 6 * sets, sets), k=120)
    (before,) = await bench.regs.counters("table_misses")
    fetches = bench.requests("dram", "ar")
    for page in pages:
        await touch(bench, page, 1)
        await bench.cycles(40)
    assert await bench.regs.counters("table_misses") == [before + misses_of(pages, 3)]
    assert len(fetches) == misses_of(pages, 3) + misses_of(pages, 7)


@case
async def a_plan_waits_for_a_swap_and_so_judges_its_pages_by_their_new_frames(dut):
    bench = await Bench.running(dut, TOP)
    await touch(bench, bench.frames, 50)
    bench.nvm.pause()
    await bench.regs.start_swap(0, bench.frames)
    await bench.regs.end_epoch()
    await bench.cycles(3000)
    bench.nvm.pause(False)
    await settle(bench)
    assert await bench.regs.counters("swaps") == [1]
