"""Which cases of a test `make test` runs."""

from collections.abc import Collection, Iterable

import pytest


def slow_but_for(
    quick: Collection[object],
    cases: Iterable[object],
    mark: pytest.MarkDecorator = pytest.mark.slow,
) -> list[object]:
    """The cases, for `parametrize`. Those that are not among the quick ones get the mark."""
    return [pytest.param(case, marks=[] if case in quick else mark) for case in cases]
