"""The NVM scheduler: data in every mode, the order of one line, priorities and combined writes."""

import random

import cocotb

from bench import MEDIA_LINE, WORD, Bench, P, case, finish, together
from manager import Burst

OFF, FIFO, READ_FIRST, FAIR = range(4)


async def scheduled(dut, mode, banks=0, depth=1, leveled=False):
    """Unless it is leveled, no gap move comes between the requests that a test watches."""
    bench = await Bench.running(dut, settings=None if leveled else {"wear.leveling": 0})
    await bench.regs.write("schedule.banks", banks)
    await bench.regs.write("schedule.depth", depth)
    await bench.regs.write("schedule.mode", mode)
    for address in (bench.nvm_address(), P["PersistBase"]):
        await bench.read(bench.line(address))
    return bench


def watch(dut):
    """A list that grows by the kind and the words of each request that the NVM takes."""
    seen = []

    async def record():
        while True:
            await dut.clk.rising_edge
            for kind in ("ar", "aw"):
                valid, ready, length = (
                    getattr(dut, f"m_axi_nvm_{kind}{name}").value
                    for name in ("valid", "ready", "len")
                )
                if valid and ready:
                    seen.append((kind, int(length) + 1))

    cocotb.start_soon(record())
    return seen


async def with_the_bank_busy(bench, *batches):
    """Issue batches of requests, one after the other, behind a read that is not answered yet."""
    bench.nvm.r.pause = True
    tasks = [cocotb.start_soon(bench.read(bench.line(bench.nvm_address(0, 15 * MEDIA_LINE))))]
    await bench.cycles(40)
    seen = watch(bench.dut)
    for batch in batches:
        tasks += [cocotb.start_soon(request) for request in batch]
        await bench.cycles(80)
    assert not seen
    bench.nvm.r.pause = False
    await finish(tasks)
    return seen


@case
async def data_stays_right_while_modes_change_under_stalls_swaps_and_gap_moves(dut):
    bench = await scheduled(dut, FIFO, leveled=True)
    bench.stall_everything()
    await bench.regs.write("schedule.deadline", 200)

    async def meddle():
        while True:
            await bench.cycles(random.randint(50, 600))
            await bench.regs.write("schedule.mode", random.randrange(4))
            await bench.regs.write("schedule.banks", random.randrange(5))
            await bench.regs.write("schedule.depth", random.randint(1, 3))

    async def stream(address):
        for _ in range(6):
            await together(bench.write(bench.line(address + 64 * n).fill()) for n in range(12))
            await together(bench.read(bench.line(address + 64 * n)) for n in range(12))

    meddling = cocotb.start_soon(meddle())
    stop = bench.keep_swapping([0, 1, bench.frames, bench.frames + 1])
    pages = [bench.address(0), bench.address(1), bench.nvm_address(), P["PersistBase"]]
    await together([bench.traffic(pages, bursts=400), stream(bench.nvm_address(1))])
    assert await stop() > 1
    await bench.check_media()
    meddling.cancel()


@case
@cocotb.parametrize(
    (
        ("mode", "deadline", "order"),
        [(FIFO, 4096, "wwrr"), (READ_FIRST, 4096, "rrww"), (READ_FIRST, 100, "wwrr")],
    )
)
async def reads_pass_writes_only_under_read_first_and_until_the_deadline(
    dut, mode, deadline, order
):
    bench = await scheduled(dut, mode)
    await bench.regs.write("schedule.deadline", deadline)
    lines = [bench.line(bench.nvm_address(0, n * MEDIA_LINE)) for n in range(4)]
    writes, reads = [bench.write(b.fill()) for b in lines[:2]], [bench.read(b) for b in lines[2:]]
    assert "".join(kind[1] for kind, _ in await with_the_bank_busy(bench, writes, reads)) == order


@case
async def a_read_does_not_pass_a_write_to_its_line(dut):
    bench = await scheduled(dut, READ_FIRST)
    write, read = bench.line(bench.nvm_address()).fill(), bench.line(bench.nvm_address())

    async def unchecked():
        await bench.ports[0].read(read)

    await with_the_bank_busy(bench, [bench.write(write)], [unchecked()])
    assert read.data == write.data


