"""Builds that leave out some features, or format in another way."""

import random

import cocotb

from bench import PAGE, TOP, Bench, P, case
from nvm_format import record

MIRRORS = P["HasSwap"] & P.get("HasMirrors", 1)
LENDS = P["HasSwap"] & P["HasWear"] & P.get("HasLending", 1)


@case
async def data_is_right_and_only_what_is_there_acts(dut):
    bench = await Bench.running(dut, TOP, epoch=1500)
    features = await bench.regs.fields("features")
    for name in ("Swap", "Wear", "Qos"):
        assert features[name.lower()] == P[f"Has{name}"]
    assert features["mirrors"] == MIRRORS
    assert features["lending"] == LENDS
    bench.stall_everything()
    pages = [bench.address(0), *map(bench.nvm_address, range(10)), P["PersistBase"]]
    await bench.traffic(pages, bursts=400)
    assert await bench.regs.swap(0, bench.frames + 11) == bool(P["HasSwap"])
    await bench.check_media()
    assert bool((await bench.regs.counters("swaps"))[0]) == bool(P["HasSwap"])
    assert any([await bench.regs.moves(region) for region in range(2)]) == bool(P["HasWear"])


@cocotb.skipif(P["AutoFormat"] != 2)
@case
async def a_decayed_format_is_replaced(dut):
    bench = await Bench.running(dut)
    await bench.power_cycle()
    for superblock in (0, 1024):
        bench.nvm.cells[superblock + 20] ^= 1
    await bench.start()
    assert (await bench.regs.fields("status"))["formatted"]


@cocotb.skipif(not P.get("NewNvm"))
@case
async def a_device_without_the_magic_is_formatted_and_not_wiped(dut):
    bench = Bench(dut)
    await bench.reset()
    expected = bytes(bench.nvm.cells)
    for address, data in bench.format.new_lines().items():
        bench.nvm.cells[address : address + len(data)] = random.randbytes(len(data))
    await bench.start()
    assert (await bench.regs.fields("status"))["formatted"] and bench.nvm.cells == expected


@cocotb.skipif(P["AutoFormat"] == 2)
@case
async def persistent_data_survives_a_power_cycle(dut):
    bench = await Bench.running(dut)
    lines = range(P["PersistBase"], P["PersistBase"] + 2 * PAGE, 320)
    for address in lines:
        await bench.write(bench.line(address).fill())
    await bench.power_cycle()
    await bench.start()
    for address in lines:
        await bench.read(bench.line(address))


@cocotb.skipif(P["AutoFormat"] == 2 or not P["Spares"] or LENDS)
@case
async def a_core_that_cannot_lend_refuses_a_device_with_a_free_chunk(dut):
    bench = await Bench.running(dut)
    assert await bench.regs.chunk("free", 0) == "refused"
    await bench.power_cycle()
    for copy in (64, 1024 + 64):
        bench.nvm.cells[copy : copy + 64] = 2 * record(1, 0b10, 0)
    await bench.begin()
    await bench.regs.until("fault", level=8)


@cocotb.skipif(MIRRORS or not P["HasSwap"])
@case
async def a_core_without_mirrors_refuses_their_orders(dut):
    bench = await Bench.running(dut)
    assert not await bench.regs.mirror(0, 1)
    assert not await bench.regs.drop(0)
    assert (await bench.regs.query(0))["index"] == 0
