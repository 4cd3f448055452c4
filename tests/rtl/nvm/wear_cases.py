"""Gap moves and recovery, held against the documented format."""

import random

import cocotb
from cocotbext.axi import AxiResp

from bench import MEDIA_LINE, PAGE, Bench, P, case, together
from manager import Burst
from nvm.wear import (
    DAMAGED,
    MEDIUM,
    MISMATCH,
    NEWER,
    PERSISTENT,
    RECORDS,
    TINY,
    expect_refusal,
    hammer,
    moves_on_medium,
    read_persistent,
    tiny,
)
from nvm_format import OFF, PLAIN, RANDOMIZED, SUPERBLOCKS, record

# These are long, so the usual build has one of them, and the narrow build all.
GAP_CASES = [(RANDOMIZED, 3)]
if P["DataWidth"] == 32:
    GAP_CASES += [(RANDOMIZED, 1), (PLAIN, 1), (PLAIN, 3)]


@case
@cocotb.parametrize((("leveling", "interval"), GAP_CASES))
async def gaps_move_by_the_book_under_traffic_and_the_state_outlasts_power(dut, leveling, interval):
    bench = await tiny(dut, interval, **{"wear.leveling": leveling})
    bench.stall_everything()
    await bench.traffic([*PERSISTENT, bench.nvm_address()], bursts=60 * interval)
    await hammer(bench, 70 * interval)
    await bench.check_media()

    layout, moves = bench.format, moves_on_medium(bench)
    assert max(moves) > layout.data_lines // layout.regions + 1
    for region, count in enumerate(moves):
        ring = layout.ring(region)
        assert bench.nvm.cells[ring[count % len(ring)] :][:64] == 2 * layout.record_after(count)

    await bench.power_cycle()
    before = bytes(bench.nvm.cells)
    await bench.start()
    assert not (await bench.regs.fields("status"))["formatted"]
    assert [await bench.regs.moves(region) for region in range(layout.regions)] == moves
    await read_persistent(bench)
    assert bench.nvm.cells == before


@case
async def start_returns_to_zero_after_a_whole_turn_of_the_region(dut):
    bench = await tiny(dut)
    layout, cells = bench.format, bench.nvm.cells
    rows = layout.data_lines // layout.regions
    turn = rows * (rows + 1)
    for region in range(layout.regions):
        ring = layout.ring(region)
        for moves in range(turn - len(ring), turn):
            address = ring[moves % len(ring)]
            cells[address : address + 64] = 2 * layout.record_after(moves)
    await bench.power_cycle()
    await bench.start()
    await hammer(bench, 3)
    await bench.drain()
    assert max(map(layout.state, range(layout.regions)))[:2] == (turn + 2, 0)


@case
@cocotb.parametrize(interval=[1, 2, 7])
async def a_gap_moves_once_for_each_interval_of_writes_however_fast_they_come(dut, interval):
    bench = await tiny(dut, interval, new=True)
    await together(hammer(bench, 6, PERSISTENT[0] + 64 * (n % 4)) for n in range(8))
    await bench.drain()
    assert sum(moves_on_medium(bench)) == 48 // interval


@case
async def with_leveling_off_nothing_moves(dut):
    bench = await tiny(dut, **{"wear.leveling": OFF})
    await hammer(bench, 20)
    await bench.check_media()
    assert not any(moves_on_medium(bench))


@case
async def a_system_that_writes_once_each_time_it_is_on_is_leveled_too(dut):
    bench = await tiny(dut, interval=100, new=True)
    for boots in range(3):
        await hammer(bench, 1)
        await bench.drain()
        assert sum(moves_on_medium(bench)) == boots
        await bench.power_cycle()
        await bench.start()


@case
async def a_persistent_write_is_answered_only_once_the_medium_has_made_it_durable(dut):
    bench = await Bench.running(dut)
    await bench.read(bench.line(PERSISTENT[0]))
    bench.nvm.b.pause = True
    write = cocotb.start_soon(hammer(bench, 1))
    await dut.m_axi_nvm_awvalid.rising_edge
    await bench.cycles(1)
    assert not dut.m_axi_nvm_awcache.value[0]
    await bench.cycles(200)
    assert not write.done()
    bench.nvm.b.pause = False
    await write


