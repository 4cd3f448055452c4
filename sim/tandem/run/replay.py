"""Carries out an experiment: reads the traces once, then runs each policy in its own process."""

import tempfile
from array import array
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cache
from itertools import count, islice
from pathlib import Path
from typing import Any

from tandem import build
from tandem.build.arguments import system_arguments
from tandem.config import devices, policies, workloads
from tandem.config.experiment import Experiment
from tandem.config.placement import Placement
from tandem.config.policies import Policy
from tandem.config.tenants import TENANTS
from tandem.firmware import console
from tandem.firmware.program import Program, check_parameters
from tandem.lib import paths
from tandem.lib.errors import DesignError, TandemError
from tandem.lib.progress import Progress
from tandem.run import sharing
from tandem.run.forecast import Forecast
from tandem.run.image_saving import Destination
from tandem.run.placement import place
from tandem.run.testbench import Figures, Launcher, Outcome
from tandem.traces import spool, timing
from tandem.traces.spaces import Spaces
from tandem.traces.timing import Played

_SLOW_TO_PLACE = 1 << 18  # pages


@dataclass(frozen=True)
class Replayed:
    """An experiment's raw results."""

    experiment: Experiment
    pages: int
    persistent_pages: int
    outcomes: dict[Policy, Outcome]
    alone: dict[tuple[Policy, int], Outcome]  # by tenant too
    costs: sharing.Costs | None
    board: dict[str, Any] | None = None  # its name and MHz, if it ran on one
    summaries: Sequence[spool.Summary] = ()


def firmware_of(
    experiment: Experiment, scratch: Path, progress: Progress
) -> dict[tuple[Policy, bool], Program]:
    """The runs that need the CPU, by policy and by whether a tenant runs alone, without sharing."""
    say = cache(progress.say)  # a file's warnings are shown once

    @cache
    def program(placement: Path | None, shared: Path | None) -> Program:
        sources = {"placement": placement, "sharing": shared}
        folder = scratch / f"firmware-{program.cache_info().currsize}"
        return Program({k: v for k, v in sources.items() if v}, experiment.settings, folder, say)

    programs = {}
    for policy in experiment.runs():
        for alone in {False, experiment.compares_alone()}:
            shared = None if alone or not experiment.sharing else experiment.sharing.source
            if policy.source or shared:
                programs[policy, alone] = program(policy.source, shared)
    check_parameters(experiment.settings, programs.values())
    return programs


def _check_sizes(experiment: Experiment, launcher: Launcher, progress: Progress) -> None:
    """Workloads state their sizes, so the core can refuse large ones before they are made."""
    settings, owned = experiment.settings, {"volatile": 0, "persistent": 0}
    for trace in experiment.traces:
        if isinstance(trace, workloads.Workload):
            owned[trace.pattern.window] += settings.map.pages(trace.pattern.size)
    if sum(owned.values()) < _SLOW_TO_PLACE:
        return
    persistent_pages = experiment.persistent_pages(owned["persistent"])
    program = build.simulator(settings.map.parameters(), False, progress.say)
    for policy in experiment.runs():
        arguments = _system(experiment, policy, owned["volatile"], persistent_pages)
        launcher.run(program, arguments | {"sizes_only": True})


def _system(
    experiment: Experiment, policy: Policy, pages: int, persistent_pages: int
) -> dict[str, object]:
    dram_pages = experiment.dram_pages(pages)
    arguments = system_arguments(
        experiment.settings, policy, experiment.epoch, pages, dram_pages, experiment.seed
    )
    return arguments | {
        "dram_asked_by": policy.name if policy.all_dram else experiment.dram_option(),
        "persistent_pages": persistent_pages,
    }


def _read(experiment: Experiment, scratch: Path, progress: Progress) -> list[Played]:
    """Each core's trace. A file is read once, however many cores play it."""
    settings, count = experiment.settings, len(experiment.traces)
    scanned: dict[object, Played] = {}
    cores = []
    for core, trace in enumerate(experiment.traces):
        is_file = isinstance(trace, Path)  # workloads differ from core to core
        key = (trace, *settings.reading(core, count).values()) if is_file else core
        if key not in scanned:
            progress.say(f"Reading {trace}")
            path = scratch / f"{core}.trace"
            found = spool.scan(trace, settings, progress.say, path, core, count, experiment.seed)
            if is_file:
                progress.say(f"  {found}")
            scanned[key] = Played(path, found)
        cores.append(scanned[key])
    formats = {each.summary.format for each in cores} - {workloads.FORMAT}
    if settings.trace.radix in ("10", "16") and len(formats) > 1:
        raise TandemError("the traces' formats differ, so give a trace.radix for each: auto,10")
    timed = {each.summary.format for each in cores if each.summary.clock_hz}
    if settings.trace.times == "relative" and len(timed) > 1:
        raise TandemError("the traces' formats differ, so give trace.times for each: auto,relative")
    return timing.schedule(cores, settings, scratch)


