"""Budgets, pauses, ranges, monitors and the guard on the registers."""

import cocotb
from cocotb.utils import get_sim_time
from cocotbext.axi import AxiResp

from bench import MEDIA_LINE, PAGE, WORD, Bench, P, case, finish, together
from manager import Burst
from registers import address_map

FIRST, SECOND, SWAP = (f"tenants.tenant[{n}]" for n in (0, 1, 8))
UNIT, KEY = 4096, 0x4C4B


def now():
    return get_sim_time("ns")


def rate(cycles_a_unit):
    return round(2**24 / cycles_a_unit)


async def warmed(dut):
    bench = await Bench.running(dut)
    for address in (bench.address(0), bench.nvm_address(), bench.nvm_address(1)):
        await bench.read(bench.line(address), port=3)
    return bench


async def timed(coroutines):
    start = now()
    await together(coroutines)
    return now() - start


@case
@cocotb.parametrize((("write", "whole"), [(0, 0), (0, 1), (1, 0), (1, 1)]))
async def each_kind_of_nvm_access_is_charged_its_cost_and_dram_nothing(dut, write, whole):
    bench = await warmed(dut)
    await bench.regs.write("costs.read", partial=1000, whole=2000)
    await bench.regs.write("costs.write", partial=3000, whole=4000)
    await bench.regs.write(f"{FIRST}.budget", rate=rate(UNIT / 20), burst=2)
    await bench.regs.write(f"{FIRST}.control", limited=1)
    cost, words = 1000 * (1 + 2 * write + whole), (MEDIA_LINE if whole else 64) // WORD

    async def one_at_a_time(address):
        for _ in range(30):
            burst = Burst(address, words, WORD)
            await (bench.write(burst.fill()) if write else bench.read(burst))

    assert await timed([one_at_a_time(bench.address(0))]) < 30 * 50
    assert await bench.regs.value(f"{FIRST}.throttled") == 0
    cycles = await timed([one_at_a_time(bench.nvm_address())])
    assert (30 * cost - 2 * UNIT) / 20 <= cycles <= 30 * cost / 20 + 200
    assert await bench.regs.value(f"{FIRST}.cost_used") == 30 * cost
    assert 0 < await bench.regs.value(f"{FIRST}.throttled") < cycles
    kind, lines = ("reads", "writes")[write], 30 * words * WORD // 64
    assert [await bench.regs.value(f"{FIRST}.{t}_{kind}") for t in ("dram", "nvm")] == [lines] * 2
    assert await bench.regs.value(f"{SECOND}.cost_used") == 0


@case
async def the_write_budget_holds_back_writes_and_not_reads(dut):
    bench = await warmed(dut)
    await bench.regs.write(f"{FIRST}.write_budget", rate=rate(300), burst=2)
    await bench.regs.write(f"{FIRST}.control", write_limited=1)
    writes = (bench.write(bench.line(bench.nvm_address(0, 64 * n)).fill()) for n in range(12))
    writing = cocotb.start_soon(timed(writes))
    assert await timed(bench.read(bench.line(bench.nvm_address(1))) for _ in range(40)) < 600
    assert 10 * 300 <= await writing <= 12 * 300


@case
async def a_flood_of_its_own_reads_does_not_keep_a_tenant_from_its_write_budget(dut):
    bench = await warmed(dut)
    await bench.regs.write(f"{FIRST}.write_budget", rate=rate(100), burst=2)
    await bench.regs.write(f"{FIRST}.control", write_limited=1)
    reads = [bench.ports[0].read(Burst(bench.nvm_address(1), 1, WORD)) for _ in range(600)]
    await bench.cycles(100)
    await bench.write(bench.line(bench.nvm_address()).fill())
    assert sum(read.done.is_set() for read in reads) < 200


@case
async def reads_and_writes_take_turns_at_a_scarce_budget(dut):
    bench = await warmed(dut)
    await bench.regs.write(f"{FIRST}.budget", rate=rate(64), burst=2)
    await bench.regs.write(f"{FIRST}.control", limited=1)
    port = bench.ports[0]
    reads = [port.read(bench.line(bench.nvm_address(1))) for _ in range(60)]
    writes = [port.write(bench.line(bench.nvm_address()).fill()) for _ in range(60)]
    await bench.cycles(2000)
    done = [sum(burst.done.is_set() for burst in bursts) for bursts in (reads, writes)]
    assert min(done) > 20 and abs(done[0] - done[1]) <= 4