@case
@cocotb.parametrize(persistent=[False, True])
async def writes_that_continue_one_another_become_one_request(dut, persistent):
    bench = await scheduled(dut, FIFO)
    base, lines = P["PersistBase"] if persistent else bench.nvm_address(), MEDIA_LINE // 64
    writes = [bench.write(bench.line(base + 64 * n, id=n % 2).fill(0.7)) for n in range(lines + 1)]
    seen = await with_the_bank_busy(bench, writes)
    assert seen == [("aw", MEDIA_LINE // WORD), ("aw", 64 // WORD)]
    await bench.check_media()


@case
async def a_combined_write_that_fails_takes_one_spare_and_all_its_parts_go_there(dut):
    bench = await scheduled(dut, FIFO)
    bad = bench.format.addresses()[0]
    bench.nvm.bad_writes = range(bad, bad + 1)
    starts = [bench.nvm_address(0, offset) for offset in (0, 64, MEDIA_LINE, MEDIA_LINE + 64)]
    await with_the_bank_busy(bench, [bench.write(bench.line(start).fill()) for start in starts])
    await bench.read(Burst(starts[0], 2 * MEDIA_LINE // WORD, WORD))
    assert (await bench.regs.fields("health.spares"))["left"] == P["Spares"] - 1


@case
async def a_write_that_a_read_waits_for_goes_before_older_writes(dut):
    bench = await scheduled(dut, READ_FIRST)
    older = Burst(bench.nvm_address(), 1, WORD).fill()
    awaited = bench.line(bench.nvm_address(0, MEDIA_LINE)).fill()
    read = Burst(bench.nvm_address(0, 2 * MEDIA_LINE - 2 * WORD), 2, WORD)
    batches = [bench.write(older)], [bench.write(awaited)], [bench.read(read)]
    seen = await with_the_bank_busy(bench, *batches)
    assert seen[0] == ("aw", 64 // WORD) and len(seen) == 3


@case
async def a_write_that_only_another_write_waits_for_stays_behind_the_reads(dut):
    bench = await scheduled(dut, READ_FIRST)
    writes = [bench.write(Burst(bench.nvm_address(0, at), 1, WORD).fill()) for at in (64, 0)]
    read = bench.read(bench.line(bench.nvm_address(0, MEDIA_LINE)))
    assert await with_the_bank_busy(bench, writes, [read]) == [("ar", 64 // WORD), *[("aw", 1)] * 2]


@case
@cocotb.parametrize(depth=[1, 2, 3, 6])
async def a_bank_is_sent_as_many_requests_as_its_depth(dut, depth):
    bench = await scheduled(dut, FIFO, depth=depth)
    bench.nvm.r.pause, seen, reads = True, watch(dut), []
    for n in range(8):
        line = Burst(bench.nvm_address(0, n * MEDIA_LINE), 1, WORD)
        reads.append(cocotb.start_soon(bench.read(line)))
        await bench.cycles(40)
        assert len(seen) == min(n + 1, depth)
    bench.nvm.r.pause = False
    await finish(reads)


@case
async def a_tenant_without_credit_uses_idle_banks_until_it_is_deep_in_debt(dut):
    bench = await scheduled(dut, OFF, banks=1)
    await bench.regs.write("costs.read", partial=1, whole=1)
    await bench.regs.write("costs.write", partial=65535, whole=65535)
    await bench.regs.write("schedule.mode", FAIR)
    bench.nvm.r.pause = True
    banks = [[], []]
    for n, place in enumerate(bench.format.addresses()[:16]):
        banks[place // MEDIA_LINE % 2].append(bench.nvm_address(0, n * MEDIA_LINE))
    reads = [cocotb.start_soon(bench.read(Burst(address, 1, WORD))) for address in banks[0][:2]]
    await bench.cycles(60)
    lines = (Burst(banks[1][0], 1, WORD).fill() for _ in range(14))
    writes = [cocotb.start_soon(bench.write(line, port=1)) for line in lines]
    await bench.cycles(1000)
    assert sum(write.done() for write in writes) in range(9, 13)  # a debt of 8, and its savings
    bench.nvm.r.pause = False
    await finish(reads + writes)
