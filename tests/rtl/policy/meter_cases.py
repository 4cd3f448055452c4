"""A tier's measures under steady loads, in epochs of up to millions of cycles."""

import cocotb

from block import cycle, hold, reset, unpacked

LINES, FRACTION = 3, 64


async def epoch(dut, cycles, write, in_flight, unmeasured=0):
    """A request in each cycle, of which each takes `in_flight` cycles."""
    await hold(dut, in_flight, commit=1, write=write, answered=0, measure=0)
    await hold(dut, cycles, answered=1 << write, measure=1)
    await hold(dut, unmeasured + 1, measure=0)
    await hold(dut, in_flight, commit=0)
    await cycle(dut, answered=0, tick=1)
    await cycle(dut, tick=0)
    await dut.done_o.rising_edge
    await cycle(dut)

    assert unpacked(dut.stats_o, 26, 20) == [LINES * cycles, FRACTION * in_flight]
    loads = unpacked(dut.loads_o, 24, 32, 24, 32)  # writes first
    busy = [cycles, cycles * in_flight % (1 << 32)]
    assert loads == ([*busy, 0, 0] if write else [0, 0, *busy])


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def the_mean_time_is_exact_and_what_is_not_measured_does_not_count(dut):
    await reset(dut, tick=0, measure=1, commit=0, lines=LINES, write=0, answered=0)
    for write in (0, 1):
        await epoch(dut, 1000, write, in_flight=7, unmeasured=500)
        await epoch(dut, (1 << 22) + 123_456, write, in_flight=1000)
        await epoch(dut, 1, write, in_flight=1)
