"""`tandem export`."""

from pathlib import Path
from typing import Annotated

import typer

from tandem.cli import options
from tandem.export import files
from tandem.lib.progress import Progress


def export(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write NAME.v, .sv and .h.")],
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="PARAMETER=VALUE", help="Such as NumPorts=4; repeatable."),
    ] = None,
    name: Annotated[str, typer.Option(help="The top module's name.")] = files.DEFAULT_NAME,
) -> None:
    """Write tandem_axi as one Verilog file and one of SystemVerilog, with its C header."""
    values = files.parameters(assignments or [])
    options.prepare("--out", out)
    for path in files.export(values, name, out, Progress().say):
        print(f"Saved {path}")
