"""Measures the figures of the manual, and writes them into it. docs/figures.md explains how."""

import sys

from tandem.lib import paths

# Some parts drive the tests' own benches, whose modules import each other by their bare names.
_BENCHES = ("coverage", "formal", "mutation", "pins", "power", "soak", "traces")
sys.path += [str(paths.ROOT / "tests" / name) for name in _BENCHES]
