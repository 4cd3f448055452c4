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

import page_table
from manager import Burst, Manager, random_burst
from nvm_format import Format
from registers import Registers

P = json.loads(os.environ["PARAMETERS"])
PAGE, WORD, MEDIA_LINE = P["PageBytes"], P["DataWidth"] // 8, P["MediaLineBytes"]
IDS = 1 << P["IdWidth"]
NONE, TOP, QUEUE, ADAPTIVE = range(4)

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


def frame_of(cells, frame):
    return cells[frame * PAGE : (frame + 1) * PAGE]


class Medium:
    """A memory full of noise, which can be told to fail. It must not be reached out of range."""

    def __init__(self, dut, prefix, base, size):
        self.base, self.cells = base, bytearray(random.randbytes(size))
        self.bad_reads = self.bad_writes = range(0)
        self.absent = False  # reads give all ones, and writes are dropped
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
        place = self._place(address, length, self.bad_reads)
        return b"\xff" * length if self.absent else bytes(self.cells[place])

    async def write(self, address, data):
        place = self._place(address, len(data), self.bad_writes)
        if not self.absent:
            self.cells[place] = data

    def pause(self, paused=True):
        for channel in self.channels:
            channel.pause = paused


class Bench:
    """With `in_use`, the volatile pages start out as if their frames' noise had been written."""

    def __init__(self, dut, managers=True, in_use=True):
        self.dut, self.in_use = dut, in_use
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.ports = [Manager(dut, f"s{n}_axi") for n in range(P["NumPorts"]) if managers]
        self.regs = Registers(dut)
        self.dram = Medium(dut, "m_axi_dram", P["DramBase"], P["DramBytes"])
        self.nvm = Medium(dut, "m_axi_nvm", P["NvmBase"], P["NvmBytes"])
        self.has_empty_pages = not in_use
        self.settings = {}
        self.expected = {}  # by page address
        self.counts = defaultdict(lambda: [0, 0])  # lines read and written, by page address

    async def reset(self, settings=None):
        """Reset, with the media not yet ready, and write these registers.

        The NVM gets the format that they ask for, around the noise that stands for earlier data.
        """
        await self._reset(settings)
        await self.read_layout()
        self.nvm.cells[: self.format.notes_bytes] = bytes(self.format.notes_bytes)
        for address, data in self.format.new_lines().items():
            self.nvm.cells[address : address + len(data)] = data

    async def power_cycle(self, settings=None):
        """The same, for a device that has been in use: only the persistent window stays."""
        await self._reset(settings)
        self.dram.cells[:] = random.randbytes(len(self.dram.cells))
        if self.expected:
            self._preload(persistent=False)

    async def _reset(self, settings):
        self.dut.media_ready.value = 0
        self.dut.rst.value = 1
        self.dut.seed.value = self.seed = random.getrandbits(64)
        await cocotb.triggers.Timer(1, "ns")
        if not self.expected:
            Clock(self.dut.clk, 1, "ns", impl="gpi").start()
        await self.cycles(2)
        self.dut.rst.value = 0
        self.settings |= settings or {}
        for name, value in self.settings.items():
            await self.regs.write(name, value)
        await self.regs.until("sized")

    async def read_layout(self):
        """Expect what the media hold now, under the format that this seed gives."""
        self.frames = await self.regs.value("size.dram_frames")
        self.table_frame = self.frames + await self.regs.value("size.mirrors")
        self.pages = await self.regs.value("size.volatile_window")
        self.persistent_pages = await self.regs.value("size.persistent")
        self.format = Format(
            self.nvm.cells,
            line=MEDIA_LINE,
            page=PAGE,
            pages=await self.regs.value("size.nvm"),
            persistent=self.persistent_pages,
            leveling=await self.regs.value("wear.leveling"),
            interval=await self.regs.value("wear.interval"),
            limit=await self.regs.value("wear.region_lines"),
            seed=self.seed,
            spares=(await self.regs.fields("health.spares"))["total"],
        )
        self._preload(persistent=True)

    def _preload(self, persistent):
        nvm = self.format.data()
        for page in range(self.pages):
            tier, frame = self.home(page)
            noise = frame_of([self.dram.cells, nvm][tier], frame)
            self.expected[self.address(page)] = noise if self.in_use else bytearray(PAGE)
        for page in range(self.persistent_pages if persistent else 0):
            self.expected[P["PersistBase"] + page * PAGE] = frame_of(
                nvm, self.format.frames - 1 - page
            )

    def home(self, page):
        """The page's first tier and frame."""
        return (0, page) if page < self.frames else (1, page - self.frames)

    def record(self, page):
        """Its offset in DRAM."""
        return self.table_frame * PAGE + page_table.RECORD_BYTES * page

    async def begin(self):
        self.dut.media_ready.value = 1
        if not P["AutoStart"]:
            await self.regs.write("command", start=1)

    async def start(self):
        await self.begin()
        if not self.dut.ready.value:
            await RisingEdge(self.dut.ready)
        if P["AutoFormat"] == 2:
            await self.read_layout()
        for page in range(self.pages if self.in_use else 0):
            entry = page_table.entry(*self.home(page))
            self.dram.cells[self.record(page) : self.record(page) + len(entry)] = entry

    @classmethod
    async def running(cls, dut, policy=NONE, epoch=0, top=4, settings=None, **options):
        """A started bench. By default nothing swaps and no epoch ends."""
        bench = cls(dut, **options)
        await bench.reset(settings)
        await bench.regs.write("policy", kind=policy, top=top)
        await bench.regs.write("epoch.length", epoch)
        if P["EmulateNvm"]:
            await bench.regs.write("emulator.open", 6)
            await bench.regs.write("emulator.write", 15)
        await bench.start()
        return bench

    def cycles(self, count):
        return ClockCycles(self.dut.clk, count)

    def requests(self, tier, channel):
        """A list that gets the address of each one from now on."""
        prefix, addresses = f"m_axi_{tier}_{channel}", []
        valid, ready, address = (getattr(self.dut, prefix + x) for x in ("valid", "ready", "addr"))

        async def watch():
            while True:
                await RisingEdge(self.dut.clk)
                if valid.value and ready.value:
                    addresses.append(int(address.value))

        cocotb.start_soon(watch())
        return addresses

    def stall_everything(self):
        lite = [self.regs.bus.write_if.b_channel, self.regs.bus.read_if.r_channel]
        for channel in lite + [c for o in (*self.ports, self.dram, self.nvm) for c in o.channels]:
            channel.set_pause_generator(stalls())

    @staticmethod
    def address(page, offset=0):
        return P["VolatileBase"] + page * PAGE + offset

    @staticmethod
    def persistent(page, offset=0):
        return P["PersistBase"] + page * PAGE + offset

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

    async def empty(self, page):
        assert await self.regs.empty(page)
        self.has_empty_pages = True
        self.expected[self.address(page)][:] = bytes(PAGE)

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
        frames, tiers = set(), [self.dram.cells, self.format.data()]
        for page in range(self.pages):
            expected = self.expected[self.address(page)]
            tier, frame = self.home(page)
            held = frame_of(tiers[tier], frame)
            if held != expected or self.has_empty_pages:  # whose frames hold stale copies
                entry = await self.regs.query(page)
                tier, frame = entry["nvm"], entry["index"]
                if "hosting" in entry:
                    frame = (await self.regs.query(entry["hosting"], persistent=1))["mirrored"]
                held = bytes(PAGE) if entry["empty"] else frame_of(tiers[tier], frame)
            assert held == expected, page
            frames.add((tier, frame))
        assert len(frames) == self.pages
        free, bits = await self.regs.value("chunks.free"), await self.regs.value("chunks.size")
        mirrors = await self.regs.value("mirrors.state")
        for page in range(self.persistent_pages):
            expected, home = self.expected[self.persistent(page)], self.format.frames - 1 - page
            if not free >> (page >> bits) & 1:
                assert frame_of(tiers[1], home) == expected and (1, home) not in frames
            if mirrors and "mirrored" in (entry := await self.regs.query(page, persistent=1)):
                assert frame_of(tiers[0], entry["mirrored"]) == expected
        assert not self.dram.strays and not self.nvm.strays
        await self.regs.write("control", drain=0)

    async def expect_fail_stop(self, fault):
        await self.cycles(5)
        assert self.dut.irq.value and not self.dut.ready.value
        assert (await self.regs.fields("status"))["fault"] == fault
        for port in self.ports:
            for address in (self.address(0), self.address(70), P["PersistBase"]):
                read = await port.read(self.line(address))
                assert set(read.responses) == {AxiResp.SLVERR}
                assert not any(value for beat in read.data for value in beat.values())
                assert (await port.write(self.line(address).fill())).response == AxiResp.SLVERR
        assert await self.regs.query(0) is None
        assert not await self.regs.swap(0, 1)
        await self.regs.write("irq_status", fault=1)
        await self.cycles(3)
        assert not self.dut.irq.value
