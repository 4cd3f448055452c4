"""A seeded slice of the soak, on five builds. `soak.py` runs it on many."""

import pytest

import pin_bench
import soak

pytestmark = pytest.mark.slow

PARAMETERS = pin_bench.DEFAULTS | {
    "NumPorts": 3,
    "DataWidth": 64,
    "PageBytes": 512,
    "MediaLineBytes": 128,
    "EmulateNvm": 1,
    "CacheEntries": 8,
    "StampBits": 3,
}
# Every queue, window and bus at its largest, and bases with ones in their upper bits.
WIDEST = pin_bench.DEFAULTS | {
    "NumPorts": 8,
    "DataWidth": 512,
    "AddrWidth": 64,
    "IdWidth": 8,
    "MediaLineBytes": 1024,
    "VolatileBase": 0x5555_5555_5555_5000,
    "PersistBase": 0xAAAA_AAAA_AAAA_A000,
    "DramBase": 0x55_5555_5000,
    "NvmBase": 0xAA_AAAA_A000,
    "EmulateNvm": 1,
    "Outstanding": 64,
    "CopyWindow": 32,
    "ScheduleWindow": 64,
    "MediaPending": 32,
    "NvmBanks": 64,
    "CacheEntries": 256,
}
# The core of `tandem run`, which all benchmarks use, but for its sizes.
SIMULATED = WIDEST | {"NumPorts": 4, "MediaLineBytes": 256, "Outstanding": 32, "CopyWindow": 8}
SIMULATED |= {"NvmBanks": 16, "Lanes": 8, "WriteBatch": 16, "DramBase": 0, "Spares": 128}
SIMULATED |= {"VolatileBase": WIDEST["PersistBase"], "PersistBase": WIDEST["VolatileBase"]}
# The longest requests and pages, which fill the largest copy window.
NARROW = pin_bench.DEFAULTS | {
    "DataWidth": 32,
    "PageBytes": 65536,
    "MediaLineBytes": 1024,
    "DramBytes": 512 << 10,
    "NvmBytes": 1 << 20,
    "EmulateNvm": 1,
    "Outstanding": 64,
    "CopyWindow": 32,
    "ScheduleWindow": 64,
    "CacheEntries": 256,
}
# Page numbers of 22 bits, and addresses in the NVM of 34.
LARGE = pin_bench.DEFAULTS | soak.LARGE | {"DramBytes": 2 << 30, "NvmBytes": 16 << 30}
LARGE |= {"RegionLines": 1 << 21, "NvmBase": 0x2A_AAAA_A000, "EmulateNvm": 1}


@pytest.fixture(scope="module")
def bench():
    return soak.bench(PARAMETERS, print)


def counts_of(bench, *jobs):
    result = pin_bench.run(bench, jobs)
    assert not result.failures, "\n".join(result.failures)
    return result.counts


def test_no_mishap_gives_a_wrong_byte(bench):
    counts = counts_of(bench, {"seed": 1, "requests": 250_000, "mishaps": 25})
    del counts["stops_for_errors"]  # it takes several errors by chance, close together
    assert [name for name, count in counts.items() if count == 0] == []


@pytest.mark.parametrize(
    "build", [WIDEST, SIMULATED, NARROW], ids=["widest", "simulated", "narrow"]
)
def test_a_corner_build_gives_no_wrong_byte(build):
    counts = counts_of(soak.bench(build, print), {"seed": 1, "requests": 60_000, "mishaps": 25})
    assert min(counts[each] for each in ("swaps", "gap_moves", "power_cuts", "media_errors")) > 0


def test_gigabytes_give_no_wrong_byte():
    """The seed draws a device of over 10 GiB that has every feature in use."""
    counts = counts_of(soak.bench(LARGE, print), {"seed": 316, "requests": 60_000, "mishaps": 3})
    events = ("swaps", "gap_moves", "mirrors_seen", "chunks_lent", "spares_used", "pages_emptied")
    assert min(counts[each] for each in events) > 0


def test_the_initial_state_changes_nothing_and_the_seed_all(bench):
    first, second, other = (
        counts_of(bench, {"seed": seed, "requests": 10_000, "state": state})
        for seed, state in [(2, 1), (2, 2), (3, 1)]
    )
    assert first == second
    assert first["digest"] != other["digest"]
