"""A part: a function that measures, with the text and the targets that follow from its data."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from benchmarks import fingerprint
from benchmarks.lab import Lab
from benchmarks.plot import Plot
from benchmarks.text import Table, number

Data = dict[str, Any]  # of JSON's types
Text = Iterable[str | Table | Plot]  # a string is a paragraph


@dataclass(frozen=True)
class Target:
    """A figure, or several, and the limit that each must keep."""

    name: str
    value: float | list[float]
    least: float = -math.inf
    most: float = math.inf
    under: float = math.inf

    @property
    def met(self) -> bool:
        """Whether the limit is kept."""
        values = self.value if isinstance(self.value, list) else [self.value]
        return all(self.least <= each <= self.most and each < self.under for each in values)

    def row(self) -> list[str]:
        """Its name, its figure and its limit, in words."""
        limits = {"at least": self.least, "at most": self.most, "under": self.under}
        named = [f"{words} {limit:,g}" for words, limit in limits.items() if math.isfinite(limit)]
        return [self.name, number(self.value, ",.5g"), " and ".join(named)]


Targets = Iterable[Target]


class Part:
    """Decorates the function that measures. The part gets its name, and its file's as a group."""

    def __init__(self, measure: Callable[[Lab], Data]) -> None:
        self.measure = measure
        self.name = measure.__name__.replace("_", "-")
        self.group = measure.__module__.rpartition(".")[2].replace("_", "-")
        self.text: Callable[[Data], Text] = lambda _: ()
        self.targets: Callable[[Data], Targets] = lambda _: ()

    def shows(self, text: Callable[[Data], Text]) -> Callable[[Data], Text]:
        """Decorates the function that gives the part's tables, plots and sentences."""
        self.text = text
        return text

    def checks(self, targets: Callable[[Data], Targets]) -> Callable[[Data], Targets]:
        """Decorates the function that gives the part's targets."""
        self.targets = targets
        return targets

    def hash(self, lab: Lab, sources: Iterable[str]) -> str:
        """It changes whenever the part's data could."""
        code = fingerprint.of_code(self.measure)
        return fingerprint.of(code, lab.hash_of(sources), lab.fraction, lab.seed)
