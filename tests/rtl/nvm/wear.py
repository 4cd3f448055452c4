"""What the suites of wear leveling and of formatting share."""

from bench import MEDIA_LINE, PAGE, Bench, P, together
from manager import Burst

RECORDS, BLANK, DAMAGED, NEWER, MISMATCH, MEDIUM, FOREIGN, WRAPS, POISON = range(4, 13)
PERSISTENT = [P["PersistBase"] + page * PAGE for page in range(P["PersistBytes"] // PAGE)]
TINY = {"size.nvm": 256 * MEDIA_LINE // PAGE, "wear.region_lines": 64, "wear.spares": 0}


async def tiny(dut, interval=1, new=False, **settings):
    """A device so small that its gaps and rings wrap around within a test.

    A recovered one moves each gap at the region's first write, so counting moves needs a `new` one.
    """
    bench = Bench(dut)
    await bench.reset(TINY | {"wear.interval": interval} | settings)
    await bench.regs.write("command", format=int(new))
    await bench.start()
    await bench.read_layout()
    return bench


async def hammer(bench, writes, address=PERSISTENT[0]):
    for _ in range(writes):
        await bench.write(bench.line(address).fill())


async def read_persistent(bench):
    starts = [page + offset for page in PERSISTENT for offset in range(0, PAGE, 256)]
    word = P["DataWidth"] // 8
    await together(bench.read(Burst(start, 256 // word, word)) for start in starts)


async def expect_refusal(bench, fault, settings=None):
    await bench.power_cycle(settings)
    before = bytes(bench.nvm.cells)
    await bench.begin()
    await bench.dut.irq.rising_edge
    await bench.expect_fail_stop(fault)
    assert bench.nvm.cells == before


def moves_on_medium(bench):
    return [bench.format.state(region)[0] for region in range(bench.format.regions)]
