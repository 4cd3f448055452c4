"""Free chunks of the persistent window, and their loan to the volatile one."""

import random

import cocotb
from cocotbext.axi import AxiResp

from bench import MEDIA_LINE, PAGE, Bench, case, together
from nvm_format import record

PERSISTENT, CHUNK = 35, 2  # pages; so the last of 18 chunks is not whole
LOCK = 0x4C4B


async def running(dut, loans=3 * CHUNK, **more):
    settings = {"size.persistent": PERSISTENT, "size.loans": loans} | more
    return await Bench.running(dut, in_use=False, settings=settings)


def pages_of(bench, chunk):
    return [bench.persistent(page) for page in range(chunk * CHUNK, chunk * CHUNK + CHUNK)]


def read_all(bench, pages):
    return together(bench.read(bench.line(p + at)) for p in pages for at in range(0, PAGE, 64))


async def free(bench, chunk):
    assert await bench.regs.chunk("free", chunk) == "done"
    bench.expected |= {page: bytearray(PAGE) for page in pages_of(bench, chunk)}


async def lend(bench, chunk):
    """The addresses of the new pages."""
    assert await bench.regs.chunk("lend", chunk) == "done"
    new = [bench.address(bench.pages + n) for n in range(CHUNK)]
    bench.expected |= {page: bytearray(PAGE) for page in new}
    bench.pages += CHUNK
    assert await bench.regs.value("size.volatile_window") == bench.pages
    return new


async def take_back(bench, command, chunk):
    for page in range(bench.pages - CHUNK, bench.pages):
        await bench.empty(page)
    assert await bench.regs.chunk(command, chunk) == "done"
    bench.pages -= CHUNK
    assert await bench.regs.value("size.volatile_window") == bench.pages


async def write_response(bench, address):
    return (await bench.ports[0].write(bench.line(address).fill())).response


@case
async def a_free_chunk_reads_as_zeros_and_fails_writes_also_after_a_reset(dut):
    bench = await running(dut)
    assert await bench.regs.mirror(6, 0)
    await free(bench, 3)
    assert await bench.regs.value("mirrors.state") == 0
    assert not await bench.regs.mirror(6, 0)
    for _ in range(2):
        assert await bench.regs.value("chunks.free") == 1 << 3
        await read_all(bench, pages_of(bench, 3) + pages_of(bench, 4)[:1])
        assert await write_response(bench, pages_of(bench, 3)[1]) == AxiResp.SLVERR
        await bench.power_cycle()
        await bench.start()


@case
async def a_claimed_chunk_starts_as_zeros_whatever_borrowed_it(dut):
    bench = await running(dut)
    await free(bench, 0)
    await bench.traffic(await lend(bench, 0), bursts=30)
    await bench.power_cycle()
    await bench.start()
    bench.pages -= CHUNK
    assert await bench.regs.value("size.volatile_window") == bench.pages
    assert await bench.regs.chunk("claim", 0) == "done"
    await read_all(bench, pages_of(bench, 0))
    await bench.traffic(pages_of(bench, 0), bursts=20)
    await bench.power_cycle()
    await bench.start()
    assert await bench.regs.value("chunks.free") == 0
    await bench.check_media()


@case
async def a_command_is_refused_for_a_chunk_in_the_wrong_state(dut):
    bench = await running(dut, loans=2 * CHUNK - 1)
    for chunk in (0, 1, 17):
        assert await bench.regs.chunk("free", chunk) == "done"
    assert await bench.regs.chunk("lend", 17) == "refused", "it is not whole"
    await lend(bench, 0)
    wrong = {"free": (0, 18), "claim": (2, 18), "lend": (0, 1, 2), "reclaim": (1, 2)}
    for command, chunks in wrong.items():
        for chunk in chunks:
            assert await bench.regs.chunk(command, chunk) == "refused", (command, chunk)
    assert await bench.regs.value("chunks.lent") == 1
    assert await bench.regs.chunk("claim", 17) == "done"


@case
async def the_host_s_command_waits_for_a_loan_and_keeps_its_outcome(dut):
    bench = await running(dut)
    await free(bench, 0)
    await bench.regs.start_chunk("lend", 0)
    assert (await bench.regs.fields("chunks.status"))["busy"]
    await free(bench, 1)
    assert [await bench.regs.value(f"chunks.{each}") for each in ("free", "lent")] == [0b11, 0b01]
    assert await bench.regs.chunk("lend", 5) == "refused"
    assert await bench.regs.chunk_outcome("mark_outcome") == "done"


