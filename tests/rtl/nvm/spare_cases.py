"""Rare turns of the spares. tests/power has the repairs themselves."""

import random

import cocotb
from cocotbext.axi import AxiResp

from bench import MEDIA_LINE, PAGE, WORD, Bench, P, case
from manager import Burst
from nvm.wear import DAMAGED, POISON, expect_refusal
from nvm_format import OFF, record


@case
@cocotb.parametrize(delay=[0, 30, 150])
async def a_read_behind_a_failed_write_never_sees_the_page_that_a_swap_brings(dut, delay):
    bench = await Bench.running(dut, settings={"wear.leveling": OFF})
    page, address, slot = bench.frames, bench.nvm_address(), bench.format.addresses()[0]
    bench.nvm.bad_writes = range(slot, slot + 64)  # so the rest of the slot takes the swap's line
    bench.nvm.b.pause = True
    before = await bench.read(bench.line(address + 64))
    writing = cocotb.start_soon(bench.ports[0].write(bench.line(address).fill()))
    await bench.cycles(40)
    reading = cocotb.start_soon(bench.ports[1].read(bench.line(address + 64)))
    await bench.cycles(20)
    await bench.empty(page)
    await bench.regs.start_swap(page, 0)
    await bench.cycles(delay + 1)
    bench.nvm.b.pause = False

    assert (await writing).response == AxiResp.OKAY
    read = await reading
    assert read.response == AxiResp.SLVERR or read.data == before.data
    assert not (await bench.regs.until("order_busy", 0))["order_refused"]
    assert (await bench.regs.fields("health.spares"))["left"] == bench.format.spares - 1
    for each in (address, bench.address(0)):
        await bench.read(bench.line(each))


@case
async def without_a_spare_a_swap_into_a_bad_slot_costs_that_line_alone(dut):
    bench = await Bench.running(dut, settings={"wear.leveling": OFF, "wear.spares": 0})
    slot = bench.format.addresses()[0]
    bench.nvm.bad_writes = range(slot, slot + MEDIA_LINE)
    assert await bench.regs.swap(bench.frames, 0)
    assert (await bench.ports[0].read(bench.line(bench.address(0)))).response == AxiResp.SLVERR
    for each in (bench.address(0, MEDIA_LINE), bench.nvm_address()):
        await bench.read(bench.line(each))
    assert await bench.regs.acknowledge("spares") and await bench.regs.acknowledge("poison")
    health = await bench.regs.fields("health.state")
    assert health["worn_out"] and health["swaps_stopped"] and not health["pages_poisoned"]
    for found in (1, 0):
        await bench.regs.write("command", next_poison=1)
        await bench.regs.until("poison_busy", 0)
        assert await bench.regs.fields("health.poison") == {"frame": 0, "found": found}
        assert await bench.regs.value("health.poison_line") == 0


@case
async def a_line_interrupts_when_it_is_poisoned_and_not_when_it_is_healed(dut):
    bench = await Bench.running(dut, settings={"wear.leveling": OFF})
    address, slot = bench.nvm_address(), bench.format.addresses()[0]
    bench.nvm.bad_reads = range(slot, slot + MEDIA_LINE)
    assert (await bench.ports[0].read(bench.line(address))).response == AxiResp.SLVERR
    await bench.regs.until("poison", register="irq_status")
    assert await bench.regs.acknowledge("poison")
    await bench.write(Burst(address, MEDIA_LINE // WORD, WORD).fill())
    await bench.read(bench.line(address))
    assert not await bench.regs.acknowledge("poison")


@case
async def a_persistent_line_is_healed_though_both_copies_of_its_note_are_lost(dut):
    bench = await Bench.running(dut, settings={"wear.leveling": OFF})
    address, slot = bench.persistent(0), bench.format.addresses()[-PAGE // MEDIA_LINE]
    bench.nvm.bad_reads = range(slot, slot + MEDIA_LINE)
    assert (await bench.ports[0].read(bench.line(address))).response == AxiResp.SLVERR
    await bench.regs.until("poison", register="irq_status")
    await bench.drain()
    for copy in (2048, 2048 + 1024):  # note 16
        assert any(bench.nvm.cells[copy : copy + 64])
        bench.nvm.cells[copy : copy + 64] = random.randbytes(64)
    await bench.regs.write("control", drain=0)
    await bench.write(Burst(address, MEDIA_LINE // WORD, WORD).fill())
    await bench.read(bench.line(address))


@case
async def the_core_stops_at_the_first_poisoned_line_that_it_cannot_remember(dut):
    bench = await Bench.running(dut, settings={"wear.leveling": OFF, "wear.spares": 0})
    bench.nvm.bad_reads = range(bench.format.addresses()[0], P["NvmBytes"])
    for line in range(256 + 1):
        assert dut.ready.value
        lost = await bench.ports[0].read(bench.line(bench.nvm_address(0, line * MEDIA_LINE)))
        assert lost.response == AxiResp.SLVERR
    await bench.regs.until("fault", level=POISON)
    await bench.regs.write("irq_enable", fault=1)
    await bench.expect_fail_stop(POISON)


@case
async def the_spares_are_low_once_a_quarter_is_left(dut):
    bench = await Bench.running(dut, settings={"wear.leveling": OFF})
    spares = bench.format.spares
    for left, slot in zip(reversed(range(spares)), bench.format.addresses(), strict=False):
        bench.nvm.bad_writes = range(slot, slot + MEDIA_LINE)
        await bench.write(bench.line(bench.nvm_address(0, (spares - 1 - left) * MEDIA_LINE)).fill())
        assert (await bench.regs.fields("health.spares"))["left"] == left
        assert (await bench.regs.fields("health.state"))["spares_low"] == (left <= spares // 4)
        assert await bench.regs.acknowledge("spares") == (left == spares // 4)


@case
async def a_device_whose_list_of_spares_has_a_hole_is_refused(dut):
    bench = await Bench.running(dut)
    first, second = 4 * 2048, 4 * 2048 + 64  # notes 64 and 65
    for copy in (0, 1024):
        bench.nvm.cells[first + copy : second + copy] = random.randbytes(64)
        bench.nvm.cells[second + copy : second + copy + 64] = 2 * record(1, bench.format.base, 0)
    await expect_refusal(bench, DAMAGED)
