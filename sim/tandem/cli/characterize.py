"""`tandem characterize`."""

from functools import partial
from typing import Annotated

import typer

from tandem import results
from tandem.cli import options
from tandem.lib.progress import Progress
from tandem.results import tables
from tandem.run import loaded_latency


def characterize(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME|FILE.toml]...", help="Devices. [pcm]")
    ] = None,
    device: Annotated[
        list[str] | None, typer.Option(metavar="NAME|FILE.toml", help="The same, as in `run`.")
    ] = None,
    assignments: options.Assignments = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Plot device profiles' latency against their bandwidth."""
    changes = options.changes(assignments)
    options.allow_only(changes, "nvm.", "wear.")
    if out:
        options.prepare("--out", out)
    with Progress() as progress:
        result = loaded_latency.measure(
            [*(names or []), *(device or [])] or ["pcm"], changes, progress
        )
    if as_json:
        print(results.to_json(result))
    else:
        tables.show(*loaded_latency.summary(result), numeric=True)
    options.save(partial(loaded_latency.save, result), out)
