"""`make mutate`: do the tests and proofs notice small mistakes in the RTL?

A copy of the project gets all the sampled mutants at once, each behind a switch, so that each
model is built only once. One that passes all the simulations is then planted alone for the proofs.
"""

import argparse
import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import prover
from mutants import Mutant, sample, with_switches
from proofs import PROOFS
from tandem.lib import paths
from tandem.lib.errors import TandemError

HERE = Path(__file__).resolve().parent
COPY = paths.ROOT / "build" / "mutants"
CAUGHT = COPY / "caught.txt"  # a line for each: its name, and by what
MUTANTS = 300
TARGET = 0.95
DEEPER = 20  # cycles
LEFT_OUT = re.compile("_(regblock|regrules|check$|contract$|rule$)")  # generated, or no logic
SWITCH = r"""package tandem_mutant_pkg;
  int chosen = $c32("std::atoi(std::getenv(\"TANDEM_MUTANT\"))");
endpackage
"""


def _of(stage: str, test: str) -> str:
    return f"tests/rtl/{stage}/test_{stage}.py::test_{test}"


# Each suite, and the files that it is aimed at. The quicker ones come first.
SOAK = "tests/soak/test_soak.py::test_"
DATA_PATH = "^tandem|host|commit|translate|mover|fabric|nvm|media_(axi|emulator|banks|pace)|lib/"
CORE_SUITES = {
    f"{SOAK}the_initial_state_changes_nothing_and_the_seed_all": "",
    _of("qos", "throttling"): "qos|commit|mover_(copy|zero)",
    _of("nvm", "scheduling"): "schedule",
    _of("regs", "control"): "regs|^tandem|level.sv|heat(.sv|_counter|_probe)|layout|geometry",
    _of("regs", "settings[4x128]"): "regs(.sv|_placement|_loans)|qos_settings|layout",
    _of("policy", "policies_in_software"): "policy|regs_placement|heat",
    _of("mover", "empty_pages"): "mover(.sv|_pkg|_zero|_swap)|translate_update|commit",
    _of("translate", "the_page_table"): "translate|commit|ecc",
    _of("heat", "counting_under_overload"): "heat|lib/",
    f"{SOAK}no_mishap_gives_a_wrong_byte": DATA_PATH,
    _of("mover", "mirrors"): "mover(.sv|_pkg|_mirror)|commit|twins|lend|regs_loans|cold",
    _of("mover", "loans"): "mover(.sv|_pkg|_loan)|marks|regs_loans|layout",
    _of("host", "axi"): "host|commit|fabric|media_axi",
    "tests/sim/test_timing.py": "emulator|banks|pace|litedram",
    "tests/sim/test_data_path.py": "host|commit|translate|fabric|litedram",
    _of("policy", "swapping"): "mover(.sv|_copy|_swap)|policy|heat|counter|lib/",
    _of("nvm", "spares"): "spare",
    _of("top", "a_build_for_new_devices"): "format_mount",
    "tests/power": "level|format|spare|nvm.sv",
    _of("nvm", "wear"): "level|format|regs.sv|nvm.sv",
    _of("nvm", "formatting"): "format",
    "tests/sim/test_spares.py": "spare|life",
    _of("top", "data"): "host",
    _of(
        "top", "a_build_without_features"
    ): "^tandem.sv|mover(.sv|_swap)|spare(.sv|_marks)|regs(.sv|_loans)",
    f"{SOAK}a_corner_build_gives_no_wrong_byte": "host|fabric|schedule|media_axi|translate_misses",
    "tests/sim/test_sharing.py": "qos|schedule",
    "tests/sim/test_adaptive.py": "policy(.sv|_adaptive|_threshold|_accounts)|heat_(cold|records)",
    "tests/sim/test_borrowing.py": "lend|commit_split|policy_adaptive",
    "tests/firmware/test_api.py": "regs|heat_(events|written|query)|qos_(latency|counters)|meter",
}
BLOCK_SUITES = {
    _of("backend", "native_ports"): "media_litedram",
    _of("backend", "back_ends"): "tandem_litedram",
    _of("backend", "banks"): "media_banks",
    _of("backend", "emulator"): "media_emulator",
    _of("backend", "spi"): "media_spi",
    _of("policy", "adaptive"): "policy_(adaptive|threshold|accounts|balance)|divide",
    _of("heat", "counters"): "heat_(records|pkg)",
    _of("heat", "sampler"): "heat_sampler",
    _of("nvm", "geometry"): "format_geometry",
    _of("nvm", "life"): "level_life",
    _of("qos", "counters"): "qos_counters",
    _of("regs", "counter"): "regs_counter.sv",
    _of("translate", "misses"): "translate_misses",
    _of("qos", "quota"): "qos_quota",
    _of("qos", "latency"): "qos_latency",
    _of("commit", "merge"): "commit_merge",
    _of("translate", "clearing"): "translate_clear",
    _of("heat", "cold_candidates"): "heat_cold",
    _of("policy", "meter"): "policy_meter",
    _of("nvm", "bank_counts"): "schedule_banks",
    _of("nvm", "notes"): "spare_notes",
    _of("nvm", "the_way_to_the_spares"): "spare_path",
    _of("traffic", "traffic"): "traffic",
    _of("interleave", "interleaver"): "interleave",
    "tests/rtl/policy/test_model.py": "model|multiply",
}
OUTSIDE_THE_CORE = "media_spi|traffic|tandem_litedram|interleave"


