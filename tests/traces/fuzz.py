"""Fuzzes the trace readers with libFuzzer, under the address and undefined-behaviour sanitizers."""

import argparse
import shutil
import subprocess
import sys

from tandem.lib import paths
from trace_writers import WRITERS, sample

HEADED = [b"gap,read address,writeback\n1,64,\n", b'sep=;\n"op";"addr";"cycle"\nR;0x40;1\n']
HEADED += [b"NVMV1\n1 R 40\n", b"0: (128) write 0x40 0xab\n", b"op\taddress\tsize\nL\t40\t8\n"]
HEADED += [b"0x40 READ 1.5 ns\n", b"tick,op,addr\n5,R,0x40\n", b"SB 40\n L 40,1\n"]


def main() -> None:
    """Build it, and run it on a corpus that is kept in build/fuzz."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not shutil.which("clang++"):
        sys.exit("this needs clang++ and its runtime: `apt install clang libclang-rt-dev`")

    folder = paths.ROOT / "build" / "fuzz"
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for n, data in enumerate(
        [*(write(sample(12, most_gap=2)) for write in WRITERS.values()), *HEADED]
    ):
        (folder / "corpus" / f"seed-{n}").write_bytes(b"\0" + data)
    sources = [each for each in paths.READER.glob("*.cpp") if each.stem != "main"]
    flags = ["-std=c++17", "-g", "-O1", "-D_GLIBCXX_ASSERTIONS", "-fno-sanitize-recover=all"]
    flags += ["-fsanitize=fuzzer,address,undefined", f"-I{paths.READER}", f"-I{paths.BENCH}"]
    harness = paths.ROOT / "tests" / "traces" / "fuzz.cpp"
    subprocess.run(["clang++", *flags, harness, *sources, "-o", folder / "fuzz"], check=True)
    limits = [f"-max_total_time={options.seconds}", f"-seed={options.seed}", "-timeout=10"]
    sys.exit(subprocess.call(["./fuzz", *limits, "-print_final_stats=1", "corpus"], cwd=folder))


if __name__ == "__main__":
    main()