@case
async def a_paused_tenant_delays_nobody_blocks_nothing_and_loses_nothing(dut):
    bench = await warmed(dut)

    async def others():
        addresses = (bench.address(0), bench.nvm_address(1))
        return [await timed([bench.read(bench.line(a), port=1)]) for a in addresses * 4]

    before = await others()
    await bench.regs.write(f"{FIRST}.control", paused=1)
    held = [bench.write(bench.line(bench.nvm_address(0, 64 * n)).fill()) for n in range(20)]
    held += [bench.read(bench.line(bench.nvm_address(0, 2048))) for _ in range(20)]
    held = [cocotb.start_soon(each) for each in held]
    await bench.cycles(300)
    assert await others() == before

    # Its page is swapped away under it, and gaps move.
    assert await bench.regs.swap(bench.frames, bench.frames + 2)
    await bench.traffic([bench.nvm_address(1), P["PersistBase"]], bursts=80, ports=[1, 2])
    await bench.drain()
    assert any(bench.format.state(region)[0] for region in range(bench.format.regions))
    assert not any(task.done() for task in held)
    await bench.regs.write("control", drain=0)
    await bench.regs.write(f"{FIRST}.control", paused=0)
    await finish(held)
    await bench.check_media()


@case
async def a_timed_pause_ends_by_itself(dut):
    bench = await warmed(dut)
    await bench.regs.write(f"{FIRST}.pause", 1000)
    assert await timed([bench.read(bench.line(bench.address(0)))]) < 50
    assert 900 < await timed([bench.read(bench.line(bench.nvm_address()))]) < 1050
    assert await bench.regs.value(f"{FIRST}.pause") == 0


