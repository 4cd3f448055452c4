"""`tandem trace info` and `tandem capture`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from tandem.cli import options
from tandem.config import devices, settings, traces
from tandem.config.settings import Assignment, Settings
from tandem.lib import processes
from tandem.lib.errors import TandemError
from tandem.lib.progress import Progress
from tandem.results import tables
from tandem.traces import capturing, spool


def _settings(changes: list[Assignment], *groups: str) -> Settings:
    chosen = settings.resolve(devices.load("pcm"), changes)
    options.allow_only(changes, *groups)
    return chosen


def info(
    file: Annotated[str, typer.Argument(help="A trace, - for standard input, or a workload.")],
    trace_format: options.Format = None,
    assignments: options.Assignments = None,
    as_json: options.Json = False,
) -> None:
    """Count a trace's reads, writes and pages, and what of it reaches memory."""
    changes = options.changes(assignments, trace_format)
    chosen = _settings(changes, "trace.", "cache.", "core.mhz", "map.page_bytes")
    facts = spool.scan(traces.named(file), chosen, Progress().say).facts()
    if as_json:
        print(json.dumps(facts))
        return
    rows = [
        (key.replace("_", " ").replace("mhz", "MHz"), f"{value:,}".removesuffix(".0"))
        for key, value in facts.items()
        if isinstance(value, int | float) and (value or key not in ("out_of_order", "cache_bytes"))
    ]
    tables.show(["format", facts["format"]], rows, numeric=True)


def capture(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="The program.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="The trace. [PROGRAM.trace.gz]"),
    ] = None,
    skip: Annotated[int, typer.Option(help="Instructions that only warm the cache.")] = 0,
    limit: Annotated[int | None, typer.Option(help="End it after this many more.")] = None,
    misses: Annotated[
        int | None, typer.Option(min=1, max=10**15, help="End it after this many misses.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="cache.size or cache.ways; repeatable."),
    ] = None,
) -> None:
    """Trace a program's cache misses with valgrind."""
    chosen = _settings(options.changes(assignments), "cache.")
    for name, value in (("skip", skip), ("limit", limit)):
        if value is not None:
            chosen = chosen.assign(Assignment(f"trace.{name}", str(value), f"--{name}"))
    target = out or Path(f"{Path(command[0]).name}.trace.gz")
    if not out and target.exists():
        raise TandemError(f"{target} exists; name it with --out to replace it")
    if target.exists() and not target.is_file():
        raise TandemError(f"--out {target}: this is not a regular file")
    options.prepare("--out", target.parent)

    found, status = capturing.capture(command, target, chosen, misses, Progress().say)
    counts = f"{found.lines_read:,} misses and {found.lines_written:,} writebacks"
    print(f"Saved {target}: {counts} in {found.instructions:,} instructions", file=sys.stderr)
    if status:
        how = processes.ending(status)
        raise TandemError(f"{command[0]} {how}; the trace holds what it did until then")
