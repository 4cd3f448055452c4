"""`tandem sweep`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tandem import results
from tandem.cli import options
from tandem.lib.progress import Progress
from tandem.results import tables
from tandem.sweep import driver

_FIGURES_SHOWN = 5


def sweep(
    experiment: Annotated[
        Path, typer.Argument(metavar="EXPERIMENT.toml", help="With the grid in its [sweep] table.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where it saves and resumes. [results/NAME]")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, max=4096, help="Local cores to use. [all]")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS|FILE.json", help="Run on this Dask cluster.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Run a grid of experiments, and give the means over seeds. A second start resumes."""
    folder = out or driver.default_folder(experiment)
    try:
        with Progress() as progress:
            summary, page = driver.sweep(experiment, folder, jobs, scheduler, progress)
    except KeyboardInterrupt:
        print(f"Interrupted. The same command goes on from what is in {folder}.", file=sys.stderr)
        raise
    if as_json:
        print(results.to_json(summary.result()))
    elif summary.means:
        tables.show(*summary.table(_FIGURES_SHOWN), numeric=True)
    sys.stdout.flush()
    print(f"Saved {page}", file=sys.stderr)
    driver.check(summary)
