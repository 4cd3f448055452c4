"""Runs SymbiYosys on one proof. The blocks' own assertions are proved along with it."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from proofs import Bug, Proof
from tandem import build
from tandem.lib import paths

HERE = Path(__file__).parent
PARTS = sorted((HERE / "parts").glob("*.sv"), key=lambda path: "_pkg" not in path.name)
LEMMAS = HERE / "lemmas"
BMC = "abc scleanup; dc2; orpos; bmc3 -c"  # CaDiCaL is ten times as fast as the default solver
DEEP = 100  # cycles within which every cover and every planted bug lies
SECONDS = 3600

# The state after a simulation becomes the initial one, and the script's logic falls away.
PREFIX = """async2sync
chformal -lower
sim -q -clock clk_i -n {} -zinit -w
setattr -unset init w:free_q
connect -set free_q 1'b1
"""


def sources(proof: Proof, bug: Bug | None, folder: Path) -> list[Path]:
    """The RTL, with the bug if there is one, and the proof."""
    files = {path.stem.removeprefix("tandem_"): path for path in paths.rtl_sources()}
    files |= {path.stem.removeprefix("tandem_"): path for path in (HERE / "stand_ins").iterdir()}
    if bug:
        victim, right, wrong = bug
        text = files[victim].read_text()
        if text.count(right) != 1:
            raise ValueError(f"{files[victim]} does not have {right!r} exactly once")
        files[victim] = folder / files[victim].name
        files[victim].write_text(text.replace(right, wrong))
    return [*files.values(), *PARTS, HERE / f"{proof.name}_proof.sv"]


def blocks_of(proof: Proof) -> set[str]:
    """The modules and packages that a proof takes in."""
    texts = {path.stem: path.read_text() for path in sources(proof, None, HERE)}
    found, pending = set(), {f"{proof.name}_proof"}
    while pending:
        found.add(name := pending.pop())
        code = re.sub(r"//.*", "", texts[name])
        pending |= (set(re.findall(r"\btandem\w*", code)) & set(texts)) - found
    return found


def _sby(
    proof: Proof, mode: str, depth: int, engine: str, folder: Path, bug: Bug | None, lemmas: Path
) -> str:
    top = f"{proof.name}_proof"
    options = [f"-G {parameter}" for parameter in proof.parameters.split()]
    options += [f"-D {name}" for name in proof.defines.split()]
    options += [f"-G Prefix={proof.prefix} -G Bound={proof.bound}"] if proof.prefix else []
    prefix = PREFIX.format(proof.prefix) if proof.prefix else ""
    options.append(f"-I {lemmas}")
    files = " ".join(map(str, sources(proof, bug, folder)))
    solver = "none" if proof.prefix else "yices"  # which writes a counterexample as a waveform
    replay = "" if "smtbmc" in engine else f"aigsmt {solver}\n"
    undefined = "-zero" if proof.prefix else "-anyseq"
    (folder / "proof.sby").write_text(
        f"[options]\nmode {mode}\ndepth {depth}\ntimeout {SECONDS}\n{replay}"
        f"[engines]\n{engine}\n[script]\n"
        f"read_slang -j 1 --no-synthesis-define --top {top} {' '.join(options)} {files}\n"
        f"setundef {undefined} a:anyseq %ci1\n"  # slang leaves them X, to be optimized away
        f"prep -flatten -top {top}\n{prefix}"
        "opt -fast -keepdc\nmemory_map\ntechmap t:$shiftx\nopt -fast -keepdc\n"
        f"setundef {undefined}\n"
    )
    # Yosys's helper scripts take the first python3 that they find, and need this one's packages.
    folders = [paths.ROOT / ".tools" / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    search = os.pathsep.join(map(str, folders))
    tools = ["--yosys", "yosys", "--abc", "yosys-abc", "--smtbmc", "yosys-smtbmc"]
    command = ["sby", *tools, "--witness", "yosys-witness", "-f", "proof.sby"]
    environment = os.environ | {"PATH": search}
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=False)
    return (folder / "proof" / "status").read_text().split()[0]


def _step_holds(cycles: int, folder: Path) -> bool:
    """Whether so many good cycles lead to another, in the model that a bounded check has left."""
    script = (
        f"read proof/model/design_aiger.aig; fold; strash; orpos; frames -F {cycles + 1}; comb; "
        f"cone -O 0 -R {cycles + 1}; swappos -N {cycles}; constr -N {cycles}; fold; "
        f"frames -i -F 1; dc2; &get; &kissat -T {SECONDS}"
    )
    command, tools = ["yosys-abc", "-c", script], paths.tool_environment()
    done = subprocess.run(command, cwd=folder, env=tools, capture_output=True, check=True)
    return b"Result: Unsatisfiable" in done.stdout


def _explore(cycles: int, folder: Path) -> str:
    """Visit every state of the model that a bounded check has left.

    Its one assumption, which is about the clock's level, follows its assertions and is dropped.
    """
    source, tools = HERE / "explore.cpp", paths.tool_environment()
    recipe = ["c++", "-std=c++17", "-O2", "-march=native", str(source), "-o", "explore"]
    program = build.cached("explore", recipe, [source], print) / "explore"
    asserted = int((folder / "model" / "design_aiger.aig").read_bytes().split(maxsplit=7)[6])
    script = f"read model/design_aiger.aig; constr -r; zeropo -N {asserted}; orpos; scleanup; "
    script += "write_aiger small.aig"
    with (folder / "logfile.txt").open("a") as log:
        subprocess.run(["yosys-abc", "-c", script], cwd=folder, env=tools, stdout=log, check=True)
        with (folder / "small.aig").open() as model:
            subprocess.run([program, str(cycles)], stdin=model, stdout=log, check=True)
    return (folder / "logfile.txt").read_text().split()[-1]


def prove(proof: Proof, folder: Path, bug: Bug | None = None) -> str:
    """PASS, FAIL, or why there is no answer. The log and any trace are in `folder`/proof."""
    if proof.prefix:
        first = _sby(proof, "bmc", 1, "abc bmc3", folder, bug, LEMMAS)
        return _explore(proof.bound, folder / "proof") if first == "PASS" else first
    if proof.bound:
        return _sby(proof, "bmc", proof.bound, BMC, folder, bug, LEMMAS)
    if proof.kissat:
        base = _sby(proof, "bmc", proof.induction + 1, BMC, folder, bug, LEMMAS)
        return "UNKNOWN" if base == "PASS" and not _step_holds(proof.induction, folder) else base
    if proof.induction:
        return _sby(proof, "prove", proof.induction, "smtbmc yices", folder, bug, LEMMAS)
    return _sby(proof, "prove", DEEP, "abc scorr; dc2; pdr", folder, bug, LEMMAS)


def refute(proof: Proof, folder: Path) -> str:
    """FAIL if the proof's planted bug is found, and not merely by a lemma in lemmas/."""
    if not proof.induction:
        return prove(proof, folder, proof.bug)
    for lemmas in LEMMAS.iterdir():
        (folder / lemmas.name).write_text("\n")
    return _sby(proof, "bmc", DEEP, BMC, folder, proof.bug, folder)


def cover(proof: Proof, folder: Path) -> str:
    """PASS if every cover is reached, and within the bound if there is one."""
    if proof.reach:
        aimed = replace(proof, parameters=f"{proof.parameters} Reach=1", defines="SYNTHESIS")
        status = prove(replace(aimed, bound=proof.bound or DEEP), folder)
        return {"FAIL": "PASS", "PASS": "FAIL"}.get(status, status)
    return _sby(proof, "cover", proof.bound or DEEP, "smtbmc yices", folder, None, LEMMAS)
