"""The cache in front of unfiltered traces, and the part of a trace that is taken."""

from collections import OrderedDict, defaultdict

import pytest

from tandem.lib.errors import TandemError
from trace_reading import played, read
from trace_writers import WRITERS, sample

UNFILTERED = ["ramulator-unfiltered", "lackey", "dynamorio", "champsim", "champsim-cloudsuite"]


def misses(accesses, size, ways, skip=0):
    """The records that a plain model of the cache gives."""
    sets, records, now, last = defaultdict(OrderedDict), [], 0, skip
    for each in accesses:
        now += each.gap + 1
        lines = sets[each.address // 64 % (size // 64 // ways)]
        hit = each.address in lines
        lines[each.address] = lines.pop(each.address, False) or each.write
        victim, dirty = lines.popitem(last=False) if len(lines) > ways else (None, False)
        if not hit and now > skip:
            records.append((now - last - 1, each.address, victim if dirty else None))
            last = now
    return records + [(now - last - 1, None, None)] * (now > last)


@pytest.mark.parametrize("name", UNFILTERED)
@pytest.mark.parametrize(("size", "ways"), [(4096, 1), (24576, 4), (512, 8)])
def test_misses_and_writebacks_are_those_of_an_lru_cache(name, size, ways):
    accesses = sample(4000, pages=12)
    summary, records = read(WRITERS[name](accesses), f"cache.size={size}", f"cache.ways={ways}")
    assert records == misses(accesses, size, ways)
    assert summary.instructions == sum(each.gap + 1 for each in accesses)
    assert summary.lines_written == sum(written is not None for _, _, written in records) > 100


def test_skipped_instructions_warm_the_cache():
    accesses = sample(4000, pages=12)
    records = played(WRITERS["lackey"](accesses), "cache.size=32KiB", "trace.skip=9000")
    assert records == misses(accesses, 32768, 8, skip=9000)


def test_skip_and_limit_count_instructions_or_else_requests():
    text = b"4 64\n4 128\n4 192\n4 256\n"
    assert played(text, "trace.skip=7", "trace.limit=10") == [
        (2, 128, None),
        (4, 192, None),
        (1, None, None),
    ]
    assert played(b"0x40\n0x80\n0xc0\n", "trace.skip=1", "trace.limit=1") == [(0, 128, None)]
    with pytest.raises(TandemError, match="no request reaches memory within trace"):
        played(text, "trace.skip=20")


@pytest.mark.parametrize("name", ["ramulator-dram", "op-address", "dramsim", "usimm", "gem5"])
def test_a_given_size_puts_any_trace_through_the_cache(name):
    accesses = sample(2000, pages=12)
    summary, records = read(WRITERS[name](accesses), "cache.size=8KiB")
    expected = misses(accesses, 8192, 8)
    for column in (1, 2):
        lines = ([each[column] for each in some if each[column]] for some in (records, expected))
        assert next(lines) == next(lines)
    assert summary.cache_bytes == 8192
    assert summary.instructions or all(None in each for each in records)  # one request a record
    assert read(WRITERS[name](accesses))[0].lines_read == summary.reads


def test_simpleo3_traces_go_through_two_mebibytes():
    def twice_over(size, *changes):
        text = b"".join(b"3 %d\n" % (2**30 + n) for n in range(0, size, 64)) * 2
        return read(text, "trace.format=ramulator2-simpleo3", *changes)[0].lines_read * 64 / size

    assert (twice_over(2 << 20), twice_over(3 << 20)) == (1, 2)
    assert twice_over(2 << 20, "cache.size=1MiB") == 2


def test_a_writeback_dirties_its_line_in_the_cache():
    text = b"2 4096 8192\n2 12288\n"
    records = played(text, "cache.size=64", "cache.ways=1")
    assert records == [(2, 4096, None), (0, 8192, None), (1, 12288, 8192)]


def test_a_cache_must_be_whole_sets():
    with pytest.raises(TandemError, match="no multiple of 3 ways"):
        played(b"1 64 R", "cache.ways=3")
