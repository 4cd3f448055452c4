"""The `tandem` command."""

import json
import signal
import sys
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tandem import devices, policies, results, settings, tables
from tandem.errors import DesignError, TandemError
from tandem.experiment import DEFAULT_EPOCH, Experiment, parse_size
from tandem.placement import Placement
from tandem.progress import Progress
from tandem.replay import replay
from tandem.traces import ramulator, spool
from tandem.validation import suggestion

app = typer.Typer(
    help="Replay memory traces through the Tandem hybrid memory controller's RTL.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
trace_app = typer.Typer(help="Look at traces.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(trace_app, name="trace")

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of a table.")]


def _prepare(folder: Path) -> None:
    """Find out now, not after the run, whether results can be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise TandemError(f"--out {folder}: {error.strerror}") from None


@app.command()
def run(
    traces: Annotated[list[Path], typer.Argument(help="Ramulator CPU traces, one for each core.")],
    policy: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A policy to compare with none; repeatable. [queue]"),
    ] = None,
    device: Annotated[str, typer.Option(metavar="NAME|FILE.toml", help="The NVM.")] = "pcm",
    dram_share: Annotated[
        float | None, typer.Option(metavar="0..1", help="DRAM's share of the pages touched. [0.5]")
    ] = None,
    dram_size: Annotated[
        str | None, typer.Option(metavar="SIZE", help="DRAM's size instead, such as 64MiB.")
    ] = None,
    placement: Annotated[Placement, typer.Option(help="Where pages start.")] = Placement.RANDOM,
    cycles: Annotated[int | None, typer.Option(help="Repeat the traces for this long.")] = None,
    instructions: Annotated[
        int | None, typer.Option(help="Repeat the traces until each core has run this many.")
    ] = None,
    warmup: Annotated[int, typer.Option(help="Cycles to run first, left out of every figure.")] = 0,
    epoch: Annotated[int, typer.Option(help="Cycles between swap decisions.")] = DEFAULT_EPOCH,
    seed: Annotated[int, typer.Option(help="Seeds the random placement.")] = 1,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="See `tandem list settings`; repeatable."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Save results.json here.")] = None,
    waves: Annotated[bool, typer.Option("--waves", help="Save FST waves in --out too.")] = False,
    as_json: Json = False,
) -> None:
    """Replay traces under several policies and compare them. Cycles are the controller's."""
    experiment = Experiment(
        traces=tuple(traces),
        policies=tuple(map(policies.parse, policy or [policies.QUEUE.name])),
        device=device,
        settings=settings.resolve(devices.load(device), assignments or []),
        dram_share=dram_share,
        dram_bytes=None if dram_size is None else parse_size(dram_size),
        placement=placement,
        cycles=cycles,
        instructions=instructions,
        warmup=warmup,
        epoch=epoch,
        seed=seed,
    )
    if out:
        _prepare(out)
    elif waves:
        raise TandemError("--waves needs --out DIR to save them in")

    with Progress() as progress:
        result = results.assemble(replay(experiment, progress, out if waves else None))
    if as_json:
        print(results.to_json(result))
    else:
        tables.comparison(result)
    if out:
        print(f"Saved {results.save(result, out)}", file=sys.stderr)
    if failures := [f"{r['policy']}: {r['failure']}" for r in result["runs"] if r["failure"]]:
        raise DesignError("\n".join(["the design failed", *failures]))


@trace_app.command()
def info(
    file: Annotated[Path, typer.Argument(help="A trace: plain, .gz or .tar.gz.")],
    format_name: Annotated[str, typer.Option("--format", metavar="NAME")] = ramulator.FORMAT,
    as_json: Json = False,
) -> None:
    """Count a trace's reads, writes, instructions and 4 KiB pages."""
    if format_name != ramulator.FORMAT:
        hint = suggestion(format_name, [ramulator.FORMAT])
        raise TandemError(f"unknown trace format {format_name!r}{hint}")
    summary = spool.scan(file, settings.Map().page_bytes)
    counts = {key: getattr(summary, key) for key in ("reads", "writes", "pages", "instructions")}
    if as_json:
        print(json.dumps({"format": summary.format} | counts))
    else:
        tables.show(["format", summary.format], [(k, f"{v:,}") for k, v in counts.items()], True)


class Topic(StrEnum):
    """What `tandem list` lists."""

    POLICIES = "policies"
    DEVICES = "devices"
    SETTINGS = "settings"


@app.command(name="list")
def list_topic(topic: Topic) -> None:
    """List the policies, devices or settings."""
    if topic is Topic.POLICIES:
        tables.show(["policy", "what it does"], policies.DESCRIPTIONS.items())
    elif topic is Topic.DEVICES:
        tables.show(["device", ""], [(n, devices.load(n).description) for n in devices.names()])
    else:
        rows = [
            (key, "(device)" if key.startswith("nvm.") else tables.cell(value, ""), meaning)
            for key, value, meaning in settings.Settings(nvm=devices.load("pcm")).items()
        ]
        tables.show(["setting", "default", "meaning"], rows)


def main() -> None:
    """Exit with 0, with 1 where the design failed, or with 2 for bad input."""
    # Unwind on SIGTERM as on Ctrl-C, so that no simulator or scratch file is left.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (TandemError, OSError) as error:
        print(f"tandem: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_status", TandemError.exit_status))
