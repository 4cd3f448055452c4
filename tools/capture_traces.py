"""Remake the demo traces in sim/traces: `tandem capture` of real programs.

Needs valgrind and the four programs. The inputs are generated from a seed; the traces still
differ with the programs' versions.
"""

import random
import shutil
import string
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path

from tandem.lib import paths

MISSES = 110_000
WORD_COUNT = "$n{$_}++ for split"

# For each trace: the instructions to skip, which gets past start-up, and the command.
PROGRAMS = {
    "bzip2": (60_000_000, ["bzip2", "-9", "-c", "text"]),
    "perl": (150_000_000, ["perl", "-ne", WORD_COUNT, "text"]),
    "sort": (30_000_000, ["sort", "--parallel=1", "text"]),
    "xz": (100_000_000, ["xz", "-6", "-T1", "-c", "text"]),
}


def write_text(path: Path) -> None:
    """About 8 MB of lines of words, which occur with Zipf's frequencies."""
    rng = random.Random(1)
    words = [
        "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 9))) for _ in range(10**5)
    ]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    lines = (" ".join(rng.choices(words, cum_weights=weights, k=6)) for _ in range(200_000))
    path.write_text("\n".join(lines) + "\n")


def capture(name: str, folder: Path) -> None:
    """Trace one program until it has missed often enough."""
    skip, command = PROGRAMS[name]
    path = paths.ROOT / "sim" / "traces" / f"{name}.trace.gz"
    options = [f"--out={path}", f"--skip={skip}", f"--misses={MISSES}"]
    subprocess.run(
        [Path(sys.executable).with_name("tandem"), "capture", *options, "--", *command],
        cwd=folder,
        env={"PATH": "/usr/bin:/bin", "LC_ALL": "C", "PERL_HASH_SEED": "1"},
        stdout=subprocess.DEVNULL,
        check=True,
    )


def main() -> None:
    """Capture every trace, two at a time."""
    if missing := [tool for tool in ("valgrind", *PROGRAMS) if not shutil.which(tool)]:
        sys.exit(f"please install {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        folder = Path(scratch)
        write_text(folder / "text")
        list(pool.map(lambda name: capture(name, folder), PROGRAMS))


if __name__ == "__main__":
    main()
