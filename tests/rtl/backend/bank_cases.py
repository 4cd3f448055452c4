"""The emulator's banks against the model of docs/devices.md, request by request."""

import json
import os
import random
from collections import deque
from dataclasses import dataclass

import cocotb

from block import cycle, packed, reset

P = json.loads(os.environ["PARAMETERS"])
OPEN, WRITE, LINK, LATENCY = 5, 12, 30, 3
WRAP = 1 << P["TimeBits"]


@dataclass
class Bank:
    line: int | None = None
    dirty: bool = False
    free_at: int = 0

    def serve(self, now, line, write, durable):
        """When it is done, whether it reads the cells, and the line that it writes back."""
        opens = line != self.line
        evicted = self.line if opens and self.dirty else None
        writes = (evicted is not None) + (write and durable)
        self.free_at = max(self.free_at, now) + 1 + opens * OPEN + writes * WRITE
        self.line, self.dirty = line, not durable if write else self.dirty and not opens
        return self.free_at, opens, evicted


@cocotb.test(timeout_time=60_000, timeout_unit="ns")
@cocotb.parametrize(bank_bits=[6, 1, 0])
async def each_request_takes_its_banks_time_also_after_the_clock_has_wrapped(dut, bank_bits):
    times = [(cycles, 12) for cycles in (OPEN, WRITE, LINK, 0, 0)]  # lines cost nothing
    await reset(dut, valid=0, timing=packed((bank_bits, 3), *times))

    banks = [Bank() for _ in range(min(1 << bank_bits, P["Banks"]))]
    fates = deque([None] * (LATENCY - 1))
    for now in range(3 * WRAP):
        line, slot = random.randrange(2 * len(banks)), random.getrandbits(len(dut.slot_i))
        write, durable = random.random() < 0.6, random.random() < 0.3
        bank = banks[line % len(banks)]
        resting = now // (3 * WRAP // 4) % 2  # for so long that old times look like the future
        valid = not resting and random.random() < 0.5 and bank.free_at < now + WRAP // 8
        fates.append(valid and (slot, *bank.serve(now + LATENCY - 1, line, write, durable)))

        await cycle(
            dut, now=now % WRAP, valid=valid, slot=slot, line=line, write=write, durable=durable
        )
        fate = fates.popleft()
        assert dut.valid_o.value == bool(fate)
        if fate:
            slot, done, opens, evicted = fate
            assert int(dut.due_o.value) == (done + LINK - P["Overhead"]) % WRAP
            assert (dut.slot_o.value, dut.opens_o.value) == (slot, opens)
            assert (int(dut.evicted_o.value) if dut.evicts_o.value else None) == evicted
