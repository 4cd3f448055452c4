"""Ordering, overtaking and errors on the AXI ports."""

import cocotb
from cocotb.utils import get_sim_time
from cocotbext.axi import AxiResp

from bench import IDS, MEDIA_LINE, PAGE, WORD, Bench, P, case, finish, together
from manager import WRAP, Burst


def issue(bench, write, burst, port=0):
    return cocotb.start_soon(bench.write(burst.fill(), port) if write else bench.read(burst, port))


async def cache(bench, *addresses):
    for address in addresses:
        await bench.read(bench.line(address))


@case
@cocotb.parametrize(write=[False, True])
async def dram_overtakes_nvm_only_with_another_id(dut, write):
    bench = await Bench.running(dut)
    bench.nvm.pause()
    slow = [
        issue(bench, write, bench.line(bench.nvm_address(0, 64 * n), id=0))
        for n in range(P["Outstanding"] - 2)
    ]
    same_id = issue(bench, write, bench.line(bench.address(0), id=0))
    for n in range(1, 4):  # the one slot that is left serves them in turn
        await issue(bench, write, bench.line(bench.address(n), id=IDS - 1))
    assert not any(task.done() for task in [*slow, same_id])
    bench.nvm.pause(False)
    order = [burst.done_at for burst in await finish([*slow, same_id])]
    assert order == sorted(order)


@case
@cocotb.parametrize(write=[False, True])
async def a_port_takes_its_parameter_of_transactions_unanswered(dut, write):
    bench = await Bench.running(dut)
    await cache(bench, bench.nvm_address())
    bench.nvm.pause()
    tasks = [
        issue(bench, write, Burst(bench.nvm_address(0, WORD * n), 1, WORD, id=n % IDS))
        for n in range(P["Outstanding"])
    ]
    await bench.cycles(4 * P["Outstanding"] + 20)
    assert all(
        channel.idle() for channel in (bench.ports[0].ar, bench.ports[0].aw, bench.ports[0].w)
    )
    assert await bench.regs.counters("nvm_reads", "nvm_writes") == [
        1 + (not write) * P["Outstanding"],
        write * P["Outstanding"],
    ]
    bench.nvm.pause(False)
    await finish(tasks)


@case
async def write_data_may_come_before_its_address(dut):
    bench = await Bench.running(dut)
    bench.ports[0].aw.pause = True
    writes = [issue(bench, True, Burst(bench.address(n), 3, WORD)) for n in range(3)]
    await bench.cycles(50)
    assert dut.s0_axi_wvalid.value and not dut.s0_axi_awvalid.value
    bench.ports[0].aw.pause = False
    await finish(writes)
    await bench.check_media()


