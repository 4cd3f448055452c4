"""Generate the register block, the C header and the manual from rtl/regs/tandem.rdl.

The results are committed, so that the RTL builds without Python. `--check` fails if they are stale.
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import register_rules
from peakrdl_cheader.exporter import CHeaderExporter
from peakrdl_regblock import RegblockExporter
from peakrdl_regblock.cpuif.passthrough import PassthroughCpuif
from peakrdl_regblock.udps import ALL_UDPS
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, Node, RegfileNode, RegNode

ROOT = Path(__file__).parent.parent
SOURCE = "rtl/regs/tandem.rdl"
NOTICE = f"Generated from {SOURCE} by `make regs`. Do not edit."
# In the files themselves, so that every tool that reads tandem.f gets the waivers.
WAIVED = ["WIDTHEXPAND", "UNUSEDSIGNAL", "UNUSEDPARAM", "MULTIDRIVEN", "SYMRSVDWORD"]


def _smaller(text: str) -> str:
    """The same behaviour in fewer LUTs, by what a synthesis tool cannot know.

    Only one address matches, so the read data can be an OR. tandem_regs_port lets a write cover a
    field whole or not at all, so its first bit's strobe can be the flip-flops' enable. And that
    port holds the address until the answer.
    """
    text = re.sub(r"(readback_data_var\[[\d:]+\]) = ", r"\1 |= ", text)
    text = re.sub(
        r"next_c = \(\S+ & ~decoded_wr_biten\[(\d+):(\d+)\]\) \| \((decoded_wr_data\S+) & \S+\);"
        r"(\s+load_next_c =) '1;",
        r"next_c = \3;\4 decoded_wr_biten[\2];",
        text,
    )
    return text.replace("decoded_req ? decoded_addr : pending_rd_addr", "decoded_addr")


def _fewer_banks(text: str) -> str:
    """Keep only the banks of the read multiplexer that hold registers.

    Synthesis drops the others, but a simulator would clear and copy all 128 in every cycle.
    """
    last = max(int(offset, 16) for offset in re.findall(r"ad_hi\(16'h(\w+)\)", text))
    bits = (last >> 9).bit_length()
    bank, above = f"[{8 + bits}:9]", f"[15:{9 + bits}]"
    for old, new in {
        "[128];": f"[{1 << bits}];",
        "i<128;": f"i<{1 << bits};",
        "bit [6:0] ad_hi": f"bit [{bits - 1}:0] ad_hi",
        "return addr[15:9]": f"return addr{bank}",
        "readback_data_rt[readback_addr_rt[15:9]]": f"readback_addr_rt{above} != '0 ? '0 : "
        f"readback_data_rt[readback_addr_rt{bank}]",
    }.items():
        text = text.replace(old, new)
    return text


def rtl(top: AddrmapNode, scratch: Path) -> dict[str, str]:
    """The register block and its package."""
    RegblockExporter().export(
        top,
        str(scratch),
        cpuif_cls=PassthroughCpuif,
        module_name="tandem_regblock",
        package_name="tandem_regblock_pkg",
        address_width=16,
        reuse_hwif_typedefs=False,
        retime_read_fanin=True,  # one multiplexer of all registers is too dense to route
    )
    (scratch / "tandem_regrules_pkg.sv").write_text(register_rules.package(top))
    block = scratch / "tandem_regblock.sv"
    block.write_text(_fewer_banks(_smaller(block.read_text())))
    waivers = "".join(f"// verilator lint_off {warning}\n" for warning in WAIVED)
    return {
        f"rtl/regs/{path.name}": f"// {NOTICE}\n// verilator lint_save\n{waivers}"
        f"{path.read_text()}// verilator lint_restore\n"
        for path in sorted(scratch.glob("*.sv"))
    }


def header(top: AddrmapNode, scratch: Path) -> str:
    """The C header."""
    path = scratch / "tandem_regs.h"
    CHeaderExporter().export(top, str(path), reuse_typedefs=False)
    return f"// {NOTICE}\n{path.read_text()}"


def describe(node: Node) -> str:
    """A node's description, on one line."""
    return " ".join((node.get_property("desc") or "").split())


def field_cells(field: FieldNode) -> str:
    """A field's bits, name, access and reset value, as table cells."""
    bits = str(field.lsb) if field.width == 1 else f"{field.msb}:{field.lsb}"
    access = "w1c" if field.get_property("woclr") else field.get_property("sw").name
    reset = field.get_property("reset")
    if isinstance(reset, int):
        shown = str(reset) if reset < 1 << 16 else f"{reset:#x}"
    else:
        shown = "" if reset is None else "parameter"
    return f"{bits} | {field.inst_name} | {access} | {shown}"


def rules(field: FieldNode) -> Iterator[str]:
    """What a write to a field must keep to, in words."""
    least, most = field.get_property("least"), field.get_property("most")
    if least is not None and not field.get_property("key"):
        yield f"At least {least}."
    if most is not None and not field.get_property("key"):
        yield f"At most {most}."
    if field.get_property("lockable"):
        yield "Lockable."


def rows(register: RegNode, section: Node) -> Iterator[str]:
    """One table row for each field. A register's own text goes on its first row."""
    name = register.get_rel_path(register.owning_addrmap or section, empty_array_suffix="[n]")
    holders = [n for n in (register.parent, register) if n not in (section, section.parent)]
    lead = " ".join(filter(None, map(describe, holders))) if register.inst_name != "high" else ""
    place = f"{register.raw_absolute_address:#05x} | `{name}`"
    for field in register.fields():
        meaning = " ".join(filter(None, [lead, describe(field), *rules(field)]))
        yield f"| {place} | {field_cells(field)} | {meaning} |"
        place, lead = " | ", ""


def manual(top: AddrmapNode) -> str:
    """The register manual, as Markdown."""
    lines = [f"<!-- {NOTICE} -->", "", "# Registers", "", describe(top)]
    for section in top.children():
        if not isinstance(section, RegNode | RegfileNode):
            continue
        lines += ["", f"## {section.inst_name}", "", describe(section), ""]
        lines += ["| offset | register | bits | field | access | reset | meaning |"]
        lines += ["|---" * 7 + "|"]
        for node in [section, *section.descendants()]:
            if isinstance(node, RegNode):
                lines += rows(node, section)
    return "\n".join(lines) + "\n"


def main() -> None:
    """Write the generated files, or with --check compare them."""
    compiler = RDLCompiler()
    for udp in ALL_UDPS:
        compiler.register_udp(udp)
    compiler.compile_file(str(ROOT / SOURCE))
    top = compiler.elaborate().top
    with tempfile.TemporaryDirectory() as scratch:
        files = rtl(top, Path(scratch))
        files["firmware/driver/tandem_regs.h"] = header(top, Path(scratch))
    files["docs/registers.md"] = manual(top)

    if "--check" not in sys.argv:
        for name, text in files.items():
            (ROOT / name).write_text(text)
    elif stale := [name for name, text in files.items() if (ROOT / name).read_text() != text]:
        sys.exit(f"stale, run `make regs`: {', '.join(stale)}")


if __name__ == "__main__":
    main()
