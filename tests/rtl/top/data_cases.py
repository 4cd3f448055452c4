"""Data through the whole core. These run at every width and number of ports."""

import random

import cocotb
from cocotbext.axi import AxiBus, AxiMaster, AxiResp

from bench import IDS, PAGE, TOP, WORD, Bench, P, case, finish, together
from manager import FIXED, WRAP, Burst


def some_pages(bench, each=6):
    """Volatile pages of both tiers; more of them than the cache has entries."""
    return [*range(each), *range(bench.frames, bench.frames + each)]


@case
async def random_bursts_survive_stalls_and_constant_swapping(dut):
    bench = await Bench.running(dut, TOP, epoch=1500)
    bench.stall_everything()
    pages = some_pages(bench)
    stop = bench.keep_swapping(pages)
    await bench.traffic([*map(bench.address, pages), P["PersistBase"]], bursts=500)
    ordered = await stop()
    (swaps,) = await bench.regs.counters("swaps")
    assert ordered >= 2
    await bench.check_media()
    assert swaps >= ordered


@case
async def the_policy_swaps_under_stalled_traffic(dut):
    bench = await Bench.running(dut, TOP, epoch=1500)
    bench.stall_everything()
    for first in range(0, 12, 4):
        await bench.traffic([bench.nvm_address(first + page) for page in range(4)], bursts=100)
    assert (await bench.regs.counters("swaps"))[0] >= 1
    await bench.check_media()


@case
async def a_stock_manager_reads_back_unaligned_and_narrow_writes(dut):
    master = AxiMaster(AxiBus.from_prefix(dut, "s0_axi"), dut.clk, dut.rst)
    bench = await Bench.running(dut, managers=False)
    for port in range(1, P["NumPorts"]):
        for channel in ("aw", "w", "ar"):
            getattr(dut, f"s{port}_axi_{channel}valid").value = 0
    for length, size in [(1, 0), (7, 1), (301, 2), (PAGE + 100, None)]:
        address = bench.nvm_address() - random.randrange(1, 200)  # across the tiers' border
        data = random.randbytes(length)
        assert (await master.write(address, data, size=size)).resp == AxiResp.OKAY
        assert (await master.read(address, length, size=size)).data == data


