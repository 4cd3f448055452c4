"""The files of `tandem export`: tandem_axi with a named bus for each tenant, flattened and as
SystemVerilog, and its header."""

import re
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from pygments.lexers.hdl import SystemVerilogLexer
from pygments.token import Name

from tandem import __version__, build
from tandem.config.settings import Assignment
from tandem.config.validation import parse_size, suggestion
from tandem.export.flatten import Flat, Port, flatten, parameter_names
from tandem.lib import paths
from tandem.lib.errors import TandemError

TOP = "tandem_axi"
DEFAULT_NAME = "tandem_core"
_MARK = "// Written by `tandem export`"
_SHARED_BUSES = {"s_axil": "AXI4LITE", "m_axi_dram": "AXI4", "m_axi_nvm": "AXI4"}


def _value(assignment: Assignment) -> int:
    text = assignment.value.replace("_", "")
    is_size = assignment.key.endswith(("Bytes", "Base"))
    if not is_size and not re.fullmatch("[0-9]{1,15}|0[xX][0-9a-fA-F]+", text):
        raise TandemError(f"{assignment.where}: {assignment.value!r} is not a whole number")
    try:
        value = int(text, 16) if re.fullmatch("0[xX][0-9a-fA-F]+", text) else parse_size(text)
    except ValueError:
        raise TandemError(
            f"{assignment.where}: {assignment.value!r} is not a number such as 8, 0x1000 or 16MiB"
        ) from None
    bits = 64 if is_size else 31
    if assignment.key in ("PageBytes", "MediaLineBytes"):
        bits = 31
    if value >> bits:
        raise TandemError(f"{assignment.where}: {assignment.value} is too large")
    return value


def parameters(assignments: Sequence[str]) -> dict[str, int]:
    """The values of --set options, by parameter."""
    known, values = parameter_names(TOP), {}
    for assignment in map(Assignment.parse, assignments):
        if assignment.key not in known:
            hint = suggestion(assignment.key, known)
            raise TandemError(f"{assignment.where}: unknown parameter{hint}")
        values[assignment.key] = _value(assignment)
    return values


def _declare(port: Port, attributes: str) -> str:
    vector = f"[{port.width - 1}:0] " if port.width > 1 else ""
    return f"{attributes}  {port.direction} wire {vector}{port.name}"


def _interface(port: Port, buses: dict[str, str]) -> str:
    """The attributes from which Vivado's block design learns what a port belongs to."""
    bus, _, signal = port.name.rpartition("_")
    if port.name == "clk":
        info = "signal:clock:1.0 clk CLK"
        setting = f"ASSOCIATED_BUSIF {':'.join(buses)}, ASSOCIATED_RESET rst"
    elif port.name == "rst":
        info, setting = "signal:reset:1.0 rst RST", "POLARITY ACTIVE_HIGH"
    elif port.name == "irq":
        info, setting = "signal:interrupt:1.0 irq INTERRUPT", "SENSITIVITY LEVEL_HIGH"
    elif bus in buses:
        info = f"interface:aximm:1.0 {bus} {signal.upper()}"
        setting = f"PROTOCOL {buses[bus]}" if signal == "awaddr" else ""
    else:
        return ""
    more = f', X_INTERFACE_PARAMETER = "{setting}"' if setting else ""
    return f'  (* X_INTERFACE_INFO = "xilinx.com:{info}"{more} *)\n'