def suites_for(mutant: Mutant, only_likely: bool) -> list[str]:
    """The suites whose models have the mutant, the likeliest first."""
    name = str(mutant.path.relative_to(paths.RTL))
    blocks = [suite for suite, files in BLOCK_SUITES.items() if re.search(files, name)]
    likely = [suite for suite, files in CORE_SUITES.items() if re.search(files, name)]
    others = [] if only_likely else [suite for suite in CORE_SUITES if suite not in likely]
    return blocks if re.search(OUTSIDE_THE_CORE, name) else blocks + likely + others


def prepare(mutants: list[Mutant]) -> None:
    """Copy the project, with the switches in its RTL. Its cache of builds stays."""
    for name in ("benchmarks", "firmware", "fpga", "rtl", "sim", "tests"):
        shutil.rmtree(COPY / name, ignore_errors=True)
        shutil.copytree(paths.ROOT / name, COPY / name)
    shutil.copy(paths.ROOT / "pyproject.toml", COPY)
    (COPY / ".tools").unlink(missing_ok=True)
    (COPY / ".tools").symlink_to(paths.ROOT / ".tools")
    for path in paths.rtl_sources():
        (COPY / path.relative_to(paths.ROOT)).write_text(with_switches(path, mutants))
    (COPY / "rtl" / "tandem_mutant_pkg.sv").write_text(SWITCH)
    listing = COPY / "rtl" / "tandem.f"
    listing.write_text("tandem_mutant_pkg.sv\n" + listing.read_text())


def passes(suite: str, number: int, log_name: str, seconds: float | None = None) -> bool:
    """Run a suite on one mutant, or on none. One that hangs fails."""
    environment = os.environ | {
        "PYTHONPATH": f"{COPY / 'sim'}{os.pathsep}{COPY / 'fpga'}",
        "TANDEM_MUTANT": str(number),
        "TANDEM_VERILATOR_FLAGS": "-Wno-fatal",
        "COCOTB_MAX_FAILURES": "1",
    }
    with tempfile.TemporaryDirectory() as folder, (COPY / log_name).open("w") as log:
        command = [sys.executable, "-m", "pytest", "-qx", "-m", "not variant", suite]
        command += ["-p", "no:cacheprovider", f"--basetemp={folder}/pytest"]
        process = subprocess.Popen(
            command, cwd=COPY, env=environment, stdout=log, stderr=log, start_new_session=True
        )
        try:
            return process.wait(seconds) == 0
        except subprocess.TimeoutExpired:
            return False
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@cache
def patience(suite: str) -> float:
    """Build a suite's models, and see that it passes without a mutant. Gives the seconds after
    which it counts as hung."""
    began = time.monotonic()
    log_name = re.sub(r"\W+", "-", suite) + ".log"
    if not passes(suite, 0, log_name):
        raise TandemError(f"{suite} fails without any mutant: see {COPY / log_name}")
    seconds = time.monotonic() - began
    print(f"{suite} passes without a mutant, in {seconds:.0f} s", flush=True)
    return 60 + 3 * seconds


