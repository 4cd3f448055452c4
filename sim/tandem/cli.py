"""The `tandem` command."""

import json
import signal
import sys
import tempfile
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tandem import (
    devices,
    experiment_file,
    images,
    options,
    paths,
    policies,
    results,
    settings,
    tables,
    traces,
)
from tandem.board.command import board
from tandem.errors import TandemError
from tandem.experiment import DEFAULT_EPOCH, Experiment
from tandem.export import files
from tandem.firmware.program import Program
from tandem.placement import Placement
from tandem.progress import Progress
from tandem.replay import replay
from tandem.traces import ramulator, spool, workloads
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

app.command()(board)


def _read_experiment(context: typer.Context, path: Path | None) -> None:
    """The file's options become the defaults, so that the command line goes before them."""
    if path:
        context.default_map, context.obj = experiment_file.load(path)


@app.command()
def run(
    context: typer.Context,
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="TRACE...",
            help="For each core, a Ramulator CPU trace or one of `tandem list workloads`.",
        ),
    ],
    policy: options.Policies = None,
    sharing: options.Sharing = None,
    device: Annotated[str, typer.Option(metavar="NAME|FILE.toml", help="The NVM.")] = "pcm",
    dram_share: options.DramShare = None,
    dram_size: options.DramSize = None,
    placement: Annotated[Placement, typer.Option(help="Where pages start.")] = Placement.RANDOM,
    cycles: Annotated[int | None, typer.Option(help="Repeat the traces for this long.")] = None,
    instructions: Annotated[
        int | None, typer.Option(help="Repeat the traces until each core has run this many.")
    ] = None,
    warmup: options.Warmup = 0,
    epoch: options.Epoch = DEFAULT_EPOCH,
    seed: options.Seed = 1,
    assignments: options.Assignments = None,
    out: options.Out = None,
    waves: Annotated[bool, typer.Option("--waves", help="Save FST waves in --out too.")] = False,
    load_nvm: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start each run from this NVM image.")
    ] = None,
    save_nvm: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the NVM after the last policy's run.")
    ] = None,
    alone: Annotated[
        bool | None,
        typer.Option(help="Also run each tenant by itself. [if tenants or a scheduler are set]"),
    ] = None,
    _: Annotated[
        Path | None,
        typer.Option(
            "--experiment",
            metavar="FILE.toml",
            help="Take options and settings from this file.",
            callback=_read_experiment,
            is_eager=True,
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Replay traces under several policies and compare them. Cycles are the controller's."""
    if context.default_map:  # an option on the command line also goes before the file's other one
        in_file = {
            key for key, value in context.default_map.items() if context.params[key] == value
        }
        if None not in (cycles, instructions) and len(in_file & {"cycles", "instructions"}) == 1:
            cycles, instructions = (None, instructions) if "cycles" in in_file else (cycles, None)
        if None not in (dram_share, dram_size) and len(in_file & {"dram_share", "dram_size"}) == 1:
            dram_share, dram_size = (
                (None, dram_size) if "dram_share" in in_file else (dram_share, None)
            )
    formatted = images.assignments(load_nvm) if load_nvm else []
    changes = [*formatted, *(context.obj or []), *(assignments or [])]
    experiment = Experiment(
        traces=tuple(map(traces.named, names)),
        policies=tuple(map(policies.parse, policy or [policies.QUEUE.name])),
        device=device,
        settings=settings.resolve(devices.load(device), changes),
        dram_share=dram_share,
        dram_bytes=options.dram_bytes(dram_size),
        placement=placement,
        cycles=cycles,
        instructions=instructions,
        warmup=warmup,
        epoch=epoch,
        seed=seed,
        load_nvm=load_nvm,
        alone=alone,
        sharing=None if sharing is None else policies.parse_sharing(sharing),
    )
    if out:
        options.prepare("--out", out)
    elif waves:
        raise TandemError("--waves needs --out DIR to save them in")
    if save_nvm:
        save_nvm = images.destination(save_nvm)
        if out and save_nvm.parent == out.resolve() and save_nvm.suffix in (".json", ".fst"):
            raise TandemError(f"--save-nvm {save_nvm}: --out may need that name")
        options.prepare("--save-nvm", save_nvm.parent)

    with Progress() as progress, paths.draft_of(save_nvm) if save_nvm else nullcontext() as draft:
        replayed = replay(experiment, progress, out if waves else None, draft)
        result, faults = results.assemble(replayed), results.faults(replayed)
        if draft and save_nvm and not options.failures(result) and not faults:
            images.put_in_place(draft, save_nvm)
            print(f"Saved {save_nvm}", file=sys.stderr)
    options.conclude(result, faults, as_json, out)


@trace_app.command()
def info(
    file: Annotated[str, typer.Argument(help="A trace (plain, .gz or .tar.gz) or a workload.")],
    format_name: Annotated[str, typer.Option("--format", metavar="NAME")] = ramulator.FORMAT,
    as_json: options.Json = False,
) -> None:
    """Count a trace's reads, writes, instructions and 4 KiB pages."""
    if format_name != ramulator.FORMAT:
        hint = suggestion(format_name, [ramulator.FORMAT])
        raise TandemError(f"unknown trace format {format_name!r}{hint}")
    summary = spool.scan(traces.named(file), settings.Map().page_bytes, seed="1 0")  # as core 0
    counts = {key: getattr(summary, key) for key in ("reads", "writes", "pages", "instructions")}
    if as_json:
        print(json.dumps({"format": summary.format} | counts))
    else:
        tables.show(["format", summary.format], [(k, f"{v:,}") for k, v in counts.items()], True)


@app.command()
def export(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write NAME.v and NAME.h.")],
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="PARAMETER=VALUE", help="Such as NumPorts=4; repeatable."),
    ] = None,
    name: Annotated[str, typer.Option(help="The top module's name.")] = files.DEFAULT_NAME,
) -> None:
    """Write tandem_axi as one plain Verilog file, with its C header."""
    values = files.parameters(assignments or [])
    options.prepare("--out", out)
    for path in files.export(values, name, out, Progress().say):
        print(f"Saved {path}")


