"""Turns the testbench's counts into the result object."""

from statistics import geometric_mean
from typing import Any

from tandem import __version__
from tandem.config import devices, policies
from tandem.config.devices import LINE_BYTES
from tandem.config.policies import Policy
from tandem.config.tenants import TENANTS
from tandem.results import SCHEMA, Result, provenance
from tandem.run import series, wear
from tandem.run.replay import Replayed
from tandem.run.sharing import KINDS
from tandem.run.testbench import Figures, Outcome


def _ratio(numerator: float | None, denominator: float | None) -> float | None:
    return numerator / denominator if numerator is not None and denominator else None


def _rates(outcome: Outcome) -> list[float | None]:
    return [
        _ratio(core.get("instructions", core.get("requests")), core["cycles"])
        for core in outcome.reports.get("core", [])
    ]


def _speedup(rates: list[float | None], baseline: Outcome) -> float | None:
    """None unless every core made progress in both runs: leaving one out would bias the mean."""
    pairs = list(zip(rates, _rates(baseline), strict=False))
    ratios = [rate / base for rate, base in pairs if rate and base]
    return geometric_mean(ratios) if ratios and len(ratios) == len(pairs) else None


def _read_latency(figures: Figures) -> Result:
    reads = figures.get("read_requests")
    return {
        "mean": _ratio(figures.get("latency_sum"), reads),
        **{key: figures[key] if reads else None for key in ("p50", "p99", "p999")},
    }


def _sharing(replayed: Replayed, policy: Policy) -> Result:
    outcome, costs = replayed.outcomes[policy], replayed.costs
    cycles = outcome.reports.get("run", [{}])[-1].get("cycles", 0)
    reports = outcome.reports.get("tenant", [])
    mhz = replayed.board["mhz"] if replayed.board else devices.CONTROLLER_MHZ
    tenants = []
    for n, figures in zip(replayed.experiment.tenants(), reports, strict=False):
        # A refused request is over at once, which is no progress to compare.
        alone = None if figures["refused"] else replayed.alone.get((policy, n))
        moved = (figures["reads"] + figures["writes"]) * LINE_BYTES
        tenants.append(
            {
                "tenant": figures.get("number", n),
                **{key: figures[key] for key in ("reads", "writes", "refused")},
                "gb_per_s": _ratio(moved * mhz / 1000, cycles),
                "read_latency_cycles": _read_latency(figures),
                "write_latency_cycles": {
                    key: figures.get(f"write_{key}") if figures["writes"] else None
                    for key in ("p50", "p99", "max")
                },
                "nvm_share": costs.share(figures, cycles) if costs else None,
                "slowdown": _ratio(1, _speedup(_rates(outcome)[n::TENANTS], alone))
                if alone
                else None,
            }
        )
    slowdowns: list[Any] = [tenant["slowdown"] for tenant in tenants]
    known = bool(slowdowns) and None not in slowdowns
    return {
        "tenants": tenants,
        "swap_nvm_share": costs.share(reports[-1], cycles) if costs and reports else None,
        "weighted_speedup": sum(1 / slowdown for slowdown in slowdowns) if known else None,
        "max_slowdown": max(slowdowns) if known else None,
    }


def _failure(replayed: Replayed, policy: Policy) -> str | None:
    alone = (outcome for (each, _), outcome in replayed.alone.items() if each == policy)
    return next(filter(None, (run.failure for run in (replayed.outcomes[policy], *alone))), None)