@case
async def a_half_sent_write_holds_up_neither_reads_nor_earlier_responses(dut):
    bench = await Bench.running(dut)
    bench.nvm.pause()
    earlier = issue(bench, True, bench.line(bench.nvm_address(), id=1))
    halted = issue(bench, True, Burst(bench.address(0), 3 * MEDIA_LINE // WORD, WORD))
    await bench.cycles(1)
    while bench.ports[0].w.count() > MEDIA_LINE // WORD // 2 + 1:
        await bench.cycles(1)
    bench.ports[0].w.pause = True
    await bench.cycles(300)
    bench.nvm.pause(False)
    await earlier
    await bench.read(bench.line(bench.address(4)))
    assert not halted.done()
    bench.ports[0].w.pause = False
    await halted


@case
async def exclusive_accesses_are_answered_okay(dut):
    bench = await Bench.running(dut)
    await bench.read(Burst(bench.address(0), 1, WORD, lock=1))
    await bench.write(Burst(bench.address(0), 1, WORD, lock=1).fill())
    await bench.check_media()


@case
async def bursts_that_axi_forbids_still_get_all_their_beats(dut):
    bench = await Bench.running(dut)
    across = (bench.address(0, 4096 - WORD), 4, WORD)
    await bench.write(Burst(*across).fill())
    await bench.read(Burst(*across))
    odd_wrap = await bench.ports[0].read(Burst(bench.address(0), 3, WORD, WRAP))
    assert odd_wrap.responses == [AxiResp.OKAY] * 3

    # A beat that is wider than the bus counts as one word.
    too_wide = await bench.ports[0].read(Burst(bench.address(0), 2, 2 * WORD))
    words = [byte for beat in too_wide.data for byte in list(beat.values())[:WORD]]
    assert words == [bench.byte(bench.address(0, offset)) for offset in range(2 * WORD)]

    # One that runs off the window's end fails as a whole, though its last beats move no data.
    over = (bench.address(bench.pages, -WORD), 2, WORD)
    assert (await bench.ports[0].read(Burst(*over))).responses == [AxiResp.OKAY, AxiResp.DECERR]
    assert (await bench.ports[0].write(Burst(*over).fill(0))).response == AxiResp.DECERR
    await bench.check_media()


@case
@cocotb.parametrize(tier=["dram", "nvm"])
async def a_media_error_reaches_its_requester_and_nobody_else(dut, tier):
    bench = await Bench.running(dut)
    medium, base = getattr(bench, tier), bench.address(0) if tier == "dram" else bench.nvm_address()
    bad = bench.format.addresses()[0] if tier == "nvm" else 0  # the first of two media lines
    medium.bad_reads = medium.bad_writes = range(bad, bad + WORD)
    words = MEDIA_LINE // WORD
    read = bench.ports[0].read(Burst(base, 2 * words, WORD))
    write = bench.ports[0].write(Burst(base, 2 * words, WORD, id=1).fill())
    await together(bench.read(bench.line(base + PAGE, id=n % 2)) for n in range(6))
    await bench.write(bench.line(base + PAGE, id=1).fill())
    assert (await read).responses == [AxiResp.SLVERR] * words + [AxiResp.OKAY] * words
    # On the NVM the read poisons the line, and the write, which is whole, heals it in a spare.
    assert (await write).response == (AxiResp.SLVERR if tier == "dram" else AxiResp.OKAY)
    assert dut.ready.value and dut.irq.value == (tier == "nvm")


@case
async def only_persistent_writes_are_non_bufferable_and_they_wait_for_b(dut):
    bench = await Bench.running(dut)
    for address, bufferable in [(bench.nvm_address(), 1), (P["PersistBase"], 0)]:
        bench.nvm.b.pause = True
        write = issue(bench, True, bench.line(address))
        await dut.m_axi_nvm_awvalid.rising_edge
        await bench.cycles(1)
        assert int(dut.m_axi_nvm_awcache.value) & 1 == bufferable
        await bench.cycles(200)
        assert not write.done()
        bench.nvm.b.pause = False
        await write


@cocotb.skipif(P["NumPorts"] == 1)
@case
async def a_miss_does_not_stop_hits_from_other_ports(dut):
    bench = await Bench.running(dut)
    await cache(bench, bench.nvm_address())
    bench.dram.pause()
    missing = issue(bench, False, bench.line(bench.nvm_address(1)))
    await bench.cycles(30)
    await together(bench.read(bench.line(bench.nvm_address()), 1) for _ in range(20))
    assert not missing.done()
    bench.dram.pause(False)
    await missing


@cocotb.skipif(P["NumPorts"] == 1)
@case
@cocotb.parametrize(scarce=["table", "queue"])
async def no_port_starves_for_the_table_or_for_room(dut, scarce):
    bench = await Bench.running(dut)
    each = 3 * P["Outstanding"] + 20
    if scarce == "queue":
        bench.nvm.ar.set_pause_generator(n % 8 for n in range(10**6))

    def address(port, n):
        return bench.nvm_address((port * 10 + n % 10) if scarce == "table" else 0)

    ports = range(len(bench.ports))
    reads = [
        [bench.ports[p].read(Burst(address(p, n), 1, WORD)) for n in range(each)] for p in ports
    ]
    while not any(mine[-1].done.is_set() for mine in reads):
        await bench.cycles(20)
    progress = [sum(read.done.is_set() for read in mine) for mine in reads]
    assert min(progress) >= each // 8, progress
    await finish(mine[-1] for mine in reads)


@case
async def write_data_is_not_offered_to_a_medium_before_its_address(dut):
    bench = await Bench.running(dut)
    bench.nvm.r.pause = True
    read = bench.ports[0].read(bench.line(bench.nvm_address()))
    await dut.m_axi_nvm_arvalid.rising_edge
    write = issue(bench, True, bench.line(bench.nvm_address(0, 64)))  # waits for that read
    for _ in range(100):
        await bench.cycles(1)
        assert not dut.m_axi_nvm_awvalid.value and not dut.m_axi_nvm_wvalid.value
    bench.nvm.r.pause = False
    await finish([read, write])


@cocotb.skipif(P["NumPorts"] == 1)
@case
async def a_flood_of_dram_reads_does_not_shut_out_nvm(dut):
    bench = await Bench.running(dut)
    await cache(bench, bench.address(0), bench.nvm_address())
    flood = [
        port.read(Burst(bench.address(0), MEDIA_LINE // WORD, WORD))
        for port in bench.ports[1:]
        for _ in range(300 * 4 * WORD // MEDIA_LINE)
    ]
    await bench.cycles(200)
    await bench.read(Burst(bench.nvm_address(), 1, WORD))
    assert sum(read.done.is_set() for read in flood) < len(flood) / 2
    await finish(flood)


@cocotb.skipif(not P["EmulateNvm"])
@case
async def the_emulator_writes_cells_on_eviction_and_before_it_answers_a_persistent_write(dut):
    bench = Bench(dut)
    await bench.reset({"wear.leveling": 0, "policy": 0})  # so that only these requests write
    await bench.start()
    await bench.regs.write("emulator.banks", 0)
    await bench.regs.write("emulator.write", 1000)
    first, second = bench.nvm_address(), bench.nvm_address(0, MEDIA_LINE)
    total = 0
    for address, write, cell_writes in [
        (first, True, 0),
        (first + 64, True, 0),  # joins the dirty buffer
        (second, False, 1),  # evicts it
        (P["PersistBase"], True, 1),
        (first, True, 0),  # the persistent line is clean
        (P["PersistBase"], True, 2),
    ]:
        start = get_sim_time("ns")
        await issue(bench, write, bench.line(address))
        assert (get_sim_time("ns") - start) // 1000 == cell_writes
        total += cell_writes
        assert await bench.regs.counters("cell_writes") == [total]


@case
async def a_read_of_a_medium_waits_for_the_b_of_a_write_to_its_line(dut):
    bench = await Bench.running(dut)
    bench.nvm.b.pause = True
    write = issue(bench, True, bench.line(bench.nvm_address()))
    await dut.m_axi_nvm_awvalid.rising_edge
    read = bench.ports[0].read(bench.line(bench.nvm_address()))
    for _ in range(100):
        await bench.cycles(1)
        assert not dut.m_axi_nvm_arvalid.value
    bench.nvm.b.pause = False
    await finish([write, read])
    assert all(bench.byte(address) == value for address, value in read.data[0].items())


@case
@cocotb.parametrize(tier=["dram", "nvm"], write=[False, True])
async def a_request_that_waits_for_room_takes_no_lookups_meanwhile(dut, tier, write):
    bench = await Bench.running(dut)
    address = bench.address(0) if tier == "dram" else bench.nvm_address()
    await cache(bench, address)
    getattr(bench, tier).pause()
    bursts = [Burst(address + at, 1, WORD) for at in range(0, PAGE, 64)]
    tasks = [issue(bench, write, burst, n % len(bench.ports)) for n, burst in enumerate(bursts)]
    await bench.cycles(300)
    before = await bench.regs.counters("retries")
    await bench.cycles(300)
    assert await bench.regs.counters("retries") == before
    getattr(bench, tier).pause(False)
    await finish(tasks)
