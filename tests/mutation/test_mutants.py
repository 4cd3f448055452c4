"""The mutants are legal RTL, so that it is a test that catches one, and not the compiler."""

import subprocess

import mutate
from mutants import mutants_of, with_switches
from tandem.lib import paths


def test_a_mutant_is_found_behind_a_comment_with_a_formula(tmp_path):
    source = tmp_path / "block.sv"
    text = "// λ ≤ µ\nmodule block;\n  assign sum = left + right;\nendmodule\n"
    source.write_text(text)
    (mutant,) = mutants_of(source)
    assert mutant.applied(text) == text.replace("left + right", "((left) - (right))")


def test_the_sample_elaborates_behind_its_switches(tmp_path):
    mutants = mutate.drawn(mutate.MUTANTS, mutate.own_seed())
    switched = tmp_path / "switched.sv"
    switched.write_text(
        mutate.SWITCH + "".join(with_switches(path, mutants) for path in paths.rtl_sources())
    )
    lint = [paths.TOOLS / "bin" / "verilator", "--lint-only", "-Wno-fatal", "-Wno-lint"]
    done = subprocess.run([*lint, "--top", "tandem_axi", switched], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
