"""Proves blocks with SymbiYosys. Each proof must also reach its covers, and must
fail once a bug is planted. The blocks' own assertions are proved along with it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tandem import paths

HERE = Path(__file__).parent
ENGINES = {"prove": "abc pdr", "bmc": "abc bmc3", "cover": "smtbmc yices"}

# These close by induction over this many cycles. Their bugs and covers lie deeper than that.
INDUCTIVE = {"scramble": 6, "rotate": 5, "level": 8, "regulator": 6}
DEEP = 40

# These do not close without bound, and are checked for this many cycles from reset.
BOUNDED = {"split": 19, "order": 10}

# The proof, its parameters, and a bug for it to find: in a file, this text replaced by that.
PROOFS = [
    ("fifo", "", "tandem_fifo.sv", "level_o != 1", "level_o != 0"),
    (
        "fifo",
        "FallThrough=1",
        "tandem_fifo.sv",
        "FallThrough && !stored_q",
        "FallThrough && push_i",
    ),
    ("deep_fifo", "", "tandem_deep_fifo.sv", "&& !pop &&", "&&"),
    ("slice", "", "tandem_slice.sv", "if (ready_o) spare_q", "spare_q"),
    ("arbiter", "", "tandem_arbiter.sv", "above_ahead : above_any", "above_any : above_any"),
    ("pool", "", "tandem_pool.sv", "free_q & ~lowest", "free_q & ~(lowest << 1)"),
    ("split", "", "tandem_host_split.sv", "8'(|(start & moving))", "8'd1"),
    ("replay", "", "tandem_replay.sv", "issue_q  <= commit_q", "issue_q  <= issue_q - 1'b1"),
    ("replay", "Bypass=1", "tandem_replay.sv", "arm_i ? queued_q", "arm_i ? 1'b0"),
    ("order", "", "tandem_host_order.sv", "eligible &= ~first_q", "eligible &= '1"),
    ("order", "Write=1", "tandem_host_order.sv", "eligible &= last_q | ~tail_q", "eligible &= '1"),
    ("scramble", "", "tandem_wear_scramble.sv", "first_q & granule", "first_q"),
    ("rotate", "", "tandem_wear_rotate.sv", "turned >= gap_q", "turned > gap_q"),
    ("level", "Regions=1", "tandem_wear_path.sv", "&& !stale", ""),
    ("level", "Regions=2", "tandem_wear_path.sv", "&& !held", ""),
    ("regulator", "", "tandem_qos_regulator.sv", "some && settled &&", "some &&"),
    ("regulator", "Writes=1", "tandem_qos_bucket.sv", "room >= 1", "room >= 0"),
    ("commit", "", "tandem_map_commit.sv", "page < range.beyond", "page <= range.beyond"),
]
SLOW = [("level", "Regions=1")]
each_proof = pytest.mark.parametrize("proof", PROOFS, ids=lambda proof: "-".join(proof[:2]))


def outcome(proof, mode, folder, planted=False):
    name, parameter, victim, right, wrong = proof
    if mode == "prove" and (name in BOUNDED or (name in INDUCTIVE and planted)):
        mode = "bmc"
    engine, depth = ENGINES[mode], BOUNDED.get(name, 12)
    if name in INDUCTIVE:
        engine, depth = ("smtbmc yices", INDUCTIVE[name]) if mode == "prove" else (engine, DEEP)
    sources = [
        path
        for path in paths.rtl_sources()
        if "regblock" not in path.name and not path.name.startswith("tandem_regs")
    ]
    if planted:
        index = [path.name for path in sources].index(victim)
        text = sources[index].read_text()
        assert text.count(right) == 1
        sources[index] = folder / victim
        sources[index].write_text(text.replace(right, wrong))
    sources += [HERE / "stream_rules.sv", HERE / f"{name}_proof.sv"]
    files = " ".join(map(str, sources))
    solver = "" if "smtbmc" in engine else "aigsmt yices\n"  # to replay a counterexample
    override = f"-G {parameter}" if parameter else ""
    (folder / "proof.sby").write_text(
        f"[options]\nmode {mode}\ndepth {depth}\ntimeout 600\n{solver}"
        f"[engines]\n{engine}\n"
        f"[script]\nread_slang -j 1 --no-synthesis-define --top {name}_proof {override} {files}\n"
        f"prep -flatten -top {name}_proof\n"
    )
    # Yosys's helper scripts take the first python3 that they find, and need this one's packages.
    folders = [paths.ROOT / ".tools" / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    search = os.pathsep.join(map(str, folders))
    tools = ["--yosys", "yosys", "--abc", "yosys-abc", "--smtbmc", "yosys-smtbmc"]
    command = ["sby", *tools, "--witness", "yosys-witness", "-f", "proof.sby"]
    subprocess.run(command, cwd=folder, env=os.environ | {"PATH": search}, check=False)
    return (folder / "proof" / "status").read_text().split()[0]


@pytest.mark.parametrize(
    "proof",
    [pytest.param(p, marks=pytest.mark.slow if p[:2] in SLOW else []) for p in PROOFS],
    ids=lambda proof: "-".join(proof[:2]),
)
def test_it_holds(proof, tmp_path):
    assert outcome(proof, "prove", tmp_path) == "PASS"


@each_proof
def test_its_covers_are_reached(proof, tmp_path):
    assert outcome(proof, "cover", tmp_path) == "PASS"


@each_proof
def test_it_finds_a_planted_bug(proof, tmp_path):
    assert outcome(proof, "prove", tmp_path, planted=True) == "FAIL"
