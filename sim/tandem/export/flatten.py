"""Elaborates a module with Yosys, and writes it as one Verilog-2005 module without parameters."""

import json
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tandem import build
from tandem.build import tools
from tandem.lib import paths, processes
from tandem.lib.errors import TandemError


@dataclass(frozen=True)
class Port:
    """One of a module's ports."""

    name: str
    direction: str
    width: int


@dataclass(frozen=True)
class Flat:
    """A flattened module."""

    file: Path
    ports: list[Port]
    parameters: dict[str, int]  # all of them, defaults included


def _declarations(top: str) -> str:
    source = next(path for path in paths.rtl_sources() if path.stem == top).read_text()
    return source[source.index("\n#(") : source.index("\n) (")]


def parameter_names(top: str) -> list[str]:
    """A module's parameters, in order."""
    return re.findall(r"(?m)^ *parameter .*?(\w+) += ", _declarations(top))


def _showcase(top: str) -> str:
    """A module with the same parameters, and an output for each that holds its value."""
    names = parameter_names(top)
    ports = ", ".join(f"output logic [63:0] {name}_o" for name in names)
    body = "".join(f"assign {name}_o = 64'({name});\n" for name in names)
    return (
        f"module showcase import tandem_pkg::*;{_declarations(top)}\n) ({ports});\n{body}endmodule"
    )


def _script(top: str, parameters: Mapping[str, int], name: str) -> str:
    overrides = " ".join(f"-G {key}=64'd{value}" for key, value in sorted(parameters.items()))
    read = f"read_slang -j 1 {overrides} -F rtl/tandem.f"
    # RAMs stay arrays, with their read registers, so that each vendor's tool can map them. Their
    # no_rw_check is off meanwhile, or a read of the word being written would be spelt out as X.
    return f"""
        {read} --top {top}
        setattr -unset no_rw_check
        opt; wreduce; memory -nomap -nowiden; opt; bmuxmap; bwmuxmap; demuxmap; opt_clean -purge
        setattr -set no_rw_check 1 a:ram_style=block
        rename {top} {name}
        attrmap -remove src -remove hdlname -remove unused_bits
        attrmap -modattr -remove src -remove top
        setattr -unset src -unset hdlname
        write_verilog {name}.v
        blackbox {name}; write_json ports.json; design -reset
        {read} showcase.sv --top showcase
        opt; write_json values.json
    """


def _run_yosys(top: str, script: str, folder: Path) -> None:
    (folder / "rtl").symlink_to(paths.RTL)  # a script cannot quote a path with spaces
    (folder / "showcase.sv").write_text(_showcase(top))
    (folder / "flatten.ys").write_text(script)
    result = subprocess.run(
        ["yosys", "-l", "yosys.log", "flatten.ys"],
        cwd=folder,
        env=paths.tool_environment(),
        capture_output=True,
        text=True,
    )
    if result.returncode:
        log = result.stdout + result.stderr
        processes.check("Yosys", result.returncode, log)
        reasons = dict.fromkeys(re.findall(r"\$fatal encountered: (.*)", log))
        raise TandemError("\n".join(reasons) or f"Yosys failed: see {folder / 'yosys.log'}")


def flatten(top: str, parameters: Mapping[str, int], name: str, notify: build.Notify) -> Flat:
    """`top` with these parameters, as a module called `name`."""
    script = _script(top, parameters, name)
    inputs = [*paths.rtl_sources(), Path(__file__), *tools.require("yosys", notify)]
    folder = build.cached(name, [script], inputs, notify, partial(_run_yosys, top, script))
    ports = json.loads((folder / "ports.json").read_text())["modules"][name]["ports"]
    values = json.loads((folder / "values.json").read_text())["modules"]["showcase"]["ports"]
    return Flat(
        folder / f"{name}.v",
        [Port(key, port["direction"], len(port["bits"])) for key, port in ports.items()],
        {key[:-2]: int("".join(reversed(port["bits"])), 2) for key, port in values.items()},
    )
