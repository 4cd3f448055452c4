"""What a policy in software uses: candidates, the swap queue, pins, events and the clock."""

import random

import cocotb

from bench import ADAPTIVE, NONE, PAGE, TOP, Bench, P, case, together
from policy.swap_cases import in_dram, settle, touch

QUEUE = EVENTS = 512
COUNTING = 40  # cycles until an access has been counted, with a fetch from DRAM


async def candidates(bench, kind):
    found = []
    while True:
        await bench.regs.write("command", **{f"next_{kind}": 1})
        await bench.regs.until("candidates_busy", 0)
        answer = await bench.regs.fields(f"candidates.{kind}")
        page, count = answer["page"], await bench.regs.value(f"candidates.{kind}_count")
        if not answer["found"]:
            assert page == count == 0
            return found
        found.append((page, count))


async def events(bench):
    await bench.cycles(10)
    found = []
    while (event := await bench.regs.fields("events.page"))["found"]:
        event |= await bench.regs.fields("events.access") | await bench.regs.fields("events.at")
        found.append(event)
        await bench.regs.write("command", next_event=1)
    return found


async def pin(bench, page, command="pin"):
    await bench.regs.write("query.page", page=page)
    await bench.regs.write("command", **{command: 1})
    return not (await bench.regs.until("query_busy", 0))["query_refused"]


@case
async def software_gets_each_candidate_once_an_epoch_and_none_that_is_pinned(dut):
    bench = await Bench.running(dut)
    heat = {bench.frames + n: times for n, times in enumerate([2, 70, 5, 17, 40])}
    assert await pin(bench, bench.frames + 4) and await pin(bench, 5)
    for _ in range(2):
        for page, times in [*heat.items(), (0, 1), (2, 3)]:
            await touch(bench, page, times)
        await bench.regs.end_epoch()
        hot = sorted(list(heat.items())[:4], key=lambda entry: -entry[1])
        assert await candidates(bench, "hot") == hot
        cold = [(page, 0) for page in range(bench.frames) if page not in (0, 2, 5)]
        assert sorted(await candidates(bench, "cold")) == cold
        assert await candidates(bench, "hot") == await candidates(bench, "cold") == []


@case
async def a_cold_candidate_costs_three_reads_its_frames_owner_its_entry_and_its_counts(dut):
    bench = await Bench.running(dut)
    await bench.regs.end_epoch()
    await bench.cycles(3000)  # the stamp walk uses the table too
    reads = bench.requests("dram", "ar")
    assert len(await candidates(bench, "cold")) == bench.frames
    assert len(reads) <= 3 * bench.frames


@case
async def a_hardware_policy_has_the_candidates_to_itself(dut):
    bench = await Bench.running(dut, TOP, top=2)
    for page in range(3):
        await touch(bench, bench.frames + page, 20 << page)
    await bench.cycles(COUNTING)
    bench.dram.pause()  # which holds up its searches, but not the answers
    await bench.regs.end_epoch()
    assert await candidates(bench, "hot") == await candidates(bench, "cold") == []
    bench.dram.pause(False)
    await settle(bench)
    hot = range(bench.frames, bench.frames + 3)
    assert await in_dram(bench, hot) == set(hot[1:])


@case
async def a_pin_outlasts_eviction_and_holds_against_software_and_hardware(dut):
    bench = await Bench.running(dut, TOP, top=2)
    hot = bench.frames
    assert await pin(bench, hot) and await pin(bench, 0) and not await pin(bench, bench.pages)
    await together(touch(bench, page, 1) for page in range(8, 8 + 4 * P["CacheEntries"]))
    assert not await bench.regs.swap(0, hot + 1) and not await bench.regs.swap(1, hot)
    await touch(bench, hot, 60)
    await touch(bench, hot + 1, 30)
    await bench.regs.end_epoch()
    await settle(bench)
    assert await in_dram(bench, [0, hot, hot + 1]) == {0, hot + 1}
    entry = await bench.regs.query(hot)
    assert entry["pinned"] and entry["last"] == (60, 0)

    assert await pin(bench, hot, "unpin") and await bench.regs.swap(hot, 7)
    assert (await bench.regs.fields("order.progress"))["refusals"] == 2
    await bench.check_media()


