"""Measures the figures in docs/performance.md, each beside its baseline from the same run.

Without a folder of the public traces that the docs list, only the data path is measured, unless
other parts are named. The exit status is 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from data_path import data_path
from harm import harm, saturation
from speed import simulator_speed
from speedups import benchmark, conditions
from targets import Target, conclude

from tandem.lib.errors import TandemError
from tandem_fpga import synth


def area() -> list[Target]:
    """What `make features` and `make synth` report."""
    synth.features(synth.FOLDER)
    luts, growth, mhz = synth.core(synth.FOLDER, synth.SEED)
    print()
    return [
        Target("the core's LUT4", luts, most=synth.MAX_LUTS),
        Target("their growth at 64 GiB", growth, most=synth.MAX_GROWTH),
        Target("the core's MHz", mhz, least=synth.TARGET_MHZ),
    ]


WITH_TRACES: dict[str, Callable[[Path], list[Target]]] = {
    "simulator": simulator_speed,
    "policies": benchmark,
    "harm": harm,
    "conditions": conditions,
}
WITHOUT: dict[str, Callable[[], list[Target]]] = {
    "data-path": data_path,
    "saturation": saturation,
    "area": area,
}
PARTS = ["data-path", "simulator", "policies", "saturation", "harm", "area", "conditions"]


def main() -> None:
    """Print the tables, then every target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="?", type=Path, help="the folder of public traces")
    parser.add_argument("--parts", nargs="+", choices=PARTS, help="measure only these")
    arguments = parser.parse_args()
    folder = arguments.traces
    parts = arguments.parts or (PARTS if folder else ["data-path"])
    if not folder and (needy := [part for part in parts if part in WITH_TRACES]):
        parser.error(f"{needy[0]} needs the folder of traces: make bench TRACES=DIR")
    if not folder and not arguments.parts:
        print("No folder of traces (make bench TRACES=DIR): only the data path is measured.\n")
    try:
        targets = []
        for part in parts:
            targets += WITH_TRACES[part](folder) if part in WITH_TRACES else WITHOUT[part]()
    except TandemError as error:
        sys.exit(f"bench: {error}")
    conclude(targets)


if __name__ == "__main__":
    main()
