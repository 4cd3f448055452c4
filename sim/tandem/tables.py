"""Results and lists as tables for people."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from tandem.results import Result


def show(headings: Sequence[str], rows: Iterable[Sequence[str]], numeric: bool = False) -> None:
    """Print a table. Cells are plain text; numbers are never cut to fit the terminal."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if numeric and index else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, emoji=False, highlight=False)
    if numeric or not console.is_terminal:
        console.width = 200
    console.print(table)


def cell(value: float | None, form: str) -> str:
    """A number, or a dash where it does not apply."""
    return "-" if value is None else format(value, form)


def comparison(result: Result) -> None:
    """Print an experiment's policies side by side."""
    config = result["config"]
    print(
        f"{len(config['traces'])} core(s) on {config['device']}: "
        f"{config['footprint_bytes'] / 2**20:.1f} MiB touched, "
        f"{config['dram_bytes'] / 2**20:.1f} MiB of DRAM, {config['placement']} placement\n"
    )
    headings = ["policy", "speedup", "DRAM\nhits", "read\nmean", "read\np99"]
    headings += ["swaps", "NVM\nwrites", "cycles", "data\nerrors"]
    rows = [
        [
            run["policy"],
            cell(run["speedup"], ".3f"),
            cell(run["dram_hit_rate"], ".1%"),
            cell(run["read_latency_cycles"]["mean"], ".1f"),
            cell(run["read_latency_cycles"]["p99"], ","),
            *(cell(run[key], ",") for key in ("swaps", "nvm_writes", "cycles", "data_errors")),
        ]
        for run in result["runs"]
    ]
    show(headings, rows, numeric=True)
    print("\nSimulated RTL. Latency is in cycles of the 300 MHz controller.")
