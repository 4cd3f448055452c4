"""The options that `tandem run` and `tandem board` share, and the way in which both end."""

import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from tandem import results, tables
from tandem.errors import DesignError, TandemError
from tandem.validation import parse_size

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of a table.")]
Policies = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME|FILE.c", help="A policy to compare with none; repeatable. [queue]"),
]
Sharing = Annotated[
    str | None, typer.Option(metavar="NAME|FILE.c", help="A sharing policy for every run.")
]
DramShare = Annotated[
    float | None, typer.Option(metavar="0..1", help="DRAM's share of the pages touched. [0.5]")
]
DramSize = Annotated[
    str | None, typer.Option(metavar="SIZE", help="DRAM's size instead, such as 64MiB.")
]
Warmup = Annotated[int, typer.Option(help="Cycles to run first, left out of every figure.")]
Epoch = Annotated[int, typer.Option(help="Cycles between swap decisions.")]
Seed = Annotated[int, typer.Option(help="Seeds placement, workloads and keys.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="See `tandem list settings`; repeatable."),
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Save results.json here.")]


def prepare(option: str, folder: Path) -> None:
    """Find out now, not after the run, whether results can be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise TandemError(f"{option} {folder}: {error.strerror}") from None


def dram_bytes(text: str | None) -> int | None:
    """The value of --dram-size."""
    try:
        return None if text is None else parse_size(text)
    except ValueError as error:
        raise TandemError(f"--dram-size {text!r}: {error}") from None


def failures(result: results.Result) -> list[str]:
    """Where the design failed."""
    return [f"{run['policy']}: {run['failure']}" for run in result["runs"] if run["failure"]]


def conclude(result: results.Result, faults: list[str], as_json: bool, out: Path | None) -> None:
    """Show and save the result, and then raise whatever went wrong."""
    if as_json:
        print(results.to_json(result))
    else:
        tables.comparison(result)
    if out:
        print(f"Saved {results.save(result, out)}", file=sys.stderr)
    if failures(result):
        raise DesignError("\n".join(["the design failed", *failures(result)]))
    if faults:
        raise TandemError("\n".join(["a policy failed, and the run went on without it", *faults]))
