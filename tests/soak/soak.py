"""`make soak`: random traffic, software and mishaps, on random legal builds of the core."""

import argparse
import math
import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pin_bench
from tandem import build
from tandem.lib import paths
from tandem.lib.errors import TandemError

HERE = Path(__file__).resolve().parent
CONFIGURATIONS = 20
REQUESTS = 100_000_000
RUN_REQUESTS = 250_000  # a failure replays from the start of its run
LARGE_RUN_REQUESTS = 1_000_000  # of a large memory, whose format takes as long as 250,000
LARGE_SHARE = 0.2  # of another build's requests, which then take about as long
TRAINING = ["seed=0", "requests=30000"]

EVERY_FEATURE = {"HasSwap": 1, "HasWear": 1, "HasQos": 1, "HasMirrors": 1, "HasLending": 1}
WIDE = EVERY_FEATURE | {"DataWidth": 512, "MediaLineBytes": 256, "PageBytes": 4096, "Spares": 64}
WIDE |= {"AddrWidth": 40, "VolatileBase": 0, "PersistBase": 1 << 39, "DramBase": 0}
LARGE = WIDE | {"DramBytes": 1 << 30, "NvmBytes": 6 << 30, "RegionLines": 1 << 20, "NewNvm": 1}


def configuration(number: int) -> dict[str, int]:
    """The parameters of one build. The same number always gives the same ones.

    Those that end in 7 are on LiteDRAM, those in 8 have a large memory, and those in 9 both.
    """
    choose = random.Random(f"configuration {number}").choice
    line = choose([64, 64, 128, 256, 256, 512, 1024])
    page = max(line, choose([512, 1024, 1024, 4096, 4096, 16384]))
    address_bits = choose([24, 32, 32, 40, 64])
    bases = [choose([0, 3 * page, 1 << 20]), choose([1 << address_bits - 1, (4 << 20) + page])]
    volatile, persistent = choose([bases, bases, bases[::-1]])
    chosen = pin_bench.DEFAULTS | {
        "NumPorts": choose([1, 2, 2, 3, 4, 8]),
        "DataWidth": choose([32, 64, 128, 128, 256, 512]),
        "AddrWidth": address_bits,
        "IdWidth": choose([1, 2, 4, 8]),
        "PageBytes": page,
        "MediaLineBytes": line,
        "DramBytes": choose([256, 320]) << 10,
        "NvmBytes": choose([256, 384, 512]) << 10,
        "VolatileBase": volatile,
        "PersistBase": persistent,
        "DramBase": choose([0, 0x7000]),
        "NvmBase": choose([0, 0x80_1000]),
        "HasSwap": choose([0, *[1] * 9]),
        "HasWear": choose([0, *[1] * 9]),
        "HasQos": choose([0, *[1] * 9]),
        "EmulateNvm": choose([0, 0, 1]),
        "Outstanding": choose([2, 4, 8, 8, 16, 64]),
        "CacheEntries": choose([8, 8, 16, 256]),
        "MaxSwaps": choose([2, 16, 512]),
        "CopyWindow": choose([1, 2, 4, 4, 32]),
        "ScheduleWindow": choose([4, 8, 8, 16, 64]),
        "StampBits": choose([3, 8, 16, 16]),
        "MediaPending": choose([2, 8, 8, 32]),
        "HeatEntries": choose([8, 8, 16, 64, 2048]),
        "NvmBanks": choose([16, 16, 32, 64]),
    }
    chosen |= {
        "Spares": 64 * chosen["HasWear"],
        "HasMirrors": chosen["HasSwap"] * choose([0, *[1] * 5]),
        "HasLending": chosen["HasSwap"] * chosen["HasWear"] * choose([0, *[1] * 5]),
    }
    litedram = WIDE | {"Lanes": choose([1, 2, 4, 8]), "WriteBatch": choose([0, 4, 16])}
    return chosen | {7: litedram, 8: LARGE, 9: litedram | LARGE}.get(number % 10, {})


def shares(numbers: Sequence[int], requests: int) -> dict[int, int]:
    """Each build's part of the requests."""
    weights = {n: LARGE_SHARE if configuration(n)["NewNvm"] else 1 for n in numbers}
    return {n: math.ceil(requests * each / sum(weights.values())) for n, each in weights.items()}


def bench(parameters: dict[str, int], notify: build.Notify, for_long: bool = False) -> Path:
    """The soak's program for these parameters. For long runs it is worth compiling by a profile."""
    return pin_bench.program(HERE, parameters, notify, TRAINING if for_long else [])


def soak(number: int, seed: int, requests: int) -> pin_bench.Result:
    """Soak one configuration. Its first run is repeated from another initial state."""
    began = time.monotonic()
    parameters = configuration(number)
    runs = -(-requests // (LARGE_RUN_REQUESTS if parameters["NewNvm"] else RUN_REQUESTS))
    program = bench(parameters, lambda _: None, for_long=runs > 4)
    first = (seed << 40) + (number << 20)
    jobs = [{"seed": first + run, "requests": -(-requests // runs)} for run in range(runs)]
    result = pin_bench.run(program, jobs[:1])
    again = pin_bench.run(program, [jobs[0] | {"state": 1}])
    if again.counts != result.counts:
        result.failures += again.failures or [f"{program} {jobs[0]} changes with state=1"]
    rest = pin_bench.run(program, jobs[1:])
    result.counts.update(rest.counts)
    result.failures += rest.failures
    del result.counts["digest"]

    seconds = time.monotonic() - began
    summary = f"{result.counts['requests']:,} requests, {len(result.failures)} failed"
    lines = [f"configuration {number}: {summary}, {seconds:.0f} s"]
    print(*lines, *(f"  FAILED {failure}" for failure in result.failures), sep="\n", flush=True)
    return result


def main() -> int:
    """Exit status 0, or 1 where the design failed, or 2."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="another gives other builds and runs")
    parser.add_argument("--configurations", type=int, default=CONFIGURATIONS)
    parser.add_argument("--requests", type=int, default=REQUESTS, help="AXI bursts in all")
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="just these builds' share")
    parser.add_argument("--show", action="store_true", help="only print the builds' parameters")
    options = parser.parse_args()
    if min(options.configurations, options.requests) < 1 or not 0 <= options.seed < 1000:
        parser.error("the counts must be at least 1, and the seed from 0 to 999")
    numbers = [1000 * options.seed + n for n in range(options.configurations)]
    each = shares(numbers, options.requests)
    if options.only and not set(options.only) <= set(numbers):
        parser.error(f"the builds are numbered from {numbers[0]} to {numbers[-1]}")
    numbers = [number for number in numbers if not options.only or number in options.only]
    if options.show:
        for number in numbers:
            print(number, *(f"{name}={value}" for name, value in configuration(number).items()))
        return 0

    try:
        with ThreadPoolExecutor(paths.cpu_count()) as pool:
            results = list(pool.map(lambda n: soak(n, options.seed, each[n]), numbers))
    except TandemError as error:
        print(error, file=sys.stderr)
        return 2
    failures = sum(len(result.failures) for result in results)
    print(f"{len(numbers)} configurations, {failures} failures")
    pin_bench.show(sum((result.counts for result in results), Counter()))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
