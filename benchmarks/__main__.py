"""Measures the parts that are out of date, and writes all figures into the manual.

The exit status is 1 if a target is missed or the design fails, and 2 if a part cannot be measured.
"""

import argparse
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from benchmarks import data_file, fingerprint, manual, parts
from benchmarks.data_file import Entry
from benchmarks.lab import Lab, NeedsTraces
from benchmarks.part import Part, Target
from benchmarks.runs import FIRMWARE, READER, SIMULATOR
from benchmarks.text import Table
from tandem.config.validation import suggestion
from tandem.lib import errors, paths, processes
from tandem.lib.errors import TandemError
from tandem.results import tables


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add, mode = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("names", nargs="*", metavar="PART", help="parts, or groups of them; by default all")
    add("--traces", type=Path, metavar="DIR", help="the folder of public traces")
    mode("--list", action="store_true", help="only say which parts are out of date")
    mode("--write", action="store_true", help="only write the manual from the data file")
    mode("--check", action="store_true", help="only check that the manual matches the data file")
    mode("--print", action="store_true", help="measure, but leave the data file and the manual")
    add("--fraction", type=float, default=1.0, help="of each run's length, for a trial")
    add("--seed", type=int, help="another seed for the parts synth and worst-case")
    add("--data", type=Path, metavar="FILE", help="another data file, which leaves the manual")
    add("--manual", type=Path, metavar="DIR", help="another folder with README.md and docs/")
    add("--journal", type=Path, metavar="DIR", default=paths.ROOT / "build" / "figures")
    options = parser.parse_args()
    options.data = (options.data or data_file.PUBLISHED).resolve()
    is_published = options.data == data_file.PUBLISHED
    options.manual = options.manual or (paths.ROOT if is_published else None)
    if not 0 < options.fraction <= 1:
        parser.error("--fraction must be above 0, and at most 1")
    if (options.fraction < 1 or options.seed is not None) and is_published and not options.print:
        parser.error("a trial's figures are not for the manual: add --print or --data FILE")
    if (options.write or options.check) and not options.manual:
        parser.error("with --data, say which manual: --manual DIR")
    return options


def _chosen(names: Sequence[str]) -> list[Part]:
    every = list(parts.every().values())
    known = [part.name for part in every] + [part.group for part in every]
    for name in names:
        if name not in known:
            raise TandemError(f"unknown part {name!r}{suggestion(name, sorted(set(known)))}")
    named = [part for name in names for part in every if name in (part.name, part.group)]
    return list(dict.fromkeys(named or every))


def _is_current(part: Part, entry: Entry | None, lab: Lab) -> bool:
    return entry is not None and entry.hash == part.hash(lab, entry.sources)


def _state(part: Part, entry: Entry | None, lab: Lab) -> str:
    if entry and lab.lacks(entry.sources):
        return "unknown without TRACES"
    return "up to date" if _is_current(part, entry, lab) else "out of date"


def _write_manual(options: argparse.Namespace) -> None:
    for file, text in manual.outdated(options.manual, data_file.load(options.data)).items():
        file.parent.mkdir(parents=True, exist_ok=True)
        paths.write_whole(file, text)


def _update(part: Part, lab: Lab, options: argparse.Namespace) -> list[Target]:
    """Measure a part unless it is current, and print its text."""
    entry = None if options.print else data_file.load(options.data).get(part.name)
    if entry and _is_current(part, entry, lab):
        print(f"{part.name}: up to date")
        return list(part.targets(entry.data))
    print(f"{part.name}: measuring", flush=True)
    lab.used.clear()
    data = data_file.rounded(part.measure(lab))
    if not options.print:
        entry = Entry(hash=part.hash(lab, lab.used), sources=sorted(lab.used), data=data)
        data_file.store(options.data, part.name, entry, lab.journal / "data.lock")
        if options.manual:
            _write_manual(options)
    for block in part.text(data):
        if isinstance(block, Table):
            tables.show(list(block.columns), block.cells(), numeric=True)
        print(block if isinstance(block, str) else "", flush=True)
    return list(part.targets(data))


def _update_all(chosen: Sequence[Part], lab: Lab, options: argparse.Namespace) -> int:
    """A part that fails does not stop the others, which may have hours to go."""
    rows, problems, status = [], [], 0
    lab.hash_of([*SIMULATOR, *READER, *FIRMWARE])  # as they were loaded: files may be edited later
    for part in chosen:
        fingerprint.of_code(part.measure)
    for part in chosen:
        try:
            for target in _update(part, lab, options):
                rows.append([part.name, *target.row(), "met" if target.met else "MISSED"])
                status = max(status, int(not target.met))
        except TandemError as error:
            problems.append(f"{part.name} was not measured: {error}")
            if not isinstance(error, NeedsTraces) or part.name in options.names:
                status = max(status, error.exit_status)
        except Exception:  # a fault of the part's own
            problems.append(f"{part.name} was not measured:\n{traceback.format_exc()}")
            status = TandemError.exit_status
    if rows:
        tables.show(["part", "target", "measured", "limit", ""], rows, numeric=True)
    for problem in problems:
        print(problem, file=sys.stderr)
    return status


def _run(options: argparse.Namespace) -> int:
    chosen, entries = _chosen(options.names), data_file.load(options.data)
    if options.check:
        for file in (stale := manual.outdated(options.manual, entries)):
            print(f"{file} does not match the data file: run `make manual`", file=sys.stderr)
        return int(bool(stale))
    if options.manual and not (options.list or options.print):
        _write_manual(options)
    if options.write:
        return 0
    lab = Lab(options.journal.absolute(), options.traces, options.fraction, options.seed)
    if not options.list:
        return _update_all(chosen, lab, options)
    rows = [[part.name, part.group, _state(part, entries.get(part.name), lab)] for part in chosen]
    tables.show(["part", "group", ""], rows)
    return 0


def main() -> int:
    """The exit status."""
    processes.unwind_on_termination()
    try:
        return _run(_options())
    except KeyboardInterrupt:
        print("figures: interrupted; the same command goes on from here", file=sys.stderr)
        return 130
    except (TandemError, OSError) as error:
        print(f"figures: {errors.in_words(error)}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