@case
async def from_reset_a_reused_page_is_promoted_at_once_unless_it_is_pinned(dut):
    bench = Bench(dut)
    await bench.reset()
    await bench.start()
    assert (await bench.regs.fields("policy"))["kind"] == ADAPTIVE
    hot, pinned = bench.frames, bench.frames + 1
    assert await pin(bench, pinned) and await pin(bench, 0)
    await touch(bench, pinned, 200)
    outlook = await bench.regs.fields("adaptive")
    assert outlook["in_credit"] & 1 and not outlook["demoting"]
    assert 6 <= outlook["threshold"] / (PAGE // 1024) <= 9  # the first times are rounded down
    for times in (40, 1):  # the first candidate only sends the hand for a victim
        await touch(bench, hot, times)
        await settle(bench)
    assert await in_dram(bench, [0, 1, hot, pinned]) == {0, hot}

    await bench.regs.write("policy", kind=NONE)
    assert await bench.regs.value("adaptive") == 0
    await bench.check_media()


@case
async def queued_swaps_run_in_order_and_a_full_queue_refuses(dut):
    bench = await Bench.running(dut)
    await bench.drain()
    pages = [0, 1, bench.frames, bench.frames + 1]
    frames = {page: await bench.regs.query(page) for page in pages}
    for a, b in [random.sample(pages, 2) for _ in range(5)]:
        await bench.regs.start_swap(a, b)
        frames[a], frames[b] = frames[b], frames[a]
    await bench.regs.write("order.page_b", a)
    for _ in range(QUEUE - 5 + 3):
        await bench.regs.write("command", swap=1)
    assert await bench.regs.fields("order.progress") == {"waiting": QUEUE, "refusals": 3}
    await bench.regs.write("control", drain=0)
    await bench.regs.until("order_busy", 0)
    assert await bench.regs.fields("order.progress") == {"waiting": 0, "refusals": QUEUE - 2}
    assert {page: await bench.regs.query(page) for page in pages} == frames

    await bench.drain()
    await bench.regs.start_swap(*pages[1:3])
    await bench.regs.write("command", cancel=1)
    await bench.regs.write("control", drain=0)
    assert not (await bench.regs.fields("status"))["order_busy"]
    assert await bench.regs.counters("swaps") == [5]
    await bench.check_media()


@case
@cocotb.parametrize(doubling=[0, 1], dram=[0, 1])
async def a_threshold_is_reported_once_an_epoch_by_the_access_that_crosses_it(dut, doubling, dram):
    bench = await Bench.running(dut)
    await bench.regs.write("events.threshold", count=5, doubling=doubling, dram=dram)
    await bench.regs.write("irq_enable", events=1)
    counts = [5, 8, 16] if doubling else [5]
    for _ in range(2):
        await touch(bench, bench.frames + 1, 4)
        await bench.cycles(20)
        assert not dut.irq.value
        await touch(bench, bench.frames + 1, 16)
        await touch(bench, 3, 20)
        assert dut.irq.value
        wanted = [(bench.frames + 1, 1, count) for count in counts]
        wanted += [(3, 0, count) for count in counts if dram]
        found = await events(bench)
        assert [(e["page"], e["nvm"], e["count"]) for e in found] == wanted
        assert all(e["crossed"] and not e["sampled"] for e in found)
        await bench.regs.write("irq_status", events=1)
        await bench.regs.end_epoch()


@case
async def a_full_sample_is_the_access_stream_itself(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("events.sample", 1 << 16)
    places = [(0, 2, 0), (0, bench.frames + 3, 1), (1, 1, 1)]
    wanted, spans = [], []
    for _ in range(30):
        (persistent, page, nvm), write = random.choice(places), random.getrandbits(1)
        port = random.randrange(len(bench.ports))
        line = bench.line(P["PersistBase" if persistent else "VolatileBase"] + page * PAGE)
        before = await bench.regs.value("clock.now")
        await (bench.write(line.fill(), port) if write else bench.read(line, port))
        await bench.cycles(COUNTING)
        spans.append(range(before, await bench.regs.value("clock.now")))
        wanted.append((persistent, page, nvm, write, port))
    found = await events(bench)
    keys = ("persistent", "page", "nvm", "write", "tenant")
    assert [tuple(event[key] for key in keys) for event in found] == wanted
    assert all(event["cycle"] in span for event, span in zip(found, spans, strict=True))

    await touch(bench, 0, EVENTS + 9)
    await bench.cycles(COUNTING)
    assert await bench.regs.value("events.lost") == 9


@case
async def a_sample_takes_its_share_of_the_accesses(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("events.sample", 1 << 12)
    await touch(bench, 0, 1600)
    assert 65 <= len(await events(bench)) <= 135


@case
async def the_alarm_rings_at_its_cycle(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("irq_enable", alarm=1)
    at = await bench.regs.value("clock.now") + 300
    await bench.regs.write("clock.alarm", at)
    await dut.irq.rising_edge
    assert 0 < await bench.regs.value("clock.now") - at < 10
    assert await bench.regs.acknowledge("alarm")


@case
async def a_page_that_has_reached_dram_since_is_no_hot_candidate(dut):
    bench = await Bench.running(dut)
    for page, times in [(bench.frames, 9), (bench.frames + 1, 3)]:
        await touch(bench, page, times)
    await bench.regs.end_epoch()
    assert await bench.regs.swap(0, bench.frames)
    assert await candidates(bench, "hot") == [(bench.frames + 1, 3)]


@case
async def a_request_for_a_candidate_is_ignored_while_one_is_sought(dut):
    bench = await Bench.running(dut)
    await bench.regs.end_epoch()
    await bench.cycles(3000)  # the stamp walk uses the table too
    bench.dram.pause()
    for _ in range(2):
        await bench.regs.write("command", next_cold=1)
    bench.dram.pause(False)
    await bench.regs.until("candidates_busy", 0)
    assert await bench.regs.fields("candidates.cold") == {"found": 1, "page": 0}


@case
async def only_writes_take_a_weighted_step_towards_a_threshold(dut):
    bench = await Bench.running(dut)
    await bench.regs.write("policy", top=1, write_shift=2)
    await bench.regs.write("events.threshold", count=5)
    await touch(bench, bench.frames, 12)
    for _ in range(3):
        await bench.write(bench.line(bench.nvm_address(1)).fill())
    found = [(event["page"], event["count"]) for event in await events(bench)]
    assert found == [(bench.frames, 5), (bench.frames + 1, 8)]


@case
async def the_cold_candidates_are_the_pages_that_swaps_have_left_in_dram(dut):
    bench = await Bench.running(dut)
    promoted = bench.frames + 3
    assert await bench.regs.swap(2, promoted) and await bench.regs.swap(promoted, 5)
    await bench.regs.end_epoch()
    cold = [page for page, _ in await candidates(bench, "cold")]
    assert sorted(cold) == [*range(2), *range(3, bench.frames), promoted]
