"""Registers, start-up, draining, interrupts and fail-stop."""

import random
import re

import cocotb
from cocotbext.axi import AxiResp
from systemrdl.node import FieldNode

from bench import PAGE, TOP, WORD, Bench, P, case, finish, together
from registers import address_map

SIZES, TABLE = 1, 2
SIZED = 1 << 16
# Any other register without a reset value shows what has happened, which is nothing yet.
OF_THE_BUILD = re.compile(
    r"tandem\.(features|limits|status|clock|size|adaptive|chunks.size|epoch.length"
    r"|health.(percent|spares|state.version)|wear.(interval|leveling|region|spares))"
)


@case
async def registers_answer_from_reset_and_describe_the_build(dut):
    bench = Bench(dut)
    await bench.reset()
    assert (await bench.regs.value("id")).to_bytes(4, "little") == b"TNDM"
    features = await bench.regs.fields("features")
    assert features["ports"] == P["NumPorts"] and features["outstanding"] == P["Outstanding"]
    assert (1 << features["word_bits"], 1 << features["page_bits"]) == (WORD, PAGE)
    assert 1 << features["media_line_bits"] == P["MediaLineBytes"]
    assert features["emulator"] == P["EmulateNvm"]
    assert all(features[name] for name in ("swap", "wear", "qos", "mirrors", "lending"))
    assert await bench.regs.value("epoch.length") == P["EpochCycles"]
    assert await bench.regs.value("status") == SIZED
    assert await bench.regs.bus.read_dword(0xFFFC) == 0
    for node in address_map().descendants(unroll=True):
        reset = node.get_property("reset") if isinstance(node, FieldNode) else None
        if re.search(rf"tenant\[[{P['NumPorts']}-7]\]", node.get_path()) and reset:
            reset = 0
        if (
            isinstance(node, FieldNode)
            and reset is None
            and not OF_THE_BUILD.match(node.get_path())
        ):
            reset = 0
        if isinstance(reset, int) and node.is_sw_readable:
            fields = await bench.regs.fields(node.parent.get_rel_path(address_map()))
            assert fields[node.inst_name] == reset, node.get_path()

    records = 2 * P["DramBytes"] // PAGE + bench.format.frames
    assert bench.frames == (P["DramBytes"] - 16 * records) // PAGE
    assert bench.pages == bench.frames + bench.format.frames - P["PersistBytes"] // PAGE


@case
async def sizes_can_be_set_until_the_start_and_not_after(dut):
    bench = Bench(dut)
    await bench.reset({"size.dram": 9, "size.nvm": 22, "size.persistent": 3, "wear.interval": 100})
    assert (bench.frames, bench.pages) == (8, 21)
    beyond = [bytes(bench.dram.cells[9 * PAGE :]), bytes(bench.nvm.cells[22 * PAGE :])]
    if not P["AutoStart"]:
        dut.media_ready.value = 1
        await bench.cycles(500)
        assert await bench.regs.value("status") == SIZED
    await bench.start()
    await bench.regs.write("size.nvm", 5)
    assert await bench.regs.value("size.nvm") == 22

    assert await bench.regs.swap(7, 20)
    await bench.traffic([bench.address(7), bench.address(20), P["PersistBase"] + 2 * PAGE], 40)
    assert (await bench.ports[0].read(bench.line(bench.address(21)))).response == AxiResp.DECERR
    assert beyond == [bench.dram.cells[9 * PAGE :], bench.nvm.cells[22 * PAGE :]]


