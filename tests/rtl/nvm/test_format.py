"""What the documented geometry promises. The cocotb suites hold the RTL to that geometry."""

import random

import pytest

from nvm_format import RANDOMIZED, Format


def formats(interval, limit, least_pages):
    rng = random.Random(1)
    for _ in range(3000):
        pages = round(least_pages * (2**27 / least_pages) ** rng.random() ** 2)
        yield Format(
            None,
            line=256,
            page=4096,
            pages=pages,
            persistent=0,
            leveling=RANDOMIZED,
            interval=interval,
            limit=limit,
            seed=0,
            spares=64,
        )


@pytest.mark.parametrize("limit", [5000, 50_000, 2**24 - 1])
def test_from_64_mib_on_at_least_98_percent_is_usable(limit):
    assert min(each.frames * 16 / each.lines for each in formats(100, limit, 16384)) > 0.98


@pytest.mark.parametrize("interval", [1, 7, 100, 65535])
@pytest.mark.parametrize("limit", [32, 5000, 50_000])
def test_a_ring_line_wears_more_slowly_than_its_regions_slots(interval, limit):
    for each in formats(interval, limit, 128):
        slots = each.data_lines // each.regions + 1
        shortest = (each.lines - each.base) // each.regions - slots
        assert shortest >= 2 and 1 / shortest < (interval + 1) / slots and slots <= limit
