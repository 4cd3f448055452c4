"""tandem_axi with tenants, media and a byte-exact model of what memory should hold."""

import json
import logging
import os
import random
from collections import defaultdict

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiResp, AxiSlave

from manager import Burst, Manager, random_burst
from registers import Registers

P = json.loads(os.environ["PARAMETERS"])
PAGE, WORD, MEDIA_LINE = P["PageBytes"], P["DataWidth"] // 8, P["MediaLineBytes"]
IDS = 1 << P["IdWidth"]
NONE, TOP, QUEUE = range(3)

# A cycle is a nanosecond, so a hang ends after this many cycles.
case = cocotb.test(timeout_time=400_000, timeout_unit="ns")


def stalls():
    """Spells of full speed, of scattered stalls and of standstill."""
    while True:
        share = random.choice([0, 0, 0.2, 0.7, 1])
        for _ in range(random.randint(1, 30)):
            yield random.random() < share


async def finish(tasks):
    return [await task for task in list(tasks)]


def together(coroutines):
    return finish([cocotb.start_soon(coroutine) for coroutine in coroutines])


class Medium:
    """A memory full of noise, which can be told to fail. It must not be reached out of range."""

    def __init__(self, dut, prefix, base, size):
        self.base, self.cells = base, bytearray(random.randbytes(size))
        self.bad_reads = self.bad_writes = range(0)
        self.strays = []
        port = AxiSlave(AxiBus.from_prefix(dut, prefix), dut.clk, dut.rst, target=self)
        self.aw, self.w, self.b = (getattr(port.write_if, f"{c}_channel") for c in ("aw", "w", "b"))
        self.ar, self.r = port.read_if.ar_channel, port.read_if.r_channel
        self.channels = [self.aw, self.w, self.b, self.ar, self.r]
        for channel in self.channels:
            channel.queue_occupancy_limit = 32

    def _place(self, address, length, bad):
        offset = address - self.base
        if not 0 <= offset <= len(self.cells) - length:
            self.strays.append(address)
        if offset in bad:
            raise OSError("a planted media error")
        return slice(offset, offset + length)

    async def read(self, address, length):
        return bytes(self.cells[self._place(address, length, self.bad_reads)])

    async def write(self, address, data):
        self.cells[self._place(address, len(data), self.bad_writes)] = data

    def pause(self, paused=True):
        for channel in self.channels:
            channel.pause = paused


