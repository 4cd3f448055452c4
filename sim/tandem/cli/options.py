"""The options that several commands share, and the way in which they end."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from tandem import results
from tandem.config.settings import Assignment
from tandem.lib import output
from tandem.lib.errors import TandemError, in_words
from tandem.results import files, tables

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of a table.")]
Policies = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME|FILE.c", help="A policy to compare; repeatable. [adaptive]"),
]
Sharing = Annotated[
    str | None, typer.Option(metavar="NAME|FILE.c", help="A sharing policy for every run.")
]
DramShare = Annotated[
    float | None, typer.Option(metavar="0..1", help="DRAM's share of the memory touched. [0.5]")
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
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help="One of `tandem list formats`. [detected]"),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="For the report and results. [results/TIME]")
]
Report = Annotated[bool, typer.Option(help="With --no-report, only --out saves anything.")]


def prepare(option: str, folder: Path) -> None:
    """Find out now, not after the run, whether results can be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise TandemError(f"{option} {folder}: {error.strerror}") from None


def changes(assignments: list[str] | None, trace_format: str | None = None) -> list[Assignment]:
    """What --set and --format say."""
    named = [] if trace_format is None else [Assignment("trace.format", trace_format, "--format")]
    return [*map(Assignment.parse, assignments or []), *named]


def allow_only(given: list[Assignment], *groups: str) -> None:
    """Refuse the settings that a command would ignore."""
    for each in given:
        if not each.key.startswith(groups):
            raise TandemError(f"{each.where}: this command only takes {'*, '.join(groups)}*")


def save(write: Callable[[Path], Path], out: Path | None) -> None:
    """Write results into --out or a new folder, and name the report. Only --out must succeed."""
    try:
        print(f"Saved {write(out or files.new_folder())}", file=sys.stderr)
    except OSError as error:
        if out:
            raise
        print(f"No report was saved ({in_words(error)}); give --out DIR", file=sys.stderr)


def conclude(
    result: results.Result, faults: list[str], as_json: bool, out: Path | None, reported: bool
) -> None:
    """Save and show the result, and then raise whatever went wrong."""
    try:
        if as_json:
            print(results.to_json(result))
        else:
            tables.comparison(result)
    finally:
        if output.failure() or out or reported:  # what could not be printed is saved instead
            save(partial(files.save, result, with_page=reported), out)
    results.check(result, faults)
