"""Writes one list of accesses in every format, by the formats' own descriptions."""

import random
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True)
class Access:
    """`gap` is the other instructions before it, or the cycles of the trace's clock."""

    gap: int
    address: int
    write: bool


Accesses = Sequence[Access]
Writer = Callable[[Accesses], bytes]
DATA = "0f" * 64


def sample(count: int, pages: int = 64, seed: int = 1, most_gap: int = 12) -> list[Access]:
    """No write comes first or follows another, so that Ramulator's CPU format can hold them."""
    rng, accesses = random.Random(seed), [Access(1, 0x7F00ABC00000, False)]
    while len(accesses) < count:
        write = not accesses[-1].write and rng.random() < 0.4
        address = 0x7F00ABC00000 + rng.randrange(pages * 64) * 64
        accesses.append(Access(rng.randrange(most_gap), address, write))
    return accesses


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _lines(form: str, words: str = "R W") -> Writer:
    def write(accesses: Accesses) -> bytes:
        times = accumulate(each.gap for each in accesses)
        return _text(
            form.format(gap=a.gap, time=time, address=a.address, op=words.split()[a.write])
            for a, time in zip(accesses, times, strict=True)
        )

    return write


def _ramulator_cpu(accesses: Accesses) -> bytes:
    text = "".join(f" {a.address}" if a.write else f"\n{a.gap} {a.address}" for a in accesses)
    return _text([text.lstrip()])


def _usimm(accesses: Accesses) -> bytes:
    return _text(
        f"{a.gap} W {a.address:#x}" if a.write else f"{a.gap} R {a.address:#x} 0x400abc"
        for a in accesses
    )


def _instructions(accesses: Accesses) -> Iterator[tuple[int, Access | None]]:
    pc = 0x400000
    for access in accesses:
        for n in range(access.gap + 1):
            pc = 0x400000 + (pc + 4) % 0x8000
            yield pc, access if n == access.gap else None


def _lackey(accesses: Accesses) -> bytes:
    lines = ["==7== Lackey, an example Valgrind tool", "==7== "]
    for pc, a in _instructions(accesses):
        lines += [f"I  {pc:08x},4", *([f" {'LS'[a.write]} {a.address:08x},8"] if a else [])]
    return _text(lines)


def _dynamorio(accesses: Accesses) -> bytes:
    lines = ["Format: <data address>: <data size>, <(r)ead/(w)rite/opcode>"]
    for pc, a in _instructions(accesses):
        lines += [f"{pc:#018x}:  4, {'mov' if pc % 32 else 'rep stos'}"]
        lines += [f"{a.address:#018x}:  8, {'rw'[a.write]}"] if a else []
    return _text(lines)


def champsim_record(
    pc: int, loads: Sequence[int] = (), stores: Sequence[int] = (), space: int | None = None
) -> bytes:
    """With `space`, CloudSuite's."""
    sources = [*loads, 0, 0, 0, 0][:4]
    if space is None:
        return struct.pack("<Q8B6Q", pc, 0, 0, 3, 0, 6, 25, 0, 0, *[*stores, 0, 0][:2], *sources)
    targets = [*stores, 0, 0, 0, 0][:4]
    return struct.pack("<Q10B6x8Q2B6x", pc, 0, 0, 3, *[0] * 7, *targets, *sources, space, space)


def _champsim(space: int | None) -> Writer:
    return lambda accesses: b"".join(
        champsim_record(
            pc,
            [a.address] if a and not a.write else [],
            [a.address] if a and a.write else [],
            space,
        )
        for pc, a in _instructions(accesses)
    )


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)


def gem5_file(packets: Iterable[Sequence[int]], ticks_a_second: int = 10**12) -> bytes:
    """Each packet is its fields from 1 on: tick, command, address, size, flags..."""
    header = b"\x0a\x05probe\x10\x00\x18" + _varint(ticks_a_second) + b"\x22\x02\x08\x01"
    bodies = (b"".join(_varint(n << 3) + _varint(v) for n, v in enumerate(p, 1)) for p in packets)
    return b"gem5" + b"".join(_varint(len(each)) + each for each in (header, *bodies))


def _gem5(accesses: Accesses) -> bytes:
    ticks = accumulate((each.gap for each in accesses), initial=10**13)
    next(ticks)
    packets = (
        (t, 7 if a.write else 25, a.address, 64, 0) for t, a in zip(ticks, accesses, strict=True)
    )
    return gem5_file(packets, 1_200_000_000)


TEXT: dict[str, Writer] = {
    "ramulator-cpu": _ramulator_cpu,
    "ramulator-unfiltered": _lines("{gap} {address} {op}"),
    "ramulator-dram": _lines("{address:#x} {op}"),
    "ramulator2-ls": _lines("{op} {address}", "LD ST"),
    "dramsim": _lines("{address:#X} {op} {time}", "READ WRITE"),
    "nvmain": _lines(f"{{time}} {{op}} {{address:#x}} {DATA} 0"),
    "dramsys": _lines("{time}:\t{op}\t{address:#x}", "read write"),
    "usimm": _usimm,
    "lackey": _lackey,
    "op-address": _lines("{op} {address:#x}"),
    "hybridsim": _lines("{time}\t{op}\t{address}", "0 1"),
    "pin": _lines("0x400abc: {op} {address:#x}"),
    "dynamorio": _dynamorio,
    "gem5-text": _lines("9,{op},{address},64,258,{time}000", "r w"),
}
WRITERS = TEXT | {"champsim": _champsim(None), "champsim-cloudsuite": _champsim(0), "gem5": _gem5}
