"""The registers by name, from their SystemRDL source."""

from functools import cache

from cocotb.utils import get_sim_time
from cocotbext.axi import AxiLiteBus, AxiLiteMaster
from systemrdl.compiler import RDLCompiler

from tandem.lib import paths

PATIENCE = 30_000  # cycles
MARKS = ("free", "claim")
OUTCOMES = ["done", "refused", "in use"]


@cache
def address_map():
    compiler = RDLCompiler()
    compiler.compile_file(str(paths.RTL / "regs" / "tandem.rdl"))
    return compiler.elaborate().top


class Registers:
    def __init__(self, dut):
        self.bus = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk, dut.rst)

    async def fields(self, path):
        register = address_map().find_by_path(path)
        word = await self.bus.read_dword(register.absolute_address)
        return {f.inst_name: word >> f.lsb & (1 << f.width) - 1 for f in register.fields()}

    async def value(self, path):
        return await self.bus.read_dword(address_map().find_by_path(path).absolute_address)

    async def write(self, path, word=0, /, **fields):
        register = address_map().find_by_path(path)
        for name, value in fields.items():
            word |= value << register.get_child_by_name(name).lsb
        await self.bus.write_dword(register.absolute_address, word)

    async def until(self, flag, level=1, register="status"):
        deadline = get_sim_time("ns") + PATIENCE
        while (status := await self.fields(register))[flag] != level:
            assert get_sim_time("ns") < deadline, f"{register}.{flag} does not become {level}"
        return status

    async def counters(self, *names):
        await self.write("command", snapshot=1)
        return [await self.counter(name) for name in names]

    async def counter(self, name):
        low, high = [await self.value(f"counters.{name}.{half}") for half in ("low", "high")]
        return high << 32 | low

    async def start_swap(self, page_a, page_b):
        await self.write("order.page_a", page_a)
        await self.write("order.page_b", page_b)
        await self.write("command", swap=1)

    async def swap(self, page_a, page_b):
        """Whether the swap was carried out."""
        await self.start_swap(page_a, page_b)
        return not (await self.until("order_busy", 0))["order_refused"]

    async def start_mirror(self, page, frame):
        await self.write("order.page_a", page)
        await self.write("order.page_b", frame)
        await self.write("command", mirror=1)

    async def mirror(self, page, frame):
        """Whether the persistent page got its mirror."""
        await self.start_mirror(page, frame)
        return not (await self.until("order_busy", 0))["order_refused"]

    async def drop(self, page):
        await self.write("order.page_a", page)
        await self.write("command", drop=1)
        return not (await self.until("order_busy", 0))["order_refused"]

    async def start_chunk(self, command, chunk):
        register = "chunks.mark" if command in MARKS else "chunks.loan"
        await self.write(register, chunk=chunk, **{command: 1})

    async def chunk(self, command, chunk):
        """Free, claim, lend or reclaim it, and say how that ended."""
        await self.start_chunk(command, chunk)
        return await self.chunk_outcome("mark_outcome" if command in MARKS else "outcome")

    async def chunk_outcome(self, field="outcome"):
        return OUTCOMES[(await self.until("busy", 0, "chunks.status"))[field]]

    async def query(self, page, persistent=0):
        """The page's frame, and its (reads, writes) of this epoch and the last; None if refused."""
        await self.write("query.page", page=page, persistent=persistent)
        await self.write("command", query=1)
        if (await self.until("query_busy", 0))["query_refused"]:
            return None
        entry = await self.fields("query.frame")
        link = await self.fields("query_link")
        entry |= {flag: link["index"] for flag in ("mirrored", "hosting", "lent") if link[flag]}
        for epoch in ("now", "last"):
            counts = await self.fields(f"query.{epoch}")
            entry[epoch] = counts["reads"], counts["writes"]
        return entry

    async def empty(self, page, persistent=0):
        """Whether the core took the page for one that can be emptied."""
        await self.write("query.page", page=page, persistent=persistent)
        await self.write("pages.empty", now=1)
        return not (await self.until("query_busy", 0))["query_refused"]

    async def moves(self, region):
        await self.write("wear.region", region)
        await self.write("command", query_region=1)
        await self.until("region_busy", 0)
        return await self.value("wear.moves.high") << 32 | await self.value("wear.moves.low")

    async def most_written(self):
        """The rest of the last epoch's list, as (persistent, page, writes)."""
        pages = []
        while True:
            await self.write("command", next_written=1)
            await self.until("written_busy", 0)
            entry = await self.fields("written.page")
            answer = entry["persistent"], entry["page"], await self.value("written.count")
            if not entry["found"]:
                assert not any(answer)
                return pages
            pages.append(answer)

    async def acknowledge(self, event):
        """Whether it has happened. Once cleared it must stay so, though its cause may remain."""
        happened = (await self.fields("irq_status"))[event]
        await self.write("irq_status", **{event: 1})
        assert not (await self.fields("irq_status"))[event]
        return happened

    async def end_epoch(self):
        await self.write("irq_status", epoch=1)
        await self.write("command", end_epoch=1)
        while not (await self.fields("irq_status"))["epoch"]:
            pass
