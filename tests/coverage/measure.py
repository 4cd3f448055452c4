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
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tandem.lib import paths
from tandem.lib.errors import TandemError

HERE = Path(__file__).resolve().parent
BINS = HERE / "bins.sv"
FOLDER = paths.ROOT / "build" / "coverage"
GENERATED = ("tandem_regblock", "tandem_regrules")
TARGETS = {"line": 0.99, "toggle": 0.90, "bin": 1.0}
FLAGS = [
    *("--coverage-line", "--coverage-user"),
    "--x-initial 0",  # from a random state, the cycles of reset alone would reach much
    "-Wno-UNOPTFLAT",  # a struct whose bits are counted stays whole, and so seems a loop
]
WITH_TOGGLES = [
    "tests/rtl",
    "tests/soak",
    "tests/sim/test_timing.py",
    "tests/sim/test_gigabytes.py",
]
WITH_TOGGLES += [f"--ignore=tests/rtl/top/test_{each}.py" for each in ("four_state", "netlist")]
# Counting slows a model down tenfold, and each chip of these would leave 20 MB of toggles.
WITHOUT = ["tests/power", "-k", "not cut_anywhere and not random_cuts and not seed and not early"]


class Point(NamedTuple):
    """One thing that Verilator counts, over all instances and builds."""

    kind: str
    file: str
    line: int
    column: int
    name: str


class Tally(NamedTuple):
    """The points of one kind. Those that are waived are among the ones not hit."""

    hit: int
    waived: int
    of: int


def count(folder: Path, suites: Sequence[str], *more_flags: str) -> bool:
    """Run the suites on models that count. cocotb leaves its counts among pytest's files."""
    key = hashlib.sha256(BINS.read_bytes()).hexdigest()[:16]
    flags = " ".join([*FLAGS, *more_flags, f"-DBINS={key}", str(BINS)])
    counts = tempfile.mkdtemp(dir=folder)
    environment = os.environ | {"TANDEM_COVERAGE": counts, "TANDEM_VERILATOR_FLAGS": flags}
    command = [sys.executable, "-m", "pytest", "-q", "-n", "auto", "-m", "not variant", *suites]
    command.append(f"--basetemp={counts}/pytest")
    return subprocess.call(command, cwd=paths.ROOT, env=environment) == 0


def collect(folder: Path) -> bool:
    """Take all counts anew. Whether the tests passed."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return count(folder, WITH_TOGGLES, "--coverage-toggle") & count(folder, WITHOUT)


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
        file = Path(field["f"])
        if file.is_relative_to(paths.RTL) or file == BINS:  # not a bench's edited copy of a top
            place = (file.name, int(field["l"]), int(field["n"]))
            points[Point(field["t"], *place, field["o"])] += count
    return points


def _lines(points: Mapping[Point, int], waivers: Sequence[Mapping[str, Any]]) -> Tally:
    sources = {path.name: path.read_text().splitlines() for path in paths.rtl_sources()}
    holes, waived = sorted(point for point, count in points.items() if not count), 0
    for point in holes:
        text = " ".join(sources[point.file][point.line - 1].split())
        fitting = (
            each for each in waivers if point.file in each["files"] and text in each["texts"]
        )
        reason = next((each["reason"] for each in fitting), None)
        print(f"  {point.file}:{point.line} ({point.name}): {reason or 'NO REASON for ' + text}")
        waived += bool(reason)
    return Tally(len(points) - len(holes), waived, len(points))


def _toggles(points: Mapping[Point, int], waivers: Sequence[Mapping[str, Any]]) -> Tally:
    names = (point.name for point, count in points.items() if not count)
    holes = [re.sub(r"_[ioq]\b|:.*", "", name) for name in names]  # either way, port or register
    rest = holes
    for waiver in waivers:
        signals, bits = "|".join(waiver["signals"]), range(waiver["from_bit"], 64)
        waives = re.compile(rf"(.*\.)?({signals})(\[\d+\])*\[({'|'.join(map(str, bits))})\]")
        before, rest = rest, [name for name in rest if not waives.fullmatch(name)]
        print(f"  {len(before) - len(rest):,} toggles: {waiver['reason']}")
    most = Counter(re.sub(r"\[\d+\]", "", name) for name in rest).most_common(10)
    print("  most of the others:", ", ".join(f"{count} of {name}" for name, count in most))
    return Tally(len(points) - len(holes), len(holes) - len(rest), len(points))


def _bins(points: Counter[Point]) -> Tally:
    bins = re.findall(r"(?m)^`BIN\((\w+)", BINS.read_text())
    hits = {point.name for point, count in points.items() if point.kind == "user" and count}
    for name in (missed := [name for name in bins if name not in hits]):
        print(f"  MISSED {name}")
    return Tally(len(bins) - len(missed), 0, len(bins))


def report(points: Counter[Point]) -> dict[str, Tally]:
    """Print the holes in the coverage of the hand-written RTL, and tally each kind."""
    files = {path.name for path in paths.rtl_sources() if not path.name.startswith(GENERATED)}
    if absent := sorted(x for x in files - {point.file for point in points} if "_pkg" not in x):
        raise TandemError(f"no test has {', '.join(absent)}")

    def own(*kinds: str) -> dict[Point, int]:
        return {p: count for p, count in points.items() if p.kind in kinds and p.file in files}

    waivers = tomllib.loads((HERE / "waivers.toml").read_text())
    return {
        "line": _lines(own("line", "branch"), waivers["lines"]),
        "toggle": _toggles(own("toggle"), waivers["toggles"]),
        "bin": _bins(points),
    }


def shares(found: Mapping[str, Tally]) -> dict[str, float]:
    """What `TARGETS` bounds. Only the toggles' share leaves out those that are waived."""
    return {
        kind: hit / (of - waived if kind == "toggle" else of)
        for kind, (hit, waived, of) in found.items()
    }


def is_explained(lines: Tally) -> bool:
    """Whether each line that is missed has a reason."""
    return lines.hit + lines.waived == lines.of


def main() -> int:
    """Exit status 0 if the tests pass, the coverage is enough, and each line left has a reason."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--again", action="store_true", help="report on the last run's counts")
    passed = parser.parse_args().again or collect(FOLDER)
    found = report(merge(FOLDER))
    for kind, share in shares(found).items():
        hit, waived, of = found[kind]
        print(f"{kind}s: {hit:,} of {of:,} hit, and {waived:,} waived: {share:.1%}")
        passed &= share >= TARGETS[kind]
    return 0 if passed and is_explained(found["line"]) else 1


if __name__ == "__main__":
    sys.exit(main())
