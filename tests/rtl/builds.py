"""The builds of tandem_axi that the stages' suites run on."""

import pytest

from marks import slow_but_for

# Small devices and a tiny cache, so that misses, evictions and gap moves are common.
BASE = {
    "AddrWidth": 32,
    "IdWidth": 4,
    "PageBytes": 4096,
    "MediaLineBytes": 256,
    "DramBytes": 256 << 10,
    "NvmBytes": 256 << 10,
    "PersistBytes": 16 << 10,
    "VolatileBase": 0,
    "PersistBase": 0x4000_0000,
    "DramBase": 0,
    "NvmBase": 0,
    "EpochCycles": 4000,
    "AutoStart": 1,
    "AutoFormat": 1,
    "GapInterval": 20,
    "RegionLines": 256,
    "Spares": 16,
    "Outstanding": 8,
    "CacheEntries": 8,
    "CopyWindow": 4,
    "StampBits": 3,
    "EmulateNvm": 0,
}
MOVED = {
    "VolatileBase": 0x1234_5000,
    "PersistBase": 0x1232_1000,
    "DramBase": 0x7000,
    "NvmBase": 1 << 30,
}

BUILDS = {
    f"{ports}x{width}": BASE | {"NumPorts": ports, "DataWidth": width} | changes
    for ports, width, changes in [
        (1, 32, {"PageBytes": 1024, "MediaLineBytes": 64, "Outstanding": 2, "CopyWindow": 1}),
        (4, 32, {"PageBytes": 2048, "IdWidth": 2, "AutoStart": 0, "AutoFormat": 0}),
        (1, 128, MOVED | {"EmulateNvm": 1, "AutoStart": 0, "CacheEntries": 16}),
        (4, 128, MOVED),
        (1, 512, {"MediaLineBytes": 64, "AddrWidth": 40, "IdWidth": 8}),
        (4, 512, {"Outstanding": 32, "MediaLineBytes": 512}),
    ]
}


def on(*builds):
    """Each build takes a minute to compile, so `make test` keeps to one."""
    cases = slow_but_for(["4x128"], builds, pytest.mark.variant)
    return pytest.mark.parametrize("build", cases)
