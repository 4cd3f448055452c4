"""tandem_interleaver, between an AXI manager and three of cocotbext-axi's RAMs."""

import itertools
import logging
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotb.utils import get_sim_time
from cocotbext.axi import AxiBus, AxiRam

from manager import Burst, Manager, random_burst

WORD, STRIPE, UPPER, PERIOD = 4, 4096, 1 << 19, 10


async def started(dut, channels):
    cocotb.start_soon(Clock(dut.clk, PERIOD, "ns").start())
    logging.getLogger("cocotb.interleaver_bench").setLevel(logging.WARNING)
    dut.channels.value, dut.rst.value = channels, 1
    buses = [AxiBus.from_prefix(dut, f"m{n}_axi") for n in range(3)]
    rams = [AxiRam(bus, dut.clk, dut.rst, size=2 * UPPER) for bus in buses]
    port = Manager(dut, "s_axi")
    await ClockCycles(dut.clk, 3)
    dut.rst.value = 0
    return port, rams


def channels_of(ram):
    reads, writes = ram.read_if, ram.write_if
    return [
        reads.ar_channel,
        reads.r_channel,
        writes.aw_channel,
        writes.w_channel,
        writes.b_channel,
    ]


def stalls(share):
    return (random.random() < share for _ in itertools.count())


@cocotb.test(timeout_time=2, timeout_unit="ms")
@cocotb.parametrize(channels=[1, 2, 3])
async def each_byte_is_in_its_stripes_channel_and_ids_keep_their_order(dut, channels):
    """A burst that passed an earlier one of its ID would get that one's data."""
    port, rams = await started(dut, channels)
    for ram, share in zip(rams, (0.7, 0, 0.3), strict=True):
        for channel in channels_of(ram):
            channel.set_pause_generator(stalls(share))
    for channel in port.channels:
        channel.set_pause_generator(stalls(0.2))
    bases = [
        window + n * STRIPE + at for window in (0, UPPER) for n in range(8) for at in (0, 4032)
    ]
    random.shuffle(bases)

    expected = {}
    for burst in [port.write(random_burst(base, 64, WORD, 8).fill(0.8)) for base in bases]:
        for beat in (await burst).data:
            expected |= beat
    for address, value in expected.items():
        window, offset = address & UPPER, address % UPPER
        stripe, channel = divmod(offset // STRIPE, channels)
        assert rams[channel].read(window + stripe * STRIPE + offset % STRIPE, 1)[0] == value
    for burst in [port.read(random_burst(base, 64, WORD, 8)) for base in bases * 3]:
        for beat in (await burst).data:
            assert beat == {address: expected.get(address, 0) for address in beat}


@cocotb.test(timeout_time=100, timeout_unit="us")
async def a_slow_channel_holds_up_only_the_answers_of_its_own_ids(dut):
    port, rams = await started(dut, 2)
    rams[0].read_if.r_channel.pause = True
    slow, other = port.read(Burst(0, 1, WORD, id=0)), port.read(Burst(STRIPE, 1, WORD, id=1))
    behind = port.read(Burst(STRIPE, 1, WORD, id=0))
    await other
    await ClockCycles(dut.clk, 50)
    assert not slow.done.is_set() and not behind.done.is_set()
    rams[0].read_if.r_channel.pause = False
    await behind


@cocotb.test(timeout_time=100, timeout_unit="us")
async def write_data_does_not_wait_for_its_address_to_be_taken(dut):
    port, rams = await started(dut, 2)
    rams[1].write_if.aw_channel.pause = True
    await ClockCycles(dut.clk, 3)
    write = port.write(Burst(STRIPE, 1, WORD).fill())
    await ClockCycles(dut.clk, 20)
    assert rams[1].write_if.w_channel.count() == 1
    rams[1].write_if.aw_channel.pause = False
    await write


@cocotb.test(timeout_time=100, timeout_unit="us")
async def a_beat_passes_in_every_cycle(dut):
    port, _ = await started(dut, 3)
    for send, fill in ((port.read, lambda x: x), (port.write, Burst.fill)):
        began = get_sim_time("ns")
        bursts = [fill(Burst(n % 3 * STRIPE, 4, WORD, id=n % 3)) for n in range(60)]
        for burst in list(map(send, bursts)):
            await burst
        assert (get_sim_time("ns") - began) / PERIOD < 4 * 60 + 15