class _Replay:
    def __init__(self, experiment: Experiment, scratch: Path, progress: Progress) -> None:
        self.experiment, self.scratch, self.progress = experiment, scratch, progress
        self.firmware = firmware_of(experiment, scratch, progress)  # first, for its errors' sake
        self.cores = cores = _read(experiment, scratch, progress)
        self.summaries = [each.summary for each in cores]
        self.spaces = Spaces(self.summaries, experiment.settings.trace.spaces(len(cores)))
        self.pages = self.spaces.pages
        self.dram_pages = experiment.dram_pages(self.pages)
        self.persistent_pages = experiment.persistent_pages(
            sum(each.pages for each in self.summaries if each.persistent)
        )

        self.costs = None
        if experiment.manages_sharing() or experiment.compares_alone():
            self.costs = sharing.calibrate(experiment.settings, progress.say)

    def place(self, placement: Placement, accesses: Sequence[int] = ()) -> None:
        """Persistent workloads follow one another, so that a later run finds them again."""
        seed, persistent = self.experiment.seed, count()
        window = place(placement, self.spaces.first_use, self.dram_pages, seed, accesses)
        for core, each in enumerate(self.summaries):
            volatile = map(window.__getitem__, self.spaces.tables[core])
            table = array("I", islice(persistent, each.pages) if each.persistent else volatile)
            (self.scratch / f"{core}.placement").write_bytes(table.tobytes())

    def profile(self, launcher: Launcher, program: Path) -> "array[int]":
        """Each volatile page's accesses when this very experiment runs with all of them in DRAM."""
        self.place(Placement.FIRST_TOUCH)
        path = self.scratch / "accesses"
        outcome = self.run(launcher, program, policies.ALL_DRAM, "oracle", {"accesses": path})
        if outcome.failure:
            raise DesignError(f"the oracle's run failed: {outcome.failure}")
        by_core, accesses = iter(array("Q", path.read_bytes())), array("Q", bytes(8 * self.pages))
        for each, table in zip(self.summaries, self.spaces.tables, strict=True):
            for page, used in zip(table, list(islice(by_core, each.pages)), strict=False):
                accesses[page] += used
        return accesses

    def run(
        self, launcher: Launcher, program: Path, policy: Policy, label: str, more: dict[str, object]
    ) -> Outcome:
        """One run. A tenant that runs by itself has no limits."""
        experiment, core = self.experiment, self.experiment.settings.core
        arguments = _system(experiment, policy, self.pages, self.persistent_pages)
        settings = experiment.settings.unlimited() if "only_tenant" in more else experiment.settings
        arguments |= sharing.arguments(settings, self.costs)
        arguments |= {
            "nvm.load": experiment.load_nvm and experiment.load_nvm.copy,
            "endurance": experiment.settings.nvm.endurance,
            "until_worn": experiment.settings.wear.until_worn or None,
            "controller.mhz": devices.CONTROLLER_MHZ,
            "core.mhz": core.mhz,
            "core.width": core.width,
            "core.window": core.window,
            "cores": len(self.cores),
            "cycles": experiment.cycles,
            "instructions": experiment.instructions,
            "warmup": experiment.warmup,
            "shared": settings.trace.shared,
        }
        for index, each in enumerate(self.cores):
            arguments[f"trace.{index}"] = each.spool
            arguments[f"placement.{index}"] = self.scratch / f"{index}.placement"
            arguments[f"persistent.{index}"] = each.summary.persistent or None
            arguments[f"access.{index}"] = each.summary.access
            if each.summary.instructions is None:
                timed = each.summary.cycles is not None
                arguments[f"pacing.{index}"] = settings.trace.loop if timed else "eager"
                arguments[f"delay.{index}"], arguments[f"pause.{index}"] = each.delay, each.pause
        arguments |= more
        advance = self.progress.task(label)
        firmware = (
            None if "accesses" in more else self.firmware.get((policy, "only_tenant" in more))
        )
        with tempfile.NamedTemporaryFile(
            "r", encoding="utf-8", errors="replace", newline="\n", dir=self.scratch
        ) as output:
            arguments |= firmware.arguments(Path(output.name)) if firmware else {}
            outcome = launcher.run(
                program,
                arguments,
                lambda at: advance(self._share_done(at, more.get("only_tenant"))),
            )
            if firmware:
                outcome.firmware = console.read(output, firmware, settings.firmware.speed)
        advance(1.0)
        return outcome

    def _share_done(self, figures: Figures, only_tenant: object) -> float:
        experiment = self.experiment
        if experiment.cycles:
            return float(figures["cycles"][0] / (experiment.cycles + experiment.warmup))
        running = [s for n, s in enumerate(self.cores) if only_tenant in (None, n % TENANTS)]
        shares = [
            done / (experiment.instructions or each.summary.length)
            for done, each in zip(figures["cores"], running, strict=True)
        ]
        # Requests say little of the time to come, if there are long gaps between them.
        last_due = max(each.delay + each.span for each in running)
        if last_due and not experiment.instructions:
            by_clock = figures["cycles"][0] / last_due
            shares = [by_clock] if by_clock < 1 else shares
        return float(min(*shares, 1))


