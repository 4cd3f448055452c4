"""Each proof must hold, must reach its covers, and must fail once its bug is planted."""

import pytest

from marks import slow_but_for
from proofs import PROOFS, QUICK
from prover import cover, prove, refute


def each_proof(quick):
    cases = slow_but_for([proof for proof in PROOFS if str(proof) in quick], PROOFS)
    return pytest.mark.parametrize("proof", cases, ids=str)


def log(folder):
    return (folder / "proof" / "logfile.txt").read_text()[-3000:]


@each_proof(QUICK)
def test_it_holds(proof, tmp_path):
    assert prove(proof, tmp_path) == "PASS", log(tmp_path)


@each_proof({"fifo", "mover"})
def test_its_covers_are_reached(proof, tmp_path):
    assert cover(proof, tmp_path) == "PASS", log(tmp_path)


@each_proof({"fifo", "mover"})
def test_it_finds_a_planted_bug(proof, tmp_path):
    assert refute(proof, tmp_path) == "FAIL", log(tmp_path)
