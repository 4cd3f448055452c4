"""A device's latency against its bandwidth, measured in RTL with ever more requests open."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tandem import __version__, build, results
from tandem.config import devices, settings
from tandem.config.devices import LINE_BYTES
from tandem.config.settings import Assignment
from tandem.lib import paths
from tandem.lib.progress import Progress
from tandem.results import page, provenance, spreadsheet
from tandem.results.files import PAGE
from tandem.results.tables import Rows, cell
from tandem.run import streams

SCHEMA = 1
DEPTHS = (1, 2, 4, 8, 12, 16, 24, 32)
PATTERNS = {  # the lines of each request, whether they are sequential, and the writes' percent
    "sequential reads": (1, True, 0),
    "sequential writes": (1, True, 100),
    "random reads": (1, False, 0),
    "random writes": (1, False, 100),
    "random, 30% writes": (1, False, 30),
    "random reads of 256 B": (4, False, 0),
    "random writes of 256 B": (4, False, 100),
}
_REQUESTS = 1500
_LINES = 2**14
_NS = 1000 / devices.CONTROLLER_MHZ


def measure(
    names: Sequence[str], changes: Sequence[Assignment], progress: Progress
) -> results.Result:
    """Every pattern at every depth, on each device."""
    chosen = {name: settings.resolve(devices.load(name), changes) for name in names}
    for each in chosen.values():
        build.simulator(each.map.parameters(), False, progress.say)

    def point(device: str, pattern: str, depth: int) -> dict[str, Any]:
        access, sequential, writes = PATTERNS[pattern]
        stream = streams.Stream(
            requests=_REQUESTS if depth > 1 else _REQUESTS // 3,
            lines=_LINES,
            access=access,
            outstanding=depth,
            sequential=sequential,
            write_percent=writes,
        )
        found = streams.measure(stream, chosen[device], progress.say)
        latency = found.write_latency if writes == 100 else found.latency
        return {
            "device": device,
            "pattern": pattern,
            "outstanding": depth,
            "gb_per_s": found.throughput * access * LINE_BYTES / _NS,
            "latency_ns": (latency or 0) * _NS,
        }

    jobs = [(name, pattern, depth) for name in chosen for pattern in PATTERNS for depth in DEPTHS]
    points, advance = [], progress.task("measuring")
    pool = ThreadPoolExecutor(paths.cpu_count())
    try:
        for found in pool.map(lambda job: point(*job), jobs):
            points.append(found)
            advance(len(points) / len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    config = {
        "version": __version__,
        "sources_sha256": provenance.sources_sha256(),
        "settings": {
            name: {key: value for key, value, _ in each.items() if key.startswith(("nvm", "wear"))}
            for name, each in chosen.items()
        },
    }
    return {"schema": SCHEMA, "config": config, "points": points}


def curves(result: results.Result) -> dict[tuple[str, str], list[dict[str, Any]]]:
    """The points by device and pattern."""
    found: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for each in result["points"]:
        found.setdefault((each["device"], each["pattern"]), []).append(each)
    return found


def summary(result: results.Result) -> Rows:
    """Each curve's two ends."""
    rows = [
        [
            f"{device}, {pattern}",
            cell(points[0]["latency_ns"], ",.0f"),
            cell(max(each["gb_per_s"] for each in points), ".2f"),
            cell(points[-1]["latency_ns"], ",.0f"),
        ]
        for (device, pattern), points in curves(result).items()
    ]
    return ["device, pattern", "idle,\nns", "peak,\nGB/s", f"{DEPTHS[-1]} open,\nns"], rows


def save(result: results.Result, folder: Path) -> Path:
    """Write the points as JSON and CSV, and return the page that plots them."""
    by_pattern: dict[str, list[page.Curve]] = {}
    for (device, pattern), points in curves(result).items():
        x, y = ([each[key] for each in points] for key in ("gb_per_s", "latency_ns"))
        drawn = by_pattern.setdefault(pattern, [])
        drawn.append(page.line(device, x, y, len(drawn) + 1))
    axes = page.axis("GB/s", rangemode="tozero"), page.axis("ns", rangemode="tozero")
    charts = [page.Chart(k, v, *axes, layout={"showlegend": True}) for k, v in by_pattern.items()]
    note = (
        f"One AXI port keeps 1 to {DEPTHS[-1]} requests open, of 64 B unless noted. Latency is the "
        "reads' mean at the pins, or the writes' where there are no reads."
    )
    sections = [
        page.Section("Latency against bandwidth", charts=charts, notes=[note]),
        page.Section("Idle and peak", [summary(result)]),
        page.Section("To repeat it", folded=[("Settings", results.to_json(result["config"]))]),
    ]
    title = f"Tandem: {', '.join(result['config']['settings'])}"
    paths.write_whole(folder / "characterize.json", results.to_json(result) + "\n")
    paths.write_whole(folder / "characterize.csv", spreadsheet.text(result["points"]))
    return paths.write_whole(folder / PAGE, page.render(title, "Simulated RTL.", sections))
