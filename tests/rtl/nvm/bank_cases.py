"""The scheduler's count of each bank's requests, against a dictionary."""

import json
import os
import random
from collections import Counter, deque

import cocotb

from block import cycle, packed, reset

P = json.loads(os.environ["PARAMETERS"])
COPY, ZERO = 8, 13
SOURCES = [*range(P["NumPorts"]), COPY, ZERO]
TAGS = [packed((source, 4), (slot, 6)) for source in SOURCES for slot in range(1 << P["SlotBits"])]
LATENCY = 2  # of an answer


@cocotb.test(timeout_time=30_000, timeout_unit="ns")
@cocotb.parametrize(depth=[1, 4, 7])
async def a_bank_is_full_while_it_owes_as_many_answers_as_its_depth(dut, depth):
    await reset(dut, depth=depth, send=0, done=0)
    out = [{}, {}]  # reads and writes: by tag the bank, or None if it is not counted
    counts, answered = Counter(), deque([[]] * LATENCY)
    for now in range(400 * P["Banks"]):
        bank = (now // 100 + random.randrange(2)) % P["Banks"]
        write, tag, counted = random.getrandbits(1), random.choice(TAGS), random.random() < 0.9
        send = tag not in out[write] and counts[bank] < depth
        send &= all((write, tag) != name for answers in answered for name, _ in answers)

        done = {k: random.choice(list(out[k])) for k in (0, 1) if out[k] and random.random() < 0.2}
        answered.append([((kind, tag), out[kind].pop(tag)) for kind, tag in done.items()])
        counts.subtract(bank for _, bank in answered.popleft())
        if send:
            out[write][tag] = bank if counted else None
            counts[out[write][tag]] += 1

        request = {"send": send, "counted": counted, "write": write, "tag": tag, "bank": bank}
        tags = [done.get(kind, 0) for kind in (0, 1)]
        await cycle(dut, **request, done=sum(1 << kind for kind in done), done_tags=tags)
        assert dut.full_o.value == sum(1 << b for b in range(P["Banks"]) if counts[b] >= depth)