def waves_file(folder: Path, policy: Policy, runs: Sequence[Policy]) -> Path:
    """Where a run's waves go. Files of one name in different folders are numbered."""
    name = Path(policy.name).name
    namesakes = [each for each in runs if Path(each.name).name == name]
    number = f"-{namesakes.index(policy) + 1}" if len(namesakes) > 1 else ""
    return folder / f"{name.replace(':', '-')}{number}.fst"


def replay(
    experiment: Experiment,
    progress: Progress,
    waves: Path | None = None,
    image: Destination | None = None,
    jobs: int | None = None,
) -> Replayed:
    """Run every policy. With `waves`, each run leaves an FST file in that folder. With `image`,
    the last policy's run leaves its NVM in its draft. At most `jobs` run at once."""
    settings, at_once = experiment.settings, jobs or paths.cpu_count()
    # Left in reverse order: the processes end first, so the pool has no one to wait for.
    with (
        tempfile.TemporaryDirectory(prefix="tandem-") as scratch,
        ThreadPoolExecutor(at_once) as pool,
        Launcher() as launcher,
    ):
        _check_sizes(experiment, launcher, progress)
        job = _Replay(experiment, Path(scratch), progress)
        if image:
            in_nvm = max(job.pages - job.dram_pages, 0) + job.persistent_pages
            image.check_room(settings.size.nvm or in_nvm * settings.map.page_bytes)

        def program(traced: bool) -> Path:
            return build.simulator(settings.map.parameters(), traced, progress.say)

        oracle = experiment.placement is Placement.ORACLE
        each_policy = 1 + experiment.compares_alone() * len(experiment.tenants())
        runs = len(experiment.runs()) * each_policy + oracle
        progress.say(Forecast.of(experiment, job.cores).announcement(runs, at_once))
        job.place(experiment.placement, job.profile(launcher, program(False)) if oracle else ())

        simulator = program(waves is not None)
        futures = {}
        for policy in experiment.runs():
            more: dict[str, object] = {
                "waves.file": waves and waves_file(waves, policy, experiment.runs()),
                "waves.start": settings.waves.start,
                "waves.cycles": settings.waves.cycles,
                "nvm.save": image.draft if image and policy == experiment.policies[-1] else None,
            }
            futures[policy] = pool.submit(job.run, launcher, simulator, policy, policy.name, more)
        alone = {
            (policy, n): pool.submit(
                job.run,
                launcher,
                program(False),
                policy,
                f"{policy.name}, tenant {n} alone",
                {"only_tenant": n},
            )
            for policy in experiment.runs()
            for n in experiment.tenants()
            if experiment.compares_alone()
        }
        for future in as_completed([*futures.values(), *alone.values()]):
            future.result()  # stop at the first error, not after the other runs
        outcomes = {policy: future.result() for policy, future in futures.items()}
        lone = {key: future.result() for key, future in alone.items()}
        return Replayed(
            experiment,
            job.pages,
            job.persistent_pages,
            outcomes,
            lone,
            job.costs,
            summaries=job.summaries,
        )
