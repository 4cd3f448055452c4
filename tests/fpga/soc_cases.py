"""cocotb tests of the SoC of test_user_soc.py. Its CPU idles, and two more masters do the work."""

import json
import os
import random
from collections import deque
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, ReadOnly, RisingEdge

SOC = json.loads(os.environ["PARAMETERS"])  # what the headers define, and the CSRs' addresses
VOLATILE, PERSISTENT, REGISTERS = 0x6000_0000, 0x7000_0000, 0x8000_0000
MAIN_RAM, ALIAS, DRAM_BYTES = 0x4000_0000, 0x5000_0000, 32 << 20
TIERS = DRAM_BYTES - (320 + 256 << 10)  # from the start of the DRAM
STATUS, SIZE_DRAM, SIZE_PERSISTENT, SIZE_VOLATILE = 0x018, 0x040, 0x048, 0x04C
BUS_TIMEOUT, PORT_BYTES = 3000, 16
SECRET = 0x5EC2_E7ED
FAILED = (0, True)

case = cocotb.test(timeout_time=500, timeout_unit="us")  # a cycle is 2 ns


class Pins:
    def __init__(self, dut: Any, name: str) -> None:
        self.clk, self._dut, self._name = dut.clk, dut, name

    def __getattr__(self, field: str) -> Any:
        return getattr(self._dut, f"{self._name}_{field}")


class Master(Pins):
    async def access(self, address: int, word: int | None = None) -> tuple[int, bool]:
        """What was read, or 0 for a write, and whether the access failed."""
        await RisingEdge(self.clk)
        self.adr.value, self.dat_w.value = address // 4, word or 0
        self.we.value, self.cyc.value = word is not None, 1
        await FallingEdge(self.clk)
        while not self.ack.value:
            await RisingEdge(self.ack)
            await FallingEdge(self.clk)
        answer = int(self.dat_r.value) if word is None else 0, bool(self.err.value)
        await RisingEdge(self.clk)
        self.cyc.value = 0
        return answer

    async def read(self, address: int) -> int:
        word, failed = await self.access(address)
        assert not failed
        return word

    async def write(self, address: int, word: int) -> None:
        assert await self.access(address, word) == (0, False)


class Port(Pins):
    async def stream(self, commands: list[tuple[int, int | None]]) -> list[int]:
        """Offer reads and writes of byte offsets back to back, and return what the reads gave."""
        waiting, read = deque(commands), list[int]()
        data = deque(word for _, word in commands if word is not None)
        reads = len(commands) - len(data)
        while data or len(read) < reads:
            await RisingEdge(self.clk)
            self.cmd_valid.value, self.wdata_data.value = bool(waiting), data[0] if data else 0
            if waiting:
                self.cmd_addr.value = waiting[0][0] // PORT_BYTES
                self.cmd_we.value = waiting[0][1] is not None
            await ReadOnly()
            if waiting and self.cmd_ready.value:
                waiting.popleft()
            if self.wdata_ready.value:
                data.popleft()
            if self.rdata_valid.value:
                read.append(int(self.rdata_data.value))
        await RisingEdge(self.clk)
        return read


class Soc:
    def __init__(self, dut: Any) -> None:
        self.dut, self.early, self.late = dut, Master(dut, "early"), Master(dut, "late")
        self.ports = [Port(dut, "before"), Port(dut, "after")]
        Clock(dut.clk, 2, "ns", impl="gpi").start()

    async def reset(self) -> "Soc":
        inputs = [self.early.cyc, self.late.cyc, *(port.cmd_valid for port in self.ports)]
        for each in (*inputs, self.dut.dram_fault):
            each.value = 0
        self.dut.rst.value = 1
        await ClockCycles(self.dut.clk, 8)
        self.dut.rst.value = 0
        return self

    async def initialise_dram(self) -> None:
        """As the BIOS does, it takes the DRAM over and hands it back."""
        for in_hardware in (0, 1):
            await self.early.write(SOC["sdram_dfii_control"], in_hardware)

    async def boot(self) -> "Soc":
        await self.reset()
        await self.initialise_dram()
        await RisingEdge(self.dut.ready)
        return self

    async def failure(self) -> int | None:
        """As a handler: the address, if the CPU's interrupt is high. It is cleared."""
        await ClockCycles(self.dut.clk, 4)
        if not int(self.dut.interrupts.value) >> SOC["TANDEM_ERROR_INTERRUPT"] & 1:
            return None
        address = await self.early.read(SOC["tandem_error_address"])
        await self.early.write(SOC["tandem_error_pending"], 1)
        return address


@case
async def early_requests_outwait_the_bus_timeout_and_leave_the_bus_free(dut: Any) -> None:
    soc = await Soc(dut).reset()
    write = cocotb.start_soon(soc.late.write(PERSISTENT + 8, SECRET))
    await ClockCycles(dut.clk, 2 * BUS_TIMEOUT)
    assert not write.done()
    await soc.initialise_dram()
    assert await soc.early.read(PERSISTENT + 8) == SECRET
    assert write.done() and await soc.failure() is None

    for name, offset in (("VOLATILE", SIZE_VOLATILE), ("PERSISTENT", SIZE_PERSISTENT)):
        base, size = SOC[f"TANDEM_{name}_BASE"], SOC[f"TANDEM_{name}_SIZE"]
        assert await soc.early.read(REGISTERS + offset) * 4096 == size
        await soc.late.write(base + size - 4, SECRET)
        assert await soc.late.read(base + size - 4) == SECRET
        assert await soc.late.access(base + size) == FAILED
        assert await soc.failure() == base + size


