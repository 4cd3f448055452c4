"""Carries out an experiment: reads the traces once, then runs each policy in its own process."""

import tempfile
from array import array
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from tandem import build
from tandem.config import policies, workloads
from tandem.config.experiment import Experiment
from tandem.config.placement import PageMap, Placement
from tandem.config.policies import Policy
from tandem.config.regions import Region, shares
from tandem.config.settings import MAX_CYCLES
from tandem.config.work import MOST_SLOWDOWN, Work
from tandem.lib import paths
from tandem.lib.errors import DesignError
from tandem.lib.progress import Progress
from tandem.run import inputs, launch, merge, refusals, sharing
from tandem.run.forecast import Forecast, start_up_cycles
from tandem.run.layout import Layout, Sizes
from tandem.run.outputs import NOTHING, Outputs, waves_file
from tandem.run.testbench import Figures, Launcher, Outcome
from tandem.traces import spool

_SLOW_TO_PLACE = 1 << 18  # pages

Kept = dict[str, dict[str, Outcome]]  # by the policy's name, and then by the run's


@dataclass(frozen=True)
class Replayed:
    """An experiment's raw results. With regions, the outcomes are their weighted means."""

    experiment: Experiment
    sizes: Sizes
    outcomes: dict[Policy, Outcome]
    alone: dict[tuple[Policy, range], Outcome] = field(default_factory=dict)  # by who ran too
    costs: sharing.Costs | None = None
    board: dict[str, Any] | None = None  # its name and MHz, if it ran on one
    summaries: Sequence[spool.Summary] = ()
    regions: dict[Region, dict[Policy, Outcome]] = field(default_factory=dict)
    page_map: PageMap | None = None

    @property
    def work(self) -> Work | None:
        """What the baseline did, or else the first policy."""
        return self.outcomes[self.experiment.baseline or self.experiment.policies[0]].work()

    @property
    def mhz(self) -> float:
        """The controller's clock."""
        return self.board["mhz"] if self.board else self.experiment.settings.mhz


@dataclass(frozen=True)
class _Run:
    policy: Policy
    alone: range | None = None  # the cores that run by themselves, and then have no limits
    region: Region | None = None

    def __str__(self) -> str:
        where = f", from {self.region.start:,}" if self.region else ""
        return name_of(self.policy, self.alone) + where


def name_of(policy: Policy, cores: range | None) -> str:
    """What to call a run, of all cores or of some by themselves."""
    if cores is None:
        return policy.name
    return f"{policy.name}, {'core' if len(cores) == 1 else 'tenant'} {cores[0]} alone"


def _check_sizes(experiment: Experiment, launcher: Launcher, progress: Progress) -> None:
    """Workloads state their sizes, so the core can refuse large ones before they are made."""
    settings, owned = experiment.settings, {"volatile": 0, "persistent": 0}
    for trace in experiment.traces:
        if isinstance(trace, workloads.Workload):
            owned[trace.pattern.window] += settings.map.pages(trace.pattern.footprint(0))
    pages = max(owned["volatile"], settings.map.pages(settings.size.volatile or 0))
    if pages + owned["persistent"] < _SLOW_TO_PLACE:
        return
    dram_pages = experiment.dram_pages(pages * settings.map.page_bytes)
    sizes = Sizes(pages, dram_pages, experiment.persistent_pages(owned["persistent"]))
    program = build.simulator(settings, False, progress.say)
    for policy in experiment.runs():
        arguments = launch.memory(experiment, policy, sizes, settings.unlimited(), None)
        launcher.run(program, arguments | {"sizes_only": True})


