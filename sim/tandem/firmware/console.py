"""Turns what the firmware wrote to its console into the `firmware` object of a run."""

import math
import struct
from collections.abc import Iterable
from typing import Any

from tandem.firmware.image import ROLES
from tandem.firmware.program import PREFIXES, Program

MAX_LOG_LINES = 10_000
MAX_METRICS = 256
MAX_POINTS = 2048  # of a series; beyond that it keeps every second, then every fourth...
IDEAL_S_A_CYCLE = 5e-6  # of the watchdog, as in sim/bench/ideal_cpu.cpp

REFUSALS = (
    *("bad_page", "same_page", "persistent_page", "queue_full", "bad_tenant", "bad_value"),
    *("unavailable", "pinned_page"),
)
_TRAPS = {
    0: "a jump to a misaligned address",
    2: "an illegal instruction",
    3: "a breakpoint",
    4: "a misaligned load",
    6: "a misaligned store",
    11: "an ecall",
    24: "a division by zero",
}
_FAULTS = {
    "access": "an access to {0:#010x}, where it has no memory to use",
    "stack": "a stack overflow, past {0:,} bytes",
    "loop": "an endless loop, or a hook of more than {0:,} cycles (firmware.watchdog_cycles)",
    "abort": "a failed assertion or abort()",
    "late": "tandem_allocate outside the start hook",
    "memory": "tandem_allocate for more than the {0:,} bytes that there are",
    "silent": "a runtime that no longer answers",
}


class _Series:
    def __init__(self) -> None:
        self.count, self.stride = 0, 1
        self.last: float | None = None
        self.points: list[tuple[int, float | None]] = []

    def add(self, cycle: int, value: float) -> None:
        self.last = value if math.isfinite(value) else None
        if len(self.points) == MAX_POINTS:
            self.points, self.stride = self.points[::2], 2 * self.stride
        if self.count % self.stride == 0:
            self.points.append((cycle, self.last))
        self.count += 1


def describe(kind: str, detail: int) -> str:
    """A fault in words."""
    return _TRAPS.get(detail, f"trap {detail}") if kind == "trap" else _FAULTS[kind].format(detail)


class _Reader:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.origin: int | None = None  # the firmware's time at the run's cycle 0
        self.log: list[dict[str, Any]] = []
        self.unlogged = self.events_lost = self.allocated = 0
        self.series: dict[str, _Series] = {}
        self.work: dict[str, list[int]] = {}
        self.refused = dict.fromkeys(REFUSALS, 0)
        self.fault: dict[str, Any] | None = None

    def read(self, line: str) -> None:
        kind, role_number, time, text = [*line.rstrip("\n").split(" ", 3), ""][:4]
        role, fields = ROLES[int(role_number, 16)], text.split()
        cycle = 0 if self.origin is None else int(time, 16) - self.origin
        if kind == "@ready":
            self.origin = int(time, 16)
        elif kind == "@log" and len(self.log) < MAX_LOG_LINES:
            self.log.append({"cycle": cycle, "role": role, "text": text})
        elif kind == "@log":
            self.unlogged += 1
        elif kind == "@metric":
            metric, bits = fields
            name = f"{PREFIXES[role]}.{metric}"
            (value,) = struct.unpack("<d", struct.pack("<Q", int(bits, 16)))
            if name in self.series or len(self.series) < MAX_METRICS:
                self.series.setdefault(name, _Series()).add(cycle, value)
            else:
                self.unlogged += 1
        elif kind == "@allocated":
            self.allocated = int(text, 16)
        elif kind == "@work":
            busy, stopped, missed = (int(field, 16) for field in fields)
            self.work[role] = [busy, missed, max(stopped - (self.origin or 0), 1)]
        elif kind == "@refused":
            *counts, self.events_lost = (int(field, 16) for field in fields)
            self.refused = dict(zip(REFUSALS, counts, strict=True))
        elif kind == "@fault" and not self.fault:
            self.fault = self._fault(role, max(cycle, 0), fields)

    def _fault(self, role: str, cycle: int, fields: list[str]) -> dict[str, Any]:
        hook, kind, image = fields[0], fields[1], self.program.image
        pc, caller, detail = (int(field, 16) for field in fields[2:])
        message = f"{describe(kind, detail)}, {image.place(pc)}"
        if kind == "loop" and self.program.is_ideal:
            message += f"; the ideal CPU may compute for {detail * IDEAL_S_A_CYCLE:g} s instead"
        if image.function_at(caller) not in (None, image.function_at(pc), "task_main"):
            message += f"; last call {image.place(caller - 4)}"
        if hook != "-":
            message = f"the {hook} hook of {self.program.sources[role]}: {message}"
        return {
            "kind": kind,
            "cycle": None if kind == "silent" else cycle,
            "address": pc,
            "function": image.function_at(pc),
            "message": message,
        }


def read(lines: Iterable[str], program: Program) -> dict[str, Any]:
    """The `firmware` object of a run."""
    reader = _Reader(program)
    for line in filter(str.strip, lines):
        try:
            reader.read(line)
        except (ValueError, IndexError, KeyError, struct.error):
            reader.unlogged += 1  # a fault cut it short, or a policy has overwritten the runtime

    def policy(role: str) -> dict[str, Any] | None:
        if role not in program.sources:
            return None
        busy, missed, cycles = reader.work.get(role, (None, None, None))
        return {
            "source": program.sources[role].name,
            "sha256": program.hashes[role],
            "cpu_share": busy / cycles if cycles and busy is not None else None,
            "epochs_missed": missed,
        }

    return {
        "cpu": program.cpu,
        "cpu_speed": program.speed,
        **{role: policy(role) for role in ROLES},
        "ram_bytes": program.ram_bytes,
        "allocated_bytes": reader.allocated,
        "parameters": {key: program.value(each) for key, each in program.parameters.items()},
        "metrics": {name: series.last for name, series in reader.series.items()},
        "series": {name: list(map(list, series.points)) for name, series in reader.series.items()},
        "log": reader.log,
        "lines_dropped": reader.unlogged,
        "refused": reader.refused,
        "events_lost": reader.events_lost,
        "fault": reader.fault,
    }