@case
async def after_a_refusal_requests_fail_with_zeros_and_an_interrupt(dut: Any) -> None:
    soc = await Soc(dut).boot()
    await soc.late.write(VOLATILE, SECRET)
    assert await soc.late.read(VOLATILE) == SECRET
    await soc.early.write(SOC["sdram_dfii_control"], 0)
    await soc.early.write(REGISTERS + SIZE_DRAM, 1 << 20)
    waiting = cocotb.start_soon(soc.late.access(VOLATILE + 0x120))
    await soc.initialise_dram()
    assert await waiting == FAILED
    assert await soc.early.read(REGISTERS + STATUS) >> 8 & 0xFF == 1
    assert await soc.early.access(PERSISTENT, SECRET) == FAILED
    assert await soc.failure() == VOLATILE + 0x120  # the first
    assert await soc.failure() is None
    assert await soc.early.access(PERSISTENT + 4, SECRET) == FAILED
    assert await soc.failure() == PERSISTENT + 4


@case
async def no_master_reaches_the_tiers_by_any_address(dut: Any) -> None:
    soc = await Soc(dut).boot()
    await soc.early.write(VOLATILE, SECRET)  # its home is the tier's first frame
    for master in (soc.early, soc.late):
        assert await master.read(VOLATILE) == SECRET
        for offset in (TIERS, TIERS + (316 << 10), DRAM_BYTES - 4):  # data, the table, the NVM
            assert await master.access(MAIN_RAM + offset) == FAILED
            assert await soc.failure() == MAIN_RAM + offset
            assert await master.access(MAIN_RAM + offset, 1) == FAILED
            assert await soc.failure() == MAIN_RAM + offset
        for alias in (ALIAS, ALIAS + DRAM_BYTES):
            await master.access(alias + TIERS, 2)
            assert (await master.access(alias + TIERS))[0] == 0
            assert await soc.failure() == MAIN_RAM + TIERS

    # This evicts whatever the L2 cache has taken. The last word before the tiers is ordinary.
    await soc.late.write(MAIN_RAM + TIERS - 4, 3)
    for offset in (TIERS - 4, TIERS):
        await soc.late.read(MAIN_RAM + offset - (1 << 20))
    assert await soc.late.read(ALIAS + TIERS - 4) == 3
    assert await soc.late.read(VOLATILE) == SECRET
    assert await soc.failure() is None


@case
async def a_native_port_has_all_the_dram_but_the_tiers(dut: Any) -> None:
    soc = await Soc(dut).boot()
    pages = [VOLATILE + PORT_BYTES * n for n in range(8)]
    for address in pages:
        await soc.early.write(address, SECRET)
    rng = random.Random(1)
    offsets = range(TIERS - 8 * PORT_BYTES, TIERS + 8 * PORT_BYTES, PORT_BYTES)
    for port in soc.ports:
        # Runs within one bank fill its queue.
        commands: list[tuple[int, int | None]] = [(at, rng.getrandbits(128)) for at in offsets]
        for _ in range(12):
            near = rng.choice([offsets[:8], offsets[8:], offsets])
            commands += [
                (rng.choice(near), rng.choice([None, rng.getrandbits(128)])) for _ in range(20)
            ]
        memory, expected = dict[int, int](), []
        for offset, word in commands:
            if word is None:
                expected.append(memory[offset] if offset < TIERS else 0)
            else:
                memory[offset] = word
        assert await port.stream(commands) == expected
        assert await soc.failure() == MAIN_RAM + TIERS
    assert [await soc.early.read(address) for address in pages] == [SECRET] * len(pages)


@case
async def taking_the_dram_over_stops_the_core(dut: Any) -> None:
    soc = await Soc(dut).boot()
    await soc.early.write(SOC["sdram_dfii_control"], 0)
    await ClockCycles(dut.clk, 8)
    assert not dut.ready.value


@case
async def the_seed_follows_from_what_the_dram_holds_unless_software_gives_one(dut: Any) -> None:
    soc, seeds = await Soc(dut).boot(), set()
    halves = (SOC["tandem_seed"], SOC["tandem_seed"] + 4)
    for word in (0, 1):
        await soc.early.write(VOLATILE, word)
        assert await soc.early.read(VOLATILE) == word  # so it has reached the chips
        await soc.boot()
        seeds.add(tuple([await soc.early.read(half) for half in halves]))
    assert len(seeds) == 2

    await soc.reset()
    for half in halves:
        await soc.early.write(half, SECRET)
    await soc.initialise_dram()
    await RisingEdge(dut.ready)
    assert [await soc.early.read(half) for half in halves] == [SECRET] * 2
