"""Runs experiments for the benchmarks, many at a time."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import geometric_mean

from tandem.config import devices, policies, settings, traces
from tandem.config.experiment import Experiment
from tandem.config.placement import Placement
from tandem.lib import paths
from tandem.lib.errors import DesignError
from tandem.lib.progress import Progress
from tandem.results import Result, tables
from tandem.run import collect
from tandem.run.replay import Replayed, replay


@dataclass(frozen=True)
class Run:
    """One run under one policy."""

    traces: Sequence[str]
    cycles: int
    changes: Sequence[str] = ()
    device: str = "pcm"
    dram_share: float | None = None
    alone: bool = False
    policy: str = "none"
    sharing: str | None = None
    warmup: int = 0
    placement: Placement = Placement.RANDOM
    seed: int = 1


def replayed(run: Run) -> Replayed:
    """The run's raw results. Wrong data or any other failure is an error."""
    experiment = Experiment(
        traces=tuple(map(traces.named, run.traces)),
        policies=(policies.parse(run.policy),),
        device=run.device,
        settings=settings.resolve(devices.load(run.device), run.changes),
        cycles=run.cycles,
        dram_share=run.dram_share,
        alone=run.alone,
        sharing=policies.parse_sharing(run.sharing) if run.sharing else None,
        warmup=run.warmup,
        placement=run.placement,
        seed=run.seed,
        baseline=None,
    )
    done = replay(experiment, Progress())
    if failure := collect.assemble(done)["runs"][0]["failure"] or "\n".join(collect.faults(done)):
        raise DesignError(f"{run}: {failure}")
    return done


def measure(runs: Iterable[Run]) -> list[Result]:
    """The runs' results, from all cores at once."""
    with ThreadPoolExecutor(paths.cpu_count()) as pool:
        return [collect.assemble(done)["runs"][0] for done in pool.map(replayed, runs)]


def speedup(run: Result, baseline: Result) -> float:
    """As `tandem run` reports it."""
    pairs = zip(run["cores"], baseline["cores"], strict=True)
    return geometric_mean(core["ipc"] / base["ipc"] for core, base in pairs)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print figures, and a blank line."""
    tables.show(headings, rows, numeric=True)
    print(flush=True)
