"""Reading Ramulator CPU traces, however they were saved."""

import gzip
import io
import lzma
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem import paths
from tandem.errors import TandemError
from tandem.traces import ramulator

CLEAN = b"3 4096\n0 8200 4160\n10 16384\n"
MISSES = [(3, 4096, None), (0, 8200, 4160), (10, 16384, None)]


def tar(*members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, contents in members:
            entry = tarfile.TarInfo(name)
            entry.size = len(contents)
            archive.addfile(entry, io.BytesIO(contents))
    return data.getvalue()


def read(folder, data):
    (folder / "t").write_bytes(data)
    return list(ramulator.read(folder / "t"))


SAME = {
    "plain": CLEAN,
    "gzip": gzip.compress(CLEAN),
    "two gzip members": gzip.compress(CLEAN[:9]) + gzip.compress(CLEAN[9:]),
    "tar.gz": gzip.compress(tar(("folder/trace", CLEAN))),
    "tar from macOS": tar(("._trace", b"\0\5"), ("trace", CLEAN)),
    "gzip in a tar": tar(("trace.gz", gzip.compress(CLEAN))),
    "CRLF": CLEAN.replace(b"\n", b"\r\n"),
    "CR": CLEAN.replace(b"\n", b"\r"),
    "BOM": b"\xef\xbb\xbf" + CLEAN,
    "UTF-16": CLEAN.decode().encode("utf-16"),
    "no final newline": CLEAN.rstrip(),
    "tabs and blanks": b"\n  " + CLEAN.replace(b" ", b" \t").replace(b"\n", b" \n\n"),
    "comments": b"# 1 2 caf\xe9\n" + CLEAN.replace(b"\n", b" # 7\n"),
    "hexadecimal": b"3 0x1000\n0 0X2008 0x1040\n0xA 0x4000\n",
    "leading zeros": b"03 04096\n0 0008200 4160\n010 16384\n",
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_reads_the_same(form, tmp_path):
    assert read(tmp_path, SAME[form]) == MISSES


def test_addresses_are_64_bits_and_may_be_signed(tmp_path):
    assert read(tmp_path, b"0 -64 18446744073709551615\n") == [(0, 2**64 - 64, 2**64 - 1)]


def test_a_writeback_to_address_zero_counts(tmp_path):
    assert read(tmp_path, b"0 0 0\n") == [(0, 0, 0)]


BROKEN = {
    r"t:4: expected `<gap>": CLEAN + b"12\n",
    r"t:1: expected `<gap>": b"1 2 3 4\n",
    r"t:1: the writeback address 'R' is not": b"1 4096 R\n",
    r"t:1: the read address '1_000' is not": b"1 1_000\n",
    r"t:1: the read address '1a00' is not": b"1 1a00\n",
    r"t:1: the gap '1.5' is not": b"1.5 64\n",
    r"t:1: the gap '-1' is out of range": b"-1 64\n",
    r"t:1: the read address '18446744073709551616' is out of range": b"1 18446744073709551616\n",
    r"t:2: the line is longer": b"1 2\n" + b"7" * 10**6,
    r"t:1: this is binary": bytes(range(256)),
    r"t: the trace holds no requests": b"# nothing\n",
    r"t: the file is damaged or cut short \(Compressed": gzip.compress(CLEAN)[:-9],
    r"t: the file is damaged or cut short \(CRC": gzip.compress(tar(("a", CLEAN)))[:-8] + bytes(8),
    r"t: the file is damaged or cut short \(unexpected": tar(("a", CLEAN * 100))[:1024],
    r"t: an archive must hold one trace, not both a and b": tar(("a", CLEAN), ("b", CLEAN)),
    r"t: xz files cannot be read": lzma.compress(CLEAN),
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_trace_is_refused_with_its_place_and_cause(message, tmp_path):
    with pytest.raises(TandemError, match=message):
        read(tmp_path, BROKEN[message])


ADDRESS = st.integers(0, 2**64 - 1)


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 10**12), ADDRESS, st.none() | ADDRESS), min_size=1),
    st.sampled_from([str, hex]),
)
def test_what_is_written_is_read(tmp_path_factory, misses, spell):
    text = "\n".join(" ".join(spell(n) for n in miss if n is not None) for miss in misses)
    assert read(tmp_path_factory.getbasetemp(), text.encode()) == misses


def test_info_counts_reads_writes_and_pages_also_from_a_pipe(tandem):
    info = tandem.json("trace", "info", "/dev/stdin", stdin=gzip.compress(CLEAN))
    assert info == {
        "format": "ramulator-cpu",
        "reads": 3,
        "writes": 1,
        "pages": 3,
        "instructions": 16,
    }


def test_the_demo_traces_are_whole_and_small(tandem):
    traces = list((paths.ROOT / "sim" / "traces").glob("*.gz"))
    assert sum(trace.stat().st_size for trace in traces) <= 3_000_000
    assert [tandem.json("trace", "info", trace)["reads"] for trace in traces] == [110_000] * 4
