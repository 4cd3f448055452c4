"""Every bit of every setting, in a core that is never started, and so can be of any size."""

import random
import re

import cocotb
from systemrdl.node import RegNode

from bench import MEDIA_LINE, PAGE, P, case
from block import reset_top
from nvm_format import RANDOMIZED, Format
from page_table import RECORD_BYTES
from registers import Registers, address_map

PAGE_BITS = ((P["DramBytes"] + P["NvmBytes"]) // PAGE - 1).bit_length()
# The lock needs its word, a pause counts down, and the swap unit has no range.
LEFT_OUT = rf"^lock|pause$|tenant\[[{P['NumPorts']}-7]\]|tenant\[8\].(confined|vol|pers)"


async def registers(dut):
    quiet = [f"m_axi_{medium}_{channel}valid" for medium in ("dram", "nvm") for channel in "br"]
    quiet += [f"s{n}_axi_{each}valid" for n in range(P["NumPorts"]) for each in ("aw", "w", "ar")]
    for pin in quiet:
        getattr(dut, pin).value = 0
    regs = Registers(dut)
    await reset_top(dut)
    return regs


def settings():
    """Each register that this build has, and those of its fields that only software changes."""
    for node in address_map().descendants(unroll=True):
        path = node.get_rel_path(address_map())
        if isinstance(node, RegNode) and not re.search(LEFT_OUT, path):
            fields = [f for f in node.fields() if f.is_sw_writable and f.is_sw_readable]
            if fields := [f for f in fields if not f.is_hw_writable]:
                yield path, fields


def legal(path, field, bits):
    """The value of the field that is nearest to these bits."""
    limit = 1 << (PAGE_BITS if path.endswith(("_first", "_beyond")) else field.width)
    least, most = field.get_property("least") or 0, field.get_property("most") or limit
    return min(max(bits % limit, least), most)


@case
async def each_setting_holds_its_own_value(dut):
    regs, all_settings = await registers(dut), list(settings())
    noise = [[random.getrandbits(32) for _ in all_settings] for _ in range(3)]
    for words in [[word ^ flip for word in each] for each in noise for flip in (0, 0xFFFF_FFFF)]:
        written = {}
        for (path, fields), word in zip(all_settings, words, strict=True):
            written[path] = {f.inst_name: legal(path, f, word >> f.lsb) for f in fields}
            await regs.write(path, **written[path])
        for path, values in written.items():
            assert (await regs.fields(path)).items() >= values.items(), path


@cocotb.skipif(P["NvmBytes"] < 64 << 30)
@case
async def the_layout_follows_sizes_of_any_magnitude(dut):
    regs = await registers(dut)
    for _ in range(60):
        nvm, limit = round(2 ** random.uniform(12, 24)), round(2 ** random.uniform(9, 23))
        wear = {"interval": random.randint(1, 65_535), "spares": random.randrange(P["Spares"])}
        sizes = {"line": MEDIA_LINE, "page": PAGE, "pages": nvm, "limit": limit, "persistent": 0}
        layout = Format(None, **sizes, **wear, leveling=RANDOMIZED, seed=0)
        dram, persistent = random.randint(nvm // 32, 1 << 24), random.randrange(layout.frames)
        mirrors, loans = random.randrange(dram // 2), random.randint(0, persistent)

        sizes = {"dram": dram, "nvm": nvm, "persistent": persistent}
        for name, value in (sizes | {"mirrors": mirrors, "loans": loans}).items():
            await regs.write(f"size.{name}", value)
        for name, value in (wear | {"region_lines": limit}).items():
            await regs.write(f"wear.{name}", value)
        await regs.until("sized")

        records = 2 * dram + layout.frames + loans
        frames = (dram * PAGE - records * RECORD_BYTES) // PAGE - mirrors
        assert await regs.value("wear.regions") == layout.regions
        assert await regs.value("size.nvm_frames") == layout.frames
        assert await regs.value("size.dram_frames") == frames
        assert await regs.value("size.volatile_window") == frames + layout.frames - persistent