class Topic(StrEnum):
    """What `tandem list` lists."""

    POLICIES = "policies"
    DEVICES = "devices"
    SETTINGS = "settings"
    WORKLOADS = "workloads"
    PARAMETERS = "parameters"


def _list_parameters(name: str) -> None:
    shares = name in policies.SHARING
    source = (policies.parse_sharing if shares else policies.parse)(name).source
    rows = []
    if source:
        roomy = settings.resolve(devices.load("pcm"), ["firmware.ram=64MiB"])
        with tempfile.TemporaryDirectory(prefix="tandem-") as scratch:
            sources = {"sharing" if shares else "placement": source}
            built = Program(sources, roomy, Path(scratch) / "firmware", Progress().say)
        rows = [
            (
                each.name if policies.is_file(name) else key,
                str(built.value(each)),
                f"{each.least:g} to {each.most:g}",
                each.help,
            )
            for key, each in built.parameters.items()
        ]
    tables.show(["parameter", "default", "range", "meaning"], rows)
    if rows and policies.is_file(name):
        print("Set them as policy.NAME, or with --sharing as sharing.NAME.")


@app.command(name="list")
def list_topic(
    topic: Topic,
    policy: Annotated[
        str | None, typer.Argument(metavar="[NAME|FILE.c]", help="For parameters: whose.")
    ] = None,
) -> None:
    """List the policies, devices, settings or workloads, or a policy's parameters."""
    if (topic is Topic.PARAMETERS) != (policy is not None):
        raise TandemError("name a policy with `list parameters`, and with no other list")
    if policy is not None:
        _list_parameters(policy)
    elif topic is Topic.POLICIES:
        tables.show(["--policy", "what it does"], (policies.IN_RTL | policies.IN_FIRMWARE).items())
        print()
        tables.show(["--sharing", "what it does"], policies.SHARING.items())
    elif topic is Topic.DEVICES:
        tables.show(["device", ""], [(n, devices.load(n).description) for n in devices.names()])
    elif topic is Topic.WORKLOADS:
        tables.show(["workload or key", "default", "meaning"], workloads.descriptions())
        print("For example: tandem run zipf:size=64MiB,writes=0.5 hammer:window=persistent")
    else:
        profile = {f"nvm.{key}" for key in devices.Device.model_fields}
        defaults = settings.Settings(settings.Nvm(**devices.load("pcm").model_dump()))
        rows = [
            (
                key.replace(".0.", ".N."),
                "(device)" if key in profile else tables.cell(value, ""),
                text,
            )
            for key, value, text in defaults.items()
            if not key.startswith("tenant.") or key.startswith("tenant.0.")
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
