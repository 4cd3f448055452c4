"""Mirrors of persistent pages, in the frames of empty pages and in those that are set aside."""

import random

import cocotb
from cocotbext.axi import AxiResp

from bench import ADAPTIVE, MEDIA_LINE, PAGE, Bench, case, together

SWAP_UNIT = "tenants.tenant[8].control"


def running(dut, *policy, **options):
    return Bench.running(dut, *policy, in_use=False, **options)


async def mirrors(bench):
    return (await bench.regs.fields("mirrors.state"))["pages"]


async def tiers_of_reads(bench, page, reads=16):
    """How many of these DRAM served, and how many the NVM."""
    before = await bench.regs.counters("dram_reads", "nvm_reads")
    lines = [bench.line(bench.persistent(page, 64 * n % PAGE), n % 4) for n in range(reads)]
    await together(map(bench.read, lines))
    after = await bench.regs.counters("dram_reads", "nvm_reads")
    return [new - old for new, old in zip(after, before, strict=True)]


async def until_no_mirror(bench):
    while await bench.regs.value("mirrors.state"):
        pass


@case
async def a_mirror_serves_reads_until_it_is_dropped(dut):
    bench = await running(dut)
    assert await bench.regs.mirror(1, 5)
    assert (await bench.regs.query(1, persistent=1))["mirrored"] == 5
    host = await bench.regs.query(5)
    assert host["empty"] and host["hosting"] == 1
    assert await tiers_of_reads(bench, 1) == [16, 0]
    await bench.read(bench.line(bench.address(5)))
    await bench.check_media()

    assert await bench.regs.drop(1)
    assert await tiers_of_reads(bench, 1) == [0, 16]
    assert (await bench.regs.query(5))["index"] == 5
    assert await mirrors(bench) == await bench.regs.value("pages.in_use") == 0
    assert await bench.regs.counters("swaps") == [0]


@case
async def a_mirror_needs_a_page_without_one_and_a_vacant_frame(dut):
    bench = await running(dut)
    await bench.write(bench.line(bench.address(2)).fill())
    assert await bench.regs.mirror(0, 1)
    for page, frame in [(0, 3), (1, 2), (1, bench.frames), (bench.persistent_pages, 3)]:
        assert not await bench.regs.mirror(page, frame)
    assert await bench.regs.mirror(1, 1), "it takes the place of the other"
    assert "mirrored" not in await bench.regs.query(0, persistent=1)
    assert await mirrors(bench) == 1
    await bench.check_media()


@case
async def the_register_splits_the_reads(dut):
    bench = await running(dut)
    assert await bench.regs.mirror(0, 0)
    for share in (0, 64, 200, 256):
        await bench.regs.write("mirrors.share", share)
        dram, nvm = await tiers_of_reads(bench, 0, 256)
        assert dram + nvm == 256 and abs(dram - share) <= (6 if 0 < share < 256 else 0)


@case
async def a_write_is_answered_only_once_both_media_have_it(dut):
    bench = await running(dut)
    assert await bench.regs.mirror(0, 0)
    await bench.read(bench.line(bench.persistent(0)))
    for medium in (bench.nvm, bench.dram):
        medium.b.pause = True
        write = cocotb.start_soon(bench.write(bench.line(bench.persistent(0)).fill()))
        await bench.cycles(500)
        assert not write.done()
        medium.b.pause = False
        await write
    await bench.check_media()


@case
async def the_first_write_takes_the_frame_back_and_sees_only_zeros(dut):
    bench = await running(dut)
    assert await bench.regs.mirror(0, 7)
    await bench.write(bench.line(bench.address(7)).fill(0.5))
    await together(bench.read(bench.line(bench.address(7, at))) for at in range(0, PAGE, 64))
    assert await mirrors(bench) == 0
    await bench.check_media()


@case
async def a_first_write_does_not_wait_for_a_fill_that_is_paused(dut):
    bench = await running(dut)
    await bench.regs.write(SWAP_UNIT, paused=1)
    await bench.regs.start_mirror(0, 7)
    await bench.cycles(500)
    assert "hosting" in await bench.regs.query(7)
    await bench.write(bench.line(bench.address(7)).fill())
    assert (await bench.regs.until("order_busy", 0))["order_refused"]
    await bench.check_media()


