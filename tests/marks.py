"""Which cases of a test `make test` runs."""

import pytest


def slow_but_for(quick, cases, mark=pytest.mark.slow):
    """The cases, for `parametrize`. Those that are not among the quick ones get the mark."""
    return [pytest.param(case, marks=[] if case in quick else mark) for case in cases]
