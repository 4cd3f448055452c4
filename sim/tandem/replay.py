"""Carries out an experiment: reads the traces once, then runs each policy in its own process."""

import tempfile
from array import array
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from tandem import build, devices, paths, policies
from tandem.errors import DesignError
from tandem.experiment import Experiment
from tandem.placement import Placement, place
from tandem.policies import Policy
from tandem.progress import Progress
from tandem.testbench import Figures, Launcher, Outcome, system_arguments
from tandem.traces import spool


@dataclass(frozen=True)
class Replayed:
    """An experiment's raw results."""

    experiment: Experiment
    pages: int
    outcomes: dict[Policy, Outcome]


class _Replay:
    def __init__(self, experiment: Experiment, scratch: Path, progress: Progress) -> None:
        self.experiment, self.scratch, self.progress = experiment, scratch, progress
        spools: dict[Path, Path] = {}
        summaries: dict[Path, spool.Summary] = {}
        for path in dict.fromkeys(experiment.traces):
            progress.say(f"Reading {path}")
            spools[path] = scratch / f"{len(spools)}.trace"
            with spools[path].open("wb") as stream:
                summaries[path] = spool.scan(path, experiment.settings.map.page_bytes, stream)
        self.spools = [spools[path] for path in experiment.traces]
        self.summaries = [summaries[path] for path in experiment.traces]
        self.pages = sum(summary.pages for summary in self.summaries)
        self.dram_pages = experiment.dram_pages(self.pages)

    def place(self, placement: Placement, accesses: Sequence[int] = ()) -> None:
        first_use = [summary.first_use for summary in self.summaries]
        tables = place(placement, first_use, self.dram_pages, self.experiment.seed, accesses)
        for core, table in enumerate(tables):
            (self.scratch / f"{core}.placement").write_bytes(table.tobytes())

    def profile(self, launcher: Launcher, program: Path) -> "array[int]":
        """Each page's accesses when this very experiment runs with all of them in DRAM."""
        self.place(Placement.FIRST_TOUCH)
        path = self.scratch / "accesses"
        outcome = self.run(launcher, program, policies.ALL_DRAM, "oracle", {"accesses": path})
        if outcome.failure:
            raise DesignError(f"the oracle's run failed: {outcome.failure}")
        return array("Q", path.read_bytes())

    def run(
        self, launcher: Launcher, program: Path, policy: Policy, label: str, more: dict[str, object]
    ) -> Outcome:
        experiment, core = self.experiment, self.experiment.settings.core
        arguments = system_arguments(
            experiment.settings, policy, experiment.epoch, self.pages, self.dram_pages
        )
        arguments |= {
            "controller.mhz": devices.CONTROLLER_MHZ,
            "core.mhz": core.mhz,
            "core.width": core.width,
            "core.window": core.window,
            "cores": len(self.spools),
            "cycles": experiment.cycles,
            "instructions": experiment.instructions,
            "warmup": experiment.warmup,
        }
        for index, path in enumerate(self.spools):
            arguments[f"trace.{index}"] = path
            arguments[f"placement.{index}"] = self.scratch / f"{index}.placement"
        advance = self.progress.task(label)
        outcome = launcher.run(program, arguments | more, lambda at: advance(self._share_done(at)))
        advance(1.0)
        return outcome

    def _share_done(self, figures: Figures) -> float:
        experiment = self.experiment
        if experiment.cycles:
            return figures["cycles"] / (experiment.cycles + experiment.warmup)
        wanted = sum(experiment.instructions or each.instructions for each in self.summaries)
        return figures["instructions"] / wanted


def waves_file(folder: Path, policy: Policy) -> Path:
    """Where a run's waves go."""
    return folder / f"{policy.name.replace(':', '-')}.fst"


def replay(experiment: Experiment, progress: Progress, waves: Path | None = None) -> Replayed:
    """Run every policy. With `waves`, each run leaves an FST file in that folder."""
    settings = experiment.settings
    # Left in reverse order: the processes end first, so the pool has no one to wait for.
    with (
        tempfile.TemporaryDirectory(prefix="tandem-") as scratch,
        ThreadPoolExecutor(paths.cpu_count()) as pool,
        Launcher() as launcher,
    ):
        job = _Replay(experiment, Path(scratch), progress)

        def program(traced: bool) -> Path:
            return build.simulator(settings.map.parameters(), traced, progress.say)

        oracle = experiment.placement is Placement.ORACLE
        job.place(experiment.placement, job.profile(launcher, program(False)) if oracle else ())

        simulator = program(waves is not None)
        futures = {}
        for policy in experiment.runs():
            more: dict[str, object] = {
                "waves.file": waves and waves_file(waves, policy),
                "waves.start": settings.waves.start,
                "waves.cycles": settings.waves.cycles,
            }
            futures[policy] = pool.submit(job.run, launcher, simulator, policy, policy.name, more)
        for future in as_completed(futures.values()):
            future.result()  # stop at the first error, not after the other runs
        return Replayed(experiment, job.pages, {p: f.result() for p, f in futures.items()})
