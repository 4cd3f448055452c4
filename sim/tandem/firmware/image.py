"""A linked firmware: its memories, its parameters and the names of its addresses."""

import io
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

ROLES = ("placement", "sharing")
TENANT_VALUES = 8
_DESCRIPTIONS = {32: "<4I2dI4x", 64: "<4Q2dI4x"}  # tandem_parameter_t, by a pointer's bits
_FORMATS = {"i": "<i", "r": "<d", "t": f"<{TENANT_VALUES}d"}


@dataclass(frozen=True)
class Parameter:
    """A policy's variable that --set can change."""

    role: str
    name: str
    help: str
    kind: str  # i: an integer; r: a real; t: a real for each tenant
    least: float
    most: float
    address: int


def _open(path: Path) -> Any:
    return ELFFile(io.BytesIO(path.read_bytes()))


def _symbols(elf: Any) -> Iterator[Any]:
    yield from elf.get_section_by_name(".symtab").iter_symbols()


def _loaded(elf: Any, writable: bool) -> list[Any]:
    return [
        section
        for section in elf.iter_sections()
        if section["sh_flags"] & SH_FLAGS.SHF_ALLOC
        and bool(section["sh_flags"] & SH_FLAGS.SHF_WRITE) == writable
    ]


def ram_bytes(path: Path) -> int:
    """The size of an object file's variables."""
    return sum(section["sh_size"] for section in _loaded(_open(path), writable=True))


def defines(path: Path, name: str) -> bool:
    """Whether an object file has this global."""
    return any(s.name == name and s["st_shndx"] != "SHN_UNDEF" for s in _symbols(_open(path)))


def _joined(parts: Mapping[int, bytearray]) -> bytes:
    base = min(parts)
    whole = bytearray(max(address + len(part) for address, part in parts.items()) - base)
    for address, part in parts.items():
        whole[address - base : address - base + len(part)] = part
    return bytes(whole)


class Image:
    """The code and the data of an ELF file. Writing changes only this copy."""

    def __init__(self, path: Path) -> None:
        self._elf = _open(path)
        self._symbols = list(_symbols(self._elf))
        self._sections = {
            section["sh_addr"]: section
            for writable in (False, True)
            for section in _loaded(self._elf, writable)
            if section["sh_size"]
        }
        self._contents = {at: bytearray(section.data()) for at, section in self._sections.items()}

    def memory(self, writable: bool) -> bytes:
        """The code and constants, or the variables, for a loader that fills each memory."""
        wanted = {section["sh_addr"] for section in _loaded(self._elf, writable)}
        return _joined({at: part for at, part in self._contents.items() if at in wanted})

    def in_one_piece(self) -> bytes:
        """The code and the initial values, for a start-up that copies those and clears the rest."""
        parts = {}
        for segment in self._elf.iter_segments("PT_LOAD"):
            for at, section in self._sections.items():
                if section["sh_type"] != "SHT_NOBITS" and segment.section_in_segment(section):
                    parts[at - segment["p_vaddr"] + segment["p_paddr"]] = self._contents[at]
        return _joined(parts)

    def _at(self, address: int) -> memoryview:
        base = max(base for base in self._contents if base <= address)
        return memoryview(self._contents[base])[address - base :]

    def _text(self, address: int) -> str:
        return bytes(self._at(address)).partition(b"\0")[0].decode(errors="replace")

    def address_of(self, name: str) -> int:
        """A global's address; 0 if it is not there."""
        return next((int(s["st_value"]) for s in self._symbols if s.name == name), 0)

    def parameters(self) -> Iterator[Parameter]:
        """Those of both policies."""
        section = self._elf.get_section_by_name(".parameters")
        roles = {self.address_of(f"tandem_{role}_policy"): role for role in ROLES}
        layout = _DESCRIPTIONS[self._elf.elfclass]
        for fields in struct.iter_unpack(layout, section.data() if section else b""):
            owner, name, text, address, least, most, kind = fields
            yield Parameter(
                roles[owner], self._text(name), self._text(text), chr(kind), least, most, address
            )

    def values(self, parameter: Parameter) -> list[float]:
        """One value, or one for each tenant."""
        return list(struct.unpack_from(_FORMATS[parameter.kind], self._at(parameter.address)))

    def assign(self, parameter: Parameter, values: list[float]) -> None:
        """Tenants that get no value keep theirs."""
        kept = self.values(parameter)[len(values) :]
        self.write(parameter.address, _FORMATS[parameter.kind], *values, *kept)

    def write(self, address: int, layout: str, *values: float) -> None:
        """Change the initial data."""
        struct.pack_into(layout, self._at(address), 0, *values)

    def function_at(self, address: int) -> str | None:
        """The function that holds an instruction."""
        for symbol in self._symbols:
            start, is_code = symbol["st_value"], symbol["st_info"]["type"] == "STT_FUNC"
            if is_code and start <= address < start + symbol["st_size"]:
                return str(symbol.name)
        return None

    def line_at(self, address: int) -> str | None:
        """The file and line of an instruction."""
        dwarf = self._elf.get_dwarf_info()
        for unit in dwarf.iter_CUs():
            if not (program := dwarf.line_program_for_CU(unit)):
                continue
            known = None
            rows = [entry.state for entry in program.get_entries() if entry.state]
            for row, following in pairwise(rows):
                known = None if row.end_sequence else row if row.line else known
                if known and row.address <= address < following.address:
                    file = program["file_entry"][known.file - (program["version"] < 5)]
                    return f"{Path(file.name.decode(errors='replace')).name}:{known.line}"
        return None

    def place(self, address: int) -> str:
        """An instruction's address, function and line, for a message."""
        function = self.function_at(address)
        if function is None:
            return f"at {address:#010x}, outside the code"
        line = self.line_at(address)
        return f"at {address:#010x} in {function}()" + (f", {line}" if line else "")