@case
async def no_command_disturbs_a_drain(dut):
    bench = await running(dut)
    await free(bench, 0)
    await bench.regs.write("control", drain=1)
    await bench.regs.until("drained")
    assert await bench.regs.chunk("lend", 0) == await bench.regs.chunk("claim", 0) == "refused"


@case
async def the_lock_guards_freeing_and_claiming_but_not_lending(dut):
    bench = await running(dut)
    await free(bench, 0)
    await bench.regs.write("lock", locked=1, word=LOCK)
    await bench.regs.chunk("free", 1)
    await bench.regs.chunk("claim", 0)
    assert await bench.regs.value("chunks.free") == 1
    await lend(bench, 0)


@case
async def a_reclaim_needs_the_last_pages_empty_and_moves_the_others_out(dut):
    bench = await running(dut)
    for chunk in (5, 9):
        await free(bench, chunk)
    first, second = await lend(bench, 9), await lend(bench, 5)
    await bench.traffic([*first, *second, bench.address(0)], bursts=60)
    assert await bench.regs.swap(0, bench.pages - 3)
    await bench.regs.write("query.page", page=0)
    await bench.regs.write("command", pin=1)
    await bench.write(bench.line(second[0]).fill())
    for command in ("reclaim", "claim"):
        assert await bench.regs.chunk(command, 9) == "in use"
    await take_back(bench, "claim", 9)
    assert await write_response(bench, second[0]) == AxiResp.DECERR
    assert not await bench.regs.swap(1, bench.pages)
    await read_all(bench, [*first, bench.address(0), *pages_of(bench, 9)])
    await bench.check_media()


@case
async def a_first_write_during_a_reclaim_is_either_kept_or_refused(dut):
    bench = await running(dut)
    await free(bench, 0)
    new, seen = await lend(bench, 0), set()
    for delay in range(0, 160, 3):
        await bench.regs.start_chunk("reclaim", 0)
        await bench.cycles(delay + 1)
        response = await write_response(bench, new[-1])
        outcome = await bench.regs.chunk_outcome()
        seen.add((response, outcome))
        if outcome != "done":
            await bench.empty(bench.pages - 1)
        else:
            assert await bench.regs.chunk("lend", 0) == "done"
    assert seen == {(AxiResp.OKAY, "in use"), (AxiResp.DECERR, "done")}


@case
async def the_window_does_not_shrink_below_the_floor_and_the_host_hears_of_it(dut):
    bench = await running(dut)
    await free(bench, 0)
    await lend(bench, 0)
    await bench.regs.write("chunks.floor", bench.pages - 1)
    assert await bench.regs.chunk("reclaim", 0) == "in use"
    assert await bench.regs.acknowledge("in_use")
    await bench.regs.write("chunks.floor", bench.pages - CHUNK)
    await take_back(bench, "reclaim", 0)


@case
async def the_watermark_tells_when_the_empty_pages_have_fallen_to_it(dut):
    bench = await running(dut)
    await bench.regs.write("chunks.watermark", bench.pages - 2)
    for page, told in enumerate([0, 1, 0]):
        await bench.write(bench.line(bench.address(page)).fill())
        assert await bench.regs.acknowledge("watermark") == told


@case
async def loans_begin_and_end_under_traffic_and_swaps(dut):
    bench = await running(dut)
    bench.stall_everything()
    own = [0, 1, bench.frames]
    pages = [*map(bench.address, own), bench.persistent(20)]
    traffic = cocotb.start_soon(bench.traffic(pages, bursts=300))
    for chunk in (1, 2):
        await free(bench, chunk)
    for _ in range(2):
        order = random.sample([1, 2], 2)
        new = [page for chunk in (1, 2) for page in await lend(bench, chunk)]
        stop = bench.keep_swapping([*own, *range(bench.pages - len(new), bench.pages)])
        await bench.traffic(new, bursts=30)
        await stop()
        stop = bench.keep_swapping(own)
        for chunk in order:
            await take_back(bench, "reclaim", chunk)
        await stop()
    assert await bench.regs.chunk("claim", 1) == "done"
    await traffic
    await bench.check_media()


@case
async def no_swap_goes_into_a_frame_that_may_be_worn_out(dut):
    bench = await running(dut, **{"wear.spares": 1})
    bench.nvm.bad_writes = range(bench.format.base * MEDIA_LINE, bench.format.ring(0)[0])
    responses = [await write_response(bench, page) for page in pages_of(bench, 0)]
    assert responses == [AxiResp.OKAY, AxiResp.SLVERR]
    assert not (await bench.regs.fields("health.state"))["swaps_stopped"]
    await free(bench, 0)
    assert (await bench.regs.fields("health.state"))["swaps_stopped"]


