"""`make coverage`: line, toggle and functional coverage, merged over cocotb and the C++ benches."""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tandem.lib import paths
from tandem.lib.errors import TandemError

HERE = Path(__file__).resolve().parent
BINS = HERE / "bins.sv"
FOLDER = paths.ROOT / "build" / "coverage"
GENERATED = ("tandem_regblock", "tandem_regrules")
TARGETS = {"line": 0.99, "toggle": 0.90}
# Each kind of count, with the suites that it is taken over. Toggles slow a model down tenfold, and
# each of the thousands of chips in tests/power would leave 20 MB of them.
PASSES = {
    "--coverage-toggle": [
        *("tests/rtl", "tests/soak", "tests/sim/test_timing.py", "tests/sim/test_sharing.py"),
        *(f"--ignore=tests/rtl/top/test_{each}.py" for each in ("four_state", "netlist")),
        "tests/sim/test_gigabytes.py",
    ],
    "": ["tests/power", "-k", "not cut_anywhere and not random_cuts and not seed and not early"],
}


class Point(NamedTuple):
    """One thing that Verilator counts, over all instances and builds."""

    kind: str
    file: str
    line: int
    column: int
    name: str


def merge(folder: Path) -> Counter[Point]:
    """Sum Verilator's coverage files."""
    files = [file for file in folder.rglob("*.dat") if file.is_file()]
    if not files:
        raise TandemError(f"there are no counts in {folder}")
    counts: Counter[str] = Counter()
    for file in files:
        for entry in file.read_text().splitlines()[1:]:
            fields, _, digits = entry.rpartition("' ")
            counts[fields] += int(digits)
    points: Counter[Point] = Counter()
    for fields, count in counts.items():
        field = dict(pair.split("\x02") for pair in fields.split("\x01")[1:])
        place = (Path(field["f"]).name, int(field["l"]), int(field["n"]))
        points[Point(field["t"], *place, field["o"])] += count
    return points


def report(points: Counter[Point]) -> tuple[dict[str, tuple[int, int]], bool]:
    """Print the coverage and its holes. Gives each kind's hits and points, and whether they are
    enough, with a reason for each hole."""
    sources = {
        path.name: path for path in paths.rtl_sources() if not path.name.startswith(GENERATED)
    }
    own = {point: count for point, count in points.items() if point.file in sources}
    found = {}
    for title, kinds in (("line", ("line", "branch")), ("toggle", ("toggle",))):
        counts = [count for point, count in own.items() if point.kind in kinds]
        hit = sum(count > 0 for count in counts)
        found[title] = hit, len(counts)
        print(f"{title} coverage: {hit:,} of {len(counts):,} points, {hit / len(counts):.1%}")

    waivers = tomllib.loads((HERE / "waivers.toml").read_text())
    unexplained = []
    for point in sorted(
        p for p, count in own.items() if p.kind in ("line", "branch") and not count
    ):
        text = " ".join(sources[point.file].read_text().splitlines()[point.line - 1].split())
        reason = waivers.get(point.file, {}).get(text)
        print(f"  {point.file}:{point.line} ({point.name}): {reason or 'NO REASON for ' + text}")
        unexplained += [] if reason else [point]
    absent = sorted(set(sources) - {point.file for point in own})
    print("not measured:", ", ".join(name for name in absent if "_pkg" not in name))

    bins = re.findall(r"(?m)^`BIN\((\w+)", BINS.read_text())
    hits = {point.name for point, count in points.items() if point.kind == "user" and count}
    missed = [name for name in bins if name not in hits]
    print(f"functional bins: {len(bins) - len(missed)} of {len(bins)}", *missed, sep="\n  MISSED ")
    found["bin"] = len(bins) - len(missed), len(bins)
    return found, found["line"][0] >= TARGETS["line"] * found["line"][1] and not unexplained and not missed


def count(folder: Path, more_flags: str, suites: Sequence[str]) -> bool:
    """Run the suites on models that count. cocotb leaves its counts among pytest's files."""
    key = hashlib.sha256(BINS.read_bytes()).hexdigest()[:16]
    flags = f"--coverage-line --coverage-user {more_flags} -DBINS={key} {BINS}"
    flags += " -Wno-UNOPTFLAT"  # a struct whose bits are counted stays whole, and so seems a loop
    counts = tempfile.mkdtemp(dir=folder)
    environment = os.environ | {"TANDEM_COVERAGE": counts, "TANDEM_VERILATOR_FLAGS": flags}
    command = [sys.executable, "-m", "pytest", "-q", "-n", "auto", "-m", "not variant", *suites]
    command.append(f"--basetemp={counts}/pytest")
    return subprocess.call(command, cwd=paths.ROOT, env=environment) == 0


def collect(folder: Path) -> bool:
    """Take all counts anew. Whether the tests passed."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return all(count(folder, flags, suites) for flags, suites in PASSES.items())


def main() -> int:
    """Exit status 0 if the tests pass and the coverage is enough."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--again", action="store_true", help="report on the last run's counts")
    passed = parser.parse_args().again or collect(FOLDER)
    _, enough = report(merge(FOLDER))
    return 0 if enough and passed else 1


if __name__ == "__main__":
    sys.exit(main())
