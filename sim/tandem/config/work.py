"""The work that one run did, for other runs to do alike."""

from dataclasses import dataclass

MOST_SLOWDOWN = 10  # a run that follows another ends after this many times its cycles


@dataclass(frozen=True)
class Work:
    """By core, in instructions, or in requests if its trace has none."""

    warmup: tuple[int, ...]
    measured: tuple[int, ...]