@case
async def the_leveler_passes_a_request_a_cycle(dut):
    bench = await Bench.running(dut)
    word = P["DataWidth"] // 8
    await bench.read(bench.line(PERSISTENT[0]))
    reads = [Burst(PERSISTENT[0] + n * MEDIA_LINE, 1, word) for n in range(4)]
    task = cocotb.start_soon(together(bench.read(read) for read in reads))
    await dut.m_axi_nvm_arvalid.rising_edge
    addresses = set()
    for _ in reads:
        await bench.cycles(1)
        addresses.add(int(dut.m_axi_nvm_araddr.value))
    await task
    assert len(addresses) == len(reads)


@case
@cocotb.parametrize(copy=[0, 1])
async def recovery_renews_a_superblock_and_moves_on_from_a_record_with_one_good_copy(dut, copy):
    bench = await tiny(dut)
    await hammer(bench, 5)
    await bench.drain()
    head, moves = bytes(bench.nvm.cells[:2048]), moves_on_medium(bench)
    bench.nvm.cells[SUPERBLOCKS[copy] + random.randrange(64)] ^= 0x10
    for region, count in enumerate(moves):
        bench.nvm.cells[bench.format.ring(region)[count] + 32 * copy + random.randrange(32)] ^= 1
    await bench.power_cycle()
    await bench.start()
    assert bench.nvm.cells[:2048] == head
    assert moves_on_medium(bench) == [count + 1 for count in moves]
    await read_persistent(bench)


@case
@cocotb.parametrize(laps=[0, 2], position=[0, 3, -1])
async def recovery_finishes_the_move_of_a_torn_record(dut, laps, position):
    bench = await tiny(dut, interval=7)
    layout, cells = bench.format, bench.nvm.cells
    ring = layout.ring(1)
    newest = len(ring) * laps + position % len(ring)
    for moves in range(newest + 2):
        address = ring[moves % len(ring)]
        cells[address : address + 64] = 2 * layout.record_after(moves)
    cells[address + 31] ^= 1
    cells[address + 63] ^= 1
    slots = slice(layout.base * MEDIA_LINE, layout.ring(0)[0])
    cells[slots] = bytes(slots.stop - slots.start)  # so the move's copy is like its line
    await bench.power_cycle()
    await bench.start()
    assert await bench.regs.moves(1) == newest + 1
    assert cells[address : address + 64] == 2 * layout.record_after(newest + 1)
    assert not (await bench.regs.fields("irq_status"))["poison"]


@case
@cocotb.parametrize(bits=[16, 32, 55])
async def an_old_regions_count_of_moves_carries_into_its_upper_bits(dut, bits):
    bench = await tiny(dut)
    layout, ring = bench.format, bench.format.ring(0)
    for moves in range((1 << bits) - len(ring), 1 << bits):
        address = ring[moves % len(ring)]
        layout.cells[address : address + 64] = 2 * layout.record_after(moves)
    slots = slice(layout.base * MEDIA_LINE, ring[0])
    layout.cells[slots] = bytes(slots.stop - slots.start)  # as the data has not moved with them
    bench.expected |= {page: bytearray(PAGE) for page in PERSISTENT}
    await bench.power_cycle()
    await bench.start()
    assert await bench.regs.moves(0) == (1 << bits) - 1
    await bench.traffic(PERSISTENT, bursts=120)
    await bench.check_media()
    moves = await bench.regs.moves(0)
    assert moves >= 1 << bits and record(*layout.state(0)) == layout.record_after(moves)


@case
@cocotb.parametrize(harm=["superblocks", "ring", "newer", "keys"])
async def a_bad_device_is_refused_untouched_until_software_orders_a_format(dut, harm):
    bench = await tiny(dut)
    await hammer(bench, 5)
    await bench.drain()
    cells, layout = bench.nvm.cells, bench.format
    cells[layout.ring(0)[moves_on_medium(bench)[0]]] ^= 1  # would be mended, were all else well
    torn = layout.ring(1)[moves_on_medium(bench)[1] + 1]
    cells[torn : torn + 64] = bytes(range(64))  # and so would this
    if harm == "superblocks":
        cells[20] ^= 1
        cells[1024 + 60] ^= 1
    elif harm == "ring":
        for address in layout.ring(layout.regions - 1):
            cells[address : address + 64] = bytes(64)
    elif harm == "newer":
        cells[1024 : 1024 + 64] = layout.superblock(version=3)
    else:
        layout.keys[1] ^= 1
        cells[1024 : 1024 + 64] = layout.superblock()
        layout.keys[1] ^= 1
    await expect_refusal(bench, {"newer": NEWER, "keys": MISMATCH}.get(harm, DAMAGED))

    await bench.regs.write("command", format=1)
    waiting = bench.ports[0].read(bench.line(PERSISTENT[0]))
    await dut.ready.rising_edge
    assert (await waiting).response == AxiResp.OKAY
    assert cells[:64] != layout.superblock() and not any(moves_on_medium(bench))
    bench.in_use, bench.has_empty_pages = False, True  # so their frames may host mirrors
    await bench.read_layout()
    await bench.traffic(PERSISTENT, bursts=20)
    await bench.check_media()


