"""What each format's lines and records mean, and how the format is told."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem.config.reading import FORMATS
from tandem.lib.errors import TandemError
from trace_reading import played, read
from trace_writers import DATA, TEXT, WRITERS, Access, champsim_record, gem5_file, sample

RAW = "cache.size=0"
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=25)


def accesses_of(records):
    pairs = (enumerate(lines) for _, *lines in records)
    return [(line, bool(write)) for pair in pairs for write, line in pair if line is not None]


def test_every_format_has_a_writer():
    assert {*WRITERS, "gem5-19", "gem5-21", "gem5-22", "ramulator2-simpleo3"} == set(FORMATS)


@pytest.mark.parametrize("name", WRITERS)
def test_the_same_requests_give_the_same_counts_in_every_format(name):
    accesses = sample(3000)
    writes = sum(each.write for each in accesses)
    summary, _ = read(WRITERS[name](accesses))
    assert (summary.format, summary.reads, summary.writes) == (name, 3000 - writes, writes)
    assert summary.pages == len({each.address // 4096 for each in accesses})


@pytest.mark.parametrize("name", WRITERS)
@SEEDED
@given(st.lists(st.builds(Access, st.integers(0, 9), st.integers(1, 2**58 - 1), st.booleans())))
def test_what_is_written_is_read(name, drawn):
    accesses = [Access(1, 64, False)]
    for each in drawn:
        accesses.append(Access(each.gap, each.address * 64, each.write and not accesses[-1].write))
    records = played(WRITERS[name](accesses), RAW, f"trace.format={name}", name="t.stl")
    assert accesses_of(records) == [(each.address, each.write) for each in accesses]


def each_line(change):
    return lambda data: b"".join(change(line) + b"\n" for line in data.splitlines())


def in_cells(separator, quote=b""):
    def change(line):
        cells = (quote + cell + quote for cell in re.split(rb"[\s,]+", line.strip()))
        return line if line.startswith(b"==") else separator.join(cells)

    return each_line(change)


SAVINGS = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "BOM": lambda data: b"\xef\xbb\xbf" + data,
    "UTF-16": lambda data: data.decode().encode("utf-16"),
    "no final newline": bytes.rstrip,
    "tabs": lambda data: data.replace(b" ", b"\t"),
    "blanks": lambda data: b"\n" + data.replace(b" ", b" \t").replace(b"\n", b" \n\n"),
    "comments": lambda data: b"# 1 2 caf\xe9\n// 3 4\n" + data.replace(b"\n", b" # 7, 8\n"),
    "upper case": bytes.upper,
    "lower case": bytes.lower,
    "commas": in_cells(b","),
    "semicolons and quotes": in_cells(b"; ", b'"'),
    "a spreadsheet's empty cells": lambda data: in_cells(b",")(data).replace(b"\n", b",,\n,,,\n"),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_text_reads_the_same_however_it_was_saved(saving):
    for name, write in TEXT.items():
        clean = write(sample(300))
        summary, records = read(SAVINGS[saving](clean))
        assert (summary.format, records) == (name, played(clean))


def test_lines_are_counted_across_the_readers_buffers():
    for ending in (b"\n", b"\r\n", b"\r"):
        with pytest.raises(TandemError, match="t:300001: the read address 'x'"):
            read((b"10 4096" + ending) * 300_000 + b"1 x")


MEANINGS = {  # text: its format, and its records; a controller's cycle is 4 of the memory's
    "03 04096\n0xA 0X2008 0x1040": ("ramulator-cpu", [(3, 4096, None), (10, 8192, 4160)]),
    "0 -64 18446744073709551615": ("ramulator-cpu", [(0, 2**64 - 64, 2**64 - 64)]),
    "0 0 0": ("ramulator-cpu", [(0, 0, 0)]),
    "c0\n0x100 Write": ("ramulator-dram", [(0, 192, None), (0, None, 256)]),
    "LD 128\nST 0x80": ("ramulator2-ls", [(0, 128, None), (0, None, 128)]),
    "0x40 P_LOCK_WR 8\n0x80 IFETCH 16\n0xc0 W 23": (
        "dramsim",
        [(0, None, 64), (2, 128, None), (1, None, 192)],
    ),
    "0x40 READ 80\n0x40 READ 0\n0x40 BOFF 84": (
        "dramsim",
        [(0, 64, None), (0, 64, None), (1, None, 64)],
    ),
    "NVMV1\n0 R 40\n32 W 0x80": ("nvmain", [(0, 64, None), (3, None, 128)]),
    f"5 W 0x40\n37 R 0x80 {DATA} {DATA} 3": ("nvmain", [(0, None, 64), (3, 128, None)]),
    "5 W 0x40\n2 R 0x80 0x400abc": ("usimm", [(5, None, 64), (2, 128, None)]),
    "0: (128) read 0x40\n8 : write 0x0 0xabcd\n12:read 0x0": (
        "dramsys",
        [(0, 64, None), (0, 128, None), (2, None, 0), (1, 0, None)],
    ),
    "I  400,3\nI  403,3\n M 7c,8\nI  406,1": (
        "lackey",
        [(1, 64, None), (0, 128, None), (0, None, 64), (0, None, 128)],
    ),
    " L 40,1\n S 80,1": ("lackey", [(0, 64, None), (0, None, 128)]),
    "gap,read_addr,writeback_addr\n1,64,\n2,128,64.0": (
        "ramulator-cpu",
        [(1, 64, None), (2, 128, 64)],
    ),
    "Read address\tGap\n64\t1\nRead address\tGap\n128\t2": (
        "ramulator-cpu",
        [(1, 64, None), (2, 128, None)],
    ),
    ",address,op,cycle\n0,0x40,READ,4\n1,0x80,WRITE,12": (
        "dramsim",
        [(0, 64, None), (2, None, 128)],
    ),
    'sep=;\n"Gap";"Type";"Addr";"PC"\n7;W;0x40;': ("usimm", [(7, None, 64)]),
    "# made by savetxt\n# gap, writeback, address\n1 64 128": ("ramulator-cpu", [(1, 128, 64)]),
    "#CPU/GPU trace v2\n#L1/L2 32K\n1,64,#HOT": ("ramulator-cpu", [(1, 64, None)]),
    "# gap address\n1 64 128": ("ramulator-cpu", [(1, 64, 128)]),
    "0x40 W 0\n0x80 R 8": ("dramsim", [(0, None, 64), (2, 128, None)]),
    "==00:00:01.000 12== Lackey\n L 40,1": ("lackey", [(0, 64, None)]),
    "3 4096\n2 8192 W": ("ramulator-unfiltered", [(3, 4096, None), (2, None, 8192)]),
    "0 1 4096\n8 0 8192": ("hybridsim", [(0, None, 4096), (2, 8192, None)]),
    "0 0 4096": ("hybridsim", [(0, 4096, None)]),
    "read 0x40\nW c0": ("op-address", [(0, 64, None), (0, None, 192)]),
    f"0x40 write {DATA}\n0x80 read": ("ramulator-dram", [(0, None, 64), (0, 128, None)]),
    "0x40 P_MEM_WR 2.500 ns\n0x80 P_MEM_RD 1.0025 us": (
        "dramsim",
        [(0, None, 64), (300, 128, None)],
    ),
    "0x40 P_FETCH 990.000 ns\n0x80 BOFF 1,000.000 ns\n0xc0 P_FETCH 1,001,000.000 ns": (
        "dramsim",
        [(0, 64, None), (3, None, 128), (300_000, 192, None)],
    ),
    "NVMV1\n0 W 0x40   0\n32 R 0x80   1": ("nvmain", [(0, None, 64), (3, 128, None)]),
    "==3== Lackey\nSB 400\nI  400,3\n L 40,1\nSB 403\nI  403,3\n S 80,1": (
        "lackey",
        [(0, 64, None), (0, None, 128)],
    ),
    "0x400abc: W 0x7c  8 0x1\n0x400abf: R 0x100\n#eof": (
        "pin",
        [(0, None, 64), (0, None, 128), (0, 256, None)],
    ),
    "0x400:  3, add\n0x403:  2, rep movs\n0x40:  8, r\n0x80:  8, w": (
        "dynamorio",
        [(1, 64, None), (0, None, 128)],
    ),
    "r,64,8,500\nw,128,8,10500": ("gem5-text", [(0, 64, None), (3, None, 128)]),
    "0,r,64,8,2,500\n0,w,128,8,2,10500": ("gem5-text", [(0, 64, None), (3, None, 128)]),
    "7,r,64,8,2,500,4196\n8,w,128,8,2,10500": ("gem5-text", [(0, 64, None), (3, None, 128)]),
    "tick,cmd,addr\n0,R,0x40\n10000,W,0x80": ("nvmain", [(0, 64, None), (3, None, 128)]),
    "Time (ns),op,addr\n0,R,0x40\n10.0,W,0x80": ("nvmain", [(0, 64, None), (3, None, 128)]),
    "pc,op,address\n0x400,W,0x40": ("ramulator-dram", [(0, None, 64)]),
    "gap,address,op\n7,64,W": ("ramulator-unfiltered", [(7, None, 64)]),
    "op,address\nW,0x40": ("ramulator-dram", [(0, None, 64)]),
    "op,address\nST,64": ("ramulator2-ls", [(0, None, 64)]),
    "cycle,op,address\n0,R,0x40": ("nvmain", [(0, 64, None)]),
    "cycle,op,address,size\n0,read,0x40,65": ("dramsys", [(0, 64, None), (0, 128, None)]),
}


@pytest.mark.parametrize("text", MEANINGS)
def test_a_line_means_what_its_format_says(text):
    summary, records = read(text.encode(), RAW)
    assert (summary.format, records) == MEANINGS[text]


def test_dramsys_cycles_are_relative_by_the_files_name_or_a_setting():
    text = b"8: read 0x0\n8: read 0x0\n4: read 0x0\n"
    gaps = [(0, 0, None), (2, 0, None), (1, 0, None)]
    assert played(text, name="a.rstl.gz") == played(text, "trace.times=relative") == gaps
    assert played(text, name="a.stl") == [(0, 0, None)] * 3


def test_the_clock_of_a_traces_cycles_can_be_set():
    assert played(b"0x0 READ 0\n0x0 READ 10", "trace.mhz=100")[1] == (30, 0, None)


def test_addresses_can_be_declared_decimal():
    assert played(b"128 R\n0x40 W", "trace.radix=10") == [(0, 128, None), (0, None, 64)]


def test_champsims_record_size_is_told_even_if_every_instruction_has_an_access():
    for name in ("champsim", "champsim-cloudsuite"):
        assert read(WRITERS[name](sample(299, most_gap=1)))[0].format == name


def test_gem5s_commands():
    def effect(command, *changes):
        packets = [(0, 1, 64, 4), (10**6, command, 128, 64)]
        return played(gem5_file(packets), *changes)[1:]

    for write in (4, 7, 8, 9, 16):
        assert effect(write) == [(300, None, 128)]
    for fill in (1, 13, 22, 24, 25):
        assert effect(fill) == [(300, 128, None)]
    assert effect(10) == effect(17) == effect(9, "trace.format=gem5-19") == []
    assert effect(6, "trace.format=gem5-19") == [(300, None, 128)]
    for release, swap in ((19, 29), (21, 30), (22, 34)):
        assert effect(swap, f"trace.format=gem5-{release}") == [(300, 128, None), (0, None, 128)]
    assert effect(45, "trace.format=gem5-19") == []  # InvalidateReq
    for without_data in (40, 48, 51, 56, 59):  # of 21, 21, 22.0 and twice of 22.1
        assert effect(without_data) == []


def test_gem5s_release_is_told_by_any_command_that_only_it_has():
    def counts(*commands):
        summary, _ = read(gem5_file((n, each, 64, 8) for n, each in enumerate(commands)))
        return summary.reads, summary.writes

    assert counts(30, 32) == (1, 1)  # the halves of a locked access, since 22.0
    assert counts(30, 30, 35) == counts(35, 30, 30) == (2, 2)  # swaps, and 21's MemSyncReq


def lines_of(form, count=40):
    """With a rising `time`, a `gap` that varies, a `flag` and an `address`."""
    return "".join(
        form.format(
            time=900 + 32 * n, gap=n * 7 % 10, flag=n % 3 // 2, address=2**32 + n * 37 % 64 * 64
        )
        + "\n"
        for n in range(count)
    ).encode()


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("{time} R {address:#x}   0", "nvmain"),
        ("{time} W {address:#x}", "nvmain"),
        ("{gap} R {address:#x} 0", "usimm"),
        ("{gap} W {address:#x}", "usimm"),
        ("{gap} {address}", "ramulator-cpu"),
        ("0 {address}", "ramulator-cpu"),
        ("{gap} 0", "ramulator-cpu"),
    ],
)
def test_whether_numbers_rise_tells_times_from_gaps(form, name):
    assert read(lines_of(form))[0].format == name


@pytest.mark.parametrize(
    ("form", "doubt"),
    [
        ("{time} {address}", "gaps keep rising"),
        ("{time} {address} R", "gaps keep rising"),
        ("{address} {flag}", "addresses look like flags or sizes"),
        ("{address} 64", "addresses look like flags or sizes"),
        ("{gap} 8 {address}", "addresses look like flags or sizes"),
        ("{gap} {flag} {address}", "addresses look like flags or sizes"),
        ("{gap} {address} {flag}", "writebacks look like flags or sizes"),
        ("{gap} {address} 128", "writebacks look like flags or sizes"),
        ("{flag} {address}", "gaps are only 0 and 1"),
        ("419430{gap}0 {address}", "gaps look like addresses"),
    ],
)
def test_numbers_that_cannot_be_ramulators_lead_to_a_question(form, doubt):
    with pytest.raises(TandemError, match=f"would be ramulator-.*, but its {doubt}.* --format"):
        read(lines_of(form))
    name = "ramulator-unfiltered" if "R" in form else "ramulator-cpu"
    assert read(lines_of(form), f"trace.format={name}")[0].reads == 40


@pytest.mark.parametrize("form", ["{address:#x} READ {gap}", "{address:#x} READ 4"])
def test_times_that_do_not_rise_lead_to_a_question(form):
    with pytest.raises(TandemError, match=r"absolute or relative; give --set trace\.times"):
        read(lines_of(form))
    gaps = [int(line.split()[2]) for line in lines_of(form).splitlines()]
    assert read(lines_of(form), "trace.times=relative")[0].cycles == sum(gaps[1:]) // 4


@pytest.mark.parametrize(
    ("text", "changes", "mhz", "assumed"),
    [
        (b"0x0 READ 8", [], 1200, True),
        (b"NVMV1\n8 R 0x0", [], 3200, True),
        (b"r,64,8,500", [], 10**6, True),
        (b"r,64,8,500", ["trace.mhz=1000"], 1000, False),
        (b"0x0 READ 8 ns", [], 10**6, False),
        (b"0x0 READ", [], None, False),
    ],
)
def test_a_clock_that_was_assumed_is_named(capsys, text, changes, mhz, assumed):
    assert read(text, *changes)[0].facts()["clock_mhz"] == mhz
    said = re.findall(r"a clock of ([\d,]+) MHz; trace.mhz", capsys.readouterr().out)
    assert said == ([f"{mhz:,}"] if assumed else [])


def test_champsim_loads_before_it_stores_and_keeps_address_spaces_apart():
    record = champsim_record(0x400000, [64, 128, 192, 256], [320, 384])
    assert accesses_of(played(record, RAW)) == [(n * 64, n > 4) for n in range(1, 7)]
    spaces = b"".join(champsim_record(0x400000, [4096], space=n) for n in (1, 2, 1))
    assert read(spaces)[0].pages == 2


CPU = b"3 4096\n0 8200 4160\n10 16384\n"
ONE = champsim_record(0x400000, [4096])
BROKEN = {
    r":4: expected `<gap>": CPU + b"12\n",
    r":1: expected `<gap> <read": b"1 2 3 4\n" + CPU,
    r":4: the writeback address 'R' is not": CPU + b"1 4096 R\n",
    r":4: the read address '1_000' is not": CPU + b"1 1_000\n",
    r":4: the read address '1a00' is not": CPU + b"1 1a00\n",
    r":4: the gap '1.5' is not": CPU + b"1.5 64\n",
    r":4: the gap '-1' is out of range": CPU + b"-1 64\n",
    r":4: the gap '1000000000001' is out of range": CPU + b"1000000000001 64\n",
    r":4: the read address '18446744073709551616' is out": CPU + b"1 18446744073709551616\n",
    r":4: the gap '10 4' is not": CPU + b"10 4,096\n",
    r":4: the read address '1.4E\+14' .* spreadsheet may have rounded": CPU + b"1,1.4E+14\n",
    r":4: the writeback address '#N/A'": CPU + b"1,64,#N/A\n",
    r":4: the gap '#DIV/0!'": CPU + b"#DIV/0!,64\n",
    r":4: the read address '9007199254740992.0'": CPU + b"1,9007199254740992.0\n",
    r":4: the read address is missing": CPU + b"1,,64\n",
    r":4: the read address '\\x1b\[2J'": CPU + b"1 \x1b[2J\n",
    r":2: the line is longer": b"1 2\n" + b"7" * 10**6,
    r":1: 'hello world' is a line of no known format": b"hello world\n",
    r":2: the operation 'FLUSH' is none of read, write": b"0x0 READ 1\n0x0 FLUSH 2\n",
    r":2: this request comes more than 10\^12": b"0x0 READ 1\n0x0 READ 99999999999999\n",
    r":1: a request has 1 to 65,536 bytes, not 99999": b"0: (99999) read 0x0\n",
    r":1: this is a Ramulator 2 read-write trace": b"R 0,0,1,2,77,3\n",
    r":1: the header's column 'is_write' is unknown": b"address,is_write\n0x40,1\n",
    r":1: the header's column 'addr' means the same": b"address,addr\n0x40,1\n",
    r":1: these are not the columns of any format": b"cycle,address\n1,0x40\n",
    r":2: the line has 3 fields, and the header 2": b"gap,address\n1,64,128\n",
    r": this could be nvmain or usimm; give --format": b"10 R 0x40\n20 W 0x80\n",
    r": this could be ramulator-unfiltered or usimm": b"op,address,gap\nR,0x40,1\n",
    r": this looks like ramulator-dram, but .* trace.radix=10": b"".join(
        b"%d R\n" % (64 * n) for n in range(20)
    ),
    r": the cycles may be absolute or relative": b"8: read 0x0\n2: read 0x0\n5: read 0x0\n",
    r": the cycles may be absolute or relative;": b"8: read 0x0\n" * 3,
    r": the cycles may be absolute or relative; name": b"0: read 0x0\n" + b"8: read 0x0\n" * 3,
    r": this could be nvmain or dramsim": b"# cycle,address,op\n1,0x40,R\n",
    r":1: '0x10044c80,64' is a line of no known": b"0x10044c80,64\n",
    r":1: '0x400abc 0x7f00' is a line of no known": b"0x400abc 0x7f00\n",
    r":1: this looks like the numbers of columns": b"0,1,2\n" + CPU,
    r": this could be nvmain or usimm;": b"1 R 0x40 0\n2 W 0x40 0\n",
    r":1: this is a Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\nsize 9\n",
    r":3: expected `I\|L.* 'total: 7 of 9'; .* --log-file": b"I  400,3\n L 40,1\ntotal: 7 of 9\n",
    r":2: the line does not say whether .* binary trace": b"r,64,8,0,5\nu,64,8,0,9\n",
    r":2: the time '1,010' is not": b"0x0 READ 1 ns\n0x0 READ 1,010 ns\n",
    r":2: some times have a unit": b"0x0 READ 1 ns\n0x0 READ 2\n",
    r":2: the unit 'ms' is none of ps": b"0x0 READ 1 ns\n0x0 READ 2 ms\n",
    r":2: expected `<hex address> <operation> <cycle>": b"0x0 READ 1\n0x0 READ\n0x0 READ 9\n",
    r":4: the gap '#WERT!'": CPU + b"#WERT!;64\n",
    r": packet 1: what command 30 does depends on gem5's release": gem5_file([(0, 30, 64, 8)]),
    r": packet 1: command 45 is no request; .* gem5-19": gem5_file([(0, 45, 64, 8)]),
    r": packet 1: command 5000 is no request$": gem5_file([(0, 5000, 64, 8)]),
    r":4: a writeback of -1 may mean none": CPU + b"1 64 -1\n",
    r":4: the writeback address '#####'": CPU + b"1,64,#####\n",
    r": the trace holds no requests": b"# nothing\ngap,address\n",
    r": this is binary data": bytes(range(256)),
    r": this is binary data, .* forks add a field": (ONE + bytes(8)) * 100,
    r": record 101: the file ends after 10 of its 64 bytes": ONE * 100 + ONE[:10],
    r": record 2001: its branch flags": ONE * 2000 + b"\xff" * 64,
    r": packet 2: the file ends inside it": gem5_file([(0, 1, 64, 64)] * 2)[:-1],
    r": packet 1: command 6 is no request; .* gem5-19": gem5_file([(0, 6, 64, 64)]),
    r": packet 1: it lacks a tick, command, address or size": gem5_file([(0, 1)]),
    r": the header: it gives no ticks": gem5_file([], 0),
}


@pytest.mark.parametrize("message", BROKEN)
def test_what_is_broken_or_ambiguous_is_refused_with_its_place_and_cause(message):
    with pytest.raises(TandemError, match=f"/t{message}"):
        read(BROKEN[message])


def test_a_footprint_over_the_limit_is_refused_where_it_passes_it():
    text = b"".join(b"%x\n" % (n << 16) for n in range(2**20 + 5))
    with pytest.raises(TandemError, match=f"t:{2**20 + 1}: by here .* more than 64 GiB"):
        read(text, "map.page_bytes=65536")


def test_a_given_format_settles_a_doubt_and_a_wrong_one_is_named(tandem):
    text = b"10 R 0x40\n"
    assert tandem.json("trace", "info", "-", "--format", "USIMM", stdin=text)["instructions"] == 11
    wrong = tandem("trace", "info", "-", "--format", "dramsys", stdin=text, status=2)
    assert "-:1: expected `<cycle>:" in wrong.stderr
    assert "'nvmain'?" in tandem("trace", "info", "-", "--format", "nvman", status=2).stderr


@SEEDED
@given(st.sampled_from(sorted(WRITERS)), st.integers(0, 10**6), st.binary(max_size=6))
def test_a_damaged_trace_is_read_or_refused_and_never_crashes_the_reader(name, place, bytes_):
    data = WRITERS[name](sample(20))
    place %= len(data)
    try:
        assert read(data[:place] + bytes_ + data[place + 3 :])[0].pages >= 1
    except TandemError as error:
        assert re.search(r"/t(:\d+)?: \w", str(error)) and "reader ended" not in str(error)