@case
@cocotb.parametrize(
    (
        ("name", "pages"),
        [
            ("size.dram", 0),
            ("size.dram", P["DramBytes"] // PAGE + 1),
            ("size.nvm", 1 << 27 | 40),
            ("size.nvm", 2),
            ("size.persistent", P["NvmBytes"] // PAGE - 1),
            ("wear.region_lines", P["RegionLines"] // 2),
        ],
    )
)
async def impossible_sizes_are_refused_before_any_medium_is_touched(dut, name, pages):
    bench = Bench(dut)
    await bench.reset()
    before = bench.dram.cells + bench.nvm.cells
    waiting = bench.ports[0].read(bench.line(bench.address(0)))
    await bench.regs.write(name, pages)
    dut.media_ready.value = 1
    await bench.regs.write("command", start=1)
    assert (await waiting).response == AxiResp.SLVERR
    await bench.expect_fail_stop(SIZES)
    assert bench.dram.cells + bench.nvm.cells == before


@case
async def a_media_error_while_clearing_the_table_stops_the_core(dut):
    bench = Bench(dut)
    await bench.reset()
    bench.dram.bad_writes = range(P["DramBytes"] - WORD, P["DramBytes"])
    await bench.begin()
    await dut.irq.rising_edge
    await bench.expect_fail_stop(TABLE)


@case
@cocotb.parametrize(failing=["bad_reads", "bad_writes"])
async def a_media_error_on_the_table_stops_the_core(dut, failing):
    bench = await Bench.running(dut)
    setattr(bench.dram, failing, range(bench.frames * PAGE, P["DramBytes"]))
    lines = [bench.address(n) for n in range(2 * P["CacheEntries"])]
    for _ in range(3):  # counts are written back some time after their accesses
        for read in await finish([bench.ports[0].read(bench.line(a)) for a in lines]):
            if read.response != AxiResp.SLVERR:
                assert read.data[0][read.address] == bench.byte(read.address)
    assert read.response == AxiResp.SLVERR
    await bench.expect_fail_stop(TABLE)


@case
@cocotb.parametrize(failing=["bad_reads", "bad_writes"], tier=["dram", "nvm"])
async def a_media_error_in_a_swap_never_turns_into_wrong_data(dut, failing, tier):
    bench = await Bench.running(dut)
    addresses = [bench.address(0, 256), bench.nvm_address(0, 256)]
    await together(bench.read(bench.line(address)) for address in addresses)
    bad = bench.format.addresses()[1] if tier == "nvm" else 256
    setattr(getattr(bench, tier), failing, range(bad, bad + WORD))
    await bench.regs.start_swap(0, bench.frames)
    swapping = True
    while swapping:
        swapping = (await bench.regs.fields("status"))["order_busy"]
        if not swapping:
            bench.dram.bad_reads = range(0)
        reads = await finish([bench.ports[0].read(bench.line(a)) for a in addresses * 2])
        for read in reads:
            if read.response == AxiResp.OKAY:
                assert all(bench.byte(a) == value for a, value in read.data[0].items())
    # A spare takes the NVM's write. Otherwise the page that was read, or written, is lost.
    lost = [] if (tier, failing) == ("nvm", "bad_writes") else [(tier == "nvm") ^ ("w" in failing)]
    assert [n for n in (0, 1) if reads[n].response != AxiResp.OKAY] == lost
    assert dut.ready.value and dut.irq.value == bool(lost)
    pages = [(await bench.regs.query(page))["poisoned"] for page in (0, bench.frames)]
    assert (await bench.regs.fields("health.state"))["pages_poisoned"] == any(pages)
    assert await bench.regs.acknowledge("poison") == bool(lost)
    assert [n for n in (0, 1) if pages[n]] == lost


@case
async def a_drain_waits_for_committed_requests_and_holds_back_new_ones(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("irq_enable", drained=1)
    bench.nvm.pause()
    committed = cocotb.start_soon(bench.write(bench.line(bench.nvm_address()).fill()))
    await bench.cycles(200)
    await bench.regs.write("control", drain=1)
    held = cocotb.start_soon(bench.read(bench.line(bench.address(0))))
    await bench.cycles(200)
    assert not (await bench.regs.fields("status"))["drained"] and not dut.irq.value
    bench.nvm.pause(False)
    await dut.irq.rising_edge
    await committed
    assert (await bench.regs.fields("status"))["drained"] and not held.done()
    await bench.regs.write("control", drain=0)
    await held


@case
async def only_enabled_events_raise_the_interrupt(dut):
    bench = await Bench.running(dut)
    assert await bench.regs.swap(0, 1)
    await bench.regs.end_epoch()
    assert await bench.regs.fields("irq_status") == {
        "fault": 0,
        "epoch": 1,
        "order": 1,
        "drained": 0,
        "range": 0,
        "refused": 0,
        "events": 0,
        "alarm": 0,
        "watermark": 0,
        "in_use": 0,
        "spares": 0,
        "poison": 0,
    }
    for event in ("epoch", "order"):
        assert not dut.irq.value
        await bench.regs.write("irq_enable", **{event: 1})
        await bench.cycles(3)
        assert dut.irq.value
        await bench.regs.write("irq_status", **{event: 1})
        await bench.cycles(3)


@case
async def counters_read_as_one_snapshot_while_traffic_goes_on(dut):
    bench = await Bench.running(dut)

    async def alternate():
        while True:
            await bench.read(bench.line(bench.address(0)))
            await bench.write(bench.line(bench.nvm_address()).fill())

    cocotb.start_soon(alternate())
    earlier = 0
    for _ in range(5):
        await bench.cycles(300)
        reads, cycles = await bench.regs.counters("dram_reads", "cycles")
        await bench.cycles(300)
        assert reads - await bench.regs.counter("nvm_writes") in (0, 1)
        assert await bench.regs.counter("cycles") == cycles
        assert reads > earlier
        earlier = reads


@cocotb.skipif(P["PersistBase"] > P["VolatileBase"])
@case
async def a_window_that_would_grow_into_the_other_is_refused(dut):
    bench = Bench(dut)
    await bench.reset()
    await bench.regs.write("size.persistent", (P["VolatileBase"] - P["PersistBase"]) // PAGE + 1)
    dut.media_ready.value = 1
    await bench.regs.write("command", start=1)
    await dut.irq.rising_edge
    await bench.expect_fail_stop(SIZES)


async def expect_quiet_media(bench, cycles):
    buses = [f"m_axi_{tier}_{bus}" for tier in ("dram", "nvm") for bus in ("ar", "aw", "r", "b")]
    valids = [getattr(bench.dut, f"{bus}valid") for bus in buses]
    for _ in range(cycles):
        await bench.cycles(1)
        assert not any(valid.value for valid in valids)


@case
async def a_drain_that_comes_at_any_cycle_ends_only_when_all_work_has(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("irq_enable", drained=1)
    for delay in range(60):
        lines = [bench.line(bench.address(page)) for page in random.sample(range(bench.pages), 3)]
        work = [bench.read(lines[0]), bench.read(lines[1]), bench.write(lines[2].fill())]
        tasks = [cocotb.start_soon(request) for request in work]
        await bench.cycles(delay)
        cocotb.start_soon(bench.regs.write("control", drain=1))
        await dut.irq.rising_edge
        await expect_quiet_media(bench, 50)
        await bench.regs.write("control", drain=0)
        await finish(tasks)
        await bench.regs.write("irq_status", drained=1)


@case
async def once_drained_the_media_stay_quiet_while_epochs_pass(dut):
    bench = await Bench.running(dut, TOP, epoch=1000)
    await bench.traffic([bench.nvm_address(page) for page in range(12)], bursts=60)
    await bench.drain()
    await bench.regs.write("irq_status", drained=1)
    await expect_quiet_media(bench, 2500)
    assert not (await bench.regs.fields("irq_status"))["drained"]  # so it has not dropped and risen
    await bench.check_media()


@case
async def a_request_that_is_under_way_at_a_fault_fails_too(dut):
    bench = await Bench.running(dut)
    bench.nvm.r.pause = bench.nvm.b.pause = True
    port = bench.ports[0]
    held = [
        port.read(bench.line(bench.nvm_address(0))),
        port.write(bench.line(bench.nvm_address(1)).fill()),
    ]
    await bench.cycles(200)
    bench.dram.bad_reads = range(bench.frames * PAGE, P["DramBytes"])
    port.read(bench.line(bench.address(5), id=1))
    await dut.irq.rising_edge
    bench.nvm.pause(False)
    assert [burst.response for burst in await finish(held)] == [AxiResp.SLVERR] * 2


@case
async def a_drain_waits_for_an_entry_that_is_on_its_way(dut):
    bench = await Bench.running(dut)
    bench.dram.r.pause = True
    held = cocotb.start_soon(bench.read(bench.line(bench.nvm_address())))
    await dut.m_axi_dram_arvalid.rising_edge
    await bench.regs.write("control", drain=1)
    await bench.cycles(50)
    assert not (await bench.regs.fields("status"))["drained"]
    bench.dram.r.pause = False
    await bench.regs.until("drained")
    await bench.regs.write("control", drain=0)
    await held