@case
async def a_throttled_swap_keeps_to_its_budget_and_locks_no_line(dut):
    bench = await warmed(dut)
    await bench.regs.write(f"{SWAP}.write_budget", rate=rate(400), burst=2)
    await bench.regs.write(f"{SWAP}.control", write_limited=1)
    start = now()
    await bench.regs.start_swap(0, bench.frames)
    await bench.cycles(1500)
    await bench.regs.write(f"{SWAP}.control", write_limited=1, paused=1)
    await bench.cycles(300)
    await bench.traffic([bench.address(0), bench.nvm_address()], bursts=60)
    assert (await bench.regs.fields("status"))["swapping"]
    assert 0 < await bench.regs.value(f"{SWAP}.nvm_writes") <= (P["CopyWindow"] + 6) * 4
    await bench.regs.write(f"{SWAP}.control", write_limited=1)
    await bench.regs.until("order_busy", 0)
    assert now() - start > (PAGE // MEDIA_LINE - 2 - P["CopyWindow"]) * 400
    assert await bench.regs.value(f"{SWAP}.nvm_writes") == PAGE // 64
    await bench.check_media()


@case
async def a_drain_finishes_a_paused_swap(dut):
    bench = await warmed(dut)
    await bench.regs.write(f"{SWAP}.control", paused=1)
    await bench.regs.start_swap(0, bench.frames)
    await bench.cycles(300)
    await bench.check_media()
    assert await bench.regs.counters("swaps") == [1]


@case
async def the_histogram_bins_each_read_by_its_latency(dut):
    bench = await warmed(dut)
    latencies = []
    for delay in (0, 0, 100, 700, 3000):
        await bench.regs.write(f"{SECOND}.pause", delay)
        latencies.append(await timed([bench.read(bench.line(bench.nvm_address()), port=1)]))
    found = [b for b in range(128) for _ in range(await bench.regs.value(f"{SECOND}.latency[{b}]"))]
    for latency, b in zip(latencies, found, strict=True):
        low, high = (n if n < 16 else (8 + n % 8) << (n // 8 - 1) for n in (b, b + 1))
        assert low <= latency < high + 12  # the port's buffer and the bus come on top
    assert await bench.regs.value(f"{FIRST}.latency[{found[0]}]") == 0


@case
async def outside_its_range_a_tenant_gets_decerr_and_an_interrupt_and_no_data_moves(dut):
    bench = await Bench.running(dut)
    for window, first, beyond in [("volatile", 2, 4), ("persistent", 1, 2)]:
        await bench.regs.write(f"{SECOND}.{window}_first", first)
        await bench.regs.write(f"{SECOND}.{window}_beyond", beyond)
    await bench.regs.write(f"{SECOND}.confined", 1)
    inside = [bench.address(2), bench.address(3, PAGE - 64), bench.persistent(1)]
    outside = [bench.address(1, PAGE - 64), bench.address(4), *map(bench.persistent, (0, 2))]
    for address in inside:
        await bench.write(bench.line(address).fill(), port=1)
    for address in outside:
        await bench.read(bench.line(address), port=0)
    assert not dut.irq.value

    for address in outside:
        read = await bench.ports[1].read(bench.line(address))
        assert set(read.responses) == {AxiResp.DECERR} and not any(read.data[0].values())
        assert (await bench.ports[1].write(bench.line(address).fill())).response == AxiResp.DECERR
    assert dut.irq.value and await bench.regs.value("trespass") == 0b10
    await bench.regs.write("trespass", 0b10)
    await bench.regs.write("irq_status", range=1)
    await bench.check_media()
    assert not dut.irq.value and await bench.regs.value("trespass") == 0


async def expect_refused(bench, path, write, locked=0):
    before = await bench.regs.value(path)
    await write
    assert await bench.regs.value(path) == before
    offset = address_map().find_by_path(path).absolute_address
    assert await bench.regs.fields("refusal") == {"offset": offset, "locked": locked}
    assert await bench.regs.acknowledge("refused")


@case
async def an_illegal_value_is_refused_whole_and_flagged(dut):
    bench = Bench(dut)
    await bench.reset()
    regs = bench.regs
    for path, word in [
        ("policy", 7 << 16 | 4),
        ("wear.interval", 0),
        ("wear.leveling", 3),
        ("epoch.length", 1 << 24 | 5),
        ("schedule.depth", 0),
        ("costs.read", 5),
        (f"{FIRST}.budget", 1 << 24 | 99),
        (f"{SWAP}.weight", 64 | 3),
        ("lock", 1),
    ]:
        await expect_refused(bench, path, regs.write(path, word))
    length, policy = (
        address_map().find_by_path(p).absolute_address for p in ("epoch.length", "policy")
    )
    await expect_refused(bench, "epoch.length", regs.bus.write(length, b"\x01"))
    await regs.bus.write(policy + 2, b"\x07\x00")
    assert await regs.fields("policy") == {"kind": 3, "write_shift": 0, "top": 7}
    assert not (await regs.fields("irq_status"))["refused"]


@case
async def the_lock_keeps_sizes_and_ranges_and_leaves_limits_free(dut):
    bench = Bench(dut)
    await bench.reset()
    regs = bench.regs
    await regs.write("lock", KEY << 16 | 1)
    for path in ("size.persistent", f"{FIRST}.volatile_beyond", f"{SECOND}.confined"):
        await expect_refused(bench, path, regs.write(path, 1), locked=1)
    await expect_refused(bench, "lock", regs.write("lock", 0))
    await regs.write(f"{FIRST}.weight", 9)
    assert await regs.value(f"{FIRST}.weight") == 9
    await regs.write("lock", KEY << 16)
    await bench.start()
    await regs.write(f"{FIRST}.volatile_beyond", 1)
    assert await regs.value(f"{FIRST}.volatile_beyond") == 1
    await expect_refused(bench, "size.persistent", regs.write("size.persistent", 1), locked=1)


@case
async def each_setting_of_each_tenant_reads_back_as_it_was_written(dut):
    bench = await Bench.running(dut)
    words = {}
    for n in range(P["NumPorts"]):
        bounds = [f"{w}_{end}" for w in ("volatile", "persistent") for end in ("first", "beyond")]
        own = {name: (8 << place) + n for place, name in enumerate(bounds)}
        own |= {"control": 1 + n, "weight": 20 + n, "confined": n % 2}
        own |= {"budget": 3 << 24 | 0x500 + n, "write_budget": 4 << 24 | 0xA00 + n}
        words |= {f"tenants.tenant[{n}].{name}": word for name, word in own.items()}
    for path, word in words.items():
        await bench.regs.write(path, word)
    assert {path: await bench.regs.value(path) for path in words} == words