def _run(replayed: Replayed, policy: Policy) -> Result:
    experiment, outcome = replayed.experiment, replayed.outcomes[policy]
    # A run that hung reported nothing.
    figures = outcome.reports.get("run", [{}])[-1]
    cores = outcome.reports.get("core", [{}] * len(experiment.traces))
    end, settings = outcome.reports.get("end", [{}])[-1], experiment.settings
    clock_ratio = settings.core.mhz / devices.CONTROLLER_MHZ
    reads, in_dram = figures.get("reads"), figures.get("dram_requests")
    return {
        "policy": policy.name,
        "cycles": figures.get("cycles"),
        "reads": reads,
        "writes": figures.get("writes"),
        "data_errors": end.get("data_errors"),
        "dram_hit_rate": _ratio(in_dram, (in_dram or 0) + figures.get("nvm_requests", 0)),
        "swaps": figures.get("swaps"),
        "nvm_writes": figures.get("cell_writes"),
        "speedup": _speedup(_rates(outcome), replayed.outcomes.get(policies.NONE, Outcome())),
        "read_latency_cycles": _read_latency(figures),
        "cores": [
            {
                "trace": str(trace),
                "tenant": core.get("tenant", index % TENANTS),
                "instructions": core.get("instructions"),
                "requests": core.get("requests"),
                "ipc": _ratio(core.get("instructions"), core.get("cycles", 0) * clock_ratio),
            }
            for index, (trace, core) in enumerate(zip(experiment.traces, cores, strict=True))
        ],
        "read_latency_histogram": series.latencies(outcome),
        "timeline": series.timeline(outcome, experiment.tenants()),
        "model": series.model(outcome),
        "wear_map": series.wear_map(outcome),
        "wear": wear.wear(
            outcome.reports.get("wear", [{}])[-1],
            outcome.reports.get("lifetime", [{}])[-1],
            figures.get("cycles", 0),
            settings,
        ),
        "energy": wear.energy(figures, settings.nvm),
        "reads_from_image": end.get("restored_reads") if experiment.load_nvm else None,
        **_sharing(replayed, policy),
        "firmware": outcome.firmware,
        "program": outcome.program,
        "failure": _failure(replayed, policy),
    }


def faults(replayed: Replayed) -> list[str]:
    """What went wrong in the policies' own code, in any run."""
    runs = {policy.name: outcome for policy, outcome in replayed.outcomes.items()}
    runs |= {f"{policy.name}, tenant {n} alone": run for (policy, n), run in replayed.alone.items()}
    found = {name: run.firmware["fault"] for name, run in runs.items() if run.firmware}
    by_message = {fault["message"]: name for name, fault in reversed(found.items()) if fault}
    return [f"{name}: {message}" for message, name in reversed(by_message.items())]


def assemble(replayed: Replayed) -> Result:
    """The result object of an experiment."""
    experiment, page_bytes = replayed.experiment, replayed.experiment.settings.map.page_bytes
    return {
        "schema": SCHEMA,
        "config": {
            "version": __version__,
            "sources_sha256": provenance.sources_sha256(),
            "command": None if replayed.board else provenance.command(experiment),
            "board": replayed.board,
            "traces": [str(trace) for trace in experiment.traces],
            "trace_info": [each.facts() for each in replayed.summaries] or None,
            "device": experiment.device,
            "sharing": experiment.sharing and experiment.sharing.name,
            "footprint_bytes": replayed.pages * page_bytes,
            "persistent_bytes": replayed.persistent_pages * page_bytes,
            "nvm_image": experiment.load_nvm and str(experiment.load_nvm),
            "nvm_image_sha256": experiment.load_nvm and experiment.load_nvm.sha256,
            "dram_share": experiment.share(),
            "dram_bytes": experiment.dram_pages(replayed.pages) * page_bytes,
            "placement": str(experiment.placement),
            "cycles": experiment.cycles,
            "instructions": experiment.instructions,
            "warmup_cycles": experiment.warmup,
            "epoch_cycles": experiment.epoch,
            "seed": experiment.seed,
            "nvm_cost_cycles": replayed.costs
            and dict(zip(KINDS, replayed.costs.cycles, strict=True)),
            "settings": {key: value for key, value, _ in experiment.settings.items()},
        },
        "runs": [_run(replayed, policy) for policy in replayed.outcomes],
    }
