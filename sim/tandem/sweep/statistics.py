"""Means over seeds, with confidence intervals."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean, stdev

CONFIDENCE = 0.95


def _within(angle: float, freedom: int) -> float:
    """P(|T| < t) for Student's T, where t = sqrt(freedom) tan(angle): a finite series."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine if odd else 1.0, 0.0
    for n in range(2 + odd, freedom + 1, 2):
        total += term
        term *= cosine * cosine * (n - 1) / n
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


@cache
def critical_value(freedom: int) -> float:
    """The t that holds CONFIDENCE of Student's distribution between -t and t."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < CONFIDENCE else (low, middle)
    return math.sqrt(freedom) * math.tan(low)


def estimate(samples: Sequence[float | None]) -> dict[str, float | None]:
    """The mean, and half its interval's width. There is none if a sample does not apply."""
    values = [each for each in samples if each is not None]
    if len(values) < len(samples):
        return {"mean": None, "ci95": None}
    n = len(values)
    half = critical_value(n - 1) * stdev(values) / math.sqrt(n) if n > 1 else None
    return {"mean": fmean(values), "ci95": half}
