"""The work that one run did, for other runs to do alike."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    """By core, in instructions, or in requests if its trace has none."""

    warmup: tuple[int, ...]
    measured: tuple[int, ...]
