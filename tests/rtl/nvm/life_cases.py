"""The share of its life that the most worn region has used, against a division."""

import random

import cocotb

from block import cycle, reset


@cocotb.test(timeout_time=10_000, timeout_unit="ns")
@cocotb.parametrize(percent=[0, 1, 7, 0xFFFF_FFFF])
async def it_follows_the_most_moves_that_were_stored_up_to_a_hundred(dut, percent):
    await reset(dut, percent_moves=percent, store=0, moves=0)
    most = 0
    for reach in range(1, 130, 2):
        share = random.randrange(max(0, reach - 8), reach)
        moves = max(0, share * (percent or 1) + random.choice([-1, 0, 1]))
        most = max(most, moves)
        await cycle(dut, store=1, moves=moves)
        while dut.busy_o.value:
            await cycle(dut, store=0)
        for _ in range(random.randrange(4)):  # the ledger goes on to other regions
            await cycle(dut, moves=random.getrandbits(len(dut.moves_i)))
        assert int(dut.life_o.value) == (percent and min(most // percent, 100))
    assert not percent or most > 100 * percent