def _top(name: str, flat: Flat, core: str) -> str:
    """It instantiates `core`, a module's name with any parameters."""
    tenants = [f"s{n}_axi" for n in range(flat.parameters["NumPorts"])]
    buses = dict.fromkeys(tenants, "AXI4") | _SHARED_BUSES
    joined = [port for port in flat.ports if port.name.startswith("s_axi_")]
    ports = [port for port in flat.ports if port not in joined]
    pins = [f".{port.name}({port.name})" for port in ports]
    for tenant in tenants:
        ports += [Port(tenant + p.name[5:], p.direction, p.width // len(tenants)) for p in joined]
    for port in joined:
        parts = ", ".join(tenant + port.name[5:] for tenant in reversed(tenants))
        pins.append(f".{port.name}({{{parts}}})")
    declarations = ",\n".join(_declare(port, _interface(port, buses)) for port in ports)
    connections = ",\n".join(f"    {pin}" for pin in pins)
    return f"module {name} (\n{declarations}\n);\n  {core} core (\n{connections}\n  );\nendmodule\n"


def _system_verilog(name: str, flat: Flat) -> str:
    """The sources that TOP needs. They take the export's name, so that two can be in one design."""
    sources = {path.stem: path.read_text() for path in paths.rtl_sources()}
    units = re.compile(rf"\b({'|'.join(sources)})\b")
    needed = [TOP]
    for unit in needed:  # which grows
        needed += set(units.findall(re.sub("//.*", "", sources[unit]))).difference(needed)

    def renamed(unit: str) -> str:
        return name + (unit.removeprefix("tandem") or "_stages")

    texts = (text for unit, text in sources.items() if unit in needed)
    values = ",\n".join(f"    .{key}({_literal(value)})" for key, value in flat.parameters.items())
    top = _top(name, flat, f"{renamed(TOP)} #(\n{values}\n  )")
    body = units.sub(lambda found: renamed(found[0]), "\n".join(texts))
    return f"// verilator lint_off DECLFILENAME\n\n{body}\n{top}"


def _literal(value: int) -> str:
    return f"64'h{value:x}" if value >> 31 else str(value)


def _banner(flat: Flat) -> str:
    licence = distribution("tandem-mc").read_text("licenses/LICENSE") or ""
    lines = [f"{_MARK}, version {__version__}. Export it again rather than edit it."]
    lines += [f"//   {key} = {value}" for key, value in flat.parameters.items()]
    lines += [
        "//",
        *(f"// {line}".rstrip() for line in licence.splitlines()),
    ]
    return "\n".join(lines) + "\n\n"


def _header(name: str, flat: Flat) -> str:
    guard = f"{name.upper()}_PARAMETERS"
    lines = [f"#ifndef {guard}", f"#define {guard}"]
    for key, value in flat.parameters.items():
        macro = re.sub("(?<!^)(?=[A-Z])", "_", key).upper()
        number = f"{value:#x}ull" if key.endswith("Base") or value >> 31 else str(value)
        lines.append(f"#define {name.upper()}_{macro} {number}")
    return "\n".join([*lines, "#endif", "", (paths.DRIVER / "tandem_regs.h").read_text()])


def export(values: dict[str, int], name: str, folder: Path, notify: build.Notify) -> list[Path]:
    """Write NAME.v, .sv and .h, each whole or not at all, and over nothing but an export."""
    if not re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII):
        raise TandemError(f"--name {name!r}: use up to 64 letters, digits and '_', from a letter")
    if next(SystemVerilogLexer().get_tokens(f"{name} x"))[0] not in Name:
        raise TandemError(f"--name {name!r}: that is a keyword of SystemVerilog")
    targets = [folder / f"{name}.{suffix}" for suffix in ("v", "sv", "h")]
    for target in filter(Path.exists, targets):
        with target.open("rb") as stream:
            if stream.read(len(_MARK)) != _MARK.encode():
                raise TandemError(f"{target} exists, and is not an earlier export")
    flat = flatten(TOP, values, f"{name}_flat", notify)
    verilog = f"{_top(name, flat, f'{name}_flat')}\n{flat.file.read_text()}"
    texts = [verilog, _system_verilog(name, flat), _header(name, flat)]
    for target, text in zip(targets, texts, strict=True):
        with paths.draft_of(target) as draft:
            draft.write_text(_banner(flat) + text)
            draft.replace(target)
    return targets