def failing_proof(mutant: Mutant) -> str | None:
    """The first of the proofs of this block, short of the whole core's, that the mutant breaks."""
    text = mutant.path.read_text()
    bug = (mutant.path.stem.removeprefix("tandem_"), text, mutant.applied(text))
    for proof in PROOFS:
        if not proof.prefix and mutant.path.stem in prover.blocks_of(proof):
            with tempfile.TemporaryDirectory() as folder:
                status = prover.prove(proof, Path(folder), bug)
                if status == "UNKNOWN":  # the induction fails, which is no counterexample yet
                    status = prover.prove(replace(proof, bound=DEEPER), Path(folder), bug)
                if status == "FAIL":
                    return f"the proof {proof}"
    return None


def own_seed() -> int:
    """A seed that changes with the RTL, so that new RTL gets mutants which no test has seen."""
    return zlib.crc32(b"".join(path.read_bytes() for path in paths.rtl_sources())) % 1_000_000


def drawn(count: int, seed: int) -> list[Mutant]:
    """A sample of the hand-written RTL's mutants."""
    files = [path for path in paths.rtl_sources() if not LEFT_OUT.search(path.stem)]
    return sample(files, count, seed)


def catcher(mutant: Mutant, prepared: list[Mutant], only_likely: bool = False) -> str | None:
    """The first suite or proof that fails on one of the prepared mutants."""
    number, log_name = prepared.index(mutant) + 1, f"{mutant.name}.log"
    suites = suites_for(mutant, only_likely)
    failing = (suite for suite in suites if not passes(suite, number, log_name, patience(suite)))
    return next(failing, None) or failing_proof(mutant)


def equivalents() -> dict[str, str]:
    """The mutants that change nothing, each with the reason."""
    return tomllib.loads((HERE / "equivalent.toml").read_text())


def main() -> int:
    """Exit status 0 if enough are caught, and each survivor is known to be equivalent."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=own_seed(), help="by default the RTL's own")
    parser.add_argument("--mutants", type=int, default=MUTANTS)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="try just these of the sample")
    parser.add_argument("--likely", action="store_true", help="only the likeliest suites for each")
    parser.add_argument("--resume", action="store_true", help="keep the last runs' catches")
    parser.add_argument("--list", action="store_true", help="only print the sample")
    options = parser.parse_args()
    mutants = drawn(options.mutants, options.seed)
    tried = [mutant for mutant in mutants if not options.only or mutant.name in options.only]
    if not tried:
        parser.error("the sample has no such mutant")
    if options.list:
        print(*tried, sep="\n")
        return 0

    prepare(mutants)
    lines = CAUGHT.read_text().splitlines() if options.resume and CAUGHT.exists() else []
    CAUGHT.write_text("".join(f"{line}\n" for line in lines))
    known = dict(line.split(" ", 1) for line in lines)
    needed = (s for m in tried if m.name not in known for s in suites_for(m, options.likely))
    with ThreadPoolExecutor(paths.cpu_count()) as pool:
        list(pool.map(patience, dict.fromkeys(needed)))  # a broken suite shows at once
    equivalent = equivalents()

    def catch(mutant: Mutant) -> str | None:
        if mutant.name in known:
            return known[mutant.name]
        by = catcher(mutant, mutants, options.likely)
        if by:
            with CAUGHT.open("a") as journal:
                print(mutant.name, by, file=journal)
        verdict = (
            f"equivalent: {equivalent[mutant.name]}" if mutant.name in equivalent else "SURVIVED"
        )
        print(f"{mutant}\n    {f'caught by {by}' if by else verdict}", flush=True)
        return by

    with ThreadPoolExecutor(paths.cpu_count()) as pool:
        survivors = [m for m, by in zip(tried, pool.map(catch, tried), strict=True) if not by]
    unexplained = [mutant for mutant in survivors if mutant.name not in equivalent]
    share = 1 - len(survivors) / len(tried)
    print(f"{len(tried) - len(survivors)} of {len(tried)} caught, {share:.1%}")
    print(f"{len(survivors) - len(unexplained)} equivalent, {len(unexplained)} unexplained")
    return 0 if share >= TARGET and not unexplained else 1


if __name__ == "__main__":
    sys.exit(main())