@case
async def a_tenant_s_range_holds_in_borrowed_pages(dut):
    bench = await running(dut)
    await free(bench, 2)
    inside, outside = await lend(bench, 2)
    await bench.regs.write("tenants.tenant[0].volatile_beyond", bench.pages - 1)
    await bench.regs.write("tenants.tenant[0].confined", 1)
    await bench.write(bench.line(inside).fill())
    assert await write_response(bench, outside) == AxiResp.DECERR
    assert await bench.regs.value("pages.in_use") == 1


@case
async def the_marks_are_a_note_that_survives_the_loss_of_either_copy(dut):
    bench = await running(dut)
    await free(bench, 1)
    await free(bench, 9)
    for copy in (64, 1024 + 64):
        note = bytes(bench.nvm.cells[copy : copy + 64])
        assert note == 2 * record(int.from_bytes(note[:8], "little"), 1 << 9 | 1 << 1, 0)
        await bench.power_cycle()
        bench.nvm.cells[copy : copy + 64] = random.randbytes(64)
        await bench.start()
        assert await bench.regs.value("chunks.free") == 1 << 9 | 1 << 1


@case
async def marks_that_take_no_write_go_into_the_next_note(dut):
    bench = await running(dut)
    await free(bench, 1)
    bench.nvm.bad_writes = {*range(64, 128), *range(1024 + 64, 1024 + 128)}
    await free(bench, 9)
    assert bench.nvm.cells[128:160] == record(1, 1 << 9 | 1 << 1, 0)
    await bench.power_cycle()
    await bench.start()
    assert await bench.regs.value("chunks.free") == 1 << 9 | 1 << 1


@case
async def the_last_of_the_fourteen_notes_of_marks_counts_and_none_follows_it(dut):
    bench = await running(dut)
    await bench.power_cycle()
    for number in range(1, 15):
        for copy in (64 * number, 1024 + 64 * number):
            bench.nvm.cells[copy : copy + 64] = 2 * record(1, 1 << number, 0)
    await bench.start()
    assert await bench.regs.value("chunks.free") == 1 << 14

    before = bytes(bench.nvm.cells[:2048])
    bench.nvm.bad_writes = {copy + 64 * 14 + byte for copy in (0, 1024) for byte in range(64)}
    assert await bench.regs.chunk("free", 1) == "refused"
    assert bench.nvm.cells[:2048] == before


@case
@cocotb.parametrize(newer=[64, 1024 + 64])
async def of_two_sound_copies_of_the_marks_the_newer_counts_and_the_other_catches_up(dut, newer):
    bench = await running(dut)
    await bench.power_cycle()
    note, older = 2 * record(0x9000, 1 << 9, 0), newer ^ 1024
    bench.nvm.cells[newer : newer + 64] = note
    bench.nvm.cells[older : older + 64] = 2 * record(0x6FFF, 1 << 1, 0)
    await bench.start()
    assert await bench.regs.value("chunks.free") == 1 << 9
    assert bench.nvm.cells[older : older + 64] == bench.nvm.cells[newer : newer + 64] == note


@case
async def freeing_is_refused_once_no_note_takes_a_write(dut):
    bench = await running(dut)
    bench.nvm.bad_writes = {*range(64, 960), *range(1024 + 64, 1024 + 960)}
    assert await bench.regs.chunk("free", 1) == "refused"
    assert await bench.regs.chunk("lend", 1) == "refused"
    await bench.power_cycle()
    await bench.start()
    assert await bench.regs.value("chunks.free") == 0
    await read_all(bench, pages_of(bench, 1))


@case
async def the_whole_window_can_be_lent_and_taken_back(dut):
    chunks = random.sample(range(32), 32)  # of a page each
    bench = await running(dut, loans=32, **{"size.persistent": 32})
    for chunk in chunks:
        assert await bench.regs.chunk("free", chunk) == "done"
        assert await bench.regs.chunk("lend", chunk) == "done"
    assert (
        await bench.regs.value("chunks.lent") == await bench.regs.value("chunks.free") == 2**32 - 1
    )
    assert await bench.regs.value("size.volatile_window") == bench.pages + 32
    for chunk in reversed(chunks):
        assert await bench.regs.chunk("reclaim", chunk) == "done"
        assert await bench.regs.chunk("claim", chunk) == "done"
    assert await bench.regs.value("chunks.lent") == await bench.regs.value("chunks.free") == 0
    zeroed = [bench.persistent(page) for page in chunks[:2]]
    bench.expected |= dict.fromkeys(zeroed, bytearray(PAGE))
    await read_all(bench, zeroed)