class Bench:
    def __init__(self, dut, managers=True):
        self.dut = dut
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.ports = [Manager(dut, f"s{n}_axi") for n in range(P["NumPorts"]) if managers]
        self.regs = Registers(dut)
        self.dram = Medium(dut, "m_axi_dram", P["DramBase"], P["DramBytes"])
        self.nvm = Medium(dut, "m_axi_nvm", P["NvmBase"], P["NvmBytes"])
        self.expected = {}  # by page address
        self.counts = defaultdict(lambda: [0, 0])  # lines read and written, by page address

    async def reset(self):
        """Reset, with the media not yet ready."""
        self.dut.media_ready.value = 0
        self.dut.rst.value = 1
        await cocotb.triggers.Timer(1, "ns")
        Clock(self.dut.clk, 1, "ns", impl="gpi").start()
        await self.cycles(2)
        self.dut.rst.value = 0
        await self.cycles(8)
        await self.read_layout()

    async def read_layout(self):
        self.frames = await self.regs.value("size.dram_frames")
        self.pages = await self.regs.value("size.volatile_window")
        self.persistent_pages = await self.regs.value("size.persistent")
        nvm_pages = await self.regs.value("size.nvm")
        for page in range(self.pages):
            in_dram = page < self.frames
            self._preload(
                self.address(page),
                *((self.dram, page) if in_dram else (self.nvm, page - self.frames)),
            )
        for page in range(self.persistent_pages):
            self._preload(P["PersistBase"] + page * PAGE, self.nvm, nvm_pages - 1 - page)

    def _preload(self, address, medium, frame):
        self.expected[address] = medium.cells[frame * PAGE : (frame + 1) * PAGE]

    async def start(self):
        self.dut.media_ready.value = 1
        if not P["AutoStart"]:
            await self.regs.write("command", start=1)
        if not self.dut.ready.value:
            await RisingEdge(self.dut.ready)

    @classmethod
    async def running(cls, dut, policy=NONE, epoch=0, top=4, managers=True):
        """A started bench. By default nothing swaps and no epoch ends."""
        bench = cls(dut, managers)
        await bench.reset()
        await bench.regs.write("policy", kind=policy, top=top)
        await bench.regs.write("epoch.length", epoch)
        if P["EmulateNvm"]:
            await bench.regs.write("emulator.open", 6)
            await bench.regs.write("emulator.write", 15)
        await bench.start()
        return bench

    def cycles(self, count):
        return ClockCycles(self.dut.clk, count)

    def stall_everything(self):
        lite = [self.regs.bus.write_if.b_channel, self.regs.bus.read_if.r_channel]
        for channel in lite + [c for o in (*self.ports, self.dram, self.nvm) for c in o.channels]:
            channel.set_pause_generator(stalls())

    @staticmethod
    def address(page, offset=0):
        return P["VolatileBase"] + page * PAGE + offset

    def nvm_address(self, page=0, offset=0):
        """In a page that starts out in NVM."""
        return self.address(self.frames + page, offset)

    @staticmethod
    def line(address, id=0):  # noqa: A002
        return Burst(address, 64 // WORD, WORD, id=id)

    def byte(self, address):
        return self.expected[address - address % PAGE][address % PAGE]

    def _count(self, burst, write):
        """Each 64-byte line once a burst, except that a FIXED burst counts every beat."""
        lines = [lanes[0] // 64 * 64 for lanes in burst.lanes()]
        for line in lines if burst.kind.name == "FIXED" else set(lines):
            self.counts[line - line % PAGE][write] += 1

    async def write(self, burst, port=0):
        """Write, and expect the data from now on."""
        self._count(burst, 1)
        assert (await self.ports[port].write(burst)).response == AxiResp.OKAY
        for beat in burst.data:
            for address, value in beat.items():
                self.expected[address - address % PAGE][address % PAGE] = value
        return burst

    async def read(self, burst, port=0):
        """Read bytes that nobody is writing, and check them."""
        self._count(burst, 0)
        assert (await self.ports[port].read(burst)).response == AxiResp.OKAY
        for beat in burst.data:
            assert beat == {address: self.byte(address) for address in beat}, f"at {min(beat):#x}"
        return burst

    async def traffic(self, pages, bursts, workers=4, ports=None):
        """Random bursts on these pages. Each worker owns ranges spread over all of them."""
        ports = ports or range(len(self.ports))
        span = min(PAGE, 1024)
        ranges = [page + offset for page in pages for offset in range(0, PAGE, span)]
        random.shuffle(ranges)
        crew = [port for port in ports for _ in range(workers)][: len(ranges)]

        async def work(port, own):
            for _ in range(bursts // len(crew)):
                burst = random_burst(random.choice(own), span, WORD, min(IDS, 4))
                if random.random() < 0.5:
                    await self.write(burst.fill(random.choice([1, 1, 0.5, 0])), port)
                else:
                    await self.read(burst, port)

        await together(work(port, ranges[n :: len(crew)]) for n, port in enumerate(crew))

    def keep_swapping(self, pages):
        """Order swaps of random pairs, in either tier, until the function returned is awaited."""
        going = True

        async def swap():
            swaps = 0
            while going:
                assert await self.regs.swap(*random.sample(pages, 2))
                swaps += 1
            return swaps

        async def stop():
            nonlocal going
            going = False
            return await task

        task = cocotb.start_soon(swap())
        return stop

    async def drain(self):
        await self.regs.write("control", drain=1)
        await self.regs.until("drained")

    async def check_media(self):
        """Drain; then the map must be one-to-one, and every page whole in the frame it names."""
        await self.drain()
        frames = set()
        for page in range(self.pages):
            address = self.address(page)
            home = (self.dram, page) if page < self.frames else (self.nvm, page - self.frames)
            medium, frame = home
            if medium.cells[frame * PAGE : (frame + 1) * PAGE] != self.expected[address]:
                entry = await self.regs.query(page)
                medium, frame = self.nvm if entry["nvm"] else self.dram, entry["index"]
            assert medium.cells[frame * PAGE : (frame + 1) * PAGE] == self.expected[address], page
            frames.add((medium is self.nvm, frame))
        assert len(frames) == self.pages
        for page in range(self.persistent_pages):
            end = P["NvmBytes"] - page * PAGE
            assert self.nvm.cells[end - PAGE : end] == self.expected[P["PersistBase"] + page * PAGE]
        assert not self.dram.strays and not self.nvm.strays
        await self.regs.write("control", drain=0)
