"""The geometry against docs/nvm-format.md, also of devices that are too large to simulate."""

import random

import cocotb

from block import cycle, reset
from nvm_format import RANDOMIZED, Format

BUILD = {"line": 256, "page": 4096, "persistent": 0, "leveling": RANDOMIZED, "seed": 0}


@cocotb.test(timeout_time=50_000, timeout_unit="ns")
async def devices_from_4_mib_to_256_gib_are_divided_as_documented(dut):
    await reset(dut, changed=0)
    for _ in range(300):
        ranges = {"pages": (10, 26), "interval": (0, 15), "limit": (10, 23), "spares": (0, 10)}
        settings = {name: round(2 ** random.uniform(*bits)) for name, bits in ranges.items()}
        await cycle(dut, changed=1, **settings)
        await cycle(dut, changed=0)
        while not dut.valid_o.value:
            await cycle(dut)
        documented = Format(None, **BUILD, **settings)
        assert dut.legal_o.value, settings
        for name in ("regions", "granule", "base", "data_lines", "frames"):
            assert int(getattr(dut, f"{name}_o").value) == getattr(documented, name), settings