class _Replay:
    def __init__(
        self, experiment: Experiment, scratch: Path, launcher: Launcher, progress: Progress
    ) -> None:
        self.experiment, self.scratch = experiment, scratch
        self.launcher, self.progress = launcher, progress
        self.firmware = inputs.firmware_of(experiment, scratch, progress)  # first, for its errors
        self.cores = inputs.traces_of(experiment, scratch, progress)
        self.summaries = [each.summary for each in self.cores]
        self.regions = (
            experiment.regions.within(self.summaries[0].length) if experiment.regions else []
        )
        self.layout = Layout(experiment, self.summaries, scratch)
        self.program = cache(partial(build.simulator, experiment.settings, notify=progress.say))
        self.costs = None
        if experiment.manages_sharing() or experiment.compares_alone():
            self.costs = sharing.calibrate(experiment.settings, progress.say)

    def profile(self) -> list[float]:
        """Each volatile page's accesses when this very experiment runs with all of them in DRAM."""
        self.layout.place(Placement.FIRST_TOUCH)
        path, accesses = self.scratch / "accesses", [0.0] * self.layout.sizes.pages
        for region in self.regions or (None,):
            run = _Run(policies.ALL_DRAM, region=region)
            outcome = self.run(run, self.experiment.work, {"accesses": path})
            if outcome.failure:
                raise DesignError(f"the oracle's run failed: {outcome.failure}")
            by_core = iter(array("Q", path.read_bytes()))
            for each, table in zip(self.summaries, self.layout.spaces.tables, strict=True):
                own = list(islice(by_core, each.pages + each.growth))
                for page, used in zip(table, own, strict=False):
                    accesses[page] += used * (region.weight / region.length if region else 1)
        return accesses

    def outputs(self, policy: Policy, wanted: Outputs) -> dict[str, object]:
        """The arguments that make a policy's run leave what is wanted of it."""
        experiment, waves = self.experiment, self.experiment.settings.waves
        arguments: dict[str, object] = {"waves.start": waves.start, "waves.cycles": waves.cycles}
        for n in range(experiment.channels):
            file = wanted.waves and waves_file(wanted.waves, policy, experiment.runs(), n)
            arguments[f"channel.{n}.waves.file"] = file
        if policy == experiment.policies[-1]:
            arguments["nvm.save"] = wanted.image and wanted.image.draft
            arguments["frames"] = self.scratch / "frames" if wanted.page_map else None
        return arguments

    def run(self, run: _Run, work: Work | None, more: dict[str, object]) -> Outcome:
        """One run, which does its region, or `work` if that is known."""
        experiment, settings = self.experiment, self.experiment.settings
        running = run.alone or range(len(self.cores))
        work = run.region.work() if run.region else work
        limits = settings.unlimited() if run.alone else settings
        arguments = launch.memory(experiment, run.policy, self.layout.sizes, limits, self.costs)
        arguments |= self._cores(running, work) | more
        arguments["skip"] = run.region and run.region.start - run.region.warmup
        is_oracle = "accesses" in more
        advance = self.progress.task("oracle" if is_oracle else str(run))
        programs = [] if is_oracle else self.firmware.get((run.policy, run.alone is not None), [])
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            firmware = launch.Firmware(programs, Path(folder))
            outcome = self.launcher.run(
                self.program(waves=bool(more.get("channel.0.waves.file"))),
                arguments | firmware.arguments(),
                lambda at: advance(self._share_done(at, running, work)),
            )
            firmware.read_into(outcome)
        advance(1.0)
        return outcome

    def _cores(self, running: range, work: Work | None) -> dict[str, object]:
        experiment, core = self.experiment, self.experiment.settings.core
        arguments: dict[str, object] = {
            "core.mhz": core.mhz,
            "core.width": core.width,
            "core.window": core.window,
            "cycles": experiment.cycles,
            "instructions": experiment.instructions,
            "warmup": experiment.warmup,
        }
        if work:
            most = experiment.cycles and MOST_SLOWDOWN * (experiment.cycles + experiment.warmup)
            arguments |= {"cycles": most, "warmup": most or MAX_CYCLES}
            arguments |= {f"warmup.{n}": work.warmup[n] for n in running}
            arguments |= {f"work.{n}": work.measured[n] for n in running}
        for index in running:
            each = self.cores[index]
            arguments[f"trace.{index}"] = each.spool
            arguments[f"placement.{index}"] = self.layout.file_of(index)
            arguments[f"persistent.{index}"] = each.summary.persistent or None
            arguments[f"access.{index}"] = each.summary.access
            if each.summary.instructions is None:
                timed = each.summary.cycles is not None
                arguments[f"pacing.{index}"] = experiment.settings.trace.loop if timed else "eager"
                arguments[f"delay.{index}"], arguments[f"pause.{index}"] = each.delay, each.pause
        return arguments

    def _share_done(self, figures: Figures, cores: range, work: Work | None) -> float:
        experiment, running = self.experiment, [self.cores[n] for n in cores]
        if work:
            pairs = zip(figures["cores"], cores, strict=True)
            return float(min((d + 1) / (work.measured[n] + 1) for d, n in pairs))
        if experiment.cycles:
            return float(figures["cycles"][0] / (experiment.cycles + experiment.warmup))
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

    def announce(self, runs: int, at_once: int) -> None:
        """Say how long so many runs will take, and the oracle's."""
        experiment, sizes = self.experiment, self.layout.sizes
        oracle = (len(self.regions) or 1) * (experiment.placement is Placement.ORACLE)
        by_themselves = oracle + (experiment.leader() is not None)
        all_dram = oracle or policies.ALL_DRAM in experiment.runs()
        frames = (sizes.pages if all_dram else sizes.dram_pages) + sizes.mirror_pages
        start_up = start_up_cycles(experiment.settings, frames, self.layout.nvm_bytes)
        forecast = Forecast.of(experiment, self.cores)
        self.progress.say(forecast.announcement(runs + oracle, by_themselves, at_once, start_up))

    def replayed(self, done: dict[_Run, Outcome]) -> Replayed:
        """The results of all runs."""
        experiment, regions = self.experiment, self.regions

        def whole(run: _Run) -> Outcome:
            parts = [done[replace(run, region=region)] for region in regions]
            return merge.weighted(parts, shares(regions)) if regions else done[run]

        runs, frames = experiment.runs(), self.scratch / "frames"
        return Replayed(
            experiment,
            self.layout.sizes,
            {policy: whole(_Run(policy)) for policy in runs},
            {(p, cores): whole(_Run(p, cores)) for p in runs for cores in experiment.lone_groups()},
            self.costs,
            summaries=self.summaries,
            regions={x: {p: done[_Run(p, region=x)] for p in runs} for x in regions},
            page_map=self.layout.page_map(array("Q", frames.read_bytes()))
            if frames.exists()
            else None,
        )


