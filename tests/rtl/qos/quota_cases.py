"""The shares of the scheduler's window, against counts kept here."""

import random

import cocotb
from cocotb.triggers import FallingEdge

from block import reset

REQUESTERS, OUTSTANDING, PLACES = 4, 8, 14
COPY = 8  # the swap unit's source


@cocotb.test(timeout_time=100_000, timeout_unit="ns")
async def a_requester_may_have_as_many_waiting_as_there_are_places_free(dut):
    source_bits = len(dut.sent_i) - 2
    tail_bits = len(dut.entered_i) - source_bits - 4

    def entered(valid, source, zeros, nvm, write):
        return ((valid << source_bits | source) << 3 | zeros << 2 | nvm << 1 | write) << tail_bits

    await reset(dut, enable=1, entered=0, sent=0)

    counts, closed = [0] * REQUESTERS, 0
    for _ in range(3000):
        enabled = dut.enable_i.value = random.random() < 0.9
        room = [not enabled or not count or count + sum(counts) < PLACES for count in counts]
        coming, going = random.choices(range(REQUESTERS), k=2)
        leaves = counts[going] > 0 and random.random() < 0.45
        dut.sent_i.value = leaves << source_bits + 1 | going
        counts[going] -= leaves

        valid, nvm, swap, zeros = (random.random() < share for share in (0.75, 0.8, 0.1, 0.05))
        valid &= counts[coming] < OUTSTANDING and room[coming]
        dut.entered_i.value = entered(valid, COPY if swap else coming // 2, zeros, nvm, coming % 2)
        counts[coming] += valid and nvm and not swap and not zeros

        await FallingEdge(dut.clk_i)
        assert int(dut.room_o.value) == sum(open_ << r for r, open_ in enumerate(room))
        closed += not all(room)
    assert 300 < closed < 2700
