"""Traces in compressed files, archives and pipes."""

import bz2
import gzip
import hashlib
import io
import lzma
import tarfile

import pytest

from tandem.lib import paths
from tandem.lib.errors import TandemError
from tandem.traces.packing import zstd
from trace_reading import played, read
from trace_writers import WRITERS, champsim_record, sample

CLEAN = b"3 4096\n0 8200 4160\n10 16384\n"


def tar(*members, **options):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w", **options) as archive:
        for name, contents in members:
            entry = tarfile.TarInfo(name)
            entry.size = len(contents)
            archive.addfile(entry, io.BytesIO(contents))
    return data.getvalue()


PACKINGS = {
    "gzip": gzip.compress,
    "two gzip members": lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:]),
    "xz": lzma.compress,
    "xz streams with padding": lambda d: lzma.compress(d[:9]) + bytes(4) + lzma.compress(d[9:]),
    "zstd": zstd.compress,
    "two zstd frames": lambda data: zstd.compress(data[:9]) + zstd.compress(data[9:]),
    "padded zstd": lambda data: (
        zstd.compress(data[:9]) + bytes(7) + zstd.compress(data[9:]) + b"\0"
    ),
    "zstd after a long note": lambda data: (
        b"\x5f\x2a\x4d\x18\0\x40\0\0" + b"a" * 2**14 + zstd.compress(data)
    ),
    "pzstd": lambda data: b"\x50\x2a\x4d\x18\x04\0\0\0abcd" + zstd.compress(data),
    "bzip2": bz2.compress,
    "tar.gz": lambda data: gzip.compress(tar(("folder/" * 40 + "trace", data))),
    "tar.zst": lambda data: zstd.compress(tar(("trace", data), format=tarfile.GNU_FORMAT)),
    "tar from macOS": lambda data: tar(("._trace", b"\0\5"), ("trace", data)),
    "xz in a tar": lambda data: tar(("trace.xz", lzma.compress(data))),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_every_packing_reads_the_same(packing):
    for name in ("ramulator-cpu", "champsim", "gem5"):
        plain = WRITERS[name](sample(50))
        summary, records = read(packed := PACKINGS[packing](plain))
        assert records == played(plain)
        assert summary.sha256 == hashlib.sha256(packed).hexdigest()


@pytest.mark.parametrize("pc", [0x408B1F, 0x40FEFF, 0x40FFFE, 0x685A42, 0xBFBBEF])
def test_a_first_pc_is_not_taken_for_a_magic(pc):
    assert played(champsim_record(pc, [4096]) * 10)[0] == (0, 4096, None)


BROKEN = {
    r"damaged or cut short \(Compressed file ended": gzip.compress(CLEAN)[:-9],
    r"damaged or cut short \(Compressed file ended before": lzma.compress(CLEAN)[:-9],
    r"damaged or cut short \(Compressed file ended before the": zstd.compress(CLEAN)[:-3],
    r"damaged or cut short \(CRC": gzip.compress(tar(("a", CLEAN)))[:-8] + bytes(8),
    r"damaged or cut short \(unexpected": tar(("a", CLEAN * 100))[:1024],
    r"over 16 MiB beside its trace": zstd.compress(tar(("a" * 2**25, CLEAN))),
    r"holds over 16 MiB beside": zstd.compress(tar(("a", CLEAN)) + bytes(2**25)),
    r"one trace, not both 'a' and 'b'": tar(("a", CLEAN), ("b", CLEAN)),
    r"too many layers": gzip.compress(gzip.compress(tar(("a", tar(("a", gzip.compress(CLEAN))))))),
    r"zip files cannot be read": b"PK\3\4" + bytes(30),
    r"the trace holds no requests": gzip.compress(b""),
}


@pytest.mark.parametrize("message", BROKEN)
def test_broken_packing_is_refused_with_its_cause(message):
    with pytest.raises(TandemError, match=f"/t: .*{message}"):
        read(BROKEN[message])


@pytest.mark.parametrize("module", [gzip, lzma, bz2, zstd], ids=lambda each: each.__name__)
def test_a_damaged_second_stream_is_not_taken_for_the_end(module):
    stream = module.compress(CLEAN)
    with pytest.raises(TandemError, match="damaged or cut short"):
        read(stream + b"\7" + stream[1:])


def test_a_line_of_ten_gigabytes_is_refused_at_its_start():
    bomb = gzip.compress(b"1 2\n") + gzip.compress(b"7" * 10**7) * 1000
    with pytest.raises(TandemError, match="t:2: the line is longer than 65,536"):
        read(bomb)


@pytest.mark.parametrize(
    "filler",
    [b"\n", b"# a comment\n", b"gap,address\n", b" " * 999 + b"\n" * 9000 + b"1,64\n"],
    ids=len,
)
def test_gigabytes_that_hold_hardly_a_request_are_refused_at_their_start(filler):
    bomb = (
        zstd.compress(b"gap,address\n1,64\n")
        + zstd.compress(filler * (2**24 // len(filler))) * 1024
    )
    with pytest.raises(TandemError, match=r"t:\d+: by here over 16 MiB are blank lines"):
        read(bomb)


def test_an_archive_may_hold_a_trace_larger_than_the_limit_of_what_is_beside_it():
    record = champsim_record(0x400000, [4096])
    assert read(zstd.compress(tar(("a", record * 300_000))))[0].reads == 300_000


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_packed_utf16_reads_across_buffers(encoding):
    text = "\ufeff" + "3 4096 # \U0001f600\n" * 40_000
    assert read(gzip.compress(text.encode(encoding)))[0].reads == 40_000


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_info_counts_what_a_pipe_holds(tandem, name):
    packed = gzip.compress(CLEAN)
    assert tandem.json("trace", "info", name, stdin=packed) == {
        "format": "ramulator-cpu",
        "reads": 3,
        "writes": 1,
        "pages": 3,
        "instructions": 16,
        "cycles": None,
        "lines_read": 3,
        "lines_written": 1,
        "out_of_order": 0,
        "cache_bytes": 0,
        "clock_mhz": None,
        "sha256": hashlib.sha256(packed).hexdigest(),
    }


def test_a_file_that_is_read_in_part_has_the_hash_of_all_of_it():
    summary, _ = read(data := CLEAN * 200_000, "trace.limit=5")
    assert (summary.reads, summary.sha256) == (2, hashlib.sha256(data).hexdigest())


def test_the_demo_traces_are_whole_and_small(tandem):
    traces = list((paths.ROOT / "sim" / "traces").glob("*.gz"))
    assert sum(trace.stat().st_size for trace in traces) <= 3_000_000
    assert [tandem.json("trace", "info", trace)["reads"] for trace in traces] == [110_000] * 4
