"""A build with the deepest queues and the most banks, filled to the brim."""

import random

import cocotb

from bench import IDS, MEDIA_LINE, PAGE, WORD, Bench, P, case, finish
from manager import Burst

FIFO = 1
MISSES = 64


def access(bench, address, write, port):
    burst = Burst(address, 1, WORD, id=random.randrange(IDS))
    return cocotb.start_soon(bench.write(burst.fill(), port) if write else bench.read(burst, port))


@case
@cocotb.parametrize(write=[0, 1], port=[0, 1])
async def each_of_a_ports_requests_can_wait_for_a_miss_of_its_own(dut, write, port):
    bench = await Bench.running(dut)
    bench.dram.r.pause = True
    bench.dram.r.queue_occupancy_limit = bench.dram.ar.queue_occupancy_limit = 2 * MISSES
    first = random.randrange(bench.pages - MISSES)
    tasks = [access(bench, bench.address(first + n), write, port) for n in range(MISSES)]
    await bench.cycles(1000)
    assert await bench.regs.counters("table_misses") == [MISSES]
    assert not any(task.done() for task in tasks)
    bench.dram.r.pause = False
    await finish(tasks)
    await bench.check_media()


@case
@cocotb.parametrize(write=[0, 1])
async def no_bank_is_sent_a_second_request_while_the_window_is_full(dut, write):
    bench = await Bench.running(dut, settings={"wear.leveling": 0})
    for name, value in {"banks": 6, "depth": 1, "mode": FIFO}.items():
        await bench.regs.write(f"schedule.{name}", value)
    lines = list(range(0, 2 * P["NvmBanks"] * MEDIA_LINE, MEDIA_LINE))
    await finish(
        access(bench, bench.nvm_address(0, at), 0, 0) for at in lines[:: PAGE // MEDIA_LINE]
    )

    for _ in range(3):
        random.shuffle(lines)
        bench.nvm.r.pause = bench.nvm.b.pause = True
        sent = bench.requests("nvm", "aw" if write else "ar")
        tasks = [
            access(bench, bench.nvm_address(0, at), write, n % 2) for n, at in enumerate(lines)
        ]
        await bench.cycles(1000)
        banks = [address // MEDIA_LINE % P["NvmBanks"] for address in sent]
        assert len(set(banks)) == len(banks) > 16
        bench.nvm.pause(False)
        await finish(tasks)
    await bench.check_media()
