"""When start-up formats the NVM, and what a format leaves on it. tests/power tries each timing."""

import random

import cocotb

from bench import PAGE, Bench, P, case
from nvm.wear import (
    BLANK,
    FOREIGN,
    MEDIUM,
    PERSISTENT,
    TINY,
    expect_refusal,
    hammer,
    moves_on_medium,
    read_persistent,
    tiny,
)
from nvm_format import SUPERBLOCKS

TINY_BYTES = TINY["size.nvm"] * PAGE


async def holding(dut, contents):
    """A bench in reset, whose tiny NVM holds these bytes."""
    bench = Bench(dut)
    await bench.reset(TINY)
    bench.nvm.cells[:TINY_BYTES] = contents
    return bench


async def expect_format(bench):
    """The device must come to hold a format with the present seed, and else only zeros."""
    beyond = bench.nvm.cells[TINY_BYTES:]
    await bench.dut.ready.rising_edge
    await bench.read_layout()
    expected = bytearray(TINY_BYTES)
    for address, data in bench.format.new_lines().items():
        expected[address : address + len(data)] = data
    assert bench.nvm.cells == expected + beyond
    assert (await bench.regs.fields("status"))["formatted"]
    assert await bench.regs.value("wear.wiped") == TINY["size.nvm"]


@case
@cocotb.parametrize(fill=[0, 0xFF])
async def a_blank_device_gets_the_documented_format_with_keys_from_the_seed(dut, fill):
    bench = await holding(dut, bytes([fill]) * TINY_BYTES)
    if P["AutoFormat"]:
        await bench.begin()
    else:
        await expect_refusal(bench, BLANK)
        await bench.regs.write("command", format=1)
    await expect_format(bench)
    assert await bench.regs.value("wear.regions") == bench.format.regions > 1
    assert await bench.regs.value("size.nvm_frames") == bench.format.frames


@case
async def foreign_data_is_refused_untouched_until_software_orders_a_format(dut):
    bench = await holding(dut, random.randbytes(TINY_BYTES))
    await expect_refusal(bench, FOREIGN)
    await bench.regs.write("command", format=1)
    progress = [await bench.regs.value("wear.wiped")]
    formatted = cocotb.start_soon(expect_format(bench))
    while progress[-1] < TINY["size.nvm"]:
        progress.append(await bench.regs.value("wear.wiped"))
    await formatted
    assert progress == sorted(progress) and set(progress) == set(range(TINY["size.nvm"] + 1))


@case
async def a_first_format_that_was_cut_short_before_its_superblocks_were_sealed_is_begun_again(dut):
    """The drafts and rings of such a format may lie on anything, if it did not wipe first."""
    bench = Bench(dut)
    await bench.reset(TINY)
    bench.nvm.cells[:2048] = bytes(2048)
    for address in SUPERBLOCKS:
        bench.nvm.cells[address + 8 : address + 64] = bench.format.superblock()[8:]
    await bench.begin()
    if not P["AutoFormat"]:
        await dut.irq.rising_edge
        assert (await bench.regs.fields("status"))["fault"] == BLANK
        await bench.regs.write("command", format=1)
    await expect_format(bench)


@cocotb.skipif(P["AutoFormat"])
@case
async def a_part_that_was_only_asleep_when_it_was_called_blank_is_recovered_not_formatted(dut):
    bench = await tiny(dut)
    await hammer(bench, 3)
    await bench.drain()
    bench.nvm.absent = True
    await expect_refusal(bench, BLANK)
    bench.nvm.absent = False
    await bench.regs.write("command", format=1)
    await dut.ready.rising_edge
    assert not (await bench.regs.fields("status"))["formatted"]
    await read_persistent(bench)


@case
async def a_format_can_be_ordered_before_the_start_but_not_while_running(dut):
    bench = await tiny(dut)
    await hammer(bench, 3)
    await bench.regs.write("command", format=1)
    await bench.check_media()
    assert any(moves_on_medium(bench))
    await bench.power_cycle()
    await bench.regs.write("command", format=1)
    await bench.begin()
    await expect_format(bench)
    assert not any(bench.expected[PERSISTENT[0]])
    await read_persistent(bench)


@case
async def a_drain_does_not_finish_in_the_middle_of_a_format(dut):
    bench = Bench(dut)
    await bench.reset(TINY | {"control": 1})
    await bench.regs.write("command", format=1)
    await bench.begin()
    while not (await bench.regs.fields("irq_status"))["drained"]:
        pass
    assert dut.ready.value


@case
@cocotb.parametrize(fault=["absent", "bad_reads", "bad_writes"])
async def a_medium_that_fails_in_a_format_is_refused(dut, fault):
    bench = Bench(dut)
    await bench.reset(TINY)
    if fault == "absent":
        bench.nvm.absent = True
    else:
        setattr(bench.nvm, fault, range(bench.format.ring(0)[0], TINY_BYTES))
    await bench.regs.write("irq_enable", fault=1)
    await bench.regs.write("command", format=1)
    await bench.begin()
    await dut.irq.rising_edge
    await bench.expect_fail_stop(MEDIUM)


class NthAccess:
    """For a medium's `bad_reads` or `bad_writes`: only this access to either superblock fails."""

    def __init__(self, number):
        self.left = number + 1

    def __contains__(self, address):
        self.left -= address in SUPERBLOCKS
        return address in SUPERBLOCKS and self.left == 0


@case
@cocotb.parametrize(write=range(4))
async def one_failed_write_of_a_draft_or_an_erasure_fails_a_format(dut, write):
    bench = Bench(dut)
    await bench.reset(TINY)
    bench.nvm.bad_writes = NthAccess(write)
    await bench.regs.write("command", format=1)
    await bench.begin()
    await dut.irq.rising_edge
    assert (await bench.regs.fields("status"))["fault"] == MEDIUM and not dut.ready.value


@case
@cocotb.parametrize(read=[*range(2, 8), "all of one copy"])  # the first two are before the drafts
async def failed_reads_of_a_superblock_do_not_change_a_format(dut, read):
    bench = await holding(dut, bytes(TINY_BYTES))
    bench.nvm.bad_reads = NthAccess(read) if isinstance(read, int) else range(1024, 1024 + 64)
    await bench.regs.write("command", format=1)
    await bench.begin()
    await expect_format(bench)


class Flicker:
    """For a medium's `bad_reads`: the probe's block holds something at every second read."""

    AT = 960

    def __init__(self, cells):
        self.cells, self.reads = cells, 0

    def __contains__(self, address):
        self.reads += address == self.AT
        self.cells[self.AT] = self.reads % 2 == 0
        return False


@cocotb.skipif(not P["AutoFormat"])
@case
async def a_device_that_is_blank_only_at_times_is_refused_untouched(dut):
    bench = await holding(dut, bytes(TINY_BYTES))
    bench.nvm.bad_reads = Flicker(bench.nvm.cells)
    await bench.begin()
    await dut.irq.rising_edge
    await bench.expect_fail_stop(MEDIUM)
    bench.nvm.cells[Flicker.AT] = 0
    assert not any(bench.nvm.cells[:TINY_BYTES])