@case
async def a_swap_of_the_host_drops_the_mirror(dut):
    bench = await running(dut)
    await bench.write(bench.line(bench.nvm_address()).fill())
    for pair in [(bench.frames, 3), (4, bench.frames)]:
        assert await bench.regs.mirror(0, min(pair))
        assert await bench.regs.swap(*pair)
        assert await mirrors(bench) == 0
    await bench.check_media()


@case
async def frames_that_are_set_aside_take_mirrors_however_full_the_window_is(dut):
    bench = await Bench.running(dut, settings={"size.mirrors": 2})
    assert not await bench.regs.mirror(0, bench.frames - 1)
    for page, frame in [(0, 0), (1, 1), (2, 0)]:
        assert await bench.regs.mirror(page, bench.frames + frame)
    assert await mirrors(bench) == 2
    assert await tiers_of_reads(bench, 2) == [16, 0]
    await bench.traffic([bench.persistent(1), bench.address(bench.frames - 1)], bursts=30)
    await bench.check_media()


@case
async def an_error_on_a_mirror_drops_it_and_no_stale_data_is_read(dut):
    bench = await running(dut)
    line = bench.persistent(0, MEDIA_LINE)
    assert await bench.regs.mirror(0, 0)
    bench.dram.bad_writes = range(PAGE)
    await bench.write(bench.line(line).fill())
    await bench.read(bench.line(line))
    await until_no_mirror(bench)
    assert not await bench.regs.mirror(0, 0), "its fill fails"

    assert await bench.regs.mirror(0, 1)
    bench.dram.bad_reads = range(PAGE, 2 * PAGE)
    assert (await bench.ports[0].read(bench.line(line))).response == AxiResp.SLVERR
    await bench.read(bench.line(line))
    await until_no_mirror(bench)

    assert await bench.regs.mirror(0, 1), "a fill does not read the frame"
    assert await tiers_of_reads(bench, 0) == [0, 16], "so no mirror serves until software says so"
    bench.dram.bad_reads = range(0)
    await bench.regs.write("mirrors.share", 256)
    assert await tiers_of_reads(bench, 0) == [16, 0]
    await bench.check_media()


@case
async def software_s_zeros_reach_a_mirrored_page_and_spare_a_host(dut):
    bench = await running(dut)
    assert await bench.regs.mirror(1, 6)
    await bench.write(bench.line(bench.address(1)).fill())
    for page, persistent in [(6, 0), (1, 1)]:
        await bench.regs.write("query.page", page=page, persistent=persistent)
        await bench.regs.write("pages.zero", line=0, now=1)
        assert not (await bench.regs.until("zero_busy", 0))["zero_refused"]
    bench.expected[bench.persistent(1)][:MEDIA_LINE] = bytes(MEDIA_LINE)
    await bench.read(bench.line(bench.persistent(1)))
    await until_no_mirror(bench)
    await bench.check_media()


@case
async def mirrors_come_and_go_under_traffic(dut):
    bench = await running(dut)
    bench.stall_everything()
    await bench.regs.write("mirrors.share", 160)
    pages = [*map(bench.persistent, range(3)), *map(bench.address, range(2))]
    traffic, made = cocotb.start_soon(bench.traffic(pages, bursts=400)), 0
    while not traffic.done():
        made += await bench.regs.mirror(random.randrange(3), random.randrange(6))
        if random.random() < 0.5:
            await bench.regs.drop(random.randrange(3))
        if random.random() < 0.2:
            await bench.regs.swap(*random.sample(range(6), 2))
    assert made >= 3
    await bench.check_media()


@case
async def adaptive_mirrors_the_page_that_is_read_and_not_the_one_that_is_written(dut):
    bench = await running(dut, ADAPTIVE)
    await bench.write(bench.line(bench.address(0)).fill())
    for channel in (bench.nvm.r, bench.nvm.b):
        channel.set_pause_generator(iter(lambda: random.random() < 0.9, None))
    for _ in range(300):
        await bench.read(bench.line(bench.address(0)))
        await bench.read(bench.line(bench.persistent(0)))
        await bench.write(bench.line(bench.persistent(1)).fill())
    assert "mirrored" in await bench.regs.query(0, persistent=1)
    assert await mirrors(bench) == 1