@case
async def every_wrap_and_fixed_shape_lands_on_its_bytes(dut):
    bench = await Bench.running(dut)
    base = bench.nvm_address()
    for size in sorted({1, 4, WORD}):
        for beats in (2, 4, 8, 16):
            for start in sorted({0, 1, beats // 2, beats - 1}):
                shape = (base + 1024 - size * (beats - start), beats, size)
                await bench.write(Burst(*shape, WRAP).fill())
                await bench.read(Burst(*shape, WRAP))
        await bench.write(Burst(base + 1, 16, size, FIXED).fill(0.3))
        await bench.read(Burst(base + 1, 16, size, FIXED))
    await bench.check_media()


@case
async def partial_strobes_leave_the_other_bytes_alone(dut):
    bench = await Bench.running(dut)
    for address in (bench.address(0), bench.nvm_address(), P["PersistBase"]):
        for share in (0, 0.1, 0.9):
            for size in (2, WORD):
                await bench.write(Burst(address, 8, size).fill(share))
                await bench.read(Burst(address, 8, WORD))
    await bench.check_media()


@case
@cocotb.parametrize(swapping=[False, True])
async def one_line_stays_coherent_with_every_queue_full(dut, swapping):
    """Port 0 writes 1, 2, 3... to a line while every port reads it, against stalled media."""
    bench = await Bench.running(dut)
    address, page, depth = bench.nvm_address(0, 256), bench.frames, 2 * P["Outstanding"] + 20
    await bench.write(bench.line(address).fill(value=0))
    stop = bench.keep_swapping([0, page]) if swapping else None
    writes, reads = [], []

    def acknowledged():
        return sum(write.done.is_set() for write in writes)

    for _ in range(2):
        if swapping:
            await bench.regs.until("swapping")
            await bench.cycles(random.randrange(20, 60))
        bench.dram.pause()
        bench.nvm.pause()
        for _ in range(depth):
            writes.append(
                bench.ports[0].write(bench.line(address).fill(value=len(writes) + 1 & 255))
            )
            reads += [(acknowledged(), port.read(bench.line(address))) for port in bench.ports]
        await bench.cycles(40 + depth * 64 // WORD)
        assert not dut.s0_axi_arready.value and not dut.s0_axi_awready.value
        bench.dram.pause(False)
        bench.nvm.pause(False)
        await writes[-depth // 2]
    await finish([*writes, *(read for _, read in reads)])

    for port in range(len(bench.ports)):
        seen = 0
        for floor, read in reads[port :: len(bench.ports)]:
            values = {value for beat in read.data for value in beat.values()}
            assert len(values) == 1, "a read saw half of a write"
            assert max(seen, floor) <= min(values) <= len(writes), "a read went back in time"
            seen = min(values)
    await bench.write(bench.line(address).fill(0))
    bench.expected[address - 256][256:320] = bytes([len(writes)]) * 64
    await bench.read(bench.line(address))
    assert not swapping or await stop() >= 1
    await bench.check_media()


@case
async def a_thousand_reads_of_one_address_get_a_thousand_answers(dut):
    bench = await Bench.running(dut)
    stop = bench.keep_swapping([0, bench.frames])
    reads = await together(
        bench.read(Burst(bench.nvm_address(), 1, WORD, id=n % IDS), n % len(bench.ports))
        for n in range(1000)
    )
    await stop()
    await bench.cycles(200)  # a surplus answer would fail the manager
    assert sum(len(read.responses) for read in reads) == 1000
    assert (await bench.regs.query(bench.frames))["now"] == (1000, 0)


@case
async def a_run_that_ends_in_a_few_writes_drains(dut):
    bench = await Bench.running(dut)
    addresses = [bench.address(1), bench.nvm_address(), P["PersistBase"]]
    await together(bench.write(bench.line(address).fill()) for address in addresses)
    await bench.check_media()


@case
async def one_request_at_a_time_never_waits_for_company(dut):
    bench = await Bench.running(dut, TOP, epoch=1000)
    await bench.traffic([*map(bench.address, some_pages(bench))], bursts=80, workers=1, ports=[0])
    await bench.check_media()


@case
async def traffic_before_ready_waits_and_is_served(dut):
    bench = Bench(dut)
    await bench.reset()
    early = [
        cocotb.start_soon(access)
        for port in range(len(bench.ports))
        for access in (
            bench.write(bench.line(bench.address(port)).fill(), port),
            bench.read(bench.line(bench.nvm_address(port)), port),
        )
    ]
    await bench.cycles(300)
    assert not dut.ready.value and not any(task.done() for task in early)
    assert not dut.m_axi_dram_awvalid.value and bench.dram.aw.empty()
    await bench.start()
    await finish(early)
    await bench.check_media()


@case
async def each_window_serves_its_first_and_last_byte_and_no_more(dut):
    bench = await Bench.running(dut)
    windows = [(P["VolatileBase"], bench.pages), (P["PersistBase"], bench.persistent_pages)]
    assert bench.persistent_pages * PAGE == P["PersistBytes"]
    top = 1 << P["AddrWidth"]
    outside = {top - 1}
    for base, pages in windows:
        for address in (base, base + pages * PAGE - 1):
            await bench.write(Burst(address, 1, 1).fill())
            await bench.read(Burst(address, 1, 1))
        outside |= {(base - 1) % top, base + pages * PAGE}
        outside |= {base ^ 1 << bit for bit in range(19, P["AddrWidth"])}
    for address in outside:
        if address - address % PAGE not in bench.expected:
            write = await bench.ports[0].write(Burst(address, 3, 1, FIXED).fill())
            read = await bench.ports[0].read(Burst(address, 3, 1, FIXED))
            assert write.responses == [AxiResp.DECERR] and read.responses == [AxiResp.DECERR] * 3
            assert read.data == [{address: 0}] * 3
    await bench.check_media()


@case
async def swap_data_never_reaches_a_host_port(dut):
    bench = await Bench.running(dut)
    responses = 0

    async def watch(valid):
        nonlocal responses
        await valid.rising_edge
        responses += 1

    for port in range(len(bench.ports)):
        cocotb.start_soon(watch(getattr(dut, f"s{port}_axi_rvalid")))
        cocotb.start_soon(watch(getattr(dut, f"s{port}_axi_bvalid")))
    for pair in [(0, bench.frames), (1, 2), (bench.frames + 1, bench.frames + 2)]:
        assert await bench.regs.swap(*pair)
    assert responses == 0

    # Nor does it land in a port's buffer while an answer waits there.
    bench.ports[0].r.pause = True
    held = [bench.read(bench.line(bench.address(5, 64 * n))) for n in range(8)]
    waiting = cocotb.start_soon(together(held))
    await bench.cycles(200)
    assert await bench.regs.swap(3, bench.frames + 3)
    bench.ports[0].r.pause = False
    await waiting
    await bench.check_media()


@cocotb.skipif(P["NumPorts"] == 1)
@case
@cocotb.parametrize(held=["w", "r", "b"])
async def a_port_that_stalls_stops_no_other_port_and_no_swap(dut, held):
    bench = await Bench.running(dut)
    pages = some_pages(bench, 2)
    getattr(bench.ports[0], held).pause = True
    stuck = []
    for n in range(2 * P["Outstanding"] + 4):
        line = bench.line(bench.address(pages[n % 2 - 1], n // 2 % (PAGE // 64) * 64))
        stuck.append(
            cocotb.start_soon(bench.read(line) if held == "r" else bench.write(line.fill()))
        )
    await bench.cycles(300)

    stop = bench.keep_swapping(pages)
    await bench.traffic(
        [bench.address(p) for p in pages[1:3]], 90, ports=range(1, len(bench.ports))
    )
    await stop()
    assert await bench.regs.swap(pages[0], pages[-1])  # the very pages that port 0 is stuck on
    assert not any(task.done() for task in stuck)

    getattr(bench.ports[0], held).pause = False
    await finish(stuck)
    await bench.check_media()
