"""The misses that are under way, by themselves: a wrong tag would only make a request wait."""

import random

import cocotb

from block import cycle, drive, reset

LINGER = 4  # cycles


@cocotb.test(timeout_time=10_000, timeout_unit="ns")
async def a_lookup_of_an_entry_that_is_being_fetched_learns_that_misses_tag(dut):
    await reset(dut, key=0, hit=0, way=0, fetch=0, arrived=0, arrived_tag=0)
    tags, arrived_at = {}, {}
    for now in range(4000):
        page = random.randrange(12)
        await cycle(dut, key=page)
        drive(dut, fetch=0, arrived=0)
        if page in tags:
            assert dut.pending_o.value and dut.tag_o.value == tags[page]
        elif page not in arrived_at or now > arrived_at[page] + LINGER:
            assert not dut.pending_o.value

        if tags and random.random() < 0.3:
            arrived_at[arriving := random.choice(list(tags))] = now
            drive(dut, arrived=1, arrived_tag=tags.pop(arriving))
        if dut.can_fetch_o.value and not dut.pending_o.value:
            assert int(dut.tag_o.value) not in tags.values()
            tags[page] = int(dut.tag_o.value)
            drive(dut, fetch=1)
    assert len(arrived_at) == 12
