"""Each proof must hold, must reach its covers, and must fail once its bug is planted."""

import pytest

from proofs import PROOFS
from prover import cover, prove, refute

each_proof = pytest.mark.parametrize(
    "proof", [pytest.param(p, marks=pytest.mark.slow if p.slow else [], id=str(p)) for p in PROOFS]
)


def log(folder):
    return (folder / "proof" / "logfile.txt").read_text()[-3000:]


@each_proof
def test_it_holds(proof, tmp_path):
    assert prove(proof, tmp_path) == "PASS", log(tmp_path)


@each_proof
def test_its_covers_are_reached(proof, tmp_path):
    assert cover(proof, tmp_path) == "PASS", log(tmp_path)


@each_proof
def test_it_finds_a_planted_bug(proof, tmp_path):
    assert refute(proof, tmp_path) == "FAIL", log(tmp_path)
