"""The mapping of comparisons that `make synth` uses."""

import shutil
from itertools import product

from tandem_fpga import ecp5

# Wide and narrow, so as to get both carry chains and gates.
OPERANDS = ("a", "b[6:0]", "b[2:0]", "a[0]", "9'd0", "9'd300")


def test_every_kind_of_comparison_keeps_its_meaning(tmp_path):
    cases = product(("$signed", "$unsigned"), OPERANDS, ("<", "<=", ">", ">="), OPERANDS)
    terms = [f"{cast}({left}) {operator} {cast}({right})" for cast, left, operator, right in cases]
    (tmp_path / "top.v").write_text(
        f"module top(input [8:0] a, b, output [{len(terms) - 1}:0] y);"
        f"assign y = {{{', '.join(terms)}}}; endmodule"
    )
    shutil.copy(ecp5.COMPARE, tmp_path)
    script = "read_verilog top.v; wreduce; equiv_opt -assert techmap -map compare.v"
    log = ecp5.run(tmp_path, "yosys.log", "yosys", "-p", script)
    assert "Equivalence successfully proven" in log
