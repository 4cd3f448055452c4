"""Takes the steps of a measurement, each only once, and notes what they depend on."""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from benchmarks import fingerprint
from tandem.lib import paths
from tandem.lib.errors import TandemError

Key = TypeVar("Key")
Item = TypeVar("Item")

MIXES = {
    "A": ["grep-reduce0.tar.gz", "456.hmmer.gz", "tpch6.gz", "435.gromacs.gz"],
    "B": ["netperf_tcpstream_v4.tar.gz", "464.h264ref.gz", "sort-map0.tar.gz", "445.gobmk.gz"],
    "C": ["h264-decode.tar.gz", "458.sjeng.gz", "netperf_udpstream_v4.tar.gz", "403.gcc.gz"],
}
_TRACES = "TRACES"  # as a source, the mixes' files


class NeedsTraces(TandemError):
    """The public traces were asked for, and their folder was not given."""


class Lab:
    """A part gets one of these. All of its slow work goes through `step`."""

    def __init__(self, journal: Path, traces: Path | None, fraction: float, seed: int | None):
        self.journal, self.fraction, self.seed = journal, fraction, seed
        self.used: set[str] = set()  # the sources of the part that is being measured
        self._mixes = traces and {
            mix: [traces / name for name in names] for mix, names in MIXES.items()
        }
        # Hashing them now shows a missing trace before hours have passed.
        self._hashes = {_TRACES: fingerprint.of(self._mixes)}
        journal.mkdir(parents=True, exist_ok=True)

    def scaled(self, length: float) -> int:
        """A number of cycles, requests or cases, cut down for a trial."""
        return math.ceil(length * self.fraction)

    def mixes(self) -> dict[str, list[Path]]:
        """The files of each mix of public traces."""
        if not self._mixes:
            raise NeedsTraces("it needs the folder of public traces, as TRACES=DIR")
        self.used.add(_TRACES)
        return self._mixes

    def lacks(self, sources: Iterable[str]) -> bool:
        """Whether these include the public traces, and their folder was not given."""
        return _TRACES in sources and not self._mixes

    def files(self, pattern: str) -> list[Path]:
        """Inputs in the checkout."""
        self.used.add(pattern)
        return sorted(paths.ROOT.glob(pattern))

    def hash_of(self, sources: Iterable[str]) -> str:
        """Of these patterns and packages, as they were when this process first looked."""
        ordered = sorted(set(sources))
        for source in ordered:
            if source not in self._hashes:
                self._hashes[source] = fingerprint.of_source(source)
        return fingerprint.of([self._hashes[source] for source in ordered])

    def step(self, sources: Sequence[str], function: Callable[..., Any], *arguments: object) -> Any:
        """`function(*arguments)`, from the journal if any part has made that call before.

        Its result must suit JSON, and depend only on its code, its arguments and `sources`.
        """
        self.used.update(sources)
        key = fingerprint.of(self.hash_of(sources), fingerprint.of_code(function), arguments)
        entry = self.journal / f"{key}.json"
        with FileLock(entry.with_suffix(".lock")):
            if not entry.exists():
                result = function(*arguments)
                for source in sources:
                    if fingerprint.of_source(source) != self._hashes[source]:
                        raise TandemError(f"{source} has changed since the start: run this again")
                paths.write_whole(entry, json.dumps(result, default=vars))
            return json.loads(entry.read_text())

    def each(self, function: Callable[[Item], Any], cases: Mapping[Key, Item]) -> dict[Key, Any]:
        """The function's result for each case, from all cores at once."""
        with ThreadPoolExecutor(paths.cpu_count()) as pool:
            return dict(zip(cases, pool.map(function, cases.values()), strict=True))