def replay(
    experiment: Experiment,
    progress: Progress,
    outputs: Outputs = NOTHING,
    jobs: int | None = None,
    kept: Kept | None = None,
) -> Replayed:
    """Run every policy, at most `jobs` at once. Runs that are `kept` are not made again, and the
    others are added there as they end."""
    at_once = jobs or paths.cpu_count()
    kept = {} if kept is None else kept
    refusals.check(experiment, outputs, progress.say)
    # Left in reverse order: the processes end first, so the pool has no one to wait for.
    with (
        tempfile.TemporaryDirectory(prefix="tandem-") as scratch,
        ThreadPoolExecutor(at_once) as pool,
        Launcher() as launcher,
    ):
        _check_sizes(experiment, launcher, progress)
        job = _Replay(experiment, Path(scratch), launcher, progress)
        if outputs.image:
            outputs.image.check_room(job.layout.nvm_bytes)

        runs = [
            _Run(policy, cores, region)
            for cores in (None, *experiment.lone_groups())
            for policy in experiment.runs()
            for region in job.regions or (None,)
        ]
        job.announce(len(runs), at_once)
        oracle = experiment.placement is Placement.ORACLE
        heat_map = job.layout.place(experiment.placement, job.profile() if oracle else ())
        job.program(waves=outputs.waves is not None)  # here, so that Ctrl-C ends the build
        if experiment.lone_groups():
            job.program(waves=False)

        def outcome(run: _Run, work: Work | None) -> Outcome:
            known = kept.setdefault(run.policy.name, {})
            if str(run) not in known:
                more = {} if run.alone else heat_map | job.outputs(run.policy, outputs)
                known[str(run)] = job.run(run, work, more)
            return known[str(run)]

        work = experiment.work
        if leader := experiment.leader():
            work = pool.submit(outcome, _Run(leader), None).result().work()
        futures: dict[_Run, Future[Outcome]] = {x: pool.submit(outcome, x, work) for x in runs}
        for future in as_completed(futures.values()):
            future.result()  # stop at the first error, not after the other runs
        return job.replayed({run: future.result() for run, future in futures.items()})
