"""A short tour of the core for a four-state simulator. The drivers fail on an X that they sample,
and leave their own payloads at X until they are valid."""

from systemrdl.node import RegNode

from bench import ADAPTIVE, QUEUE, TOP, Bench, P, case
from registers import address_map

SMALL = {"size.dram": 5, "size.nvm": 16, "size.persistent": 1, "wear.interval": 5}


async def read_every_register(bench):
    """Of an array, the first."""
    for node in address_map().descendants():
        if isinstance(node, RegNode):
            await bench.regs.bus.read_dword(node.raw_absolute_address)


@case
async def data_is_right_from_a_blank_device_on(dut):
    bench = Bench(dut)
    await bench.reset(SMALL)
    bench.nvm.cells[:] = bytes(len(bench.nvm.cells))
    await bench.read_layout()
    await read_every_register(bench)
    await bench.start()
    await bench.regs.write("epoch.length", 700)
    pages = [bench.address(0), *map(bench.nvm_address, range(3)), P["PersistBase"]]
    for policy in (ADAPTIVE, QUEUE, TOP):
        await bench.regs.write("policy", kind=policy, top=2)
        await bench.traffic(pages, bursts=20)
    assert await bench.regs.swap(0, bench.frames + 3)
    await bench.check_media()
    await read_every_register(bench)
