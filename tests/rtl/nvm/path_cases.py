"""A repair's own accesses, on their way to a scheduler that is short of room."""

import random

import cocotb
from cocotb.triggers import RisingEdge

from block import REQUEST, cycle, drive, packed, reset, unpacked

SLOT, SPARE, NOTE = 1, 2, 3
LINE = 256


@cocotb.test(timeout_time=10_000, timeout_unit="ns")
async def each_goes_once_to_its_target_when_there_is_room(dut):
    idle = ["open", "alarm", "push", "condemned", "finding", "poisoned", "solo", "room", "sent"]
    await reset(dut, empty=1, drained=1, **dict.fromkeys(idle, 0))
    for _ in range(200):
        slot, spare, next_spare, note = (random.getrandbits(32) for _ in range(4))
        target, write, retired = random.choice([SLOT, SPARE, NOTE]), *random.choices([0, 1], k=2)
        job = (slot * LINE + random.randrange(LINE)) << len(dut.job_i) - REQUEST[0]
        drive(dut, job=job, spare=spare, next_spare=next_spare, note_addr=note * LINE)
        drive(dut, retired=retired, solo=packed((1, 1), (target, 2), (write, 1)))

        sent, done = [], False
        while not done:
            drive(dut, room=(room := random.random() < 0.3))
            await RisingEdge(dut.clk_i)
            if dut.push_o.value:
                address, _, *kind, _, _ = unpacked(dut.req_o, *REQUEST)
                sent.append((room, address, kind))
            done = dut.solo_done_o.value
        line = {SLOT: spare if retired else slot, SPARE: next_spare, NOTE: note}[target]
        assert sent == [(True, line * LINE, [write, write])]
        drive(dut, solo=0)
        await cycle(dut)
