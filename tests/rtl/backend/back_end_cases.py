"""tandem_litedram with its NVM back ends: each byte lands in the medium that it is meant for."""

import json
import os
import random
from collections import deque

import cocotb
from cocotb.simtime import get_sim_time
from cocotb.triggers import FallingEdge, RisingEdge
from cocotbext.axi import AxiResp

from backend.spi_part import Part
from block import reset_top
from manager import Burst, Manager
from nvm_format import OFF, Format
from registers import Registers

P = json.loads(os.environ["PARAMETERS"])
WORD, PAGE = P["DataWidth"] // 8, P["PageBytes"]
NVM_PAGES = 6


async def chip(dut, cells):
    """One DRAM behind the two native ports, which take turns."""
    queues = {"dram": deque(), "store": deque()}

    def pin(port, name):
        return getattr(dut, f"{port}_{name}")

    while True:
        await FallingEdge(dut.clk)
        served = random.choice(list(queues))
        write, at = queues[served].popleft() if queues[served] else (None, 0)
        dut.rdata_data.value = int.from_bytes(cells[at : at + WORD], "little")
        for port in queues:
            pin(port, "cmd_ready").value = random.random() < 0.8
            pin(port, "wdata_taken").value = (port, write) == (served, 1)
            pin(port, "rdata_valid").value = (port, write) == (served, 0)
        await RisingEdge(dut.clk)
        for lane in range(WORD if write else 0):
            if int(pin(served, "wdata_we").value) >> lane & 1:
                cells[at + lane] = int(pin(served, "wdata_data").value) >> 8 * lane & 0xFF
        for port, queue in queues.items():
            if pin(port, "cmd_valid").value and pin(port, "cmd_ready").value:
                address = int(pin(port, "cmd_addr").value) * WORD
                queue.append((int(pin(port, "cmd_we").value), address))


async def out_of_reset(dut, cells, part=None, use_spi=0):
    """The tenant and the registers, of a core whose media are not ready yet."""
    tenant, regs = Manager(dut, "s_axi"), Registers(dut)
    dut.use_spi.value, dut.seed.value = use_spi, random.getrandbits(64)
    await reset_top(dut)
    cocotb.start_soon(chip(dut, cells))
    if part:
        cocotb.start_soon(part.run(dut.clk, dut.spi_cs_n, dut.spi_sck, dut.spi_mosi, dut.spi_miso))
    await regs.write("size.nvm", NVM_PAGES)
    await regs.write("size.persistent", 1)
    return tenant, regs


@cocotb.test(timeout_time=200_000, timeout_unit="ns")
@cocotb.parametrize(use_spi=range(1 + P["SpiNvm"]))
async def data_goes_to_the_chosen_back_end(dut, use_spi):
    cells = bytearray(random.randbytes(P["NvmBase"] + P["NvmBytes"]))
    part = Part(P["SpiHalfPeriod"], P["SpiWakeCycles"])
    sizes = {"line": 256, "page": PAGE, "pages": NVM_PAGES, "persistent": 1}
    layout = Format(part.cells, **sizes, leveling=OFF, interval=100, limit=50_000, seed=0)
    for address, data in layout.new_lines().items():
        part.cells[address : address + len(data)] = data
    noise = bytes(cells), bytes(part.cells)
    tenant, regs = await out_of_reset(dut, cells, part, use_spi)
    if P["SpiNvm"] and not use_spi:  # otherwise the emulator's noise is formatted unasked
        await regs.write("command", format=1)
    dut.media_ready.value = 1
    await RisingEdge(dut.ready)

    frames = await regs.value("size.dram_frames")
    dram, store = (slice(P[f"{t}Base"], P[f"{t}Base"] + P[f"{t}Bytes"]) for t in ("Dram", "Nvm"))
    in_dram = random.sample(range(0, frames * PAGE, 16), 12)
    in_nvm = [base + random.randrange(0, PAGE, 16) for base in (frames * PAGE, P["PersistBase"])]
    for address in in_dram + in_nvm:
        written = await tenant.write(Burst(address, 4, WORD, id=random.randrange(16)).fill())
        read = await tenant.read(Burst(address, 4, WORD, id=random.randrange(16)))
        assert written.response == read.response == AxiResp.OKAY and read.data == written.data
        data = bytes(byte for beat in written.data for byte in beat.values())
        if address < frames * PAGE:
            assert cells[dram].find(data) == address
        else:
            assert data in (part.cells if use_spi else cells[store])

    for gap in (slice(dram.start), slice(dram.stop, store.start)):
        assert cells[gap] == noise[0][gap]
    assert cells[store] == noise[0][store] if use_spi else part.cells == noise[1]


@cocotb.skipif(P["SpiNvm"])
@cocotb.test(timeout_time=200_000, timeout_unit="ns")
async def the_emulator_takes_the_times_of_its_registers(dut):
    tenant, regs = await out_of_reset(dut, bytearray(P["NvmBase"] + P["NvmBytes"]))
    dut.media_ready.value = 1
    await RisingEdge(dut.ready)
    await regs.write("emulator.banks", 0)
    await tenant.write(Burst(P["PersistBase"] + 256, 1, WORD).fill())  # it fetches the page's entry
    for turn in range(6):
        times = {name: random.randrange(8, 1 << 12) for name in ("open", "write", "link")}
        for name, cycles in times.items():
            await regs.write(f"emulator.{name}", cycles)
        began = get_sim_time("ns")
        await tenant.write(Burst(P["PersistBase"] + 256 * (turn % 2), 1, WORD).fill())
        assert 0 < get_sim_time("ns") - began - sum(times.values()) < 30