@case
@cocotb.parametrize(
    (
        ("name", "value"),
        [
            ("size.nvm", TINY["size.nvm"] - 1),
            ("size.persistent", 1),
            ("wear.leveling", PLAIN),
            ("wear.interval", 2),
            ("wear.region_lines", 1000),
            ("wear.spares", 1),
        ],
    )
)
async def a_device_formatted_with_other_settings_is_refused(dut, name, value):
    await expect_refusal(await tiny(dut), MISMATCH, {name: value})


@case
@cocotb.parametrize(copy=[0, 1])
async def an_unreadable_superblock_stops_neither_a_recovery_nor_a_format(dut, copy):
    bench = await tiny(dut)
    await hammer(bench, 3)
    await bench.drain()
    bench.nvm.bad_reads = range(SUPERBLOCKS[copy], SUPERBLOCKS[copy] + 1)
    for order in (0, 1):
        await bench.power_cycle()
        await bench.regs.write("command", format=order)
        await bench.start()
        assert sum(moves_on_medium(bench)) == (0 if order else 3)


@case
async def a_medium_that_answers_every_read_with_an_error_is_not_called_damaged(dut):
    bench = Bench(dut)
    bench.nvm.bad_reads = range(1 << 30)
    await expect_refusal(bench, MEDIUM)


@case
async def without_spares_a_gap_that_takes_no_copy_stays_where_it_is(dut):
    bench = await tiny(dut)
    layout = bench.format
    bench.nvm.bad_writes = range((layout.base + layout.data_lines) * MEDIA_LINE, layout.ring(0)[0])
    await hammer(bench, 3)
    await bench.check_media()
    assert not any(moves_on_medium(bench))
    assert (await bench.regs.fields("health.state"))["worn_out"] and dut.ready.value


@case
async def without_spares_a_ring_line_that_keeps_its_old_record_is_passed_over(dut):
    bench = await tiny(dut, new=True)
    rings = [bench.format.ring(region) for region in range(bench.format.regions)]
    bench.nvm.bad_writes = {ring[1] + offset for ring in rings for offset in range(64)}
    await hammer(bench, 1)
    await bench.drain()
    moves = moves_on_medium(bench)
    assert sum(moves) >= 2
    await bench.power_cycle()
    await bench.start()
    assert [await bench.regs.moves(region) for region in range(len(rings))] == moves
    await read_persistent(bench)


@case
async def a_device_is_refused_if_a_ring_of_two_lines_has_lost_both(dut):
    bench = await tiny(dut, interval=1000, **{"wear.spares": 12})
    ring = bench.format.ring(1)
    assert len(ring) == 2
    for address in ring:
        bench.nvm.cells[address : address + 64] = random.randbytes(64)
    await expect_refusal(bench, DAMAGED)


@case
async def a_ring_that_takes_no_record_stops_the_core_and_loses_nothing(dut):
    bench = await tiny(dut)
    bench.nvm.bad_writes = range(bench.format.ring(0)[0], 1 << 30)
    await bench.regs.write("irq_enable", fault=1)
    await hammer(bench, 1)
    await dut.irq.rising_edge
    await bench.expect_fail_stop(RECORDS)
    await bench.drain()

    bench.nvm.bad_writes = range(0)
    await bench.power_cycle()
    await bench.start()
    await read_persistent(bench)


@case
async def a_failed_gap_move_is_not_drained_until_the_medium_has_answered_it_all(dut):
    bench = await tiny(dut)
    bench.nvm.bad_reads = range(1 << 30)
    write = cocotb.start_soon(hammer(bench, 1))  # the move may begin before this is answered
    await dut.m_axi_nvm_rvalid.rising_edge
    bench.nvm.r.pause = True
    await write
    await bench.regs.write("control", drain=1)
    await bench.cycles(100)
    assert not (await bench.regs.fields("status"))["drained"]
    bench.nvm.r.pause = False
    await bench.regs.until("drained")
