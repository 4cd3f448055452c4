"""The `tandem board` command."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from tandem.board import runs, translate
from tandem.board.console import Console, reason
from tandem.board.link import Link
from tandem.cli import options
from tandem.config import devices, policies, request, settings, traces
from tandem.config.experiment import DEFAULT_EPOCH, Experiment
from tandem.firmware.program import check_parameters
from tandem.lib.errors import DesignError, TandemError
from tandem.lib.output import printable
from tandem.lib.progress import Progress
from tandem.run import collect

DEFAULT_WORKLOAD = "zipf:size=256KiB"
DEFAULT_CYCLES = 1_000_000
LONGEST_COMMAND = 80


def _relay(console: Console, commands: Sequence[str]) -> None:
    for command in commands:
        reply = console.link.ask(command)
        print(printable(reply.text), end="", flush=True)
        if not reply.succeeded:
            kind = DesignError if command.split() == ["selftest"] else TandemError
            raise kind(f"`{command}` failed: {reason(reply)}")
        if command.split()[:1] in (["boot"], ["reboot"]):
            console.link.greet()


def _check_commands(commands: Sequence[str]) -> None:
    for command in commands:
        if not (command.isascii() and command.isprintable() and len(command) <= LONGEST_COMMAND):
            raise TandemError(
                f"--command {command!r}: use up to {LONGEST_COMMAND} plain characters"
            )


def board(
    port: Annotated[str, typer.Option(metavar="DEVICE", help="The board's serial port.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORKLOAD]...",
            help=f"Up to two of uniform, zipf, stream and hammer. [{DEFAULT_WORKLOAD}]",
        ),
    ] = None,
    program: Annotated[
        Path | None, typer.Option(metavar="FILE.c", help="Run this from hybrid memory instead.")
    ] = None,
    commands: Annotated[
        list[str] | None,
        typer.Option("--command", "-c", help="Give the console this instead; repeatable."),
    ] = None,
    load: Annotated[
        bool, typer.Option("--load", help="Load firmware, with any policies in C, and leave it.")
    ] = False,
    policy: options.Policies = None,
    sharing: options.Sharing = None,
    device: Annotated[
        str, typer.Option(metavar="NAME|FILE.toml|spi", help="The NVM to emulate, or the SPI part.")
    ] = "pcm",
    dram_share: options.DramShare = None,
    dram_size: options.DramSize = None,
    cycles: Annotated[
        int | None, typer.Option(help=f"A run's length [{DEFAULT_CYCLES}]; a program's limit.")
    ] = None,
    warmup: options.Warmup = 0,
    epoch: options.Epoch = DEFAULT_EPOCH,
    seed: options.Seed = 1,
    assignments: options.Assignments = None,
    out: options.Out = None,
    report: options.Report = True,
    baud: Annotated[int, typer.Option(min=300, max=12_000_000, help="The line's rate.")] = 115_200,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=3600, help="The seconds of silence to put up with.")
    ] = 4,
    as_json: options.Json = False,
) -> None:
    """Run an experiment on the bring-up SoC, on a board or in `make soc-sim`."""
    changes = options.changes(assignments)
    profile = devices.load("stt-mram" if device == translate.SPI else device)  # the emulator rests
    workloads = tuple(map(traces.named, names or [DEFAULT_WORKLOAD]))
    experiment = Experiment(
        traces=(program,) if program else workloads,
        policies=tuple(map(policies.parse, policy or [policies.ADAPTIVE.name])),
        device=device,
        settings=settings.resolve(profile, changes),
        dram_share=dram_share,
        dram_bytes=request.dram_bytes(dram_size),
        cycles=DEFAULT_CYCLES if cycles is None and not program else cycles,
        warmup=warmup,
        epoch=epoch,
        seed=seed,
        sharing=None if sharing is None else policies.parse_sharing(sharing),
    )
    translate.check(experiment, changes)
    _check_commands(commands or [])
    if sum(map(bool, (names, program, commands or load))) > 1:
        raise TandemError("give workloads, or --program, or --command and --load")
    if commands or load:
        measuring = (dram_share, dram_size, cycles, out, as_json or None, warmup or None)
        other = [
            each for each in changes if not each.key.startswith(("policy.", "sharing.", "firm"))
        ]
        if other or set(measuring) != {None} or (device, epoch, seed) != ("pcm", DEFAULT_EPOCH, 1):
            raise TandemError("with --command or --load, the console's `set` has the settings")
        if (policy or sharing or changes) and not load:
            raise TandemError("with --command, policies in C need --load")
        if policy and (len(policy) > 1 or not experiment.policies[0].source):
            raise TandemError(
                "--load takes one --policy, in C; the console has `policy` for others"
            )
    if out:
        options.prepare("--out", out)
    loads = [] if program else translate.workloads(experiment)

    with (
        closing(Link(port, baud, timeout)) as link,
        tempfile.TemporaryDirectory(prefix="tandem-") as name,
        Progress() as progress,
    ):
        scratch, given = Path(name), {each.key for each in changes}
        console = Console(link, progress)
        if load:
            built = runs.firmware_for(experiment, experiment.policies[0], scratch / "f", progress)
            check_parameters(experiment.settings, [built])
            console.use_firmware(built.image.in_one_piece())
        if commands or load:
            _relay(console, commands or [])
            return
        if program:
            replayed = runs.UserProgram(experiment, given, scratch, progress).run(console)
        else:
            replayed = runs.Workloads(experiment, given, loads, scratch, progress).run(console)
    result = collect.assemble(replayed)
    options.conclude(result, collect.faults(replayed), as_json, out, report)
    for run in result["runs"]:
        if run["program"] and run["program"]["fault"]:
            raise TandemError(f"{program} failed under {run['policy']}: {run['program']['fault']}")
